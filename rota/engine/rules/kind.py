"""What every kind of rule provides, and the fields that many share."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from datetime import date, timedelta
from operator import not_
from typing import Annotated, Any, ClassVar, NamedTuple, Self, TypeAlias

from pydantic import AfterValidator, Field, GetJsonSchemaHandler, model_validator

from handrail.i18n import gettext as _
from rota.engine.entities import WEEKDAYS, Data, Name, Period
from rota.engine.grid import Grid, RosterIndex, Stint
from rota.engine.terms import HARD, Term
from rota.engine.wording import date_name, listed, on_days, stretch

MAX_WEIGHT = 1_000_000
_SHIFT_FIELDS = ("shifts", "shift", "after", "then")


def _real_day(name: str) -> str:
    if name not in WEEKDAYS:
        try:
            date.fromisoformat(name)
        except ValueError:
            raise ValueError(_("There is no such date.")) from None
    return name


def _lean(schema: dict[str, Any]) -> None:
    """Every kind is listed in one tool's schema, so leave out what says nothing."""
    schema["description"] = schema.get("description", "").partition("\n\n")[0]
    schema["required"] = ["kind", *schema.get("required", [])]
    schema["properties"]["kind"] = {"const": schema["properties"]["kind"]["const"]}
    for field in schema["properties"].values():
        if field.get("default", 0) in (None, [], ()):
            del field["default"]
            if len(field.get("anyOf", ())) == 2:
                field.update(field.pop("anyOf")[0])
        if "items" in field:
            field["items"].pop("minLength", None)
            field["items"].pop("maxLength", None)


Day: TypeAlias = Annotated[
    str, Field(pattern=rf"^({'|'.join(WEEKDAYS)}|\d{{4}}-\d\d-\d\d)$"), AfterValidator(_real_day)
]
People: TypeAlias = Annotated[tuple[Name, ...], Field(description="Handles; omit for everyone.")]
Shifts: TypeAlias = Annotated[tuple[Name, ...], Field(description="Shift ids; omit for all.")]
Weight: TypeAlias = Annotated[float | None, Field(gt=0, le=MAX_WEIGHT)]


class Violation(NamedTuple):
    """One place where a roster breaks a rule, and by how many of the rule's units."""

    text: str
    amount: float = 1
    people: tuple[str, ...] = ()
    days: tuple[int, ...] = ()
    shifts: tuple[str, ...] = ()
    weight: float | None = None
    """Where it is not the rule's own."""
    span: tuple[int, int] | None = None
    """Its start and end, if it is about a stretch of the clock."""


class Kind(Data):
    """A kind of rule. Subclass it in any module of this package, with a `kind` tag of its own.

    The first paragraph of the docstring describes the kind to agents.

    Both `terms` and `check` must keep to the rule's dates. A shift is judged if it starts within
    them, and a pair or a run if its last day is (`in_force`), so that when one rule takes over
    from another, nothing falls between the two. A maximum binds the whole of a week that the dates
    touch (`touches`), and a minimum is owed for the days within them (`within`).
    """

    private: ClassVar[bool] = False
    """Whether agents must neither set a rule of this kind nor see its fields."""

    reads_leave: ClassVar[bool] = False
    """Whether what it asks depends on `Grid.leave`."""

    reach: ClassVar[int] = 0
    """How many days before its dates it can restrict a shift, as rest before its first day does."""

    kind: str
    weight: Weight = Field(None, description="Cost of each breach; omit for a hard rule.")
    from_date: date | None = Field(None, description="First day in force.", exclude_if=not_)
    until_date: date | None = Field(None, description="Last day in force.", exclude_if=not_)

    @model_validator(mode="after")
    def _dates_in_order(self) -> Self:
        if self.from_date and self.until_date and self.until_date < self.from_date:
            raise ValueError(_("The last day must not be before the first."))
        return self

    @classmethod
    def __get_pydantic_json_schema__(cls, core: Any, handler: GetJsonSchemaHandler) -> Any:
        schema = handler(core)
        if handler.mode == "validation":  # A reply does hold the nulls that a caller leaves out.
            _lean(handler.resolve_ref_schema(schema))
        return schema

    @property
    def hard(self) -> bool:
        return self.weight is None

    @property
    def price(self) -> float:
        return HARD if self.weight is None else self.weight

    @property
    def horizon(self) -> int:
        """How many days either side of a period it reads, if that is over five weeks."""
        return 0

    @property
    def first_day(self) -> date | None:
        """The first date that it is about, if it has one."""
        return self.from_date

    @property
    def last_day(self) -> date | None:
        """A date after which it has expired, if it ever does."""
        return self.until_date

    @abstractmethod
    def sentence(self) -> str:
        """The rule in plain words, with handles only. It does not say how hard the rule is."""

    def dated_sentence(self) -> str:
        """The sentence, and then the rule's dates if it has any. This is what people are shown."""
        if self.from_date and self.until_date:
            when = stretch(self.from_date, self.until_date)
        elif self.from_date:
            when = _("from %(day)s") % {"day": date_name(self.from_date)}
        elif self.until_date:
            when = _("until %(day)s") % {"day": date_name(self.until_date)}
        else:
            return self.sentence()
        return _("%(rule)s This applies %(when)s.") % {"rule": self.sentence(), "when": when}

    @abstractmethod
    def terms(self, grid: Grid) -> Iterator[Term]:
        """Its rows in the model."""

    @abstractmethod
    def check(self, index: RosterIndex) -> Iterator[Violation]:
        """Its plain check, which shares no arithmetic with `terms`."""

    def within(self, grid: Grid, days: range) -> range:
        """Those of the days that are within the rule's dates."""
        first, stop = days.start, days.stop
        if self.from_date:
            first = max(first, grid.period.day_of(self.from_date))
        if self.until_date:
            stop = min(stop, grid.period.day_of(self.until_date) + 1)
        return range(first, max(first, stop))

    def in_force(self, grid: Grid, day: int) -> bool:
        return bool(self.within(grid, range(day, day + 1)))

    def touches(self, grid: Grid, days: range) -> bool:
        """Whether the rule's dates meet a window. Only its days in the period count, if any are."""
        return bool(self.within(grid, grid.inside(days) or days))

    def applies_to(self, period: Period) -> bool:
        """Whether it can restrict any shift of the period."""
        last = period.last + timedelta(days=self.reach)
        return (self.from_date or last) <= last and self.carried(period.start) is not None

    def excuses(self, grid: Grid, day: int, shift: str) -> bool:
        """A hard rule asks nothing of a slot that can no longer change. A soft one still costs."""
        return self.hard and grid.is_fixed(day, shift)

    def judged(self, grid: Grid, stints: Iterable[Stint]) -> list[Stint]:
        """Those of the shifts that the rule does not excuse."""
        return [each for each in stints if not self.excuses(grid, each.day, each.shift)]

    def looser(self, grid: Grid) -> Sequence["Kind"]:
        """Milder versions, each allowing all that the one before does. Empty if it has none."""
        return ()

    def excused(self, grid: Grid, violations: Sequence[Violation]) -> tuple["Kind", ...]:
        """The rules that remain if just these breaches are let through; none if it cannot split."""
        return ()

    def carried(self, start: date) -> Self | None:
        """The rule as it stands for a period that begins on `start`; None if it has expired."""
        return None if self.until_date and self.until_date < start else self

    def but(self, **changes: object) -> Self:
        """A copy with other values, validated."""
        return self.model_validate({**dict(self), **changes})

    def softened(self, weight: float | None) -> Self:
        """With this one weight for every breach, or with None as a hard rule."""
        return self.but(weight=weight)

    def with_shift_renamed(self, old: str, new: str) -> Self:
        def renamed(value: str | tuple[str, ...]) -> object:
            if isinstance(value, str):
                return new if value == old else value
            return tuple(map(renamed, value))

        return self.but(**{key: renamed(v) for key, v in self if v and key in _SHIFT_FIELDS})

    def names(self) -> dict[str, tuple[str, ...]]:
        """The people, shifts and skills that it mentions."""
        fields = {
            "people": ("people", "person"),
            "shifts": _SHIFT_FIELDS,
            "skills": ("skill", "role"),
        }
        values = {key: (v,) if isinstance(v, str) else v for key, v in self if v}
        return {
            sort: tuple(name for key in keys for name in values.get(key, ()))
            for sort, keys in fields.items()
        }


class ForPeople(Kind):
    people: People = ()
    until_18: bool = Field(
        False, description="For one person: ends on their 18th birthday.", exclude_if=not_
    )

    @model_validator(mode="after")
    def _one_birthday(self) -> Self:
        if self.until_18 and len(self.people) != 1:
            raise ValueError(_("A rule that ends on a birthday must name one person."))
        return self

    def dated_sentence(self) -> str:
        text = super().dated_sentence()
        return _("%(rule)s It ends when they turn 18.") % {"rule": text} if self.until_18 else text

    def within(self, grid: Grid, days: range) -> range:
        days = super().within(grid, days)
        for person in grid.who(self.people) if self.until_18 else ():
            if person.adult_from:
                stop = min(days.stop, grid.period.day_of(person.adult_from))
                return range(days.start, max(days.start, stop))
        return days

    @property
    def subject(self) -> str:
        """Takes a verb in the singular."""
        if len(self.people) > 1:
            return _("Each of %(people)s") % {"people": listed(self.people)}
        return self.people[0] if self.people else _("Everyone")

    def say(self, text: str, **values: object) -> str:
        """Fill in a sentence whose `who` is the rule's subject."""
        return text % {"who": self.subject, **values}


class OnDays(Kind):
    days: tuple[Day, ...] = Field((), description="Weekdays (recur) or dates; omit for all.")
    skip: tuple[date, ...] = Field((), description="Dates exempt.")
    shifts: Shifts = ()

    @property
    def first_day(self) -> date | None:
        if self.days and set(self.days).isdisjoint(WEEKDAYS):
            return date.fromisoformat(min(self.days))
        return self.from_date

    @property
    def last_day(self) -> date | None:
        last = max(self.days, default=WEEKDAYS[0])  # A weekday's name sorts after every date.
        return self.until_date if last in WEEKDAYS else date.fromisoformat(last)

    @property
    def days_text(self) -> str:
        return on_days(self.days, self.skip)

    def when(self, grid: Grid, margin: int = 0) -> list[int]:
        """The days that it names within its dates, up to `margin` days outside the period."""
        dated = self.within(grid, range(-margin, grid.days + margin))
        return [day for day in grid.when(self.days, self.skip, margin) if day in dated]

    def slots(self, grid: Grid) -> Iterator[tuple[int, str]]:
        shifts = grid.which(self.shifts)
        for day in self.when(grid):
            for shift in shifts:
                if grid.runs(day, shift) and not self.excuses(grid, day, shift):
                    yield day, shift

    def carried(self, start: date) -> Self | None:
        days = tuple(day for day in self.days if day in WEEKDAYS or day >= start.isoformat())
        if (self.days and not days) or super().carried(start) is None:
            return None
        skip = tuple(each for each in self.skip if each >= start)
        return self if (days, skip) == (self.days, self.skip) else self.but(days=days, skip=skip)

    def excused(self, grid: Grid, violations: Sequence[Violation]) -> tuple[Kind, ...]:
        days = sorted({day for violation in violations for day in violation.days})
        dates = [grid.period.date_of(day) for day in days]
        others = tuple(day for day in self.days if day not in map(date.isoformat, dates))
        rules: list[Kind] = []
        if others or not self.days:
            recurs = not others or any(day in WEEKDAYS for day in others)
            rules.append(self.but(days=others, skip=(*self.skip, *(dates if recurs else ()))))
        for day, when in zip(days, dates, strict=True):
            that_day = self.only_on(when)
            rules += that_day.remainder(
                grid, [violation for violation in violations if day in violation.days]
            )
        return tuple(rules)

    def only_on(self, day: date) -> Self:
        return self.but(days=(day.isoformat(),), skip=(), from_date=None, until_date=None)

    def remainder(self, grid: Grid, violations: Sequence[Violation]) -> Iterator[Kind]:
        """What can be kept of a rule for one day, given that day's breaches."""
        broken = {shift for violation in violations for shift in violation.shifts}
        if kept := tuple(shift for shift in grid.which(self.shifts) if shift not in broken):
            yield self.but(shifts=kept)


def steps_down(value: float, step: float) -> list[float]:
    """The multiples of `step` that are below `value` and above 0, the greatest first."""
    return [count * step for count in range(int(value / step), 0, -1) if count * step < value]
