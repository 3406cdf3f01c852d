"""A roster as a spreadsheet: a list of shifts that can be read back, and a grid to look at."""

import datetime as dt
import re
from collections import defaultdict
from collections.abc import Mapping

from handrail.files import BadValue, Column, Problem, Row, UnusableFile, is_blank, read_table
from handrail.files.writing import Value
from handrail.i18n import gettext as _
from rota.engine import problem as engine
from rota.engine.check import minutes_worked
from rota.engine.entities import Assignment, Roster, Shift, in_order
from rota.engine.wording import shift_as_worked
from rota.formats.import_notes import how_it_was_read
from rota.formats.staff import name_key

COLUMNS = [
    Column("date", "day", "날짜", required=True),
    Column("shift", "근무", required=True),
    Column("handle", "코드"),
    Column("name", "person", "employee", "이름"),
    Column("start", "시작"),
    Column("end", "finish", "종료"),
    Column("role", "position", "역할"),
    Column("break", "휴게"),
]


def list_rows(
    problem: engine.Problem, roster: Roster, names: Mapping[str, str]
) -> list[list[Value]]:
    """Dates are ISO, which no locale can misread. Times are local, and hours are real ones."""
    grid = problem.grid()
    more = [_("Role"), _("Break")] if grid.roles or any(each.times for each in roster) else []
    rows: list[list[Value]] = [
        [_("Date"), _("Shift"), _("Start"), _("End"), _("Hours"), _("Handle"), _("Name"), *more]
    ]
    held = filter(grid.holds, roster)
    for each in sorted(held, key=lambda a: (a.day, grid.shift_number[a.shift])):
        shift, stint = each.timed(grid.shifts[grid.shift_number[each.shift]]), grid.stint(each)
        when = (
            problem.period.date_of(each.day),
            shift.id,
            f"{shift.start:%H:%M}",
            f"{shift.end:%H:%M}",
        )
        who = each.person, names.get(each.person, "")
        extra = (stint.role, shift.break_minutes) if more else ()
        rows.append([*when, round(stint.minutes / 60, 2), *who, *extra])
    return rows


def grid_rows(
    problem: engine.Problem, roster: Roster, names: Mapping[str, str]
) -> list[list[Value]]:
    days, minutes = range(problem.period.days), minutes_worked(problem, roster)
    shifts = defaultdict(list)
    for each in roster:
        shifts[each.person, each.day].append(shift_as_worked(each.shift, each.role, each.times))
    rows: list[list[Value]] = [
        [_("Name"), _("Handle"), *map(problem.period.day_name, days), _("Hours")]
    ]
    for who, total in minutes.items():
        cells = [", ".join(shifts[who, day]) for day in days]
        rows.append([names.get(who, ""), who, *cells, round(total / 60, 2)])
    return rows


def read_shift_list(
    data: bytes,
    name: str,
    problem: engine.Problem,
    names: Mapping[str, str],
    *,
    encoding: str | None = None,
) -> tuple[Roster, list[str]]:
    """The roster, and remarks on what was not read.

    All of it or nothing: a roster with rows missing would look like a valid one.
    """
    table = read_table(data, name, COLUMNS, encoding=encoding)
    roster, faults, remarks = [], [], list(table.skipped)
    for row in table.rows:
        try:
            who, day, shift = _person(row, problem, names), _day(row, problem), _shift(row, problem)
            each = Assignment(person=who, day=day, shift=shift.id, role=_role(row, problem))
            roster.append(each := each.with_times(shift, _as_worked(row, shift)))
        except (BadValue, ValueError) as error:
            faults.append(Problem(row.where, str(error)))
            continue
        if each.times:
            text = _("It keeps its own times: %(shift)s usually runs from %(start)s to %(end)s.")
            text %= {
                "shift": shift.id,
                "start": f"{shift.start:%H:%M}",
                "end": f"{shift.end:%H:%M}",
            }
            remarks.append(Problem(row.where, text))
    if faults:
        raise UnusableFile.because(faults)
    unused = [heading for heading in table.others if heading != "Hours"]
    if not problem.all_roles and any(row["role"] for row in table.rows):
        unused.append(_("Role"))
    return in_order(tuple(roster)), [*how_it_was_read(unused, table.encoding), *map(str, remarks)]


def _as_worked(row: Row, usual: Shift) -> Shift:
    own: dict[str, object] = {
        key: _time(row[key]) for key in ("start", "end") if not is_blank(row[key])
    }
    if not is_blank(pause := row["break"]):
        if not re.fullmatch(r"\d{1,3}", pause, re.ASCII) or int(pause) > 720:
            raise BadValue(_('"%(text)s" is not a break in minutes.') % {"text": pause})
        own["break_minutes"] = int(pause)
    return usual.model_copy(update=own)


def _time(cell: str) -> dt.time:
    found = re.fullmatch(r"(?i)([01]?\d|2[0-4])(?:[:.]([0-5]\d))?(?::00)? ?(?:([ap])m)?", cell)
    if not found:
        raise BadValue(_('"%(text)s" is not a time such as 17:30.') % {"text": cell})
    hour = int(found[1]) % 12 + 12 * (found[3] in "pP") if found[3] else int(found[1]) % 24
    return dt.time(hour, int(found[2] or 0))


def _role(row: Row, problem: engine.Problem) -> str | None:
    if is_blank(row["role"]) or not (roles := {name_key(e.id): e.id for e in problem.all_roles}):
        return None
    if (role := roles.get(name_key(row["role"]))) is None:
        text = _('"%(text)s" is not a role. They are: %(roles)s.')
        raise BadValue(text % {"text": row["role"], "roles": ", ".join(roles.values())})
    return role


def _day(row: Row, problem: engine.Problem) -> int:
    period = problem.period
    day = period.day_of(row.date("date") or dt.date.min)
    if not 0 <= day < period.days:
        last = period.date_of(period.days - 1)
        text = _('"%(text)s" is not a date from %(first)s to %(last)s.')
        raise BadValue(text % {"text": row["date"], "first": period.start, "last": last})
    return day


def _shift(row: Row, problem: engine.Problem) -> Shift:
    shifts = {shift.id: shift for shift in problem.shifts}
    alike = [each for each in shifts if name_key(each) == name_key(row["shift"])]
    if not alike:
        text = _('"%(text)s" is not a shift. They are: %(shifts)s.')
        raise BadValue(text % {"text": row["shift"], "shifts": ", ".join(shifts)})
    return shifts.get(row["shift"], shifts[alike[0]])


def _person(row: Row, problem: engine.Problem, names: Mapping[str, str]) -> str:
    handles, name = [person.id for person in problem.people], name_key(row["name"])
    named = [each for each in handles if name and name_key(names.get(each, "")) == name]
    if row["handle"] in handles:
        if named and row["handle"] not in named:
            text = _('"%(name)s" and the handle beside it are different people. Clear one cell.')
            raise BadValue(text % {"name": row["name"]})
        return row["handle"]
    if row["handle"] or len(named) != 1:
        text = _('"%(name)s" is not one person on this rota.')
        raise BadValue(text % {"name": row["handle"] or row["name"]})
    return named[0]
