"""Everything that a solve depends on, as one value."""

from collections import Counter
from collections.abc import Iterable
from typing import Self

from pydantic import Field, PositiveInt, model_validator

from handrail.i18n import gettext as _
from rota.engine.entities import Data, History, Period, Person, Premiums, Role, Roster, Shift
from rota.engine.grid import Grid
from rota.engine.pay import Payroll
from rota.engine.rules import Kind, Rule
from rota.engine.rules.cover import Coverage
from rota.engine.rules.presence import Pinned, TimeOff

MAX_CELLS = 4_000_000


class Baseline(Data):
    """A roster to stay close to: the fewest changes come first, and cost only second."""

    roster: Roster
    from_day: int = Field(0, ge=0)
    """Days before this one have been worked, and stay as they are."""
    begun: tuple[str, ...] = ()
    """The shifts of `from_day` that have begun. They stay as they are too."""
    stay_close: bool = True
    """If false, only what has been worked is kept, and changes to the rest cost nothing."""
    excuses: bool = True
    """Whether hard rules excuse what has been worked. Handrail 0.1.0 did not."""

    def fixes(self, day: int, shift: str) -> bool:
        return day < self.from_day or (day == self.from_day and shift in self.begun)


class Problem(Data):
    """Holds pay and the wage budget, if they were filled in, so it is never shown to an agent."""

    period: Period
    shifts: tuple[Shift, ...] = ()
    people: tuple[Person, ...] = ()
    roles: tuple[Role, ...] = ()
    """A role that a cover rule asks for need not be listed. See `all_roles`."""
    rules: dict[PositiveInt, Rule] = {}
    """By stable id. A rule that names someone who has left simply does not apply to them."""
    history: History = History()
    assignment_cost: float = Field(0.01, ge=0, le=1_000_000)
    """Added for each assignment, so that nobody is rostered for nothing."""
    baseline: Baseline | None = None
    """Set by a repair, and by a solve of a period that is under way."""
    premiums: Premiums = Premiums()
    point_worth: float | None = Field(None, ge=0.01, le=1e9)
    """To ask for the least wages: what one penalty point is worth in them. See `least_wages`."""
    salt: str = Field("", max_length=200, repr=False)
    """With a wage budget, set this to a secret, so that pay cannot be guessed from a receipt."""

    @model_validator(mode="after")
    def _makes_sense(self) -> Self:
        for text, ids in (
            (_("More than one shift is called %(name)s."), [each.id for each in self.shifts]),
            (_("More than one person is called %(name)s."), [each.id for each in self.people]),
        ):
            if twice := [each for each, count in Counter(ids).items() if count > 1]:
                raise ValueError(text % {"name": twice[0]})
        options = len(self.shifts) * max(1, len(self.all_roles))
        if len(self.people) * options * self.period.days > MAX_CELLS:
            text = _("People × days × shifts is over %(limit)s: shorten the period.")
            raise ValueError(text % {"limit": f"{MAX_CELLS:,}"})
        return self

    @property
    def all_roles(self) -> tuple[Role, ...]:
        asked = {rule.role for rule in self.rules.values() if isinstance(rule, Coverage)}
        unlisted = asked - {role.id for role in self.roles}
        return (*self.roles, *(Role(id=name) for name in sorted(filter(None, unlisted))))

    def grid(self) -> Grid:
        pins = (rule for rule in self.rules.values() if isinstance(rule, Pinned) and rule.times)
        given = [pin.assignment(self.period) for pin in pins]
        given += self.baseline.roster if self.baseline else ()
        grid = Grid(
            self.period, self.shifts, self.people, self.history, self.all_roles, tuple(given)
        )
        for rule in self.rules.values():
            if isinstance(rule, TimeOff) and rule.is_leave:
                for person in grid.who(rule.people):
                    grid.leave[person.id].update(rule.when(grid, margin=1))
        grid.payroll = Payroll(self.period, grid.week_start, self.premiums)
        if self.baseline and self.baseline.excuses:
            grid.set_past(self.baseline.fixes, self.baseline.roster)
        return grid

    def with_rules(self, *added: Kind, without: Iterable[int] = ()) -> Self:
        """A copy in which `added` take the ids after the highest. A role outlives its rules."""
        gone, first = set(without), max(self.rules, default=0) + 1
        kept = {number: rule for number, rule in self.rules.items() if number not in gone}
        rules = kept | dict(enumerate(added, first))
        return self.model_copy(update={"rules": rules, "roles": self.all_roles})

    def unknown_names(self, *rules: Kind) -> dict[str, list[str]]:
        """The "people", "shifts" and "skills" that rules mention and the problem lacks."""
        known = {
            "people": {person.id for person in self.people},
            "shifts": {shift.id for shift in self.shifts},
            "skills": {skill for person in self.people for skill in person.skills}
            | {role.id for role in self.roles},
        }
        unknown: dict[str, list[str]] = {}
        for rule in rules:
            for sort, names in rule.names().items():
                if missing := [name for name in names if name not in known[sort]]:
                    unknown.setdefault(sort, []).extend(missing)
        return unknown
