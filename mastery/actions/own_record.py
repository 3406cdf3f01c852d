"""Exporting and erasing a record, which only its learner may do."""

from typing import Annotated, Literal

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Refusal, Reply, Status
from handrail.history.models import Document
from mastery.actions.conditions import learner_action
from mastery.engine.record import Record
from mastery.events import Erased
from mastery.models import Note
from mastery.replies import learner_model
from mastery.replies.export import Export, export_of
from mastery.services.context import RecordContext


class WhatToErase(Input):
    scope: Annotated[
        Literal["progress", "everything"],
        Field(description="Erase practice and notes, or delete the record and leave the class."),
    ]


class Gone(BaseModel):
    scope: str


@learner_action(
    gettext_lazy("Export"),
    writes=False,
    private=True,
    withheld=gettext_lazy(
        "A copy of the record is the learner's to take, and to share if they choose."
    ),
)
def export_record(call: Call[Record], args: Input) -> Answer[Export]:
    """Get the record as JSON. It holds no key, and no item of a sitting or exam."""
    return Answer(_("Your record is ready to save."), export_of(call))


@learner_action(
    pgettext_lazy("a learner's progress", "Erase"),
    writes=True,
    withheld=gettext_lazy("Erasing cannot be undone, so only the learner does it."),
)
def erase_record(call: Call[Record], args: WhatToErase) -> Answer[Gone]:
    """Erase practice, misconceptions and notes, keeping the sittings and exams, their marks and
    the gates that they opened. Or delete a record that has none, which ends the enrolment."""
    document, context = call.document, RecordContext(call)
    if args.scope == "everything" and call.state.papers:
        reason = _("A record that holds a sitting or an exam can be deleted only by the teacher.")
        remedy = _("Ask your teacher, or erase your practice and notes instead.")
        raise Refusal.of("marks", reason, remedy)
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
    text = "\n".join([done, *learner_model.gate_lines(context)])
    return Answer(text, Gone(scope=args.scope), message=done)
