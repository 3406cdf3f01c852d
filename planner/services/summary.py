"""Where a plan stands: its terms and its tracks, as replies and the page both show them."""

from collections.abc import Mapping
from datetime import datetime

from django.utils.translation import gettext as _
from pydantic import BaseModel

from planner.engine.check import assumptions, misfits
from planner.engine.credits import Amount
from planner.services.context import Desk
from planner.services.payloads import Reach, Survey
from planner.state import PlanState


class PlannedCourse(BaseModel):
    code: str
    title: str
    credits: Amount
    problems: list[str]
    """The rules that it breaks now that the catalogue has been edited."""
    completed: bool = False
    exempt: bool = False
    waived: bool = False
    """Whether its prerequisites are waived."""
    assumed: list[str] = []


class Term(BaseModel):
    number: int
    name: str
    credits: Amount
    cap: int
    courses: list[PlannedCourse]
    failed: list[str] = []
    set_aside: dict[str, list[str]] = {}
    """For each failed course, those that it took out and that are not planned again."""
    past: bool = False
    summer: bool = False


class TrackStanding(Reach):
    code: str
    name: str
    kind: str
    protected_since: datetime | None


class Standing(BaseModel):
    catalogue: str | None = None
    degree: str | None = None
    credits: Amount = 0
    """Transfer credit included."""
    credit_cap: int = 0
    transferred: list[PlannedCourse] = []
    """Transfer credit and exemptions."""
    transfer_credits: Amount = 0
    """For no particular course."""
    waived: list[str] = []
    together: bool = False
    terms: list[Term] = []
    tracks: list[TrackStanding] = []


def standing(desk: Desk, state: PlanState, survey: Survey) -> Standing:
    degree = desk.catalogue.degrees.get(state.degree)
    return Standing(
        catalogue=desk.catalogue.name,
        degree=degree.name if degree else None,
        credits=desk.plan.credits(desk.catalogue),
        credit_cap=desk.plan.credit_cap,
        transferred=[_planned(desk, code, {}) for code in desk.plan.in_term(0)],
        transfer_credits=state.transfer_credits,
        waived=state.waived,
        together=state.together,
        terms=_terms(desk),
        tracks=_tracks(desk, state, survey),
    )


def _terms(desk: Desk) -> list[Term]:
    catalogue, plan = desk.catalogue, desk.plan
    problems = {code: [f.reason for f in found] for code, found in misfits(catalogue, plan).items()}
    # A catalogue that was shortened must not hide the courses beyond its end.
    last = max([plan.term_count, *plan.courses.values()])
    return [
        Term(
            number=number,
            name=plan.season(catalogue, number),
            credits=plan.load(catalogue, number),
            cap=plan.cap(number),
            courses=[_planned(desk, code, problems) for code in plan.in_term(number)],
            failed=[each.course for each in desk.state.failed if each.term == number],
            set_aside={
                each.course: [code for code in each.set_aside if code not in plan.courses]
                for each in desk.state.failed
                if each.term == number
            },
            past=number < plan.first_open_term,
            summer=number in plan.summers,
        )
        for number in range(1, last + 1)
    ]


def _planned(desk: Desk, code: str, problems: Mapping[str, list[str]]) -> PlannedCourse:
    course = desk.catalogue.courses.get(code)
    placement = desk.state.courses[code]
    return PlannedCourse(
        code=code,
        title=course.title if course else _("No longer in the catalogue"),
        credits=0 if placement.exempt else desk.catalogue.credits(code),
        problems=problems.get(code, []),
        completed=placement.completed,
        exempt=placement.exempt,
        waived=code in desk.plan.waived,
        assumed=assumptions(desk.catalogue, desk.plan, [code]),
    )


def _tracks(desk: Desk, state: PlanState, survey: Survey) -> list[TrackStanding]:
    tracks = desk.catalogue.tracks
    # A protected track that has left the catalogue is still listed, so that it can be released.
    return [
        TrackStanding(
            **dict(survey.of(code)),
            code=code,
            name=desk.label(code) if code in tracks else state.protected[code].name,
            kind=tracks[code].kind if code in tracks else "",
            protected_since=state.protected[code].since if code in state.protected else None,
        )
        for code in dict.fromkeys([*tracks, *state.protected])
    ]
