"""Terms: the few forms of constraint in which every kind of rule is given to the solver.

A price is the cost of each unit by which a term is broken; `HARD` forbids breaking it.
"""

from dataclasses import dataclass
from math import inf
from typing import TypeAlias

from rota.engine.grid import Floats, Ints

HARD = inf


@dataclass(frozen=True, eq=False, slots=True)
class Charge:
    """Each of these cells costs the price, times its factor, if it is worked."""

    cells: Ints
    price: float
    factors: Floats | None = None


@dataclass(frozen=True, eq=False, slots=True)
class Excess:
    """How far the worked cells, each times its factor, are above `allowed`; times `rate`."""

    cells: Ints
    factors: Floats
    allowed: int
    rate: int


@dataclass(frozen=True, eq=False, slots=True)
class Sum:
    """The worked cells, each times its factor, add up to between `low` and `high`.

    The limits and the factors are whole numbers, and the cells are in rising order.
    """

    cells: Ints
    price: float
    low: float = -inf
    high: float = inf
    factors: Floats | None = None
    once: bool = False
    """The price is paid once, however far the sum is above `high`. No factor is negative."""
    over: float | None = None
    """The price above `high`, where a soft sum has another than below `low`."""
    excesses: tuple[Excess, ...] = ()
    """With `once`: these count toward the sum too, as overtime does toward wages."""


@dataclass(frozen=True, eq=False, slots=True)
class OneADay:
    person: int
    price: float = HARD


@dataclass(frozen=True, eq=False, slots=True)
class Apart:
    """The person works at most one slot of each pair. People share one array of pairs."""

    person: int
    pairs: Ints
    price: float


@dataclass(frozen=True, eq=False, slots=True)
class LongestRun:
    """Each day of work, or of rest, beyond so many in a row is a unit."""

    person: int
    days: int
    price: float
    since: int = 0
    """Days before this one are not judged."""
    until: int | None = None
    """Nor are this one and those after it."""
    shifts: tuple[str, ...] = ()
    """Only these count as work, if any are given."""
    working: bool = True


@dataclass(frozen=True, eq=False, slots=True)
class ShortestRun:
    """Each day missing from a run of work, or of rest, with both ends known, is a unit."""

    person: int
    working: bool
    days: int
    price: float
    since: int = 0
    """A run that is ended by a day before this one is not judged."""
    until: int | None = None
    """Nor is one that is ended by this day or a later one."""
    shifts: tuple[str, ...] = ()
    """Only these count as work, if any are given."""


@dataclass(frozen=True, eq=False, slots=True)
class Combination:
    """It is a unit if the person works in each group of `worked` slots, and in no `free` slot."""

    person: int
    worked: tuple[Ints, ...]
    free: Ints
    price: float


@dataclass(frozen=True, eq=False, slots=True)
class Touched:
    """The person works in at most so many of these groups of slots."""

    person: int
    groups: tuple[Ints, ...]
    most: int
    price: float


@dataclass(frozen=True, eq=False, slots=True)
class Load:
    cells: Ints
    factors: Floats
    carried: float


@dataclass(frozen=True, eq=False, slots=True)
class Spread:
    """The greatest load is at most `allowed` above the least."""

    loads: tuple[Load, ...]
    allowed: float
    price: float


def judges_every_day(term: LongestRun | ShortestRun) -> bool:
    return not term.since and term.until is None


Personal: TypeAlias = OneADay | Apart | LongestRun | ShortestRun | Combination | Touched
Term: TypeAlias = Charge | Sum | Spread | Personal
