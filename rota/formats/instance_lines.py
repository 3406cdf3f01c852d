"""What the readers of benchmark instances share: numbered lines, and rules made from many."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from datetime import date

from pydantic import ValidationError

from handrail.files import UnusableFile
from handrail.i18n import gettext as _
from rota.engine.rules import Kind
from rota.formats.errors import first_faults

MONDAY = date(2026, 1, 5)
"""Instances have no dates, and begin on a Monday."""

Row = tuple[int, list[str]]
"""A line's number and its fields."""


@contextmanager
def line_of(row: Row, fields: int | None) -> Iterator[list[str]]:
    number, values = row
    try:
        if fields not in (None, len(values)):
            message = _("It has %(found)s fields, and should have %(due)s.")
            raise ValueError(message % {"found": len(values), "due": fields})
        yield values
    except ValidationError as error:
        message = _("Line %(line)s: %(fault)s")
        raise UnusableFile(message % {"line": number, "fault": first_faults(error)}) from None
    except ValueError as error:
        message = _("Line %(line)s: %(fault)s")
        raise UnusableFile(message % {"line": number, "fault": error}) from None


def whole(text: str) -> int:
    try:
        if 0 <= (value := int(text)) < 10**9:
            return value
    except ValueError:
        pass
    message = _("“%(text)s” should be a whole number, 0 or more.")
    raise ValueError(message % {"text": text[:40]})


class Alike:
    """Lines that differ only in their day make one rule. A repeated line counts again."""

    def __init__(self) -> None:
        self._days: dict[tuple[object, ...], list[list[str]]] = defaultdict(list)

    def add(self, key: tuple[object, ...], day: str) -> None:
        groups = self._days[key]
        if not groups or day in groups[-1]:
            groups.append([])
        groups[-1].append(day)

    def rules(self, make: Callable[..., Kind | None]) -> Iterator[Kind]:
        for key, groups in self._days.items():
            yield from filter(None, (make(tuple(days), *key) for days in groups))


def shared_rules(own: Iterable[tuple[str, Kind]], staff: int) -> Iterator[Kind]:
    """One rule for all the people who have the same one."""
    sharing: dict[Kind, list[str]] = defaultdict(list)
    for person, rule in own:
        sharing[rule].append(person)
    for rule, people in sorted(sharing.items(), key=lambda pair: pair[0].kind):
        yield rule.but(people=() if len(people) == staff else tuple(people))
