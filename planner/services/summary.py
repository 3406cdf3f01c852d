"""A summary of a plan's terms and tracks, which replies and the page both show."""

from collections.abc import Mapping
from datetime import date, datetime
from operator import not_

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from planner.engine.catalogue import RETAKE, Course, is_placeholder, unsized
from planner.engine.check import assumptions, violations
from planner.engine.credits import Amount
from planner.services.context import PlanContext
from planner.services.payloads import Reach, Survey


class PlannedCourse(BaseModel):
    code: str
    title: str
    credits: Amount
    problems: list[str]
    """The rules that it breaks now that the catalogue has been edited."""
    completed: bool = False
    grade: str = Field(default="", exclude_if=not_)
    retake: bool = Field(default=False, exclude_if=not_)
    exempt: bool = False
    waived: bool = False
    """Whether its prerequisites are waived."""
    assumed: list[str] = []

    @property
    def plain_code(self) -> str:
        return unsized(self.code)


class Term(BaseModel):
    number: int
    name: str
    credits: Amount
    cap: int
    courses: list[PlannedCourse]
    failed: list[str] = []
    withdrawn: list[str] = Field(default=[], exclude_if=not_)
    retaken: list[str] = Field(default=[], exclude_if=not_)
    retake_grades: dict[str, str] = Field(default={}, exclude_if=not_)
    begins: date | None = Field(default=None, exclude_if=not_)
    ends: date | None = Field(default=None, exclude_if=not_)
    set_aside: dict[str, list[str]] = Field(default={}, exclude_if=not_)
    """For each failed course, those that it took out and that are not planned again."""
    past: bool = False
    summer: bool = False


class TrackSummary(Reach):
    code: str
    name: str
    kind: str
    protected_since: datetime | None
    declared: bool = Field(default=False, exclude_if=not_)


class PlanFacts(BaseModel):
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


class PlanSummary(PlanFacts):
    terms: list[Term] = []
    tracks: list[TrackSummary] = []


def summarise(context: PlanContext, survey: Survey) -> PlanSummary:
    state = context.state
    degree = context.catalogue.degrees.get(state.degree)
    return PlanSummary(
        catalogue=context.catalogue.name,
        degree=degree.name if degree else None,
        credits=context.plan.credits(context.catalogue),
        credit_cap=context.plan.credit_cap,
        transferred=[_planned(context, code, {}) for code in context.plan.in_term(0)],
        transfer_credits=state.transfer_credits,
        waived=state.waived,
        together=state.together,
        terms=_terms(context),
        tracks=_tracks(context, survey),
    )


def _terms(context: PlanContext) -> list[Term]:
    catalogue, plan = context.catalogue, context.plan
    problems = {
        code: [f.reason for f in found] for code, found in violations(catalogue, plan).items()
    }
    # A catalogue that was shortened must not hide the courses beyond its end.
    last = max([plan.term_count, *plan.courses.values()])
    return [_term(context, number, problems) for number in range(1, last + 1)]


def _term(context: PlanContext, number: int, problems: Mapping[str, list[str]]) -> Term:
    catalogue, plan, state = context.catalogue, context.plan, context.state
    unearned = [each for each in state.failed if each.term == number]
    retaken = {each.course: each.grade for each in state.retaken if each.term == number}
    begins, ends = plan.dates(catalogue, number) or (None, None)
    return Term(
        number=number,
        name=plan.term_name(catalogue, number),
        credits=plan.load(catalogue, number) + sum(map(catalogue.credits, retaken)),
        cap=plan.cap(number),
        courses=[_planned(context, code, problems) for code in plan.in_term(number)],
        failed=[each.course for each in unearned if not each.withdrawn],
        withdrawn=[each.course for each in unearned if each.withdrawn],
        retaken=list(retaken),
        retake_grades=retaken,
        begins=begins,
        ends=ends,
        set_aside={
            each.course: [code for code in each.set_aside if code not in plan.courses]
            for each in unearned
        },
        past=number < plan.first_open_term,
        summer=number in plan.summers,
    )


def _planned(context: PlanContext, code: str, problems: Mapping[str, list[str]]) -> PlannedCourse:
    course = context.catalogue.course(code)
    placement = context.state.courses[code]
    return PlannedCourse(
        code=code,
        title=title_of(course),
        credits=0 if placement.exempt else context.catalogue.credits(code),
        problems=problems.get(code, []),
        completed=placement.completed,
        grade=placement.grade,
        retake=code.endswith(RETAKE),
        exempt=placement.exempt,
        waived=code in context.plan.waived,
        assumed=assumptions(context.catalogue, context.plan, [code]),
    )


def title_of(course: Course | None) -> str:
    if course is None:
        return _("No longer in the catalogue")
    return _("An elective, to be chosen") if is_placeholder(course.code) else course.title


def _tracks(context: PlanContext, survey: Survey) -> list[TrackSummary]:
    tracks, state = context.catalogue.tracks, context.state
    # One that has left the catalogue is still listed, so that it can be released or withdrawn.
    gone = state.declared | {code: each.name for code, each in state.protected.items()}
    return [
        TrackSummary(
            **dict(survey.of(code)),
            code=code,
            name=context.label(code) if code in tracks else gone[code],
            kind=tracks[code].kind if code in tracks else "",
            declared=code in state.declared,
            protected_since=state.protected[code].since if code in state.protected else None,
        )
        for code in dict.fromkeys([*tracks, *gone])
    ]
