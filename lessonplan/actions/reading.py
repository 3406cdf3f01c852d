"""Reading the plan."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, paginate_lines, untrusted
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.sections import FIELDS, SECTIONS, THE_LESSON, Section
from lessonplan.models import Comment, labels
from lessonplan.replies import plan_text, submissions
from lessonplan.replies.changes import ShownSection
from lessonplan.replies.readiness import assess
from lessonplan.state import PlanState
from lessonplan.workbench import EVERYONE, lessonplan


class WhatToRead(Input):
    section: Annotated[Section | None, Field(description="Only this section.")] = None
    page: PageNumber = 1


class PlanContents(BaseModel):
    title: str
    plan: LessonPlan
    sections: list[ShownSection]
    minutes: int
    ready: bool
    unmet: list[str]


@lessonplan.action(
    gettext_lazy("Read the plan"), writes=False, roles=EVERYONE, untrusted=True, text_says_all=True
)
def read_lesson_plan(call: Call[PlanState], args: WhatToRead) -> Answer[PlanContents]:
    """Read the Korean lesson plan (교수·학습 과정안): its sections with numbered lines, who wrote
    each line, what is locked, and whether it meets the school's conditions for export.
    Give `section` to read that one alone."""
    state, readiness = call.state, assess(call)
    sections = [args.section] if args.section else _worth_showing(state)
    title = call.document.title
    shown = title if call.member.role == lessonplan.owner_role else untrusted(title)
    lines = [f"# {shown} ({labels.KINDS[state.kind]})"]
    for section in sections:
        lines += plan_text.section_lines(call, section)
    if args.section in (None, "activities"):
        lines.append(plan_text.minutes(readiness.plan))
    if args.section is None:
        lines += [*_waiting(call), *filter(None, [submissions.latest(call)])]
        lines += readiness.text.splitlines()
    page = paginate_lines(lines, args.page, plan_text.PAGE_CHARACTERS)
    steps = readiness.next
    if page.number < page.count:
        arguments = args.model_dump(exclude_none=True) | {"page": page.number + 1}
        steps = [Next(tool="read_lesson_plan", arguments=arguments, why=_("Read on.")), *steps]
    data = PlanContents(
        title=title,
        plan=_only(readiness.plan, args.section) if args.section else readiness.plan,
        sections=[ShownSection.of(state, section) for section in sections],
        minutes=readiness.plan.minutes,
        ready=not readiness.gaps,
        unmet=readiness.order.unmet,
    )
    return Answer("\n".join([*page.items, page.note]), data, steps)


def _only(plan: LessonPlan, section: Section) -> LessonPlan:
    fields = FIELDS[section] if section == "header" else (section,)
    kept = {name: getattr(plan, name) for name in ("kind", "period_minutes", *fields)}
    return LessonPlan(**kept)


def _worth_showing(state: PlanState) -> list[Section]:
    if state.kind == "detailed":
        return list(SECTIONS)
    return [section for section in SECTIONS if section in THE_LESSON or state.lines(section)]


def _waiting(call: Call[PlanState]) -> list[str]:
    comments = Comment.objects.filter(document=call.document, resolved=False).count()
    counts = [
        (_("Changes that have not been reviewed: %(found)d."), call.state.unreviewed),
        (_("Open comments, which read_comments shows: %(found)d."), comments),
    ]
    return [text % {"found": count} for text, count in counts if count]
