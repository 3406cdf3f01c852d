"""Moving a record's older practice into its archive. Only events do this."""

from mastery.engine import review
from mastery.engine.archive import Archive, pack
from mastery.engine.record import Practice, Record

CHUNK = 25


def settle(record: Record) -> None:
    """Archive whole chunks of the recent practice. The last question stays, as it can change."""
    count = max(0, len(record.recent) - 1) // CHUNK * CHUNK
    if not count:
        return
    archive, older = record.archive, record.recent[:count]
    archive.checkpoint = review.checkpoint(record, count)
    archive.tally = archive.tally.plus(older)
    archive.chunks += [pack(older[start : start + CHUNK]) for start in range(0, count, CHUNK)]
    record.recent = record.recent[count:]


def rebuild(record: Record, practice: list[Practice]) -> None:
    """After a change to old marks or papers: make this the whole of the record's practice."""
    record.archive, record.recent = Archive(), practice
    settle(record)
