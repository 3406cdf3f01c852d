"""A student's record: every attempt at a course, the credits earned and the averages."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pydantic import BaseModel

from planner.engine.catalogue import RETAKE, Catalogue, DegreeGroup, Track, unsized
from planner.engine.credits import Amount
from planner.engine.grades import Graded, average_mark, gpa
from planner.services.context import PlanContext
from planner.state import Outcome, PlanState


class Attempt(NamedTuple):
    term: int
    course: str
    result: Outcome
    grade: str = ""
    retake: bool = False


def attempts(state: PlanState) -> list[Attempt]:
    """In order of term, planned courses included. Credit from before the plan is completed."""
    placed = (
        Attempt(
            each.term,
            code.removesuffix(RETAKE),
            "completed" if each.completed or not each.term else "planned",
            each.grade,
            code.endswith(RETAKE),
        )
        for code, each in state.courses.items()
    )
    failed = (
        Attempt(each.term, each.course, "withdrawn" if each.withdrawn else "failed", each.grade)
        for each in state.failed
    )
    again = (Attempt(r.term, r.course, "completed", r.grade, retake=True) for r in state.retaken)
    return sorted([*placed, *failed, *again])


class Averages(BaseModel):
    gpa: float | None = None
    average_mark: float | None = None


class Line(BaseModel):
    course: str
    title: str
    credits: Amount
    result: Outcome
    grade: str
    retake: bool

    @property
    def plain_code(self) -> str:
        return unsized(self.course)


class TermRecord(Averages):
    number: int
    name: str
    courses: list[Line]


class TrackRecord(Averages):
    code: str
    name: str


class Record(Averages):
    earned_credits: Amount
    """Transfer credit included."""
    earned_here: Amount
    residency: Amount
    """What a degree needs of the credits earned here, or 0."""
    standing: int | None
    """The year of standing, where that goes by credits."""
    left_out: list[str]
    """The completed or failed courses that no average counts."""
    terms: list[TermRecord]
    tracks: list[TrackRecord]


def record_of(context: PlanContext, also: Iterable[str] = ()) -> Record:
    """With the averages of the declared and protected tracks, and of those in `also`."""
    catalogue, plan, state = context.catalogue, context.plan, context.state
    made = [a for a in attempts(state) if a.result != "planned" or a.term < plan.first_open_term]
    passed = [a for a in made if a.result == "completed" and not a.retake]
    earned = sum(catalogue.credits(a.course) for a in passed if a.course not in plan.exempt)
    earned += plan.transfer_credits
    needs = catalogue.standing_credits
    tracks = dict.fromkeys([*also, *plan.declared, *state.protected])
    return Record(
        **_averages(catalogue, made),
        earned_credits=earned,
        earned_here=sum(catalogue.credits(a.course) for a in passed if a.term),
        residency=catalogue.residency,
        standing=bisect_right(needs, earned) + 1 if needs else None,
        left_out=_left_out(catalogue, made),
        terms=[_term(context, term, made) for term in dict.fromkeys(a.term for a in made)],
        tracks=[
            TrackRecord(
                code=code,
                name=context.label(code),
                **_averages(catalogue, _listed(catalogue, catalogue.tracks[code], made)),
            )
            for code in tracks
            if code in catalogue.tracks
        ],
    )


def _averages(catalogue: Catalogue, made: Sequence[Attempt]) -> dict[str, float | None]:
    """Grades from elsewhere count in no average."""
    graded = [
        Graded(unsized(each.course), catalogue.credits(each.course), each.grade)
        for each in made
        if each.term and each.grade
    ]
    scale, policy = catalogue.scale, catalogue.retake_policy
    return {"gpa": gpa(scale, policy, graded), "average_mark": average_mark(scale, policy, graded)}


def _left_out(catalogue: Catalogue, made: Sequence[Attempt]) -> list[str]:
    ended = (each for each in made if each.term and each.result in ("completed", "failed"))
    codes = (each.course for each in ended if not (each.grade and catalogue.course(each.course)))
    return list(dict.fromkeys(codes))


def _listed(catalogue: Catalogue, track: Track, made: Sequence[Attempt]) -> list[Attempt]:
    """The attempts at the courses of the track's own groups, and not of its degree's."""
    own = (group for group in track.groups if not isinstance(group, DegreeGroup))
    codes = {c for group in own for code in group.courses for c in catalogue.stand_ins(code)}
    return [each for each in made if each.course in codes]


def _term(context: PlanContext, number: int, made: Sequence[Attempt]) -> TermRecord:
    catalogue, here = context.catalogue, [each for each in made if each.term == number]
    return TermRecord(
        number=number,
        name=context.plan.term_name(catalogue, number) if number else "",
        courses=[
            Line(
                **each._asdict(),
                title=course.title if (course := catalogue.course(each.course)) else "",
                credits=0 if each.course in context.plan.exempt else catalogue.credits(each.course),
            )
            for each in here
        ],
        **_averages(catalogue, here),
    )
