"""The Second International Nurse Rostering Competition, read into the ordinary kinds of rule.

Its files have no dates and no clock times. Day 0 becomes a Monday, and every shift is from 08:00
to 16:00. The weights are the competition's own.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import time

from pydantic import ValidationError

from handrail.files import UnusableFile
from handrail.i18n import gettext as _
from rota.engine.entities import MAX_DAYS, WEEKDAYS, History, Period, Person, Role, Shift, Worked
from rota.engine.problem import Problem
from rota.engine.rules import Kind, runs
from rota.engine.rules.amounts import MaxShifts, MaxWeekends, MinShifts, OneShiftPerDay
from rota.engine.rules.blocks import WholeWeekends
from rota.engine.rules.cover import Coverage
from rota.engine.rules.presence import Preference
from rota.engine.rules.rest import BannedSuccession
from rota.formats.errors import first_faults
from rota.formats.inrc2_text import InstanceFile, sort_of
from rota.formats.instance_lines import MONDAY, Alike, shared_rules, whole

COVER, SHIFT_RUN, RUN, REQUEST, PART_WEEKEND, TOTAL, WEEKEND = 30, 15, 30, 10, 30, 20, 30
START, END, MINUTES = time(8), time(16), 480
UNNAMED = "?"
"""The shift on a day of the history that was worked, where the file does not say which."""


def is_inrc2(text: str) -> bool:
    return sort_of(text) is not None


def read_inrc2(
    files: Sequence[tuple[str, str]], handles: Mapping[str, str] | None = None
) -> Problem:
    """Each file is a name and a text, with the weeks in order. Raises `UnusableFile`.

    People keep the files' names as their handles, unless `handles` gives others.
    """
    by_sort: dict[str, list[InstanceFile]] = defaultdict(list)
    for name, text in files:
        by_sort[(file := InstanceFile(name, text)).sort].append(file)
    if len(by_sort["SCENARIO"]) != 1 or len(by_sort["HISTORY"]) != 1 or not by_sort["WEEK_DATA"]:
        raise UnusableFile(
            _("An INRC-II instance needs one scenario, one history, and a file for each week.")
        )
    try:
        given = *by_sort["SCENARIO"], *by_sort["HISTORY"]
        return _Reader(*given, weeks=by_sort["WEEK_DATA"], handles=handles or {}).problem()
    except ValidationError as error:
        message = _("The instance cannot be used. %(faults)s")
        raise UnusableFile(message % {"faults": first_faults(error)}) from None


def _known(name: str, names: Collection[str], section: str) -> str:
    if name not in names:
        message = _("“%(text)s” is not in %(section)s.")
        raise ValueError(message % {"text": name[:40], "section": section})
    return name


def _counted(fields: list[str]) -> list[str]:
    """A list that begins with its length."""
    if not fields or whole(fields[0]) != len(fields) - 1:
        raise ValueError(_("Its list is not as long as its count says."))
    return fields[1:]


class _Reader:
    def __init__(
        self,
        scenario: InstanceFile,
        history: InstanceFile,
        *,
        weeks: list[InstanceFile],
        handles: Mapping[str, str],
    ) -> None:
        self.scenario, self.history, self.weeks = scenario, history, weeks
        self._check_they_belong()
        self.period = Period(start=MONDAY, days=7 * len(weeks))
        self.skills, self.shifts, nurses = (
            [fields[0] for _number, fields in scenario.sections[name]]
            for name in ("SKILLS", "SHIFT_TYPES", "NURSES")
        )
        self.handles = {name: handles.get(name, name) for name in nurses}
        self.done: dict[str, tuple[int, int]] = {}
        """By name: the shifts and the weekends that the history has counted."""

    def _check_they_belong(self) -> None:
        for file in (self.history, *self.weeks):
            if file.head[-1:] != self.scenario.head[-1:]:
                raise file.fault(_("It belongs to another scenario."))
        with self.history.line((self.history.headings["HISTORY"][0], self.history.head), 2) as head:
            gone = whole(head[0])
        with self.scenario.line(self.scenario.headings["WEEKS"], 1) as (weeks,):
            if (due := whole(weeks) - gone) != len(self.weeks):
                message = _("The scenario needs %(due)s weeks after this history, not %(found)s.")
                raise ValueError(message % {"due": due, "found": len(self.weeks)})

    def problem(self) -> Problem:
        history, staff = self._history(), list(self._staff())
        rules = [
            OneShiftPerDay(),
            *self._successions(),
            *self._shift_runs(),
            *shared_rules(((who.id, rule) for who, own in staff for rule in own), len(staff)),
            *self._cover(),
            *self._requests(),
        ]
        return Problem(
            period=self.period,
            shifts=tuple(Shift(id=name, start=START, end=END) for name in self.shifts),
            people=tuple(person for person, _rules in staff),
            roles=tuple(Role(id=name) for name in self.skills),
            rules=dict(enumerate(rules, 1)),
            history=history,
            assignment_cost=0,
        )

    def _shift(self, name: str) -> str:
        return _known(name, self.shifts, "SHIFT_TYPES")

    def _handle(self, name: str) -> str:
        return self.handles[_known(name, self.handles, "NURSES")]

    def _history(self) -> History:
        """A day more than the longest run is known, so that the start of every run is."""
        worked, known = [], 1
        for row in self.history.sections["NURSE_HISTORY"]:
            with self.history.line(row, 7) as (name, shifts, weekends, last, *lengths):
                person, (same, on, off) = self._handle(name), map(whole, lengths)
                self.done[name] = whole(shifts), whole(weekends)
                fits = off > on == same == 0 if last == "None" else 0 == off < same <= on
                if not fits or on + off >= MAX_DAYS:
                    raise ValueError(_("Its last shift and its days in a row do not agree."))
                for day in range(-on, 0) or [-off - 1]:
                    shift = self._shift(last) if day >= -same else UNNAMED
                    worked.append(self._worked(person, day, shift))
                known = max(known, on + off + 1)
        if missing := [name for name in self.handles if name not in self.done]:
            message = _("“%(text)s” is not in %(section)s.")
            raise self.history.fault(message % {"text": missing[0], "section": "NURSE_HISTORY"})
        return History(days=known, worked=tuple(worked))

    def _worked(self, person: str, day: int, shift: str) -> Worked:
        (start, end), on = self.period.span(day, START, END), self.period.date_of(day)
        return Worked(person=person, shift=shift, on=on, start=start, end=end, minutes=MINUTES)

    def _successions(self) -> Iterator[Kind]:
        for row in self.scenario.sections["FORBIDDEN_SHIFT_TYPES_SUCCESSIONS"]:
            with self.scenario.line(row, None) as (name, *banned):
                if then := tuple(map(self._shift, _counted(banned))):
                    yield BannedSuccession(after=(self._shift(name),), then=then)

    def _shift_runs(self) -> Iterator[Kind]:
        for row in self.scenario.sections["SHIFT_TYPES"]:
            with self.scenario.line(row, 3) as (name, shortest, longest):
                if (least := whole(shortest)) > 1:
                    yield runs.MinConsecutiveShifts(shifts=(name,), count=least, weight=SHIFT_RUN)
                most = whole(longest)
                yield runs.MaxConsecutiveShifts(shifts=(name,), count=most, weight=SHIFT_RUN)

    def _staff(self) -> Iterator[tuple[Person, list[Kind]]]:
        contracts = {row[1][0]: row for row in self.scenario.sections["CONTRACTS"]}
        for row in self.scenario.sections["NURSES"]:
            with self.scenario.line(row, None) as (name, *rest):
                skills = tuple(_known(each, self.skills, "SKILLS") for each in _counted(rest[1:]))
                if not skills:
                    raise ValueError(_("A nurse needs at least one skill."))
                person = Person(id=self.handles[name], skills=skills)
                contract = contracts[_known(rest[0], contracts, "CONTRACTS")]
            with self.scenario.line(contract, 9) as (_name, *limits):
                yield person, list(_contract(list(map(whole, limits)), *self.done[name]))

    def _date(self, week: int, weekday: int) -> str:
        return self.period.date_of(7 * week + weekday).isoformat()

    def _cover(self) -> Iterator[Kind]:
        alike = Alike()
        for week, file in enumerate(self.weeks):
            rows = file.sections["REQUIREMENTS"]
            for row in rows:
                with file.line(row, 16) as (shift, skill, *numbers):
                    key = self._shift(shift), _known(skill, self.skills, "SKILLS")
                    for day in range(7):
                        least, wanted = map(whole, numbers[2 * day : 2 * day + 2])
                        if least:
                            alike.add((*key, least, None), self._date(week, day))
                        if wanted > least:
                            alike.add((*key, wanted, COVER), self._date(week, day))
        return alike.rules(
            lambda days, shift, role, count, weight: Coverage(
                days=days if len(days) < self.period.days else (),
                shifts=(shift,),
                role=role,
                min=count,
                weight=weight,
            )
        )

    def _requests(self) -> Iterator[Kind]:
        """A shift that is asked off twice, or on a day that is asked off, costs once."""
        asked: dict[tuple[str, str, str], None] = {}
        for week, file in enumerate(self.weeks):
            for row in file.sections["SHIFT_OFF_REQUESTS"]:
                with file.line(row, 3) as (name, shift, day):
                    names = [each.title() for each in WEEKDAYS]
                    date = self._date(week, names.index(_known(day, names, ", ".join(names))))
                    shift = "" if shift == "Any" else self._shift(shift)
                    asked[self._handle(name), shift, date] = None
        alike = Alike()
        for person, shift, date in asked:
            if not (shift and (person, "", date) in asked):
                alike.add((person, (shift,) if shift else ()), date)
        return alike.rules(
            lambda days, person, shifts: Preference(
                people=(person,), days=days, shifts=shifts, wants=False, weight=REQUEST
            )
        )


def _contract(limits: list[int], shifts_done: int, weekends_done: int) -> Iterator[Kind]:
    fewest, most, shortest, longest, shortest_rest, longest_rest, weekends, together = limits
    if fewest > shifts_done:
        yield MinShifts(count=fewest - shifts_done, per="period", weight=TOTAL)
    yield MaxShifts(count=max(0, most - shifts_done), per="period", weight=TOTAL)
    if shortest > 1:
        yield runs.MinConsecutiveDays(count=shortest, weight=RUN)
    yield runs.MaxConsecutiveDays(count=longest, weight=RUN)
    if shortest_rest > 1:
        yield runs.MinDaysOff(count=shortest_rest, weight=RUN)
    yield runs.MaxDaysOff(count=longest_rest, weight=RUN)
    yield MaxWeekends(count=max(0, weekends - weekends_done), weight=WEEKEND)
    if together:
        yield WholeWeekends(weight=PART_WEEKEND)
