"""Reviewing an agent's changes, resolving conflicting edits, and locking sections."""

from typing import Annotated, Literal, cast

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Refusal
from lessonplan import events
from lessonplan.actions.arguments import LineId, WhichSection, edit_action
from lessonplan.engine.record import Kind
from lessonplan.engine.sections import MINUTES, Section
from lessonplan.replies.changes import Changed, changed
from lessonplan.services import editing
from lessonplan.state import HEADER, Line, PlanState, Setting
from lessonplan.workbench import lessonplan

FOR_THE_TEACHER = gettext_lazy("Judging what an agent wrote is for the teacher.")


class Review(Input):
    keep: bool
    seen: Annotated[int, Field(ge=0, description="The version that the teacher was looking at.")]
    line: Annotated[LineId | None, Field(description="Left out, every line that waits.")] = None
    field: Annotated[str | None, Field(description="A box of the header, title or kind.")] = None


class ReviewResult(BaseModel):
    unreviewed: int


class Choice(Input):
    line: LineId
    field: str
    rival: Annotated[str, Field(description="The text of the other edit.")]
    keep: Literal["current", "other", "both"]


@lessonplan.action(gettext_lazy("Review the agent's lines"), writes=True, withheld=FOR_THE_TEACHER)
def review_lines(call: Call[PlanState], args: Review) -> Answer[ReviewResult]:
    """Keep or revert what a tool or enrichment wrote. Reverting all passes over locked sections."""
    state = call.state
    # A brief plan hides some sections. Their lines wait until the teacher can see them.
    waiting = [
        (section, line)
        for section, line in state.shown_lines()
        if line.pending and args.line in (None, line.id)
    ]
    settings = [
        name
        for name in state.settings_before
        if args.line in (None, HEADER) and args.field in (None, name)
    ]
    if args.seen < call.document.version:
        _require_seen(call, [line for _section, line in waiting], settings, args.seen)
    for section, line in waiting:
        fields = [f for f, c in line.cells.items() if c.mark.pending and args.field in (None, f)]
        if line.id == HEADER and not fields:
            continue
        if args.keep:
            kept, excerpt = [] if line.removed else fields, _excerpt(line, fields)
            call.record(
                events.LineKept(section=section, line=line.id, fields=kept, excerpt=excerpt)
            )
        elif args.line is not None or section not in state.locked:
            _revert(call, section, line, fields)
    if "title" in settings:
        editing.rename(call, call.document.title if args.keep else state.settings_before["title"])
    if "kind" in settings:
        before = cast(Kind, state.settings_before["kind"])
        editing.choose_kind(call, state.kind if args.keep else before)
    left = {"found": state.unreviewed}
    text = _("Changes that have not been reviewed: %(found)d.") % left
    return Answer(text, ReviewResult(unreviewed=state.unreviewed))


def _require_seen(
    call: Call[PlanState], lines: list[Line], settings: list[Setting], version: int
) -> None:
    """Refuse the review if the agent changed these lines after the teacher last saw them."""

    def drafts(state: PlanState) -> object:
        changes: dict[object, object] = {"title": state.titles, "kind": state.kind}
        for section, line in state.every_line():
            texts = {field: cell.text for field, cell in line.cells.items() if cell.mark.pending}
            place = line.moved and (line.stage, state.sections[section].index(line))
            changes[line.id] = line.removed, texts, place
        return [changes.get(each) for each in (*settings, *(line.id for line in lines))]

    if drafts(call.state) != drafts(lessonplan.stream.fold(call.document, version)):
        reason, remedy = _("The agent has just written more."), _("Look again, then choose.")
        raise Refusal.of("unseen", reason, remedy)


def _revert(call: Call[PlanState], section: Section, line: Line, fields: list[str]) -> None:
    editing.require_unlocked(call.state, section)
    if line.is_draft and line.id != HEADER:
        editing.remove(call, section, line)  # Its text stays, so enrichment will not repeat it.
    else:
        excerpt = _excerpt(line, fields)
        call.record(
            events.LineReverted(section=section, line=line.id, fields=fields, excerpt=excerpt)
        )


def _excerpt(line: Line, fields: list[str]) -> events.Excerpt | None:
    texts = {field: line.text(field) for field in fields} if line.id == HEADER else line.values
    return events.Excerpt.of(texts, foreign=line.is_foreign)


@lessonplan.action(gettext_lazy("Choose between two edits"), writes=True, withheld=FOR_THE_TEACHER)
def settle_edits(call: Call[PlanState], args: Choice) -> Answer[Changed]:
    """Where two people wrote in one box at once, keep either text or both."""
    section, line = editing.line_with_id(call.state, args.line)
    cell = line.cells.get(args.field)
    texts = [rival.text for rival in cell.rivals] if cell else []
    if args.rival not in texts or (args.keep == "both" and args.field in MINUTES):
        reason, remedy = _("That choice is not open."), _("Look again, then choose.")
        raise Refusal.of("settled", reason, remedy)
    if args.keep != "current":
        editing.require_unlocked(call.state, section)
    call.record(
        events.RivalSettled(
            section=section,
            line=line.id,
            field=args.field,
            rival=texts.index(args.rival),
            wins=args.keep == "other",
        )
    )
    if args.keep == "both":
        text = line.text(args.field)
        editing.write(call, section, line, {args.field: f"{text}\n{args.rival}"}, base=text)
    return changed(call, section)


@edit_action(gettext_lazy("Lock"))
def lock_section(call: Call[PlanState], args: WhichSection) -> Answer[Changed]:
    """Lock a section at the teacher's wish, so that nobody changes it: no agent, no enrichment,
    and not the teacher either."""
    if args.section not in call.state.locked:
        call.record(events.SectionLocked(section=args.section))
    return changed(call, args.section)


@edit_action(gettext_lazy("Unlock"), approval=True)
def unlock_section(call: Call[PlanState], args: WhichSection) -> Answer[Changed]:
    """Unlock a section. It needs the teacher's approval."""
    if args.section in call.state.locked:
        call.record(events.SectionUnlocked(section=args.section))
    return changed(call, args.section)
