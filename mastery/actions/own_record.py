"""The learner's say over their own record: taking a copy of it, and erasing it."""

from typing import Annotated, Literal

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Fault, Input, Refusal, Reply, Status, Viewer
from handrail.history.models import Document
from mastery.actions.conditions import COACHING, LEARNERS
from mastery.engine import gate
from mastery.engine.record import Record
from mastery.events import Erased
from mastery.models import Note
from mastery.replies import learner_model
from mastery.services import delivery
from mastery.services.context import desk_of
from mastery.workbench import mastery


class Practised(BaseModel):
    question: int
    stem: str
    answers: list[str]


class Export(BaseModel):
    format: Literal["handrail-mastery-record/1"] = "handrail-mastery-record/1"
    course: str
    model: dict[str, list[str]]
    ledgers: dict[str, list[gate.Line]]
    practice: list[Practised]
    notes: list[dict[str, str]]


class WhatToErase(Input):
    scope: Annotated[
        Literal["progress", "everything"],
        Field(description="Erase practice and notes, or delete the record and leave the class."),
    ]


class Gone(BaseModel):
    scope: str


@mastery.action(
    gettext_lazy("Export"),
    writes=False,
    roles=LEARNERS,
    when=COACHING,
    private=True,
    withheld=gettext_lazy(
        "A copy of the record is the learner's to take, and to share if they choose."
    ),
)
def export_record(call: Call[Record], args: Input) -> Answer[Export]:
    """Get the record as JSON. It holds no key, and no item of a sitting or exam."""
    return Answer(_("Your record is ready to save."), export_of(call))


def export_of(viewer: Viewer[Record]) -> Export:
    desk, record = desk_of(viewer), viewer.state
    rows = viewer.document.servings.filter(number__in=[each.serving for each in record.practice])
    return Export(
        course=desk.syllabus.course.title,
        model={
            title: [f"{line.text} {line.quoted}".strip() for line in lines]
            for title, lines in learner_model.sections(desk).items()
        },
        ledgers={each.slug: gate.ledger(record, each.pk) for each in desk.syllabus.reached(record)},
        practice=[
            Practised(
                question=row.number,
                stem=row.shown.stem,
                answers=[delivery.given(row, response) for response in row.responses],
            )
            for row in rows.order_by("number")
        ],
        notes=[
            {"at": note.at.isoformat(), "kind": note.kind, "about": note.about, "text": note.text}
            for note in viewer.document.mastery_notes.all()
        ],
    )


@mastery.action(
    gettext_lazy("Erase"),
    writes=True,
    roles=LEARNERS,
    when=COACHING,
    withheld=gettext_lazy("Erasing cannot be undone, so only the learner does it."),
)
def erase_record(call: Call[Record], args: WhatToErase) -> Answer[Gone]:
    """Erase practice, misconceptions and notes, keeping the sittings and exams, their marks and
    the gates that they opened. Or delete a record that has none, which ends the enrolment."""
    document, desk = call.document, desk_of(call)
    if args.scope == "everything" and call.state.papers:
        reason = _("A record that holds a sitting or an exam can be deleted only by the teacher.")
        remedy = _("Ask your teacher, or erase your practice and notes instead.")
        raise Refusal(Fault(rule="marks", reason=reason, remedy=remedy))
    call.record(Erased(keeps_marks=True))
    # A mark that stands must be open to a regrade, which needs its answer.
    marked = [item.serving for item in call.state.paper_items()]
    document.servings.exclude(number__in=marked).update(responses=[])
    document.mastery_notes.exclude(kind=Note.Kind.RULING).delete()
    blank = Reply(status=Status.OK, text=_("This was erased."))
    document.calls.update(arguments="", reply=blank.model_dump_json())
    if args.scope == "everything":
        # Not before: this call's own event and log entry still have to be written.
        transaction.on_commit(Document.objects.filter(pk=document.pk).delete)
        return Answer(
            _("The record is deleted, and you have left the class."), Gone(scope=args.scope)
        )
    done = _("Your practice and notes are erased. Your marks and gates stay.")
    text = "\n".join([done, *learner_model.gate_lines(desk)])
    return Answer(text, Gone(scope=args.scope), message=done)
