"""A finished lesson plan, whose teacher has gone on typing in it."""

from django.db import transaction

from benchmarks.aged.copies import copy_past
from benchmarks.aged.past import YEAR, moments, past_of, someone
from handrail.history.models import Document
from lessonplan import demo
from lessonplan.demo import content
from lessonplan.events import FieldWritten, LineAdded, LineRemoved
from lessonplan.models import Standard
from lessonplan.state import Provenance
from lessonplan.workbench import lessonplan

BY_HAND = Provenance(by="hand")
SAVES_A_BOX = 20


def build(saves: int = 600) -> Document:
    """After each run of saves in one box, a line is added and removed. It reads the same after."""
    if not Standard.objects.exists():
        demo.seed_plans(someone("teacher"))
    teacher, span = someone("teacher"), YEAR * saves / 600
    document = demo.build(teacher, "Plan", content.FINISHED)
    with past_of(document, span) as past:
        lines = past.state.lines("objectives")
        clock = moments(runs := saves // SAVES_A_BOX, span)
        for run in range(runs):
            line, at = lines[run % len(lines)], next(clock)
            box, text = {"section": "objectives", "line": line.id}, line.text("text")
            for typed in range(1, SAVES_A_BOX + 1):
                so_far = text[: len(text) * typed // SAVES_A_BOX]
                written = FieldWritten(**box, field="text", text=so_far, mark=BY_HAND)
                past.call(teacher, "write_field", at, written)
            extra = {"section": "materials", "line": past.state.last_id + 1, "mark": BY_HAND}
            past.call(teacher, "update_section", at, LineAdded(**extra, values={"text": "비커"}))
            past.call(teacher, "remove_line", at, LineRemoved(**extra))
    return document


@transaction.atomic
def copy(source: Document) -> Document:
    """Another teacher's. Its state names its authors, so it is folded again."""
    teacher = someone("teacher")
    document = lessonplan.create(teacher, source.title)
    copy_past(source, document, source.members.get().user, teacher)
    document.snapshots.all().delete()
    document.cached_state = lessonplan.stream.fold(document, document.version).model_dump_json()
    document.save(update_fields=["cached_state"])
    return document
