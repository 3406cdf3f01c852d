"""What the engine answers. None of it holds pay, so all of it may be shown to an agent.

Sentences do name colleagues' handles and absences, which is for the caller to weigh for staff.
"""

from operator import not_
from typing import Literal, TypeAlias

from pydantic import Field

from rota.engine.entities import Assignment, Data, Roster
from rota.engine.rules import Rule

Status: TypeAlias = Literal["optimal", "infeasible", "timeout"]
Possible: TypeAlias = Literal["yes", "no", "unknown"]
"""`no` is proved. `unknown` means that time ran out."""


class Breach(Data):
    rule: int | None
    """None for what no rule can allow: two places at once, or a shift that does not exist."""
    hard: bool
    text: str
    amount: float
    """In the rule's own units: people, shifts, days or hours."""
    cost: float
    people: tuple[str, ...] = ()
    days: tuple[int, ...] = ()
    shifts: tuple[str, ...] = ()
    """Where to mark the grid. No people means the shift itself; no shifts, the whole day."""


class Verdict(Data):
    objective: float
    breaches: tuple[Breach, ...] = ()

    @property
    def broken(self) -> tuple[Breach, ...]:
        return tuple(breach for breach in self.breaches if breach.hard)

    @property
    def valid(self) -> bool:
        return not self.broken


class Changes(Data):
    """Handing a shift to someone else is one removal and one addition."""

    removed: Roster = ()
    added: Roster = ()

    @property
    def count(self) -> int:
        """Shifts changed, with a handover counted once."""
        slots = [(each.day, each.shift) for each in self.removed]
        extra = 0
        for each in self.added:
            if (each.day, each.shift) in slots:
                slots.remove((each.day, each.shift))
            else:
                extra += 1
        return len(self.removed) + extra


class Receipt(Data):
    version: Literal[1] = 1
    model_hash: str
    roster_hash: str | None
    solver: str
    status: Status
    objective: float | None
    verifies: str
    """What checking this receipt can show, as a sentence."""
    from_draft: bool = Field(False, exclude_if=not_)
    """The draft chose among equally good rosters, so the proof is made again from this one."""


class Verification(Data):
    verified: bool
    findings: tuple[str, ...]


class Improvement(Data):
    """A better roster or a better bound, reported while a solve runs."""

    seconds: float
    objective: float | None
    bound: float | None
    roster: Roster | None
    """The best so far. It has passed the plain checker."""


class Result(Data):
    status: Status
    """A cancelled solve is a `timeout`."""
    objective: float | None = None
    bound: float | None = None
    """No valid roster costs less. In a repair, none with so few changes does."""
    roster: Roster | None = None
    breaches: tuple[Breach, ...] = ()
    """The soft rules that the roster breaks."""
    changes: Changes | None = None
    """In a repair: against the baseline."""
    cancelled: bool = False
    seconds: float = 0
    receipt: Receipt


class FewestGaps(Data):
    status: Status
    """`optimal` if it is proved that no roster has fewer gaps; `infeasible` if gaps do not help."""
    roster: Roster | None = None


class Relaxation(Data):
    text: str
    replacement: tuple[Rule, ...]
    """The rules to put in place of the one relaxed. None at all means dropping it."""
    smallest: bool
    """False if time ran out before a smaller one was ruled out."""
    objective: float
    """What the best roster found then costs."""
    optimal: bool
    """Whether that cost is proved the least."""


class Clashing(Data):
    rule: int
    kind: str = ""
    sentence: str
    enough_alone: bool | None = None
    """Whether dropping only this rule leaves a roster. None if that is not known yet."""
    blocked_by: tuple[int, ...] = ()
    """If not: the rules outside the conflict that then still block."""
    relaxation: Relaxation | None = None
    people: tuple[str, ...] = ()
    days: tuple[int, ...] = ()
    shifts: tuple[str, ...] = ()
    """The cells involved, for marking the grid, as in `Breach`."""

    @property
    def is_open(self) -> bool:
        """Whether more time could say if it is enough alone, or find a smaller relaxation."""
        return self.enough_alone is None or bool(self.relaxation and not self.relaxation.smallest)

    @property
    def is_rough(self) -> bool:
        """Whether it is open, or its cost is only that of some roster. That can be far too high."""
        return self.is_open or bool(self.relaxation and not self.relaxation.optimal)


class Conflict(Data):
    status: Literal["infeasible", "feasible", "timeout"]
    """Only `infeasible` comes with rules."""
    rules: tuple[Clashing, ...] = ()
    minimal: bool = False
    """Whether every one of them is proved to be needed for the clash."""
    settling: bool = Field(default=False, exclude_if=not_)
    """Whether a worker is still finding out which are enough alone, and with what change."""


class Trial(Data):
    """Whether something could be had, and at what price."""

    possible: Possible
    conflict: Conflict | None = None
    """If not: the rules that block it. None of them, if it clashes with the past or itself."""
    roster: Roster | None = None
    """If so: a roster that has it, with as few changes as were found."""
    changes: Changes | None = None
    """What that roster changes besides the thing asked for."""
    fewest: bool = False
    """Whether no roster with fewer changes exists."""
    extra_cost: float | None = None
    """That roster's cost, less the present one's."""


class WhyNot(Trial):
    direct: tuple[Breach, ...] = ()
    """The hard rules broken by simply adding the shift."""
    least_extra_cost: float | None = None
    """With everything free to change."""
    least_proved: bool = False


class Swap(Data):
    """`give` goes to `to`. In a two-way swap, the giver gets `take` in return."""

    give: Assignment
    to: str
    take: Assignment | None = None


class SwapVerdict(Data):
    swap: Swap
    legal: bool
    roster: Roster
    """Exactly what was checked, and so what to save."""
    broken: tuple[Breach, ...] = ()
    extra_cost: float = 0
