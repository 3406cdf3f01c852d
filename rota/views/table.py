"""A roster as the rows and cells of a table, by person or by shift."""

import datetime as dt
import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from rota.engine.check import minutes_worked
from rota.engine.entities import Assignment, Roster
from rota.engine.problem import Problem
from rota.engine.results import Breach, Clashing
from rota.engine.rules.absence import Absence
from rota.engine.rules.contracts import contract_minutes
from rota.engine.rules.cover import Coverage
from rota.engine.rules.presence import Pinned
from rota.engine.staffing import crews
from rota.engine.wording import number, shift_as_worked
from rota.formats import wording
from rota.replies.contracts import far_from_contract

TONES = 6
MAX_DAYS_SPELT_OUT = 9
MAX_NOTES = 6


@dataclass(frozen=True)
class Chip:
    what: str
    """A shift's id or a handle: whichever its row is not."""
    text: str
    title: str
    tone: int
    state: str = ""
    detail: str = ""
    """The role, and the times if they were edited."""
    edit: str = ""
    """As JSON, what the cell's dialog shows to change them."""

    @property
    def state_text(self) -> str:
        words = {"pinned": _("pinned"), "added": _("added"), "dropped": _("dropped")}
        return " ".join(words[each] for each in self.state.split())


@dataclass
class Marks:
    classes: set[str] = field(default_factory=set)
    notes: dict[str, None] = field(default_factory=dict)

    def mark(self, css: str, note: str) -> None:
        self.classes.add(css)
        self.notes[note] = None

    @property
    def css(self) -> str:
        return " ".join(sorted(self.classes))

    @property
    def note(self) -> str:
        return "\n".join(list(self.notes)[:MAX_NOTES])


@dataclass(frozen=True)
class Day:
    number: str
    iso: str
    date: dt.date
    name: str
    weekend: bool


@dataclass(kw_only=True)
class Cell(Marks):
    day: Day
    chips: list[Chip] = field(default_factory=list)
    cover: str = ""


@dataclass(kw_only=True)
class Row(Marks):
    key: str
    title: str
    detail: str
    cells: dict[int, Cell]
    total: str = ""
    contract: str = ""
    """The hours that their contract asks of the period, less leave."""
    far_off: bool = False


class Table:
    """Both layouts are filled in and marked together. The one by shift also gives the cover."""

    def __init__(
        self,
        problem: Problem,
        roster: Roster,
        names: Mapping[str, str],
        days: range,
        *,
        by_shift: bool = False,
        against: Roster | None = None,
    ) -> None:
        self.problem, self.roster, self.names, self.by_shift = problem, roster, names, by_shift
        self.grid, self.long = problem.grid(), len(days) > MAX_DAYS_SPELT_OUT
        self.days = {day: self._day(day) for day in days}
        self.people = {p.id: self._row(p.id, names.get(p.id, p.id), "") for p in self.grid.people}
        self.shifts = {s.id: self._row(s.id, s.id, wording.times(s)) for s in self.grid.shifts}
        self._place_chips(against)
        self._count()

    @property
    def dates(self) -> str:
        days = list(self.days.values())
        return wording.dates(days[0].date, days[-1].date)

    @property
    def rows(self) -> list[Row]:
        return list((self.shifts if self.by_shift else self.people).values())

    @cached_property
    def chips(self) -> dict[str, Chip]:
        """One of each that a cell can hold."""
        if self.by_shift:
            return {
                who: Chip(who, self._short(who), row.title, at % TONES)
                for at, (who, row) in enumerate(self.people.items())
            }
        short = _initials(list(self.shifts)) if self.long else {}
        return {
            key: Chip(key, short.get(key, key), f"{key}, {row.detail}", at % TONES)
            for at, (key, row) in enumerate(self.shifts.items())
        }

    def _short(self, who: str) -> str:
        name = self.people[who].title
        return name.split()[0] if self.long else name

    def _day(self, day: int) -> Day:
        date = self.problem.period.date_of(day)
        return Day(str(day), str(date), date, self.problem.period.day_name(day), date.weekday() > 4)

    def _row(self, key: str, title: str, detail: str) -> Row:
        cells = {
            at: Cell({"weekend"} if day.weekend else set(), day=day)
            for at, day in self.days.items()
        }
        return Row(key=key, title=title, detail=detail, cells=cells)

    def _place_chips(self, against: Roster | None) -> None:
        period, now = self.problem.period, set(self.roster)
        before = now if against is None else set(against)
        pinned = {
            rule.assignment(period).place
            for rule in self.problem.rules.values()
            if isinstance(rule, Pinned) and rule.hard
        }
        # One on a day when its shift no longer runs is shown too, so that it can be taken off.
        shown = [
            each
            for each in now | before
            if each.day in self.days and each.person in self.people and each.shift in self.shifts
        ]
        rows = self.shifts if self.by_shift else self.people
        for each in sorted(
            shown, key=lambda e: (self.grid.stint(e), self.grid.person_number[e.person])
        ):
            row, what = (each.shift, each.person) if self.by_shift else (each.person, each.shift)
            states = {"pinned": each.place in pinned, "added": each not in before}
            state = (
                " ".join(name for name, on in states.items() if on) if each in now else "dropped"
            )
            chip = replace(self.chips[what], state=state)
            rows[row].cells[each.day].chips.append(self._detailed(chip, each))

    def _detailed(self, chip: Chip, each: Assignment) -> Chip:
        grid = self.grid
        role, roles = grid.role_of(each.person, each.role), grid.roles_of[each.person]
        shift = each.timed(grid.shifts[grid.shift_number[each.shift]])
        edit = {"role": role, "roles": roles, "break_minutes": shift.break_minutes}
        edit |= {"start": f"{shift.start:%H:%M}", "end": f"{shift.end:%H:%M}"}
        detail = [self.short_roles.get(role, role), wording.times(shift) if each.times else ""]
        name = chip.title if self.by_shift else each.shift
        title = f"{shift_as_worked(name, role)}, {wording.times(shift)}"
        return replace(
            chip, title=title, detail=" ".join(filter(None, detail)), edit=json.dumps(edit)
        )

    @cached_property
    def short_roles(self) -> dict[str, str]:
        return _initials(self.grid.roles) if self.long else {}

    @cached_property
    def role_rows(self) -> list[Row]:
        """Cover for each shift and role that has a minimum."""
        found = [e for e in crews(self.problem, self.roster, self.grid) if e.day in self.days]
        keys = {(each.shift, each.role) for each in found if each.needed}
        rows = {
            key: self._row(key[0], *key)
            for key in sorted(keys, key=lambda key: (self.grid.shift_number[key[0]], key[1]))
        }
        hard = {number: rule for number, rule in self.problem.rules.items() if rule.hard}
        strict = crews(self.problem.model_copy(update={"rules": hard}), self.roster, self.grid)
        broken = {(each.day, each.shift, each.role) for each in strict if each.on < each.needed}
        for day, shift, role, on, needed in found:
            if row := rows.get((shift, role)):
                row.cells[day].cover = f"{on}/{needed}" if needed else str(on)
                if on < needed:
                    row.cells[day].classes.add(
                        "over" if (day, shift, role) in broken else "strained"
                    )
        return list(rows.values())

    def _count(self) -> None:
        for who, minutes in minutes_worked(self.problem, self.roster).items():
            self.people[who].total = number(minutes / 60)
        for person in self.grid.people:
            if person.contract_hours:
                due = contract_minutes(self.grid, person, range(self.grid.days))
                self.people[person.id].contract = number(due / 60)
        for who in far_from_contract(self.grid, self.roster):
            self.people[who].far_off = True
        heads = Counter((each.day, each.shift) for each in self.roster)
        needs: dict[tuple[int, str], int] = defaultdict(int)
        for rule in self.problem.rules.values():
            if isinstance(rule, Coverage) and not (rule.skill or rule.role or rule.by_clock):
                for slot in rule.slots(self.grid):
                    needs[slot] = max(needs[slot], rule.min)
        for shift, row in self.shifts.items():
            for day, cell in row.cells.items():
                need = f"/{needs[day, shift]}" if needs[day, shift] else ""
                cell.cover = f"{heads[day, shift]}{need}" if self.grid.runs(day, shift) else "–"

    @property
    def has_contracts(self) -> bool:
        return any(row.contract for row in self.people.values())

    def mark_absences(self) -> None:
        for person in self.grid.people:
            away = self.days.keys() - self.grid.employed(person, range(self.grid.days))
            for cell in _cells(self.people, [person.id], away):
                cell.mark("away", _("Before their start date, or after their last day."))
        for rule in self.problem.rules.values():
            if isinstance(rule, Absence) and rule.hard:
                whole = not rule.shifts and rule.from_time is None
                sentence, who = rule.dated_sentence(), [p.id for p in self.grid.who(rule.people)]
                for cell in _cells(self.people, who, rule.when(self.grid)):
                    cell.mark("away" if whole else "limited", wording.named(sentence, self.names))

    def mark(self, where: Breach | Clashing, css: str, note: str) -> None:
        """What is about a week or more of someone's work goes on their name, not on every day."""
        note = wording.named(note, self.names)
        if not where.people:
            for cell in _cells(self.shifts, where.shifts or self.shifts, where.days):
                cell.mark(css, note)
        elif not 0 < len(where.days) < min(7, self.problem.period.days):
            for who in self.people.keys() & where.people:
                self.people[who].mark(css, note)
        else:
            for cell in _cells(self.people, where.people, where.days):
                cell.mark(css, note)
            for cell in _cells(self.shifts, self.shifts, where.days) if self.by_shift else ():
                if any(chip.what in where.people for chip in cell.chips):
                    cell.mark(css, note)


def _cells(rows: Mapping[str, Row], keys: Iterable[str], days: Iterable[int]) -> list[Cell]:
    found = [rows[key].cells for key in keys if key in rows]
    return [cells[day] for day in days for cells in found if day in cells]


def _initials(ids: list[str]) -> dict[str, str]:
    """The fewest first letters, or those of each word, that tell them all apart."""
    tries = [{each: each[:length].capitalize() for each in ids} for length in range(1, 4)]
    tries.insert(1, {each: "".join(word[0] for word in each.split()).upper() for each in ids})
    return next((short for short in tries if len(set(short.values())) == len(ids)), {})
