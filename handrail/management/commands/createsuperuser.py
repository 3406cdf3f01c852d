from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from handrail.pages.accounts import first_admin
from handrail.server import storage


class Command(createsuperuser.Command):
    """Django's command, made to work before the first `serve`."""

    def execute(self, *args: Any, **options: Any) -> Any:
        storage.prepare()
        result = super().execute(*args, **options)
        first_admin.end_links()
        return result
