"""The built-in form: a plan as headings, paragraphs and tables, for any writer to set."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from lessonplan.engine.record import LEVELS, STAGE_NAMES, Criterion, LessonPlan, Session
from lessonplan.formats.field_text import minutes_text, text_for

Role = Literal["title", "heading", "label", "centred", "prose"]
SHADING = "#E8ECEB"
MARGIN_MM, PAGE_MM = 20, (210, 297)


@dataclass(frozen=True)
class Text:
    text: str
    role: Role = "prose"
    rows: int = 1
    columns: int = 1
    new_page: bool = False


@dataclass
class Table:
    widths: Sequence[int]
    """In proportion to one another."""
    cells: dict[tuple[int, int], Text] = field(default_factory=dict)
    """By the row and column where each starts."""
    height: int = 0
    headed: bool = False

    def add(self, *cells: Text | None) -> None:
        """Add a row. None stands under a cell that reaches down from above."""
        column = 0
        for cell in cells:
            if cell:
                self.cells[self.height, column] = cell
            column += cell.columns if cell else 1
        self.height += 1


Block = Text | Table

_FACTS = (
    {"subject": "교과", "grade": "대상", "teacher": "지도교사"},
    {"date": "일시", "place": "장소", "period_minutes": "수업 시간"},
    {"unit": "단원", "lesson_number": "차시", "pages": "교과서 쪽수"},
)
_WIDE_FACTS = {
    "topic": "학습 주제",
    "standards": "성취기준",
    "objectives": "학습 목표",
    "competencies": "핵심역량",
    "teaching_model": "수업 모형",
    "intent": "수업 설계 의도",
    "materials": "준비물",
}
_BEFORE = {
    "unit": "단원명",
    "unit_overview": "단원의 개관",
    "standards": "성취기준",
    "unit_objectives": "단원 목표",
    "learning_sequence": "학습의 계통",
    "learners": "학급·학생 실태",
    "unit_schedule": "차시별 지도 계획",
    "teaching_notes": "지도상의 유의점",
    "unit_evaluation": "단원 평가 계획",
}
_AFTER = {
    "board_plan": "판서 계획",
    "formative_assessment": "형성평가",
    "worksheet": "활동지",
    "references": "참고 문헌",
}


def blocks_of(plan: LessonPlan) -> Iterator[Block]:
    yield Text(plan.title, "title")
    if plan.kind == "brief":
        yield from _lesson(plan)
        return
    sections = {**_BEFORE, "lesson": "본시 교수·학습 과정안", **_AFTER}
    for count, (name, heading) in enumerate(sections.items(), 1):
        yield Text(f"{count}. {heading}", "heading", new_page=name == "lesson")
        if name == "lesson":
            yield from _lesson(plan)
        elif name == "unit_schedule":
            yield _schedule(plan.unit_schedule)
        elif name == "unit_evaluation":
            yield _criteria(plan.unit_evaluation)
        else:
            yield Text(text_for(plan, name))


def _lesson(plan: LessonPlan) -> Iterator[Block]:
    yield _facts(plan)
    yield Text("교수·학습 과정", "heading")
    yield _flow(plan)
    yield Text("평가 계획", "heading")
    yield _criteria(plan.evaluation)


def _facts(plan: LessonPlan) -> Table:
    table = Table((15, 27, 10, 22, 13, 15))
    for row in _FACTS:
        pairs = [(Text(row[name], "label"), Text(text_for(plan, name), "centred")) for name in row]
        table.add(*(cell for pair in pairs for cell in pair))
    for name, label in _WIDE_FACTS.items():
        table.add(Text(label, "label"), Text(text_for(plan, name), columns=5))
    return table


def _headed(columns: dict[str, int]) -> Table:
    table = Table(list(columns.values()), headed=True)
    table.add(*(Text(label, "label") for label in columns))
    return table


def _flow(plan: LessonPlan) -> Table:
    apart = any(activity.students for activity in plan.activities)
    doing = {"교사 활동": 30, "학생 활동": 24} if apart else {"교수·학습 활동": 54}
    table = _headed({"단계": 7, "학습 과정": 13, **doing, "시간": 7, "자료 및 유의점": 19})
    for stage, group in groupby(plan.activities, lambda activity: activity.stage):
        activities = list(group)
        for index, activity in enumerate(activities):
            table.add(
                None if index else Text(STAGE_NAMES[stage], "label", rows=len(activities)),
                Text(activity.step, "centred"),
                Text(activity.content),
                *([Text(activity.students)] if apart else []),
                Text(minutes_text(activity.minutes), "centred"),
                Text(activity.notes),
            )
    return table


def _criteria(criteria: Sequence[Criterion]) -> Table:
    graded = any(getattr(criterion, level) for criterion in criteria for level in LEVELS)
    levels = LEVELS if graded else {}
    columns = {"평가 항목": 12, "평가 내용": 25 if graded else 62, "평가 방법": 12}
    table = _headed(columns | dict.fromkeys(levels.values(), 17))
    for row in criteria or [Criterion()]:
        grades = (Text(getattr(row, level)) for level in levels)
        category, method = Text(row.category, "centred"), Text(row.method, "centred")
        table.add(category, Text(row.content), method, *grades)
    return table


def _schedule(sessions: Sequence[Session]) -> Table:
    table = _headed({"차시": 10, "학습 주제": 35, "주요 내용 및 활동": 55})
    for row in sessions or [Session()]:
        table.add(Text(row.lesson_number, "centred"), Text(row.topic), Text(row.content))
    return table
