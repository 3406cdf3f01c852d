"""A plan as sections of rows, and rows of named fields. Events store these names."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, get_args

from lessonplan.engine.blocks import picture_keys
from lessonplan.engine.record import Kind, LessonPlan

Row = Mapping[str, str]

ListSection = Literal[
    "standards",
    "objectives",
    "competencies",
    "intent",
    "materials",
    "evaluation",
    "unit_overview",
    "unit_objectives",
    "learning_sequence",
    "learners",
    "unit_schedule",
    "teaching_notes",
    "unit_evaluation",
    "board_plan",
    "formative_assessment",
    "worksheet",
    "references",
]
Section = Literal["header", "activities", "form_boxes", ListSection]

BEFORE_THE_LESSON: tuple[Section, ...] = (
    "unit_overview",
    "unit_objectives",
    "learning_sequence",
    "learners",
    "unit_schedule",
    "teaching_notes",
    "unit_evaluation",
)
AT_THE_HEAD: tuple[Section, ...] = (
    "standards",
    "objectives",
    "competencies",
    "intent",
    "materials",
)
THE_LESSON: tuple[Section, ...] = ("header", *AT_THE_HEAD, "activities", "evaluation", "form_boxes")
AFTER_THE_LESSON: tuple[Section, ...] = (
    "board_plan",
    "formative_assessment",
    "worksheet",
    "references",
)
SECTIONS = (*THE_LESSON, *BEFORE_THE_LESSON, *AFTER_THE_LESSON)
FREE_TEXT: tuple[Section, ...] = (
    "intent",
    "unit_overview",
    "learning_sequence",
    "learners",
    "teaching_notes",
    *AFTER_THE_LESSON,
)
"""These keep blank lines and indents. The other sections are lists of items, or tables."""

HEADER_TEXT = (
    "subject",
    "grade",
    "date",
    "place",
    "teacher",
    "unit",
    "lesson_number",
    "topic",
    "pages",
    "teaching_model",
)
FRONT_MATTER = ("school", "cover", "approvers")
_CRITERION = ("category", "content", "method", "high", "middle", "low", "levels")
FIELDS: dict[Section, tuple[str, ...]] = {
    **dict.fromkeys(get_args(Section), ("text",)),
    "header": (*HEADER_TEXT, "period_minutes", *FRONT_MATTER),
    "standards": ("code", "text", "course", "edition"),
    "activities": ("step", "content", "students", "minutes", "notes"),
    "form_boxes": ("label", "content"),
    "evaluation": _CRITERION,
    "unit_evaluation": _CRITERION,
    "unit_schedule": ("lesson_number", "topic", "content", "standards", "pages"),
}
SIDES = ("content", "students")
"""The fields of an activity that hold the teacher's turns and the students'."""
FROM_THE_UNIT = ("unit", "lesson_number", "topic", "pages")
"""The header fields that a unit gives its lessons. It also gives their standards and schedule."""
MINUTES = ("minutes", "period_minutes")
MAX_MINUTES = 600
_ABOUT_A_ROW = ("stage", "step", "minutes", "notes", "category", "lesson_number", "label")
_MARKDOWN = ("text", "content", "students", "notes", "high", "middle", "low", "levels")


def holds_markdown(section: Section, field: str) -> bool:
    return section != "standards" and field in _MARKDOWN


def pictures_in(plan: LessonPlan) -> list[str]:
    """The keys of the pictures that the plan shows."""
    rows = (row for section in sections_of(plan.kind) for row in rows_of(plan, section))
    return [key for row in rows for text in row.values() for key in picture_keys(text)]


def sections_of(kind: Kind) -> tuple[Section, ...]:
    """The sections that this kind of plan shows and exports."""
    return THE_LESSON if kind == "brief" else SECTIONS


def has_content(row: Row) -> bool:
    """A blank line has none, and nor has a row with only a name, minutes or a note."""
    return any(text.strip() for field, text in row.items() if field not in _ABOUT_A_ROW)


def main_field(section: Section) -> str:
    """Where a row's text goes when no column is named."""
    return "text" if "text" in FIELDS[section] else "content"


def rows_of(plan: LessonPlan, section: Section) -> list[dict[str, str]]:
    """Blank fields are left out. An activity's row also has its `stage`."""
    if section == "header":
        items: list[Any] = [plan.model_dump(include=set(FIELDS["header"]))]
    else:
        items = plan.model_dump(include={str(section)})[section]
    rows = [{"text": item} if isinstance(item, str) else item for item in items]
    return [{key: str(value) for key, value in row.items() if value} for row in rows]


def plan_from(kind: str, sections: Mapping[Section, Sequence[Row]]) -> LessonPlan:
    values: dict[str, Any] = {"kind": kind}
    for section, rows in sections.items():
        if section == "header":
            values.update(*rows[:1])
        elif FIELDS[section] == ("text",):
            values[section] = [row.get("text", "") for row in rows]
        else:
            values[section] = rows
    return LessonPlan.model_validate(values)
