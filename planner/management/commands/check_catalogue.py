from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from handrail.management.base import HandrailCommand
from planner.formats.importing import read_catalogue
from planner.formats.parsed import read_paths
from planner.models import Catalogue
from planner.services import catalogues
from planner.services.health_report import health_report


class Command(HandrailCommand):
    help = "Report on the health of a stored catalogue, or of one that is still in files."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="Or their folder.")
        parser.add_argument("--name", help="The stored catalogue, if there are several.")
        parser.add_argument("--edition", help="Its edition.")
        self.add_encoding_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        if options["files"]:
            parsed = read_catalogue(read_paths(options["files"]), encoding=options["encoding"])
            report = health_report(parsed.catalogue, quarters=parsed.quarters)
        else:
            edition = self._stored({n: options[n] for n in ("name", "edition")})
            report = health_report(catalogues.load(edition), quarters=edition.quarters)
        self.report(report, "\n".join(report.lines()))

    def _stored(self, wanted: dict[str, str | None]) -> Catalogue:
        self.need_database()
        found = Catalogue.objects.filter(**{n: v for n, v in wanted.items() if v is not None})
        if len(found) > 1:
            found = found.exclude(only_if_chosen=True)
        if len(found) != 1:
            names = "; ".join(f"“{c.name}”, edition “{c.edition}”" for c in Catalogue.objects.all())
            raise CommandError(
                f"Give files, or one catalogue's --name and --edition. Here: {names or 'none'}."
            )
        return found[0]
