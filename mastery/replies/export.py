"""A learner's record as the JSON that they download."""

from typing import Literal

from pydantic import BaseModel

from handrail.actions import Viewer
from mastery.engine import gate
from mastery.engine.record import Record
from mastery.replies import learner_model
from mastery.services import delivery
from mastery.services.context import RecordContext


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


def export_of(viewer: Viewer[Record]) -> Export:
    context, record = RecordContext(viewer), viewer.state
    rows = viewer.document.servings.filter(number__in=[each.serving for each in record.practice])
    return Export(
        course=context.syllabus.course.title,
        model={
            title: [f"{line.text} {line.quoted}".strip() for line in lines]
            for title, lines in learner_model.sections(context, listed=None).items()
        },
        ledgers={
            each.slug: gate.ledger(record, each.pk) for each in context.syllabus.reached(record)
        },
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
