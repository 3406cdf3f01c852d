"""Planned hours and pay between any two dates, by person and role."""

from collections import defaultdict
from datetime import date, timedelta

from handrail.actions import Viewer
from rota.engine.entities import Period, Person
from rota.engine.pay import Payroll, rate_of
from rota.engine.payslip import Minutes, added_up, minutes_paid
from rota.engine.periods import KEPT_DAYS, Timeline
from rota.engine.problem import Problem
from rota.engine.stints import Stint, minute_of
from rota.events import Published
from rota.formats.pay_sheet import Line, PayReport
from rota.services import public_holidays, wages
from rota.state import Publication, RotaState
from rota.workbench import rota

WEEK = timedelta(days=7)


def pay_report(viewer: Viewer[RotaState], span: Period) -> PayReport:
    """From what is published, or else from the draft or imported history. At today's rates."""
    state, rosters = viewer.state, _published_since(viewer, span.start - WEEK)
    drafted = set[date]()
    if state.draft and state.publication is None:
        rosters.append(
            Publication(
                period=state.period,
                shifts=state.shifts,
                roster=state.draft,
                edition=0,
                at=viewer.now,
            )
        )
        drafted = _dates(state.period)
    stints = _stints(state, rosters, span)
    rostered = set[date]().union(*(_dates(each.period) for each in rosters))
    imported = _add_imported(state, stints, span, rostered)
    week_start = state.week_start or state.period.usual_week_start
    payroll = Payroll(span, week_start, public_holidays.premiums_for(state, span))
    handles = sorted(stints, key=lambda handle: (len(handle), handle))
    unpaid, lines = wages.unpaid(viewer.document.pk, handles), []
    for person in wages.with_pay((Person(id=each) for each in handles), viewer.document.pk):
        by_role: dict[str, list[Minutes]] = defaultdict(list)
        for stint, minutes in minutes_paid(payroll, person, stints[person.id]):
            if 0 <= stint.day < span.days:
                by_role[stint.role].append(minutes)
        for role, own in sorted(by_role.items()):
            rate = None if person.id in unpaid else rate_of(person, role)
            total = added_up(own)
            pay = [] if rate is None else total.pay(rate, payroll.premiums)
            lines.append(Line(person.id, role, len(own), rate, total, pay))
    dates = _dates(span)
    missing = dates - rostered - imported
    return PayReport(
        span, lines, sorted(drafted & dates), sorted(imported & dates), sorted(missing)
    )


def _add_imported(
    state: RotaState, stints: dict[str, list[Stint]], span: Period, rostered: set[date]
) -> set[date]:
    """The history from a spreadsheet, on dates that have no roster. Gives those dates."""
    past = Timeline.around(*state.imported_past) if state.imported_past else Timeline()
    for each in (each for each in past.worked if each.on not in rostered):
        times, day = (minute_of(each.start), minute_of(each.end)), span.day_of(each.on)
        stints[each.person].append(Stint(*times, day, each.shift, each.minutes, each.role or ""))
    return set(past.dates) - rostered


def _dates(period: Period) -> set[date]:
    return set(map(period.date_of, range(period.days)))


def _published_since(viewer: Viewer[RotaState], first: date) -> list[Publication]:
    """The state forgets old periods, so those are read from its earlier versions."""
    found = {each.period.start: each for each in viewer.state.published}
    if not found or first > max(found) - timedelta(days=KEPT_DAYS):
        return list(found.values())
    events = viewer.document.events.filter(kind=Published.kind).order_by("-version")
    for version in events.values_list("version", flat=True).distinct():
        if min(found) <= first:
            break
        earlier = rota.stream.fold(viewer.document, version - 1).published
        found = {each.period.start: each for each in earlier} | found
    return list(found.values())


def _stints(state: RotaState, rosters: list[Publication], span: Period) -> dict[str, list[Stint]]:
    """With days counted from the span's first. Leavers are among the people."""
    found: dict[str, list[Stint]] = defaultdict(list)
    for each in rosters:
        offset = span.day_of(each.period.start)
        if offset >= span.days + WEEK.days or offset + each.period.days < -WEEK.days:
            continue
        handles = {one.person for one in each.roster}
        people = tuple(state.people.get(who) or Person(id=who) for who in handles)
        roles = tuple(state.roles.values())
        grid = Problem(period=each.period, shifts=each.shifts, people=people, roles=roles).grid()
        for one in filter(grid.holds, each.roster):
            stint = grid.stint(one)
            found[one.person].append(
                stint._replace(day=one.day + offset, role=one.role or stint.role)
            )
    return found
