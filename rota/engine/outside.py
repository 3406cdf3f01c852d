"""The shifts published around a period, as stints. Each check needs them, and few change them."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

from rota.engine.entities import History, Worked
from rota.engine.layout import Layout
from rota.engine.stints import Stint, minute_of

Stints: TypeAlias = dict[str, list[Stint]]
"""Each person's, in order."""


@dataclass(frozen=True)
class _Key:
    """The shifts are compared by identity, which holds because the key keeps them."""

    identity: tuple[object, ...]
    worked: tuple[tuple[Worked, ...], ...] = field(compare=False)
    layout: Layout = field(compare=False)


def stints_around(layout: Layout, history: History) -> tuple[Stints, Stints]:
    """Those before the period, and those after it. The caller may change them."""
    if not (history.worked or history.later):
        return defaultdict(list), defaultdict(list)
    worked, roles = (history.worked, history.later), tuple(layout.roles)
    open_to = tuple((person, *own) for person, own in layout.roles_of.items())
    key = _Key((*map(id, worked), layout.period, roles, open_to), worked, layout)
    past, later = (
        defaultdict(list, {person: list(own) for person, own in side.items()})
        for side in _stints(key)
    )
    return past, later


@lru_cache(maxsize=16)
def _stints(key: _Key) -> tuple[Stints, Stints]:
    layout, (before, after) = key.layout, key.worked
    past: Stints = defaultdict(list)
    later: Stints = defaultdict(list)
    for each in sorted((*before, *after), key=lambda each: (each.start, each.shift)):
        if not 0 <= (day := layout.period.day_of(each.on)) < layout.days:
            span = minute_of(each.start), minute_of(each.end)
            stint = Stint(
                *span, day, each.shift, each.minutes, layout.role_of(each.person, each.role)
            )
            (past if day < 0 else later)[each.person].append(stint)
    return past, later
