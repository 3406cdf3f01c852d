"""A rota's state. It knows people by handle only, and holds no pay."""

from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any, ClassVar, Literal, TypeAlias
from uuid import UUID

from pydantic import BaseModel, PrivateAttr

from rota.engine.entities import (
    Busy,
    Data,
    History,
    Period,
    Person,
    Premiums,
    Role,
    Roster,
    Shift,
    Weekday,
)
from rota.engine.packed import PLAIN, PackedRoster, PackedRules
from rota.engine.packs import missing_shift_limits
from rota.engine.problem import Baseline
from rota.engine.results import Receipt, Status
from rota.engine.rules import AgentRule, Kind
from rota.engine.rules.presence import Pinned

Trace: TypeAlias = tuple[tuple[float, float | None, float | None], ...]
"""How a solve went: seconds, the best cost and the bound."""


class Outcome(Data):
    """How a solve ended."""

    status: Status
    objective: float | None
    bound: float | None
    cancelled: bool
    seconds: float
    receipt: Receipt
    trace: Trace = ()
    baseline: Baseline | None = None
    """In a repair, the roster to which it stayed close. In a solve, what had been worked."""
    busy: str = ""
    """A fingerprint of people's shifts on other rotas, which can change with no event here."""

    @property
    def repaired(self) -> bool:
        return self.baseline is not None and self.baseline.stay_close


class Publication(Data):
    """What staff have been told about one period."""

    period: Period
    shifts: tuple[Shift, ...]
    roster: PackedRoster
    edition: int
    at: datetime

    def covers(self, day: date) -> bool:
        return 0 <= self.period.day_of(day) < self.period.days


class BudgetRule(Data):
    """The wage budget, but for its amount, which is in a row."""

    id: int
    per: Literal["week", "period"]
    weight: float | None


class Repair(Data):
    """How the last repair of several published periods ended. It names each by its first day."""

    repaired: tuple[date, ...] = ()
    """Their drafts are published together, or not at all."""
    infeasible: tuple[date, ...] = ()
    """Periods that run on from one another, for which it is proved that there is no roster."""


class RequestPolicy(Data):
    close_days: int | None = None
    """Requests for a period close so many days before it starts."""
    ahead_days: int | None = None
    """A request may begin at most so many days from today."""
    availability_needs_manager: bool = False


@dataclass
class Source:
    """Where a state was loaded from. It is not stored, and two states never differ by it."""

    document_id: int | None = field(default=None, compare=False)
    busy: tuple[Busy, ...] | None = field(default=None, compare=False)


class RotaState(BaseModel):
    NOT_IN_PROBLEMS: ClassVar = (
        *("drafts", "current", "outcome", "repair", "last_rule", "shift_keys"),
        *("guided", "currency"),
        *("availability", "answers", "swaps_need_manager", "request_policy", "asked_availability"),
    )
    """Fields that no problem is made from, and that a worker or a cache is therefore not given."""

    dated: bool = False
    """Whether the manager has chosen `period` yet."""
    guided: bool = False
    """Whether the page shows the steps to a first published week, until there is one."""
    period: Period = Period(start=date(2026, 1, 5))
    """The one being worked on."""
    week_start: Weekday | None = None
    """Chosen by the manager, or else fixed by the first period that is published."""
    shifts: tuple[Shift, ...] = ()
    shift_keys: dict[str, str] = {}
    """For each shift that has been renamed, the `shift_key` that it had before."""
    people: dict[str, Person] = {}
    birth_dates: dict[str, UUID] = {}
    """By handle, the row that holds each."""
    roles: dict[str, Role] = {}
    rules: PackedRules = {}
    """For every period. One whose dates have passed stays, since that period can be reopened."""
    last_rule: int = 0
    packs_complete: bool = False
    """False until a release after 0.1.0 sets a rule. See `implied_rules`."""
    assignment_cost: float = 0.01
    budget: BudgetRule | None = None
    point_worth: float | None = None
    """Set while solves aim at the least wages: what a penalty point is worth in them."""
    premiums: Premiums = Premiums()
    currency: str = ""
    """A sign or a code to show beside wages. Nothing is converted."""
    holiday_region: str | None = None
    """Whose public holidays count, besides the dates in `premiums`."""
    imported_past: tuple[Period, History] | None = None
    """What an imported file said was worked before its period."""

    drafts: dict[date, PackedRoster] = {}
    """By the first day of their period."""
    current: bool = False
    """Whether the draft was made or kept since anything that it rests on last changed."""
    outcome: Outcome | None = None
    """Of the last solve, for as long as it holds."""
    published: list[Publication] = []
    repair: Repair | None = None
    busy: tuple[Busy, ...] | None = None
    """Only in a copy for a worker or a cache. Read it through `other_rotas.busy_of`."""
    _source: Source = PrivateAttr(default_factory=Source)

    availability: dict[str, tuple[int, ...]] = {}
    """The rules that each person set for themselves."""
    answers: dict[int, bool] = {}
    """The manager's answer to each request for time off."""
    swaps_need_manager: bool = False
    leave_year_starts: tuple[int, int] = (1, 1)
    """The month and the day."""
    request_policy: RequestPolicy = RequestPolicy()
    asked_availability: dict[str, tuple[AgentRule, ...]] = {}
    """What each person wants in place of their own rules, while it waits for the manager."""

    def model_dump(self, **options: Any) -> dict[str, Any]:
        """Rosters and rules are packed only in the text that is stored."""
        return super().model_dump(**{"context": PLAIN, **options})

    @property
    def source(self) -> Source:
        return self._source

    def loaded_from(self, document_id: int | None) -> None:
        self._source = Source(document_id)

    @property
    def draft(self) -> Roster:
        return self.drafts.get(self.period.start, ())

    @property
    def publication(self) -> Publication | None:
        """Of the period being worked on."""
        return self.publication_on(self.period.start)

    @property
    def skills(self) -> list[str]:
        return sorted({skill for person in self.people.values() for skill in person.skills})

    @property
    def reads_pay(self) -> bool:
        """Whether a solve depends on pay, so that its result could give some away."""
        return self.budget is not None or self.point_worth is not None

    @property
    def implied_rules(self) -> dict[int, Kind]:
        """What the packs that 0.1.0 added lack, with the numbers that they will be stored under.

        They bind as any rule does. `services.rules` stores them before it changes any other rule.
        """
        missing = [] if self.packs_complete else missing_shift_limits(self.rules.values())
        return dict(enumerate(missing, self.last_rule + 1))

    @property
    def all_rules(self) -> dict[int, Kind]:
        return self.rules | self.implied_rules

    @property
    def pins(self) -> dict[int, Pinned]:
        return {n: r for n, r in self.rules.items() if isinstance(r, Pinned) and r.hard}

    def publication_on(self, day: date) -> Publication | None:
        return next((each for each in self.published if each.covers(day)), None)

    def period_with(self, day: date) -> Period:
        """The published period of a date, or else one like the period being worked on."""
        if published := self.publication_on(day):
            return published.period
        like = self.period
        start = like.date_of(like.day_of(day) // like.days * like.days)
        return like.model_copy(update={"start": start})

    def shift_key(self, name: str) -> str:
        """What identifies a shift through every rename: its first name, made unique."""
        key = name
        while key in self.shift_keys.values():
            key += "+"
        return self.shift_keys.get(name, key)

    def mark_out_of_date(self) -> None:
        """Something that the draft and the last solve rested on has changed."""
        self.current, self.outcome, self.repair = False, None, None
