"""Moving a record's older practice into its archive. Only events do this."""

from mastery.engine import review
from mastery.engine.archive import Archive, pack
from mastery.engine.practice import Practice
from mastery.engine.record import Record

CHUNK = 25


def settle(record: Record) -> None:
    """Archive whole chunks of the recent practice. The last question stays, as it can change."""
    count = max(0, len(record.recent) - 1) // CHUNK * CHUNK
    if not count:
        return
    archive, older = record.archive, record.recent[:count]
    chunks = [pack(older[start : start + CHUNK]) for start in range(0, count, CHUNK)]
    record.archive = Archive(
        chunks=[*archive.chunks, *chunks],
        tally=archive.tally.plus(older),
        checkpoint=review.checkpoint(record, count),
    )
    record.recent = record.recent[count:]


def replay_ledger(record: Record) -> None:
    """After a paper was set aside. The archive's checkpoint is made again only if it held that."""
    record.archive = record.archive.model_copy(update={"checkpoint": review.checkpoint(record, 0)})


def rebuild(record: Record, practice: list[Practice]) -> None:
    """After a change to old marks: make this the whole of the record's practice."""
    record.archive, record.recent = Archive(), practice
    settle(record)
