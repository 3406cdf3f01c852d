"""Filling a plan from elsewhere: from another plan, or from a file's record."""

from typing import Annotated

from django.conf import settings
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input
from lessonplan.engine.enrichment import Source
from lessonplan.engine.lesson_numbers import LessonNumber, covers, renumbered
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.sections import FREE_TEXT, SECTIONS, rows_of
from lessonplan.events import KindChosen
from lessonplan.replies.changes import Changed, changed
from lessonplan.services import editing, pictures
from lessonplan.state import HEADER, Cell, PlanState, Provenance
from lessonplan.workbench import COPIERS, lessonplan


class HowToCopy(Input):
    next_lesson: Annotated[
        bool, Field(description="Count on (3/11 to 4/11), and clear the date, topic and pages.")
    ] = True


class Copy(BaseModel):
    id: int
    url: str
    lesson_number: str


class Imported(Input):
    plan: LessonPlan
    source: Annotated[str, Field(max_length=200, description="The file's name.")]


@lessonplan.action(gettext_lazy("Copy the plan"), writes=True, roles=COPIERS, adds_only=True)
def copy_lesson_plan(call: Call[PlanState], args: HowToCopy) -> Answer[Copy]:
    """Start a new plan of your own from this one, which stays as it is. Locks and comments are
    not copied."""
    overrides = _next_header(call.state) if args.next_lesson else {}
    if call.member.role != lessonplan.owner_role:
        overrides["teacher"] = ""

    document = lessonplan.create(call.user, _title(call, args, overrides))
    blank = lessonplan.open(call.user, document.pk)
    copy = Call(lessonplan, blank.member, blank.state, action=call.action, log=call.log)
    _copy(call, copy, overrides)
    if copy.events:
        lessonplan.stream.append(copy.document, copy.events, copy.state)

    url = settings.SITE_URL + document.get_absolute_url()
    text = _("The copy is plan %(id)d, at %(url)s. These tools still work on the original.")
    data = Copy(id=document.pk, url=url, lesson_number=copy.state.header.text("lesson_number"))
    lines = [text % {"id": document.pk, "url": url}]
    if args.next_lesson and call.state.header.text("lesson_number") and not data.lesson_number:
        lines.append(_("No lesson is known to follow this one, so the copy's number is blank."))
    message = _("The copy is called “%(title)s”.") % {"title": document.title}
    return Answer("\n".join(lines), data, message=message)


def _next_header(state: PlanState) -> dict[str, str]:
    """Clear the fields that belong to one lesson. The unit's schedule may give the next topic."""
    header = dict.fromkeys(("date", "pages", "topic", "lesson_number"), "")
    number = LessonNumber.read(state.header.text("lesson_number"))
    if number and (following := number.following):
        header["lesson_number"] = number.changed_to(following)
        sessions = state.record(reviewed_only=True).unit_schedule
        topics = (each.topic for each in sessions if covers(each.lesson_number, following))
        header["topic"] = next(topics, "")
    return header


def _title(call: Call[PlanState], args: HowToCopy, overrides: dict[str, str]) -> str:
    old, header = call.document.title, call.state.header
    if not args.next_lesson:
        return _("%(title)s (copy)") % {"title": old[:180]}
    title = old.replace(header.text("topic"), overrides["topic"]) if header.text("topic") else old
    number = LessonNumber.read(header.text("lesson_number"))
    counted_on = " ".join(renumbered(title, number).split())
    is_last = number is not None and number.following is None
    if counted_on != " ".join(title.split()) and not is_last:
        return counted_on[:200]
    return (_("%(title)s (next lesson)") % {"title": counted_on[:180]}).strip()


def _copy(original: Call[PlanState], copy: Call[PlanState], overrides: dict[str, str]) -> None:
    """Copy every line. Each cell keeps its provenance, with the original plan as its source."""
    source = Source(kind="copy", name=original.document.title)

    def is_own(cell: Cell) -> bool:
        return cell.author_id == original.user.pk and not cell.mark.is_foreign

    def mark(cell: Cell) -> Provenance:
        if cell.mark.source and cell.author_id == original.user.pk:
            return cell.mark
        return cell.mark.model_copy(update={"source": source, "own_words": is_own(cell)})

    # The next lesson's number and topic are made from the header and the unit's schedule.
    drawn_on = [original.state.header, *original.state.lines("unit_schedule")]
    own_words = all(is_own(cell) for line in drawn_on for cell in line.cells.values())
    made = editing.caller_provenance(copy).model_copy(
        update={"source": source, "own_words": own_words}
    )

    whole = original.state.record().model_copy(update={"kind": "detailed"})
    pictures.store(copy.document, pictures.shown_in(whole, original.document.pk))
    if original.state.kind != copy.state.kind:
        copy.record(KindChosen(chosen=original.state.kind))
    for section, line in original.state.every_line():
        if line.removed or not (line.values or section in FREE_TEXT):
            continue
        if line.id == HEADER:
            values, new = line.values | overrides, copy.state.header
        else:
            values, first = line.values, mark(line.cells[next(iter(line.values), "text")])
            alike = {
                f: t for f, t in line.row.items() if f == "stage" or mark(line.cells[f]) == first
            }
            added = editing.add(copy, section, alike, mark=first)
            assert added, "It has the first cell, or is a blank line of free text."
            new = added
        for field, text in values.items():
            cell = None if field in overrides else line.cells[field]
            editing.write(copy, section, new, {field: text}, mark=mark(cell) if cell else made)


@lessonplan.action(
    gettext_lazy("Fill from a file"),
    writes=True,
    withheld=gettext_lazy("A line marked as imported must come from the teacher's own file."),
)
def fill_from_import(call: Call[PlanState], args: Imported) -> Answer[Changed]:
    """Add what was read from a file. Nothing that is already in the plan is lost."""
    mark = Provenance(
        by="import", source=Source(kind="file", name=editing.tidy(args.source)), markdown=True
    )
    if args.plan.kind == "detailed" and call.state.kind != "detailed":
        call.record(KindChosen(chosen="detailed"))
    for section in SECTIONS:
        for row in rows_of(args.plan, section):
            if section == "header":
                editing.write(call, section, call.state.header, row, mark=mark, base="")
            else:
                editing.add(call, section, row, mark=mark)
    return changed(call, "header")
