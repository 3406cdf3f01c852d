"""What the checker and the search answer."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Literal, NamedTuple, TypeAlias


@dataclass(frozen=True)
class Fault:
    """A broken rule. `reason` and `remedy` are whole sentences."""

    rule: str
    """unknown_course, already_planned, term_range, term_offered, prerequisite, credit_cap,
    exclusion, clash, maximum or depended_on; for a route also track or goal."""
    reason: str
    remedy: str
    courses: tuple[str, ...] = ()


class Place(NamedTuple):
    """Where a course counts in a track: the positions of the group and of its slot."""

    code: str
    group: int
    slot: int


Counted: TypeAlias = Mapping[str, tuple[Place, ...]]
"""By track code."""


@dataclass(frozen=True)
class Schedule:
    """What to add to a plan to reach a goal."""

    courses: Mapping[str, int]
    counted: Counted = field(default_factory=dict)
    filler: Mapping[int, float] = field(default_factory=dict)
    """Term to credits of unnamed free electives."""


class Status(StrEnum):
    OPEN = "open"
    """A schedule exists, and the checker has passed it."""
    CLOSED = "closed"
    """It is proved that no schedule exists."""
    IMPOSSIBLE = "impossible"
    """Closed even from an empty plan of this length: the catalogue's problem."""
    UNKNOWN = "unknown"
    """Out of time, or cancelled."""


@dataclass(frozen=True)
class Verdict:
    status: Status
    schedule: Schedule | None = None
    assumed: tuple[str, ...] = ()
    """If there are any, it is open only if they hold. Each is "CODE: original text"."""
    terms_needed: int | None = None
    """For a track that only needs more terms: a number of terms in which it can be finished."""
    unproved: bool = False
    """The conditions are enough, but time ran out before it was known whether fewer would do."""


@dataclass(frozen=True)
class Closed:
    """A track that was open before the pick and is proved closed after it."""

    track: str
    cause: Literal["excluded", "no_room", "wrong_term", "out_of_reach", "crowded"]
    blocking: tuple[str, ...]
    """Proved to be in the way, except under "crowded", where they are one route's example."""
    reason: str
    """A sentence that claims no more than was proved."""


@dataclass(frozen=True)
class Narrowed:
    """An unfinished track that stays open, but lists courses that the pick puts out of reach."""

    track: str
    lost: tuple[str, ...]
    """Each could be taken before the pick, and is proved to fit in no schedule after it."""
    reason: str


@dataclass(frozen=True)
class Consequences:
    """What one pick does. Tracks are given by code."""

    before: Mapping[str, Verdict]
    """As `Search.statuses` gives them, without their conditions."""
    after: Mapping[str, Verdict]
    closed: tuple[Closed, ...]
    narrowed: tuple[Narrowed, ...]
    still_open: tuple[str, ...]
    """Open after the pick, the narrowed ones included."""
    unknown: tuple[str, ...]
    """Time ran out before it was settled whether the pick closes these."""
    complete: bool
    """False if time ran out anywhere, in which case `narrowed` may be short too."""
