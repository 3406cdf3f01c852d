"""Which of a record's marks the bank would now give differently."""

from collections.abc import Iterable, Iterator

from mastery.engine.record import TOPIC_PREFIX, Mark, Record
from mastery.events import Remark
from mastery.models import Serving
from mastery.services import delivery
from mastery.services.syllabus import Syllabus


def remarks(syllabus: Syllabus, record: Record, rows: Iterable[Serving]) -> list[Remark]:
    by_number = {row.number: row for row in rows}
    in_part = {item.serving for each in record.papers if each.part_credit for item in each.items}
    found = []
    for number, attempt, old in marks(record):
        row = by_number[number]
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
