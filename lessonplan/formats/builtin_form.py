"""The built-in form: a plan laid out as text, pictures and tables, for any writer to draw."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from lessonplan.engine.lesson_numbers import LessonNumber, covers
from lessonplan.engine.record import (
    LEVELS,
    STAGE_NAMES,
    Activity,
    Criterion,
    LessonPlan,
    Session,
    Signature,
)
from lessonplan.formats.field_text import markdown_for, minutes_text, text_for
from lessonplan.formats.layout import (
    HIGHLIGHT,
    Block,
    Cell,
    Pictures,
    Table,
    Text,
    centred,
    from_markdown,
    headed,
    label,
)

THIS_LESSON = "(본시)"
FACTS, APPROVAL, CRITERIA, SCHEDULE = "facts", "approval", "criteria", "schedule"
"""The names of its tables."""
NAME_LINE = "(      )학년  (      )반  (      )번   이름 (                    )"
ANSWER_ROOM_MM = 22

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
_ON_THE_COVER = {
    "unit": "단원",
    "topic": "학습 주제",
    "date": "일시",
    "grade": "대상",
    "place": "장소",
    "teacher": "지도교사",
}
SCHEDULE_COLUMNS = {
    "lesson_number": ("차시", 13),
    "topic": ("학습 주제", 35),
    "content": ("주요 내용 및 활동", 55),
    "standards": ("성취기준", 18),
    "pages": ("교과서 쪽수", 17),
}
PARTS = {
    "unit": "단원명",
    "unit_overview": "단원의 개관",
    "standards": "성취기준",
    "unit_objectives": "단원 목표",
    "learning_sequence": "학습의 계통",
    "learners": "학급·학생 실태",
    "unit_schedule": "차시별 지도 계획",
    "teaching_notes": "지도상의 유의점",
    "unit_evaluation": "단원 평가 계획",
    "lesson": "본시 교수·학습 과정안",
    "board_plan": "판서 계획",
    "formative_assessment": "형성평가",
    "worksheet": "활동지",
    "references": "참고 문헌",
}


def blocks_of(
    plan: LessonPlan, pictures: Pictures | None = None, signatures: Sequence[Signature] = ()
) -> list[Block]:
    """`signatures` fill the 결재란's columns of the same title, or else add columns to it."""
    pictures = pictures or {}
    front: list[Block] = [*approval_box(plan, signatures)]
    if plan.cover:
        front += _cover(plan)
    title = Text(plan.title, "title", new_page=bool(plan.cover))
    body = _lesson(plan, pictures) if plan.kind == "brief" else _detailed(plan, pictures)
    return [*front, title, *body]


def approvers_of(plan: LessonPlan) -> list[str]:
    return list(filter(None, map(str.strip, re.split(r"[,\n]", plan.approvers))))


def approval_box(plan: LessonPlan, signatures: Sequence[Signature]) -> Iterator[Table]:
    columns = [Signature(title=title) for title in approvers_of(plan)]
    for signed in signatures:
        blank = Signature(title=signed.title)
        at = columns.index(blank) if blank in columns else len(columns)
        columns[at : at + 1] = [signed]
    if not columns:
        return
    widths = [8, *[23] * len(columns)]
    table = Table(widths, share=min(1, sum(widths) / 170), align="right", name=APPROVAL)
    table.add(label("결\n재", rows=2), *(label(each.title) for each in columns))
    texts = map(signature_text, columns)
    table.add(None, *(Cell([Text(text, "caption")], min_height=16) for text in texts))
    yield table


def signature_text(signature: Signature) -> str:
    return "\n".join(filter(None, (signature.decision, signature.name, signature.date)))


def _cover(plan: LessonPlan) -> Iterator[Block]:
    yield Text(plan.cover, "cover_line", space_before=35)
    yield Text(plan.title, "cover")
    yield Text("", space_before=30)
    table = Table((1, 3), share=0.7)
    for name, title in _ON_THE_COVER.items():
        if text := getattr(plan, name):
            table.add(label(title), replace(centred(text), min_height=11))
    if table.height:
        yield table
    if plan.school:
        yield Text(plan.school, "cover_line", space_before=25)


def _detailed(plan: LessonPlan, pictures: Pictures) -> Iterator[Block]:
    """A part with nothing in it is left out. The pupils' worksheet shares its page with none."""
    parts = {name: blocks for name in PARTS if (blocks := _part(plan, name, pictures))}
    if "worksheet" in parts:
        parts["worksheet"] = parts.pop("worksheet")
    has_unit_pages = bool(set(list(parts)[: list(parts).index("lesson")]) - {"unit", "standards"})
    for count, (name, blocks) in enumerate(parts.items(), 1):
        new_page = name == "worksheet" or (name == "lesson" and has_unit_pages)
        yield Text(f"{count}. {PARTS[name]}", "heading", new_page=new_page)
        yield from blocks


def _part(plan: LessonPlan, name: str, pictures: Pictures) -> list[Block]:
    if name == "lesson":
        return list(_lesson(plan, pictures))
    if not markdown_for(plan, name):
        return []
    if name == "unit_schedule":
        return [schedule_table(plan.unit_schedule, pictures, plan.lesson_number)]
    if name == "unit_evaluation":
        return [_criteria(plan.unit_evaluation, pictures)]
    blocks = from_markdown(markdown_for(plan, name), pictures)
    if name == "board_plan":
        board = Table([1], framed=True)
        board.add(Cell(blocks, top=True, min_height=45))
        return [board]
    return list(_worksheet(blocks)) if name == "worksheet" else blocks


def _worksheet(blocks: Sequence[Block]) -> Iterator[Block]:
    """A numbered question that the next follows at once gets room for its answer."""
    if not any(
        isinstance(block, Text) and re.search("이름 *[:(_]", block.text) for block in blocks
    ):
        yield Text(NAME_LINE, "centred")
    after_question = False
    for block in blocks:
        if isinstance(block, Text) and block.marker[:-1].strip("(") and not block.depth:
            yield replace(block, space_before=ANSWER_ROOM_MM if after_question else 3)
            after_question = True
        else:
            yield block
            after_question = False


def _lesson(plan: LessonPlan, pictures: Pictures) -> Iterator[Block]:
    yield _facts(plan, pictures)
    yield Text("교수·학습 과정", "heading")
    yield _flow(plan, pictures)
    yield Text("평가 계획", "heading")
    yield _criteria(plan.evaluation, pictures)


def _facts(plan: LessonPlan, pictures: Pictures) -> Table:
    table = Table((15, 27, 10, 22, 13, 15), name=FACTS)
    for row in _FACTS:
        pairs = [(label(row[name]), centred(text_for(plan, name))) for name in row]
        table.add(*(cell for pair in pairs for cell in pair))
    for name, title in _WIDE_FACTS.items():
        table.add(label(title), Cell(from_markdown(markdown_for(plan, name), pictures), columns=5))
    for box in plan.form_boxes:
        table.add(label(box.label), Cell(from_markdown(box.content, pictures), columns=5))
    return table


def _prose(text: str, pictures: Pictures) -> Cell:
    return Cell(from_markdown(text, pictures), top=True)


def _flow(plan: LessonPlan, pictures: Pictures) -> Table:
    apart = any(activity.students for activity in plan.activities)
    doing = {"교사 활동": 30, "학생 활동": 24} if apart else {"교수·학습 활동": 54}
    table = headed({"단계": 7, "학습 과정": 13, **doing, "시간": 7, "자료 및 유의점": 19})
    for stage, group in groupby(plan.activities, lambda activity: activity.stage):
        rows = [row for activity in group for row in _turns(activity, pictures, apart=apart)]
        for index, row in enumerate(rows):
            table.add(None if index else label(STAGE_NAMES[stage], rows=len(rows)), *row)
    return table


def _turns(activity: Activity, pictures: Pictures, *, apart: bool) -> Iterator[list[Cell | None]]:
    """A row for each turn, beside which the step, the time and the notes reach down."""
    turns = activity.turns
    step, time = (
        replace(centred(text, rows=len(turns)), top=True)
        for text in (activity.step, minutes_text(activity.minutes))
    )
    notes = replace(_prose(activity.notes, pictures), rows=len(turns))
    for index, turn in enumerate(turns):
        sides = [
            replace(_prose(text, pictures), open_top=index > 0, open_bottom=index < len(turns) - 1)
            for text in turn[: 1 + apart]
        ]
        yield [None, *sides, None, None] if index else [step, *sides, time, notes]


def _criteria(criteria: Sequence[Criterion], pictures: Pictures) -> Table:
    usual = any(getattr(criterion, level) for criterion in criteria for level in LEVELS)
    rubrics = sorted((criterion.rubric for criterion in criteria), key=len, reverse=True)
    names = [*(LEVELS.values() if usual else ()), *(name for each in rubrics for name in each)]
    levels = list(dict.fromkeys(names))
    table = Table([14, 25 if levels else 62, 14, *[17] * len(levels)], headed=True, name=CRITERIA)
    table.add(*map(label, ["평가 항목", "평가 내용", "평가 방법", *levels]))
    for row in criteria or [Criterion()]:
        grades = (_prose(row.rubric.get(level, ""), pictures) for level in levels)
        table.add(
            centred(row.category), _prose(row.content, pictures), centred(row.method), *grades
        )
    return table


def schedule_table(sessions: Sequence[Session], pictures: Pictures, lesson: str = "") -> Table:
    """The unit's table. The row of the lesson with that number, such as 3/11, is marked 본시."""
    further = [name for name in ("standards", "pages") if any(getattr(s, name) for s in sessions)]
    shown = ("lesson_number", "topic", "content", *further)
    table = headed(dict(SCHEDULE_COLUMNS[name] for name in shown), SCHEDULE)
    for row in sessions or [Session()]:
        current = is_this_lesson(row, lesson)
        cells = [
            centred(f"{row.lesson_number}\n{THIS_LESSON}" if current else row.lesson_number),
            Cell([Text(row.topic)]),
            Cell(from_markdown(row.content, pictures)),
            *(centred(getattr(row, name)) for name in further),
        ]
        table.add(*(replace(cell, fill=HIGHLIGHT if current else None) for cell in cells))
    return table


def is_this_lesson(session: Session, lesson: str) -> bool:
    number = LessonNumber.read(lesson)
    return number is not None and covers(session.lesson_number, number.lessons[0])
