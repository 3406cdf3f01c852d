"""What choosing a question needs to know of a module's bank, which most requests of a learner do.

The database joins a module's rows into one text. That is read every time, so an edit shows at
once, and it is parsed only when it differs.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, NamedTuple, cast

from django.db.models import Aggregate, Func, IntegerField, TextField
from django.db.models.functions import Cast, Coalesce
from django.utils.functional import cached_property

from mastery.engine import questions
from mastery.engine.record import TOPIC_PREFIX
from mastery.engine.selection import Candidate
from mastery.models import Module, Question

Slugs = tuple[tuple[int, str], ...]
"""Of a course's concepts, each after its id."""


class Entry(NamedTuple):
    pool: str
    concept_id: int
    tagged: bool
    candidate: Candidate


@dataclass(frozen=True)
class Index:
    entries: dict[int, Entry]
    """By question, in the order of ids. Requests share it, so none may change it."""

    def pool(self, name: str) -> list[Candidate]:
        return [each.candidate for each in self.entries.values() if each.pool == name]

    @cached_property
    def is_untagged(self) -> bool:
        rows = self.entries.values()
        return not all(each.tagged for each in [e for e in rows if e.pool == "gate"] or rows)


class _Lines(Aggregate):
    function = "STRING_AGG"
    template = "%(function)s(%(expressions)s, '\n')"

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        return self.as_sql(compiler, connection, function="GROUP_CONCAT", **extra)


_LINE = Func(
    *("pk", "pool", "dimension", Coalesce("concept", 0, output_field=IntegerField())),
    *(Cast("tagged", IntegerField()), Cast("content", TextField())),
    template="%(expressions)s",
    arg_joiner=" || '|' || ",
    output_field=TextField(),
)


def load(modules: Iterable[Module], concepts: Slugs) -> dict[int, Index]:
    """By module, in one query. Cancelled questions are left out."""
    slugs = {each.pk: each.slug for each in modules}
    live = Question.objects.filter(module__in=slugs, cancelled=False)
    texts = dict(live.values_list("module").annotate(lines=_Lines(_LINE)).order_by())
    return {pk: _parse(texts.get(pk, ""), slug, concepts) for pk, slug in slugs.items()}


def topic_key(concept: str, module: str, own_dimension: str) -> str:
    """The topic under which a miss is filed if it names no misconception."""
    return TOPIC_PREFIX + (concept or f"{module}:{own_dimension}")


@lru_cache(maxsize=256)
def _parse(text: str, module: str, concepts: Slugs) -> Index:
    slugs = dict(concepts)
    entries = (_entry(line, module, slugs) for line in text.split("\n") if line)
    return Index(dict(sorted((each.candidate.question, each) for each in entries)))


def _entry(line: str, module: str, concepts: dict[int, str]) -> Entry:
    pk, pool, dimension, concept_id, flag, content = line.split("|", 5)
    item, tagged = questions.Question.model_validate_json(content), flag == "1"
    concept = concepts.get(int(concept_id), "")
    topic = topic_key(concept, module, dimension if tagged else "")
    candidate = Candidate(
        question=int(pk),
        dimension=cast(questions.Dimension, dimension),
        concept=concept,
        probes=frozenset({*item.misconceptions(), topic}),
        template=bool(item.variables),
    )
    return Entry(pool, int(concept_id), tagged, candidate)
