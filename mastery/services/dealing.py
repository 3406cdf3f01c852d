"""Dealing a module's questions to practice, the gate and the exam, where nobody has chosen."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from mastery.engine.tagging import Demand, Tags, assign_tags
from mastery.models import Module, Question, Serving


@dataclass(frozen=True)
class Deal:
    pools: Counter[str]
    moved: Counter[str]
    """How many questions came to each pool from another."""
    chosen: int
    """Those that stayed because their file or a teacher chose their pool."""
    practised: int
    """Those that stayed in practice because a learner may have seen their key there."""


def demand_of(module: Module) -> Demand:
    exam = module.course.exam_size if module.has_exam else 0
    return Demand(exam, module.sittings, module.gate_size, module.practice_percent)


def is_in_use(module: Module) -> bool:
    return Serving.objects.filter(question__module=module).exists()


def place(module: Module, new: Sequence[Question]) -> None:
    """Store an import's new questions, and deal each pool or dimension that is blank.

    Until a learner has met the module, all that was dealt before is dealt again with them.
    """
    rows = _live(module)
    if new and not is_in_use(module):
        for row in rows:
            _release(row, pool=True, part=True)
    _deal(module, rows, new)


def deal_again(module: Module) -> Deal:
    """Once the module is in use its questions keep their parts, which learners' scores name."""
    rows, in_use = _live(module), is_in_use(module)
    before = {row.pk: row.pool for row in rows}
    met = set(Serving.objects.filter(question__module=module).values_list("question", flat=True))
    dealt = [row for row in rows if row.pool == row.dealt_pool]
    practised = {row.pk for row in dealt if row.pool == "practice" and row.pk in met}
    for row in rows:
        _release(row, pool=row.pk not in practised, part=not in_use)
    _deal(module, rows, [])
    moved = Counter(row.pool for row in rows if row.pool != before[row.pk])
    return Deal(Counter(row.pool for row in rows), moved, len(rows) - len(dealt), len(practised))


def _live(module: Module) -> list[Question]:
    return list(module.questions.filter(cancelled=False).defer("content", "imported"))


def _release(row: Question, *, pool: bool, part: bool) -> None:
    if pool and row.pool == row.dealt_pool:
        row.pool = ""
    if part and not row.tagged:
        row.dimension = ""


def _deal(module: Module, rows: Sequence[Question], new: Sequence[Question]) -> None:
    loose = [row for row in rows if not (row.pool and row.dimension)]
    tags = [_tags(row) for row in (*loose, *new)]
    assign_tags(tags, [_tags(row) for row in rows if row.pool and row.dimension], demand_of(module))
    for row, each in zip((*loose, *new), tags, strict=True):
        row.dealt_pool = row.dealt_pool if row.pool else each.pool
        row.pool, row.dimension = each.pool, each.dimension
    Question.objects.bulk_update(loose, ["pool", "dealt_pool", "dimension"], batch_size=200)
    Question.objects.bulk_create(new, batch_size=200)


def _tags(row: Question) -> Tags:
    return Tags(row.dimension, row.pool, str(row.concept_id or ""))
