"""A record whose older practice is archived reads exactly as one that keeps it all."""

from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

import pytest

from handrail.actions import Stamp
from mastery import events
from mastery.engine import archive, archiving, gate, review, selection
from mastery.engine.practice import Item, Mark
from mastery.engine.questions import DIMENSIONS
from mastery.engine.record import Record
from mastery.services.answers import MarkedQuestions

MYTHS = ["a", "b", "c"]
POOL = [
    selection.Candidate(n, DIMENSIONS[n % 4], "", frozenset([MYTHS[n % 3]])) for n in range(1, 21)
]


def steps(random, record):
    """Events of every kind that the archive depends on, each fitting the record as it then is."""
    numbers = count(1)

    def item():
        drawn = random.choice(POOL)
        about = {"question": drawn.question, "dimension": drawn.dimension, "probes": drawn.probes}
        return Item(serving=next(numbers), **about)

    def mark():
        right, cancelled = random.random() < 0.6, random.random() < 0.05
        myth = None if right else random.choice(MYTHS)
        return Mark(right=right, misconception=myth, cancelled=cancelled)

    for _ in range(90):
        module, chance = random.randint(1, 2), random.random()
        yield events.Served(module=module, item=item())
        if random.random() < 0.2:
            yield events.HintGiven(rung=1)
        while record.question and random.random() < 0.9:
            yield events.Answered(mark=mark(), sure=random.random() < 0.8)
        if chance < 0.1:
            items, deadline = [item() for _ in range(4)], datetime(2030, 1, 1, tzinfo=UTC)
            yield events.PaperBegun(paper="sitting", module=module, deadline=deadline, items=items)
            yield events.PaperMarked(marks={each.serving: mark() for each in items})
        elif chance < 0.13 and record.papers:
            yield events.PaperVoided(paper=random.randint(1, len(record.papers)))
        elif chance < 0.15:
            yield events.Ruled(module=module, decision="shut")
        elif chance < 0.19:
            serving = random.randint(1, record.recent[-1].serving)
            yield events.Regraded(remarks=[events.Remark(serving=serving, attempt=0, mark=mark())])
        elif chance < 0.195:
            yield events.Erased(keeps_marks=True)


def readings(record):
    return (
        list(review.misconceptions(record).items()),
        selection.practice_order(record, POOL),
        record.times_practised([each.question for each in POOL]),
        [(gate.ledger(record, n), gate.unpractised(record, n, POOL)) for n in (1, 2)],
    )


@pytest.mark.parametrize("minutes", [[0, 1, 2000], [0], [-3000, 5, 900, 2000]], ids=str)
def test_it_reads_the_same_even_if_the_clock_stands_or_goes_back(monkeypatch, minutes):
    random, at = Random(len(minutes)), datetime(2026, 1, 1, tzinfo=UTC)
    plain, packed, most = Record(), Record(), 0
    for number, event in enumerate(steps(random, plain)):
        at += timedelta(minutes=random.choice(minutes))
        for record, chunk in ((plain, 10**6), (packed, 4)):
            monkeypatch.setattr(archiving, "CHUNK", chunk)
            event.model_copy(deep=True).apply(record, Stamp(number, 1, "page", at))
        packed = Record.model_validate_json(packed.model_dump_json())
        most = max(most, len(packed.archive.chunks))
        if number % 3 == 0:
            assert readings(packed) == readings(plain), number
    assert most > 5
    assert packed.practice == plain.recent
    whole = list(MarkedQuestions(plain))
    assert [each.serving for each in whole] == sorted({e.serving for e in whole}, reverse=True)
    assert len(MarkedQuestions(packed)) == len(whole)
    assert MarkedQuestions(packed)[5:25] == whole[5:25]


def test_what_every_page_reads_unpacks_nothing(monkeypatch):
    record, at = Record(), datetime(2026, 1, 1, tzinfo=UTC)
    for number, event in enumerate(steps(Random(1), record)):
        event.apply(record, Stamp(number, 1, "page", at + timedelta(hours=number)))
    assert record.archive.chunks
    monkeypatch.delattr(archive, "decompress")
    assert readings(record)[0]
