"""From the cells of a names-by-days sheet to people, shifts and roles, beside those of a rota."""

import datetime as dt
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from handrail.files import Problem, UnusableFile
from handrail.i18n import gettext as _
from rota.engine.entities import WEEKDAYS, Shift, Times
from rota.engine.wording import date_name
from rota.formats.grid_cells import DAY, Cells, Work, code_key, minutes
from rota.formats.grid_details import read_details
from rota.formats.grid_sheet import GridRow, GridSheet
from rota.formats.jobs import Jobs
from rota.formats.skills import skill_key
from rota.formats.staff import Entry, name_key

MAX_SHIFTS_FROM_TIMES = 12
MAX_KINDS_OF_CELL = 1000
A_JOB = re.compile(r"(?=.{2,40}$)[^\W\d_]+([ -]\w+){0,3}")


@dataclass(frozen=True)
class Duty:
    on: dt.date
    shift: Shift
    times: Times | None
    job: str


@dataclass
class Member:
    name: str
    jobs: list[str] = field(default_factory=list)
    """From their row's own column."""
    cells: dict[dt.date, str] = field(default_factory=dict)
    duties: list[Duty] = field(default_factory=list)
    leave: list[dt.date] = field(default_factory=list)
    details: Entry | None = None

    @property
    def skills(self) -> list[str]:
        return list(dict.fromkeys([*self.jobs, *(each.job for each in self.duties if each.job)]))


@dataclass
class GridPlan:
    sheet: GridSheet
    cells: Cells
    jobs: Jobs
    detail_columns: list[str] = field(default_factory=list)
    members: list[Member] = field(default_factory=list)
    new_shifts: list[Shift] = field(default_factory=list)
    remarks: list[Problem] = field(default_factory=list)
    unread_labels: set[str] = field(default_factory=set)

    @property
    def duties(self) -> list[Duty]:
        return [duty for each in self.members for duty in each.duties]


def plan_grid(
    sheet: GridSheet,
    *,
    shifts: Sequence[Shift],
    skills: Collection[str],
    names: Collection[str],
    answers: Mapping[str, str],
    roles: Collection[str] = (),
) -> GridPlan:
    """`names` are those on the rota, as `name_key` gives them. Raises `BadValue` for an answer."""
    if len({cell for row in sheet.rows for cell in row.cells.values()}) > MAX_KINDS_OF_CELL:
        text = _("Its cells hold over %(limit)s different texts, so it does not look like a rota.")
        raise UnusableFile(text % {"limit": MAX_KINDS_OF_CELL})
    idle = [row for row in sheet.rows if not any(row.cells.values())]
    notes = "\n".join([*sheet.notes, *(row.name for row in idle)])
    plan = GridPlan(sheet, Cells(shifts, answers, notes), Jobs(roles, skills, answers))
    plan.members = _members(plan, names)
    _add_details(plan)
    read = [(m, on, plan.cells.read(cell)) for m in plan.members for on, cell in m.cells.items()]
    worked = [(on, work) for _m, on, works in read if isinstance(works, list) for work in works]
    every = _with_new_shifts(shifts, worked)
    plan.new_shifts = every[len(shifts) :]
    spelling = {skill_key(each): each for each in (*skills, *roles)}
    for member in plan.members:
        member.jobs = [job for each in member.jobs if (job := _job(plan, each, spelling))]
    for member, on, works in read:
        if isinstance(works, list):
            _add_duties(plan, member, on, works, every, spelling)
        elif works == "leave":
            member.leave.append(on)
    return plan


def _members(plan: GridPlan, known: Collection[str]) -> list[Member]:
    found: dict[str, Member] = {}
    working = [row for row in plan.sheet.rows if any(row.cells.values())]
    busy = {name_key(row.name) for row in working}
    jobs = {skill_key(job) for row in working for job in plan.jobs.read(row.jobs)}
    for row in plan.sheet.rows:
        key, own = name_key(row.name), plan.jobs.read(row.jobs)
        if key in busy or key in known or jobs.intersection(map(skill_key, own)):
            _merge(found.setdefault(key, Member(row.name)), row, own)
        else:
            text = _('Left out, since it has nothing under the days: "%(text)s".')
            plan.remarks.append(Problem(row.where, text % {"text": row.name[:40]}))
    return list(found.values())


def _add_details(plan: GridPlan) -> None:
    staff, plan.detail_columns = read_details(plan.sheet)
    entries = {name_key(each.name): each for each in staff.people}
    for member in plan.members:
        member.details = entries.get(name_key(member.name))
    plan.remarks += staff.problems


def _merge(member: Member, row: GridRow, jobs: list[str]) -> None:
    member.jobs = list(dict.fromkeys([*member.jobs, *jobs]))
    for on, cell in row.cells.items():
        if cell and member.cells.setdefault(on, cell) != cell:
            text = _(
                "%(where)s: %(name)s has another row for %(day)s. Join the two rows, or tell the "
                "two people apart."
            )
            raise UnusableFile(text % {"where": row.where, "name": row.name, "day": date_name(on)})


def _job(plan: GridPlan, label: str, spelling: dict[str, str]) -> str:
    """Words that name someone, as in "for Sam", are a note: agents can read skills."""
    label = label.rstrip(".")
    if not label or skill_key(label) in spelling:
        return spelling.get(skill_key(label), "")
    names = {word for each in plan.members for word in name_key(each.name).split()}
    if A_JOB.fullmatch(label) and names.isdisjoint(re.findall(r"\w+", label.casefold())):
        job = plan.jobs.named(label)
        return spelling.setdefault(skill_key(job), job)
    plan.unread_labels.add(label)
    return ""


def _runs(shift: Shift, on: dt.date) -> bool:
    return not shift.weekdays or WEEKDAYS[on.weekday()] in shift.weekdays


def _likeness(work: Work, shift: Shift) -> float:
    """The time that they share, as a part of the time that either takes."""
    a, b = minutes(work.start), minutes(shift.start)
    a_end, b_end = a + (minutes(work.end) - a) % DAY, b + ((minutes(shift.end) - b) % DAY or DAY)
    return (min(a_end, b_end) - max(a, b)) / (max(a_end, b_end) - min(a, b))


def _with_new_shifts(old: Sequence[Shift], worked: Iterable[tuple[dt.date, Work]]) -> list[Shift]:
    """A code is a shift. Bare times are one only if they are common in a new rota, or like none."""
    shifts, days = list(old), dict[Work, list[dt.date]]()
    for on, work in worked:
        days.setdefault(Work(work.start, work.end, work.shift), []).append(on)
    uses = Counter({work: len(dates) for work, dates in days.items()})
    for work, count in sorted(uses.most_common(), key=lambda pair: not pair[0].shift):
        name = work.shift or _name_for(work, shifts)
        best = min(
            max((_likeness(work, each) for each in shifts if _runs(each, on)), default=0)
            for on in set(days[work])
        )
        common = not old and count > 1 and len(shifts) < MAX_SHIFTS_FROM_TIMES
        taken = code_key(name) in (code_key(each.id) for each in shifts)
        if not taken and best < 1 and (work.shift or common or best < 0.4):
            used = {WEEKDAYS[on.weekday()] for on in days[work]}
            only = tuple(day for day in WEEKDAYS if day in used) if old and len(used) < 7 else ()
            shifts.append(Shift(id=name, start=work.start, end=work.end, weekdays=only))
    return shifts


def _name_for(work: Work, shifts: list[Shift]) -> str:
    """By the time of day, with a number if that name is taken."""
    parts = {10: _("morning"), 14: _("midday"), 16: _("afternoon"), 20: _("evening")}
    name = next((name for hour, name in parts.items() if work.start.hour < hour), _("overnight"))
    taken = {code_key(each.id) for each in shifts}
    names = (name, *(f"{name} {number}" for number in range(2, len(shifts) + 2)))
    return next(each for each in names if code_key(each) not in taken)


def _add_duties(
    plan: GridPlan,
    member: Member,
    on: dt.date,
    works: list[Work],
    shifts: list[Shift],
    spelling: dict[str, str],
) -> None:
    free = [each for each in shifts if _runs(each, on)]
    for work in works:
        named = [each for each in free if code_key(each.id) == code_key(work.shift)]
        shift = max(named or free, key=lambda e: (_likeness(work, e), e.id), default=None)
        if shift is None:
            text = _("No shift of this rota can hold what %(name)s works on %(day)s. Add one.")
            raise UnusableFile(text % {"name": member.name, "day": date_name(on)})
        free.remove(shift)
        same = (work.start, work.end) == (shift.start, shift.end)
        usual = member.jobs[0] if len(member.jobs) == 1 else ""
        times = None if same else Times(start=work.start, end=work.end)
        member.duties.append(Duty(on, shift, times, _job(plan, work.label, spelling) or usual))
