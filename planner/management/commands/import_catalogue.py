from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from django.core.management import CommandError, CommandParser

from handrail.files import split_list
from handrail.management.base import HandrailCommand
from planner.engine.plan import MAX_TERMS
from planner.formats.parsed import ParsedCatalogue, read_paths
from planner.services import catalogues, imports
from planner.services.catalogue_diff import changes
from planner.services.impact import impact_of


class Command(HandrailCommand):
    help = "Import a catalogue of courses and tracks. Importing it again updates it."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("files", nargs="+", type=Path, metavar="FILE", help="Or their folder.")
        add("--dry-run", action="store_true", help="Read, and save nothing. Needs no database.")
        add("--preview", action="store_true", help="Show what saving would change and break.")
        add("--name", default="", type=str.strip, help="The catalogue to add or update.")
        add("--edition", default="", type=str.strip, help="Its edition: a year, say.")
        add("--calendar", default=[], type=split_list, help="A year's terms: Fall,Spring.")
        add("--term-count", type=int, metavar="N", help="How many terms a plan has.")
        add("--credit-cap", type=int, metavar="N", help="The most credits in a term.")
        self.add_encoding_argument(parser)

    def handle(self, *args: Any, **options: Any) -> None:
        for name, most in (("term_count", MAX_TERMS), ("credit_cap", 9_999)):
            if options[name] is not None and not 1 <= options[name] <= most:
                raise CommandError(f"--{name.replace('_', '-')} must be from 1 to {most}.")
        target = imports.Target(**{name: options[name] for name in imports.Target.model_fields})
        files = read_paths(options["files"])
        parsed = imports.read(files, target)
        if options["dry_run"]:
            lines = [*_summary(parsed), "This was a dry run: nothing was saved."]
            return self.report(parsed.as_json(), "\n".join(lines))

        self.need_database()
        prepared = imports.prepare(files, target, parsed)
        data, lines = prepared.parsed.as_json(), list(_summary(prepared.parsed))
        if prepared.stored:
            after = catalogues.build(prepared.trial())
            found = changes(catalogues.load(prepared.stored), after)
            counts = Counter(change.what for change in found)
            lines.append(f"It updates “{prepared.stored}”.")
            lines.append(f"It adds {counts['added']} entries and changes {counts['changed']}.")
            if any(change.may_break for change in found):
                impact = impact_of(prepared.stored, after)
                data["impact"] = impact
                lines += impact.lines()
        lines.append("Nothing was saved." if options["preview"] else _save(prepared))
        return self.report(data, "\n".join(lines))


def _save(prepared: imports.Import) -> str:
    row, read = prepared.save(), prepared.parsed.catalogue
    others = row.courses.count() - len(read.courses), row.tracks.count() - len(read.tracks)
    kept = " It keeps {} courses and {} tracks that these files lack.".format(*others)
    return (
        f"Saved as “{row}”: {row.term_count} terms ({', '.join(row.calendar)}) "
        f"of at most {row.credit_cap} credits." + (kept if any(others) else "")
    )


def _summary(parsed: ParsedCatalogue) -> Iterator[str]:
    catalogue, problems = parsed.catalogue, parsed.problems
    yield (
        f"Read {len(catalogue.courses):,} courses, {len(catalogue.tracks):,} tracks and "
        f"{len(catalogue.degrees):,} degrees, with {len(problems):,} problems."
    )
    yield from (f"  {problem}" for problem in problems)
    yield from (f"{name} was read as {encoding}." for name, encoding in parsed.encodings.items())
