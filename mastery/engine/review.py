"""The misconception ledger, with each entry's spaced review.

Both are replayed from the marks, so a regrade or a cancelled question corrects them too.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime

from fsrs import Card, Rating, Scheduler

from mastery.engine.record import Item, Mark, Record

# The coach does the same-day repair, so there are no learning steps. Fuzzing would be random.
_SCHEDULER = Scheduler(learning_steps=(), relearning_steps=(), enable_fuzzing=False)


@dataclass
class Entry:
    misconception: str
    card: Card
    modules: set[int] = field(default_factory=set)
    fired: int = 0
    repaired: bool = False
    """Since it last fired, a question that tests for it was answered rightly, unaided."""

    @property
    def due(self) -> datetime:
        return self.card.due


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
    entries: dict[str, Entry] = {}
    shown: set[tuple[str, int]] = set()
    for each in sorted(_evidence(record), key=lambda each: each.at):
        at = each.at.astimezone(UTC)
        if each.mark.cancelled:
            continue
        if key := each.mark.misconception:
            if (key, each.item.serving) in shown:
                continue  # A second try at one question is not a second showing.
            shown.add((key, each.item.serving))
            entry = entries.setdefault(key, Entry(key, Card(card_id=len(entries), due=at)))
            entry.fired += 1
            entry.modules.add(each.module)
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


def _evidence(record: Record) -> Iterator[_Evidence]:
    for practice in record.practice:
        for each in practice.tries:
            yield _Evidence(each.at, practice.module, practice, each, practice.clean, each.sure)
    for paper in record.papers:
        if paper.ended and paper.counts and not paper.forgotten:
            # A paper's misses come last, so that its right answers do not count as repairs.
            marked = [(item, item.mark) for item in paper.items if item.mark]
            for item, mark in sorted(marked, key=lambda pair: not pair[1].right):
                yield _Evidence(paper.ended, paper.module, item, mark)
