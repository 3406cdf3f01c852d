"""The misconception ledger, with each entry's spaced review.

Both are replayed from the marks, so a regrade or a cancelled question corrects them too. The
replay starts from the archive's checkpoint.
"""

from collections.abc import Iterator
from copy import copy
from dataclasses import dataclass
from datetime import UTC, datetime

from fsrs import Card, Rating, Scheduler

from mastery.engine.archive import Checkpoint, Entry
from mastery.engine.practice import Item, Mark, Practice
from mastery.engine.record import Paper, Record

# The coach does the same-day repair, so there are no learning steps. Fuzzing would be random.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


@dataclass(frozen=True)
class _Evidence:
    at: datetime
    module: int
    item: Item
    mark: Mark
    unaided: bool = True
    sure: bool = True


def misconceptions(record: Record) -> dict[str, Entry]:
    """Every misconception that has fired, in the order in which they first did."""
    start, archived = _start(record)
    return _replay(start, [*_tries([*archived, *record.recent]), *_marks(record, start)])


def checkpoint(record: Record, count: int) -> Checkpoint | None:
    """The record's checkpoint, once so many of its recent questions are archived."""
    start, archived = _start(record)
    tries = list(_tries([*archived, *record.recent[:count]]))
    if not tries:
        return start
    until = max(each.at for each in tries)
    marks = (each for each in _marks(record, start) if each.at < until)
    entries = list(_replay(start, [*tries, *marks]).values())
    return Checkpoint(until=until, papers=_papers_before(record, until), entries=entries)


def _start(record: Record) -> tuple[Checkpoint | None, list[Practice]]:
    """Where a replay can start, and the archived practice that it must then go through.

    The checkpoint is of no use if its papers have changed, or the clock was set back past it.
    """
    found = record.archive.checkpoint
    if found is None or (
        found.papers == _papers_before(record, found.until)
        and all(each.at >= found.until for question in record.recent for each in question.tries)
    ):
        return found, []
    return None, record.practice[: record.archive.tally.served]


def _replay(start: Checkpoint | None, evidence: list[_Evidence]) -> dict[str, Entry]:
    entries = {each.misconception: copy(each) for each in (start.entries if start else ())}
    shown: set[tuple[str, int]] = set()
    for each in sorted(evidence, key=lambda each: each.at):
        at = each.at.astimezone(UTC)
        if each.mark.cancelled:
            continue
        if key := each.mark.misconception:
            if (key, each.item.serving) in shown:
                continue  # A second try at one question is not a second showing.
            shown.add((key, each.item.serving))
            entry = entries.setdefault(key, Entry(key, Card(card_id=len(entries), due=at)))
            entry.fired += 1
            entry.modules |= {each.module}
            _rate(entry, Rating.Again, at)
        elif each.mark.right and each.unaided:
            for key in entries.keys() & each.item.probes:
                _rate(entries[key], Rating.Good if each.sure else Rating.Hard, at)
    return entries


def schedule(record: Record) -> list[Entry]:
    """The ledger, with what is due soonest first."""
    return sorted(misconceptions(record).values(), key=lambda entry: entry.due)


def _rate(entry: Entry, rating: Rating, at: datetime) -> None:
    entry.card = _SCHEDULER.review_card(entry.card, rating, at)[0]
    entry.repaired = rating != Rating.Again


def _tries(questions: list[Practice]) -> Iterator[_Evidence]:
    for practice in questions:
        for each in practice.tries:
            yield _Evidence(each.at, practice.module, practice, each, practice.clean, each.sure)
            if each.right:
                break  # After a regrade, a later try is one that should never have been asked for.


def _marks(record: Record, start: Checkpoint | None) -> Iterator[_Evidence]:
    for _place, paper, ended in _papers(record):
        if start is None or ended >= start.until:
            # A paper's misses come last, so that its right answers do not count as repairs.
            marked = [(item, item.mark) for item in paper.items if item.mark]
            for item, mark in sorted(marked, key=lambda pair: not pair[1].right):
                yield _Evidence(ended, paper.module, item, mark)


def _papers_before(record: Record, until: datetime) -> list[int]:
    return [place for place, _paper, ended in _papers(record) if ended < until]


def _papers(record: Record) -> Iterator[tuple[int, Paper, datetime]]:
    """Those that are evidence, each with its place and its end."""
    for place, paper in enumerate(record.papers):
        if paper.ended and paper.counts and not paper.forgotten:
            yield place, paper, paper.ended
