from typing import Any

from django.core.management.commands import migrate

from handrail.server import storage


class Command(migrate.Command):
    """Django's command, made to work before the first `serve`."""

    def execute(self, *args: Any, **options: Any) -> Any:
        storage.make_folder()
        return super().execute(*args, **options)
