"""A plan's fields as the text that a box holds."""

from collections.abc import Sequence

from lessonplan.engine import blocks
from lessonplan.engine.record import (
    STAGE_NAMES,
    STAGES,
    Activity,
    Criterion,
    FormBox,
    LessonPlan,
    Session,
    Turn,
)
from lessonplan.engine.sections import AFTER_THE_LESSON, BEFORE_THE_LESSON, FREE_TEXT

TEACHER, STUDENTS = "교사:", "학생:"
DETAILED_ONLY = (*BEFORE_THE_LESSON, *AFTER_THE_LESSON)


def fields_of(plan: LessonPlan) -> list[str]:
    """The fields that a plan of this kind hands in."""
    skipped = ("kind", *(DETAILED_ONLY if plan.kind == "brief" else ()))
    return [field for field in LessonPlan.model_fields if field not in skipped]


def as_shown(plan: LessonPlan) -> LessonPlan:
    """Without the sections that its kind keeps out of sight."""
    hidden = DETAILED_ONLY if plan.kind == "brief" else ()
    return plan.model_copy(update={field: [] for field in hidden})


def text_for(plan: LessonPlan, field: str) -> str:
    """For a place that holds only lines of text."""
    return blocks.plain(markdown_for(plan, field))


def markdown_for(plan: LessonPlan, field: str) -> str:
    if field in STAGES:
        return lines(*(activity_text(a) for a in plan.activities if a.stage == field))
    if field == "activities":
        return lines(*(f"[{STAGE_NAMES[a.stage]}] {activity_text(a)}" for a in plan.activities))
    if field == "period_minutes":
        return minutes_text(plan.period_minutes)
    value = getattr(plan, field)
    if field in FREE_TEXT:
        return "\n".join(value) if any(line.strip() for line in value) else ""
    return blocks.escape(value) if isinstance(value, str) else lines(*map(_item_text, value))


def lines(*texts: str) -> str:
    return "\n".join(text for text in texts if text.strip())


def minutes_text(minutes: int | None) -> str:
    return "" if minutes is None else f"{minutes}분"


def marked(mark: str, text: str) -> str:
    """The mark goes on a line of its own above a list, a table or a picture."""
    is_prose = all(isinstance(block, blocks.Paragraph) for block in blocks.parse(text))
    gap = " " if is_prose and not text.startswith("\\") else "\n"
    return f"{mark}{gap}{text}" if text.strip() else ""


def dialogue(turns: Sequence[Turn]) -> str:
    """The turns one under another, for a form with one column for both sides."""
    texts = []
    for index, turn in enumerate(turns):
        teacher = marked(TEACHER, turn.teacher) or TEACHER if index else turn.teacher
        texts += [teacher, marked(STUDENTS, turn.students)]
    return lines(*texts)


def turns_in(text: str) -> list[Turn]:
    """What `dialogue` made this text of."""
    turns: list[tuple[list[str], list[str]]] = [([], [])]
    answering = inline = False
    for line in text.split("\n"):
        if line.startswith(STUDENTS):
            line = line.removeprefix(STUDENTS).lstrip()
            answering, inline = True, bool(line)
            if not line:
                continue
        elif line.startswith(TEACHER) and any(turns[-1]):
            turns.append(([], []))
            line, answering = line.removeprefix(TEACHER).lstrip(), False
        elif answering and inline and blocks.is_item(line):  # A person's list goes on.
            turns.append(([], []))
            answering = False
        turns[-1][answering].append(line)
    return [Turn(*("\n".join(side).strip() for side in turn)) for turn in turns]


def activity_text(activity: Activity) -> str:
    time = "" if activity.minutes is None else f"({minutes_text(activity.minutes)})"
    return lines(
        blocks.escape(f"{activity.step} {time}".strip()),
        dialogue(activity.turns),
        marked("※", activity.notes),
    )


def _item_text(item: object) -> str:
    if isinstance(item, Criterion):
        what = " / ".join(filter(None, (item.category, item.content, item.method)))
        return lines(what, *(marked(f"{name}:", text) for name, text in item.rubric.items()))
    if isinstance(item, FormBox):
        return marked(f"{item.label}:", item.content)
    if isinstance(item, Session):
        return " / ".join(filter(None, (item.lesson_number, item.topic, item.content)))
    return item if isinstance(item, str) else blocks.escape(str(item))
