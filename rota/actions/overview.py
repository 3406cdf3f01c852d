"""Reading the rota."""

import datetime as dt
from operator import not_
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, Refusal, When
from handrail.actions.pagination import WhichPage, paginate_lines
from rota.actions.arguments import Handle, handle_of
from rota.engine.entities import Role, Shift, Times
from rota.engine.wording import n_people, n_shifts, number
from rota.formats import counts, wording
from rota.models import Offer
from rota.replies import staffing
from rota.replies.summary import (
    Summary,
    breach_line,
    headline,
    next_steps,
    outdated_lines,
    period_line,
    summarise,
)
from rota.services import contracts, swapping, time_off
from rota.services.drafts import draft_of
from rota.services.problems import as_published
from rota.state import RotaState
from rota.workbench import rota


class PersonFacts(BaseModel):
    id: str
    skills: tuple[str, ...]
    contract_hours: float | None
    days_a_week: int
    start_date: dt.date | None = Field(default=None, exclude_if=not_)
    end_date: dt.date | None = Field(default=None, exclude_if=not_)


class Overview(Summary):
    time_zone: str
    shifts: tuple[Shift, ...]
    roles: list[Role]
    people: list[PersonFacts]
    hard_rules: int
    soft_rules: int
    waiting: int


@rota.action(gettext_lazy("Describe the rota"), writes=False, text_says_all=True)
def describe_roster(call: Call[RotaState], args: WhichPage) -> Answer[Overview]:
    """Give the period, the shifts, the people with their skills, and where the roster stands.
    People are handles such as S3: names, notes, reasons for absence and pay are never given."""
    state, draft = call.state, draft_of(call.state)
    offer = contracts.offer(state)
    hard = sum(rule.hard for rule in draft.problem.rules.values())
    waiting = len(time_off.waiting(call)) + len(swapping.offers(call, Offer.Status.ACCEPTED))
    waiting += len(state.asked_availability)
    data = Overview(
        **dict(summarise(draft)),
        time_zone=state.period.time_zone,
        shifts=state.shifts,
        roles=list(state.roles.values()),
        people=[PersonFacts(**each.model_dump()) for each in state.people.values()],
        hard_rules=hard,
        soft_rules=len(draft.problem.rules) - hard,
        waiting=waiting,
    )
    lines = [
        *([period_line(state)] if state.dated else []),
        headline(draft),
        _publication_line(state),
        *outdated_lines(call),
        *([offer[0]] if offer else []),
        *contracts.unprotected_warning(call),
        _("%(rules)s: %(hard)s hard, %(soft_rules)s soft.")
        % {
            "rules": counts.rules(len(draft.problem.rules)),
            "hard": hard,
            "soft_rules": data.soft_rules,
        },
        *([_("There is also a private wage budget.")] if state.budget else []),
        *([_("Solves aim at the least wages, which are private.")] if state.point_worth else []),
        _("%(requests)s waiting for the manager.") % {"requests": counts.requests(waiting)},
        f"{n_shifts(len(state.shifts))}:",
        *map(wording.shift, state.shifts),
        *(_("Role: %(role)s") % {"role": wording.role(each)} for each in state.roles.values()),
        _("%(people)s (skills, weekly contract):") % {"people": n_people(len(state.people))},
        *map(wording.person, state.people.values()),
    ]
    page = paginate_lines(lines, args.page, 1450)
    steps = next_steps(call, data)
    if offer:
        why = _("If the manager wants rosters to meet contract hours.")
        steps.append(Next(tool="set_constraint", arguments=offer[1], why=why))
    steps += [Next(tool="list_requests", why=_("Staff are waiting."))] if waiting else []
    return Answer("\n".join([*page.items, page.note]), data, steps)


def _publication_line(state: RotaState) -> str:
    if state.publication is None:
        return _("This period is not published.")
    if draft_of(state).unpublished:
        return _("Edition %(edition)s is published, and the draft differs from it.") % {
            "edition": state.publication.edition
        }
    return _("Edition %(edition)s is published.") % {"edition": state.publication.edition}


class WhichSchedule(Input):
    person: Annotated[Handle | None, Field(description="Only this handle's shifts.")] = None
    published: Annotated[bool, Field(description="What staff see, not the draft.")] = False
    page: PageNumber = 1


class DatedAssignment(BaseModel):
    person: str
    day: int
    date: dt.date
    shift: str
    role: str | None
    times: Times | None = Field(default=None, exclude_if=not_)
    """If they are not the shift's usual ones."""


class Schedule(BaseModel):
    status: str
    objective: float | None
    total: int
    assignments: list[DatedAssignment]
    """Of the days on this page."""
    breaches: list[str]
    hours: list[staffing.PersonHours]
    cover: list[staffing.Cover]
    """By role, of the days on this page."""


@rota.action(
    gettext_lazy("Read the roster"),
    writes=False,
    when=[
        When[RotaState](
            lambda v: bool(v.state.draft or v.state.publication), gettext_lazy("Solve first.")
        )
    ],
    text_says_all=True,
)
def inspect_schedule(call: Call[RotaState], args: WhichSchedule) -> Answer[Schedule]:
    """Give who works each shift of each day, the rules that the roster breaks or bends, hours by
    person, and cover by role."""
    state, draft = call.state, draft_of(call.state)
    roster, head = state.draft, f"{headline(draft)} {_publication_line(state)}"
    breaches = draft.verdict.breaches if roster else ()
    if args.published:
        if state.publication is None:
            reason = _("This period is not published.")
            raise Refusal.of("unpublished", reason, _("Leave out `published`."), message=reason)
        roster, breaches, head = state.publication.roster, (), _publication_line(state)
    published = state.publication if args.published else None
    problem = as_published(state, published) if published else draft.problem
    grid = problem.grid()
    hours, cover = (
        staffing.hours_by_person(grid, roster),
        staffing.cover_by_role(problem, roster, grid),
    )
    if args.person is not None:
        who = handle_of(state, args.person)
        roster = tuple(each for each in roster if each.person == who)
        breaches = tuple(each for each in breaches if who in each.people)
        hours, cover = [each for each in hours if each.person == who], []
    notes = [
        _("Broken: %(breach)s") % {"breach": breach_line(each)}
        if each.hard
        else _("Costs %(cost)s: %(breach)s")
        % {"cost": number(each.cost), "breach": breach_line(each)}
        for each in breaches
    ]
    days = wording.days(state.period, problem.shifts, roster)
    totals = [*staffing.hours_lines(hours), *staffing.cover_lines(problem, cover)]
    page = paginate_lines([*days, *notes, *totals], args.page, 1200)
    now = summarise(draft)
    data = Schedule(
        status="published" if args.published else now.status,
        objective=None if args.published else now.objective,
        total=len(roster),
        assignments=[
            DatedAssignment(**dict(each), date=state.period.date_of(each.day))
            for each in roster
            if page.span.start <= each.day < page.span.stop
        ],
        breaches=notes[max(0, page.span.start - len(days)) : max(0, page.span.stop - len(days))],
        hours=hours,
        cover=[e for e in cover if page.span.start <= state.period.day_of(e.date) < page.span.stop],
    )
    steps = [] if args.person or args.published else next_steps(call, now)
    return Answer("\n".join([head, *page.items, page.note]), data, steps)
