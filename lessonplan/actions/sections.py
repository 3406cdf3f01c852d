"""Writing the plan's header, and its sections other than the activities."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field

from handrail.actions import Answer, Call, Fault, Input, Invalid
from lessonplan.actions.arguments import Minutes, Short, Text, edit_action, given
from lessonplan.engine import blocks
from lessonplan.engine.record import Kind, Standard
from lessonplan.engine.sections import FIELDS, FREE_TEXT, THE_LESSON, ListSection, Row, main_field
from lessonplan.models import labels
from lessonplan.replies.changes import Changed, changed
from lessonplan.services import editing, standards
from lessonplan.state import PlanState

MAX_NOTES = 3
LINES = (
    "Markdown: nested lists (가., 1), -), | tables |, and the plan's ![pictures](picture:…). "
    "A standard is a code, a text, or both."
)


class TableRow(Input):
    content: Annotated[Text | None, Field(description="What is evaluated, or taught.")] = None
    category: Annotated[Short | None, Field(description="지식·이해, 과정·기능, 가치·태도")] = None
    method: Annotated[Short | None, Field(description="평가 방법")] = None
    high: Annotated[Text | None, Field(description="잘함")] = None
    middle: Annotated[Text | None, Field(description="보통")] = None
    low: Annotated[Text | None, Field(description="노력 요함")] = None
    levels: Annotated[
        Text | None, Field(description="Other levels, one a line: `매우 잘함: …`")
    ] = None
    lesson_number: Annotated[Short | None, Field(description="unit_schedule only: 차시")] = None
    topic: Annotated[Short | None, Field(description="unit_schedule only: 학습 주제")] = None
    standards: Annotated[Short | None, Field(description="unit_schedule only: codes")] = None
    pages: Annotated[Short | None, Field(description="unit_schedule only: 쪽수")] = None


class SectionUpdate(Input):
    section: Annotated[ListSection, Field(description="The section.")]
    lines: Annotated[
        list[Text] | None,
        Field(max_length=100, description=LINES),
    ] = None
    rows: Annotated[
        list[TableRow] | None,
        Field(
            max_length=100,
            description="Instead of lines, for evaluation, unit_evaluation and unit_schedule.",
        ),
    ] = None
    append: Annotated[bool, Field(description="Add to what is there, and replace nothing.")] = False
    index: Annotated[
        int | None,
        Field(description="Change only this line, counted from 1. An empty list removes it."),
    ] = None


@edit_action(gettext_lazy("Write a section"))
def update_section(call: Call[PlanState], args: SectionUpdate) -> Answer[Changed]:
    """Write a section of the plan, such as objectives (학습 목표), standards (성취기준), materials
    (준비물) or evaluation (평가 계획). It replaces the whole section, unless `append` or `index` is
    given. The teacher sees each change marked, and can revert it."""
    section = args.section
    editing.require_unlocked(call.state, section)
    if faults := _faults(args):
        raise Invalid(*faults)
    rows, notes = _rows(call.state, args)
    if args.index is not None:
        line = editing.line_at(call.state, section, args.index)
        if not rows:
            editing.remove(call, section, line)
        elif section == "standards":
            editing.rewrite(call, section, line, rows[0])
        else:
            editing.write(call, section, line, rows[0])
    elif args.append:
        rows = _after_last_table(call, section, rows)
        for row in rows:
            if section != "standards" or all(row != each.row for each in call.state.lines(section)):
                editing.add(call, section, row)
    else:
        filled = [
            row for row in rows if section in FREE_TEXT or editing.tidy("".join(row.values()))
        ]
        editing.replace(call, section, filled)
    if section not in FREE_TEXT and not all(map(editing.tidy, args.lines or [])):
        notes.insert(0, _("This section is a list of items, so blank lines were left out."))
    if section not in THE_LESSON and call.state.kind == "brief":
        notes.insert(0, _("Only a detailed plan shows this section, and this is a brief one."))
    return changed(call, section, notes[:MAX_NOTES])


def _after_last_table(call: Call[PlanState], section: ListSection, rows: list[Row]) -> list[Row]:
    """Rows that are typed under a table join it. Returns the lines that are left to add."""
    last = next(reversed(call.state.lines(section)), None)
    if not (last and rows and FIELDS[section] == ("text",)):
        return rows
    above, text = last.markdown("text"), rows[0].get("text", "")
    if not blocks.continues_table(above, text):
        return rows
    editing.write(call, section, last, {"text": f"{above}\n{text}"}, base=last.text("text"))
    return rows[1:]


def _faults(args: SectionUpdate) -> list[Fault]:
    found = []
    if (args.lines is None) == (args.rows is None):
        found.append((_("It needs either `lines` or `rows`."), _("Give exactly one of the two.")))
    if args.index is not None and (args.append or len(_lines(args) or args.rows or []) > 1):
        found.append((_("`index` changes one line."), _("Give one line, and no `append`.")))
    columns = [field for field in FIELDS[args.section] if field in TableRow.model_fields]
    sent = {field for row in args.rows or [] for field in given(row, *TableRow.model_fields)}
    if strays := sorted(sent - set(columns)):
        names = {"section": labels.SECTIONS[args.section], "names": ", ".join(strays)}
        remedy = _("Its columns are: %(names)s.") % {"names": ", ".join(columns)}
        reason = _("%(section)s has no column %(names)s.") % names
        found.append((reason, remedy if columns else _("Use `lines`.")))
    message = _("This page is out of date. Reload it.")
    return [Fault(rule="input", reason=why, remedy=fix, message=message) for why, fix in found]


def _lines(args: SectionUpdate) -> list[str]:
    return blocks.join_rows(args.lines or [])


def _rows(state: PlanState, args: SectionUpdate) -> tuple[list[Row], list[str]]:
    if args.rows is not None:
        return [given(row, *FIELDS[args.section]) for row in args.rows], []
    if args.section in FREE_TEXT:
        return [{"text": line} for line in _lines(args)], []
    lines = [line for line in _lines(args) if editing.tidy(line)]
    if args.section != "standards":
        return [{main_field(args.section): text} for text in lines], []
    lines = [editing.tidy(line) for line in lines]
    held = {str(Standard(**line.values)): line.values for line in state.lines("standards")}
    subject = state.header.text("subject")
    found = [(held[t], "") if t in held else standards.resolve(t, subject) for t in lines]
    return [row for row, _note in found], [note for _row, note in found if note]


class Meta(Input):
    title: Annotated[
        str | None, Field(max_length=200, description="The plan's name in the teacher's list.")
    ] = None
    kind: Annotated[Kind | None, Field(description="brief is 약안, detailed is 세안.")] = None
    subject: Annotated[Short | None, Field(description="교과: 과학")] = None
    grade: Annotated[Short | None, Field(description="대상: 초등학교 4학년 2반")] = None
    date: Annotated[Short | None, Field(description="일시, as it should be printed.")] = None
    place: Annotated[Short | None, Field(description="장소")] = None
    teacher: Annotated[Short | None, Field(description="지도교사")] = None
    unit: Annotated[Short | None, Field(description="단원(제재)")] = None
    lesson_number: Annotated[Short | None, Field(description="차시: 3/11")] = None
    topic: Annotated[Short | None, Field(description="학습 주제")] = None
    pages: Annotated[Short | None, Field(description="교과서 쪽수")] = None
    teaching_model: Annotated[Short | None, Field(description="수업 모형")] = None
    period_minutes: Annotated[
        Minutes | None, Field(description="The period. Usually 초 40, 중 45, 고 50.")
    ] = None
    cover: Annotated[Short | None, Field(description="Adds a cover: 학부모 공개 수업")] = None
    school: Annotated[Short | None, Field(description="학교명, for the cover.")] = None
    approvers: Annotated[Short | None, Field(description="Adds a 결재란: 담임, 부장, 교감")] = None


@edit_action(gettext_lazy("Set the lesson's details"))
def set_lesson_meta(call: Call[PlanState], args: Meta) -> Answer[Changed]:
    """Set the header of the plan, and whether it is a brief or a detailed one. What is left out
    stays as it is, and empty text clears a box."""
    if not given(args, *Meta.model_fields):
        remedy = _("The arguments are: %(names)s.") % {"names": ", ".join(Meta.model_fields)}
        raise Invalid.of("input", _("Nothing was given to set."), remedy)
    editing.write(call, "header", call.state.header, given(args, *FIELDS["header"]))
    if args.kind and args.kind != call.state.kind:
        editing.choose_kind(call, args.kind)
    notes = [_("Kind of plan: %(kind)s.") % {"kind": labels.KINDS[args.kind]}] if args.kind else []
    if args.title is not None:
        notes.append(_rename(call, args.title))
    return changed(call, "header", notes)


def _rename(call: Call[PlanState], title: str) -> str:
    title = " ".join(editing.tidy(title).split())[:200]
    if not title:
        reason = _("A plan needs a name.")
        raise Invalid.of(
            "input", reason, _("Give one, or leave `title` out."), message=reason, field="title"
        )
    if title != call.document.title:
        editing.rename(call, title)
    return _("The plan is now called “%(title)s”.") % {"title": title}
