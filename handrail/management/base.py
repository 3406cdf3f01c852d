"""What all of Handrail's commands share."""

import json
import sys
from typing import Any

from django import db
from django.core.management import BaseCommand, CommandError, CommandParser
from django.core.serializers.json import DjangoJSONEncoder
from pydantic import BaseModel

from handrail.accounts.models import User
from handrail.files import UnusableFile
from handrail.server import storage


class HandrailCommand(BaseCommand):
    """A command that fails with a sentence on standard error, never with a traceback.

    In `handle`, call `need_database()` before the first query (a dry run never does), raise
    `CommandError` with the sentence, and end with `report(data, text)`.
    """

    requires_system_checks = ()
    unusable: tuple[type[Exception], ...] = (UnusableFile,)
    """The errors whose message is a sentence for the user."""

    def create_parser(self, prog_name: str, subcommand: str, **kwargs: Any) -> CommandParser:
        parser = super().create_parser(prog_name, subcommand, **kwargs)
        parser.add_argument("--json", action="store_true", help="Print one JSON value.")
        return parser

    def add_encoding_argument(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--encoding",
            metavar="NAME",
            help="Read text in this encoding, such as windows-1250. By default it is detected.",
        )

    def need_database(self) -> None:
        """Make the data folder and the tables, if this is their first use."""
        storage.prepare()

    def account(self, name: str) -> User:
        if account := User.objects.filter(username=name).first():
            return account
        raise CommandError(
            f"There is no account named {name!r}: the admin site lists the accounts, "
            "and `handrail serve --demo` makes the demo ones."
        )

    def report(self, data: object, text: str) -> None:
        """Print the outcome: `data` with --json, and `text` without."""
        if self._as_json:
            text = json.dumps(data, default=_plain, allow_nan=False)
        self.stdout.write(text)

    def execute(self, *args: Any, **options: Any) -> str | None:
        self._as_json = options.get("json", False)
        try:
            return super().execute(*args, **options)
        except self.unusable as error:
            raise CommandError(str(error)) from error
        except UnicodeDecodeError as error:
            raise CommandError(
                "The file is not text that can be read: save it as UTF-8."
            ) from error
        except OSError as error:
            subject = error.filename or "A file"
            raise CommandError(f"{subject} cannot be used: {error.strerror or error}.") from error
        except db.Error as error:
            cause = str(error).partition("\n")[0]
            raise CommandError(f"The database cannot be used: {cause}.") from error

    def run_from_argv(self, argv: list[str]) -> None:
        try:
            super().run_from_argv(argv)
        except KeyboardInterrupt:
            sys.exit(130)


def _plain(value: object) -> object:
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json")
    return DjangoJSONEncoder().default(value)
