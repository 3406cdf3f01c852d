from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from handrail.backup.archive import Unusable
from handrail.backup.restoring import restore
from handrail.management.base import HandrailCommand


class Command(HandrailCommand):
    help = "Make this site what it was when FILE was saved, on either database."
    unusable = (Unusable,)

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", type=Path)
        parser.add_argument("--replace", action="store_true", help="Discard what the site holds.")

    def handle(self, *args: Any, file: Path, replace: bool, **options: Any) -> None:
        manifest, damaged = restore(file, replace=replace)
        summary = manifest.summary
        text = (
            f"Restored {summary['rows']:,} rows and the secret key, as of "
            f"{summary['made_at']:%Y-%m-%d %H:%M} UTC. Start the site with `handrail serve`."
        )
        if damaged:
            summary["damaged"] = str(damaged)
            text += f"\nThe damaged database is now {damaged}. Delete it once you are satisfied."
        self.report({"file": str(file), **summary}, text)
