"""Periods, shifts, people and rosters as text. People are handles until `named`."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, time

from handrail.i18n import gettext as _
from rota.engine.entities import Assignment, Period, Person, Role, Roster, Shift, Times
from rota.engine.results import Changes
from rota.engine.rules import Kind
from rota.engine.wording import date_name, listed, number, shift_as_worked, weekday

# A handle alone in brackets already follows its name. Korean puts no space after a handle.
_HANDLE = re.compile(r"(?!(?<=\()\w+\))\b[A-Za-z]+\d+\b", re.ASCII)


def period(each: Period) -> str:
    last = each.date_of(each.days - 1)
    parts = {"first": date_name(each.start), "last": date_name(last), "year": last.year}
    return _("%(first)s to %(last)s %(year)s") % parts


def dates(first: date, last: date) -> str:
    if first == last:
        return date_name(first)
    return _("%(first)s to %(last)s") % {"first": date_name(first), "last": date_name(last)}


def times(each: Shift | Times) -> str:
    return f"{each.start:%H:%M}–{each.end:%H:%M}"


def shift(each: Shift) -> str:
    parts = [f"{each.id} {times(each)}"]
    if each.break_minutes:
        parts.append(_("%(break_minutes)s min break") % {"break_minutes": each.break_minutes})
    if days := " ".join(map(weekday, each.weekdays)):
        parts.append(_("%(days)s only") % {"days": days})
    return ", ".join(parts)


def role(each: Role) -> str:
    if not each.covered_by:
        return each.id
    text = _("%(role)s (also covered by %(skills)s)")
    return text % {"role": each.id, "skills": listed(each.covered_by)}


def detail(each: Assignment) -> str:
    """Its role, and its times if they were edited."""
    return " ".join(filter(None, [each.role, times(each.times) if each.times else ""]))


def worker(each: Assignment) -> str:
    return f"{each.person} ({detail(each)})" if detail(each) else each.person


def person(each: Person) -> str:
    hours = (
        [_("%(hours)s h") % {"hours": number(each.contract_hours)}] if each.contract_hours else []
    )
    start = [_("starts %(date)s") % {"date": each.start_date}] if each.start_date else []
    end = [_("leaves %(date)s") % {"date": each.end_date}] if each.end_date else []
    days = [_("%(n)s days a week") % {"n": each.days_a_week}] if each.days_a_week != 5 else []
    facts = ", ".join([*each.skills, *hours, *days, *start, *end])
    return f"{each.id} ({facts})" if facts else each.id


def strength(each: Kind) -> str:
    return (
        _("hard")
        if each.weight is None
        else _("soft, weight %(weight)s") % {"weight": f"{each.weight:g}"}
    )


def rule(rule_id: int, each: Kind) -> str:
    return _("Rule %(rule_id)s (%(strength)s): %(rule)s") % {
        "rule_id": rule_id,
        "strength": strength(each),
        "rule": each.dated_sentence(),
    }


def slot(within: Period, each: Assignment) -> str:
    what = shift_as_worked(each.shift, each.role, each.times)
    return _("%(shift)s on %(day)s") % {"shift": what, "day": within.day_name(each.day)}


def days(within: Period, shifts: Sequence[Shift], roster: Roster) -> list[str]:
    """A line for each day: "Mon 7 Sep: open S4, S9; mid S6, S8"."""
    crews = defaultdict(list)
    for each in sorted(roster, key=lambda each: (len(each.person), each.person)):
        crews[each.day, each.shift].append(worker(each))

    def line(day: int) -> str:
        manned = [f"{s.id} {', '.join(crews[day, s.id])}" for s in shifts if crews[day, s.id]]
        return f"{within.day_name(day)}: {'; '.join(manned) or _('nobody')}"

    return [line(day) for day in range(within.days)]


def changes(within: Period, made: Changes, shifts: Sequence[Shift] = ()) -> list[str]:
    """A line for each shift whose crew changes. Given the shifts, they are in the day's order."""
    crews: dict[tuple[int, str], tuple[list[Assignment], ...]] = defaultdict(lambda: ([], []))
    for side, assignments in enumerate((made.removed, made.added)):
        for each in assignments:
            crews[each.day, each.shift][side].append(each)
    starts = {each.id: each.start for each in shifts}
    return [
        f"{within.day_name(day)}, {name}: {'; '.join(_moves(*crews[day, name]))}."
        for day, name in sorted(crews, key=lambda at: (at[0], starts.get(at[1], time.max), at[1]))
    ]


def _moves(removed: list[Assignment], added: list[Assignment]) -> Iterator[str]:
    """Who goes and who comes in each role, and then who stays with another role or other times."""
    was = {each.person: each for each in removed}
    staying = {each.person: each for each in added if each.person in was}
    ways = (removed, _("%(people)s off")), (added, _("%(people)s on"))
    moving = [each for each in (*removed, *added) if each.person not in staying]
    for role in dict.fromkeys(each.role for each in moving):
        own = {each for each in moving if each.role == role}
        crews = ((", ".join(worker(e) for e in side if e in own), way) for side, way in ways)
        yield ", ".join(way % {"people": who} for who, way in crews if who)
    for who, now in staying.items():
        old, new = (detail(each) or _("as usual") for each in (was[who], now))
        yield _("%(person)s now %(new)s, was %(old)s") % {"person": who, "new": new, "old": old}


def named(text: str, names: Mapping[str, str]) -> str:
    """For people only: "Tom Reilly" for each "S2". A handle with no digit may be a word."""
    return _HANDLE.sub(lambda found: names.get(found[0], found[0]), text)


def truncated(lines: Sequence[str], room: int) -> list[str]:
    """As many lines as fit in so many characters, and then how many were left out."""
    kept: list[str] = []
    for line in lines:
        room -= len(line) + 1
        if room < 0 and kept:
            return [*kept, _("And %(count)d more.") % {"count": len(lines) - len(kept)}]
        kept.append(line)
    return kept
