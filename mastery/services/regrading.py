"""Which of a record's marks the bank would now give differently."""

from collections.abc import Iterable, Iterator

from django.db import transaction

from handrail.history.access import lock
from mastery.engine.practice import Mark
from mastery.engine.record import TOPIC_PREFIX, Record
from mastery.events import Remark
from mastery.models import Enrolment, Serving
from mastery.services import delivery
from mastery.services.syllabus import Syllabus
from mastery.workbench import mastery


def misgraded(document_id: int) -> list[int]:
    """The numbers of a record's questions whose marks would change. No lock is held meanwhile."""
    with transaction.atomic():
        lock(document_id)  # An answer that is being marked by the old key is stored first.
    rows = Enrolment.objects.select_related("course", "document").filter(document=document_id)
    if (enrolment := rows.first()) is None or enrolment.document is None:
        return []
    record = mastery.stream.state_of(enrolment.document)
    servings = delivery.with_questions(enrolment.document.servings.all())
    found = remarks(Syllabus(enrolment.course), record, servings)
    return sorted({each.serving for each in found})


def remarks(syllabus: Syllabus, record: Record, rows: Iterable[Serving]) -> list[Remark]:
    """For the questions of these rows."""
    if not (by_number := {row.number: row for row in rows}):
        return []
    in_part = {item.serving for each in record.papers if each.part_credit for item in each.items}
    found = []
    for number, attempt, old in marks(record):
        if (row := by_number.get(number)) is None:
            continue
        response = row.responses[attempt] if row.responses else None
        new = delivery.mark(syllabus, row, response, in_part=number in in_part)
        if _verdict(old) != _verdict(new):
            found.append(Remark(serving=number, attempt=attempt, mark=new))
    return found


def marks(record: Record) -> Iterator[tuple[int, int, Mark]]:
    """Each mark, with its question's number and the index of the try."""
    for practice in record.practice:
        yield from ((practice.serving, n, each) for n, each in enumerate(practice.tries))
    items = (item for paper in record.papers if not paper.void for item in paper.items)
    yield from ((item.serving, 0, item.mark) for item in items if item.mark)


def _verdict(mark: Mark) -> tuple[bool, bool, float, str]:
    """A miss that is only filed under another topic is the same mark."""
    key = mark.misconception or ""
    return mark.right, mark.cancelled, mark.credit, "" if key.startswith(TOPIC_PREFIX) else key
