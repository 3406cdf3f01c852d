from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from handrail.accounts import first_admin
from handrail.serving import storage


class Command(createsuperuser.Command):
    """Django's command, made to work before the first `serve`."""

    def execute(self, *args: Any, **options: Any) -> Any:
        storage.prepare()
        result = super().execute(*args, **options)
        first_admin.end_links()
        return result
