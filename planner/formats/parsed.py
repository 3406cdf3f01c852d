"""What every catalogue reader is given, and what it returns."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from handrail.files import Problem, read_bytes
from planner.engine.catalogue import Catalogue, Course, Group
from planner.engine.metrics import measure
from planner.engine.rules import to_json

Files = Mapping[str, bytes]
"""Contents by name, whether they were uploaded or read from a disk."""

SUFFIXES = {".json", ".csv", ".tsv", ".xlsx"}


def read_paths(paths: Iterable[Path | str]) -> Files:
    """A folder stands for the tables and JSON files in it."""
    files: dict[str, bytes] = {}
    for path in dict.fromkeys(file for given in paths for file in _expand(Path(given))):
        files[str(path) if path.name in files else path.name] = read_bytes(path)
    return files


def _expand(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield from sorted(file for file in path.iterdir() if file.suffix.lower() in SUFFIXES)
    else:
        yield path


@dataclass(frozen=True)
class ParsedCatalogue:
    catalogue: Catalogue
    problems: tuple[Problem, ...]
    quarters: bool = False
    """Whether its terms are quarters, which scales complexity."""
    encodings: Mapping[str, str] = field(default_factory=dict)
    """What each text file was read as."""

    def as_json(self) -> dict[str, Any]:
        """The output of `import_catalogue --json`."""
        catalogue = self.catalogue
        metrics = measure(catalogue, quarters=self.quarters)
        return {
            "courses": [_course(c) | asdict(metrics[c.code]) for c in catalogue.courses.values()],
            "tracks": [
                {"code": t.code, "name": t.name, "kind": t.kind, "groups": _groups(t.groups)}
                for t in catalogue.tracks.values()
            ],
            "degrees": [
                {"code": d.code, "name": d.name, "credits": d.credits, "groups": _groups(d.groups)}
                for d in catalogue.degrees.values()
            ],
            "problems": [problem.as_json() for problem in self.problems],
        }


def _course(course: Course) -> dict[str, Any]:
    return {
        "code": course.code,
        "title": course.title,
        "credits": course.credits,
        "terms": list(course.terms),
        "requires": to_json(course.requires),
        "excludes": list(course.excludes),
        "equivalents": list(course.equivalents),
        "max_credits": course.max_credits,
        "credit_options": list(course.credit_options),
        "attributes": list(course.attributes),
        "cross_listed": list(course.cross_listed),
        "years": list(map(asdict, course.years)),
    }


def _groups(groups: Iterable[Group]) -> list[dict[str, Any]]:
    return [
        {
            "title": g.title,
            "credits": g.credits,
            "count": g.count,
            "slots": list(map(list, g.slots)),
        }
        for g in groups
    ]
