"""A course as learners meet it, read from the bank once for each request."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import lru_cache

from django.conf import settings
from django.urls import reverse
from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from mastery.engine import gate, labels, topics
from mastery.engine.markup import Paragraph
from mastery.engine.questions import DIMENSIONS, Pool
from mastery.engine.record import TOPIC_PREFIX, Record
from mastery.engine.selection import Candidate
from mastery.engine.timetable import Timetable
from mastery.models import Concept, Course, Lesson, Module, Question
from mastery.services import question_index


class Belief(BaseModel):
    """A misconception, with the paragraph that repairs it if the course has one."""

    id: str
    name: str
    contrast: str = ""
    anchor: str | None = None
    topic: str = Field(default="", exclude=True)
    """A topic's bare name, for a list that has nothing else."""

    @property
    def is_topic(self) -> bool:
        """It only says where the misses were, and diagnoses nothing."""
        return self.id.startswith(TOPIC_PREFIX)


@dataclass
class Syllabus:
    course: Course
    timetable: Timetable = field(default_factory=Timetable)
    closed: frozenset[int] = frozenset()
    """The modules that are past one learner's due date."""
    on_extension: frozenset[int] = frozenset()
    _indexes: dict[int, question_index.Index] = field(default_factory=dict)

    @cached_property
    def modules(self) -> list[Module]:
        return list(self.course.modules.all())

    @cached_property
    def paragraphs(self) -> dict[str, tuple[Lesson, Paragraph]]:
        return self.course.paragraphs()

    @cached_property
    def concepts(self) -> dict[int, Concept]:
        return {each.pk: each for each in self.course.concepts.all()}

    @cached_property
    def beliefs(self) -> dict[str, Belief]:
        """The author's misconceptions, and a topic for each concept."""
        named = []
        for each in self.course.misconceptions.all():
            concept = self.concepts.get(each.concept_id or 0)
            anchor = self.known(each.anchor) or self.known(concept.anchor if concept else "")
            named.append(
                Belief(id=each.slug, name=each.name, contrast=each.contrast, anchor=anchor)
            )
        by_concept = [
            _topic(TOPIC_PREFIX + each.slug, labels.topic(each.name), self.known(each.anchor))
            for each in self.concepts.values()
        ]
        return {each.id: each for each in [*named, *by_concept]}

    def dated(self, timetable: Timetable, now: datetime) -> "Syllabus":
        """For one learner at one moment. It shares all that has been read of the bank."""
        own = copy(self)
        own.timetable, own.closed = timetable, timetable.closed(now)
        own.on_extension = timetable.on_extension(now)
        return own

    def belief(self, key: str) -> Belief:
        """The key may name one that has since been deleted from the course."""
        if key not in self.beliefs and (found := self._by_dimension(key)):
            return found
        return self.beliefs.get(key) or Belief(id=key, name=_("A topic that has been removed"))

    def known(self, anchor: str) -> str | None:
        return anchor if anchor in self.paragraphs else None

    def anchors(self, module: Module) -> list[str]:
        found = self.paragraphs.items()
        return [anchor for anchor, (lesson, _) in found if lesson.module_id == module.pk]

    def link(self, name: str) -> str:
        """The address of a concept or a paragraph, the same for everyone who takes the course."""
        return settings.SITE_URL + _path(self.course.slug, name)

    def module(self, pk: int | None) -> Module | None:
        return next((each for each in self.modules if each.pk == pk), None)

    def current(self, record: Record) -> Module:
        """That of a paper under way, the first that is neither complete nor due, or the last."""
        if record.paper and (sitting := self.module(record.paper.module)):
            return sitting
        # A spent extension must not keep a learner from the next module, whose date still runs.
        extended = (each for each in self.modules if each.pk in self.on_extension)
        spent = [each.pk for each in extended if self.is_spent(record, each)]
        behind = {*record.completed, *self.closed, *spent}
        return next((each for each in self.modules if each.pk not in behind), self.modules[-1])

    def reached(self, record: Record) -> list[Module]:
        now = self.modules.index(self.current(record))
        return [m for n, m in enumerate(self.modules) if n <= now or m.pk in record.completed]

    def questions(self, module: Module) -> dict[int, question_index.Entry]:
        return self._index(module).entries

    def pool(self, module: Module, pool: Pool) -> list[Candidate]:
        return self._index(module).pool(pool)

    def read(self, modules: Iterable[Module]) -> None:
        """Load their questions in one query, before asking for each module's."""
        if missing := [each for each in modules if each.pk not in self._indexes]:
            slugs = tuple((pk, each.slug) for pk, each in self.concepts.items())
            self._indexes.update(question_index.load(missing, slugs))

    def topic_key(self, question: Question) -> str:
        concept = self.concepts.get(question.concept_id or 0)
        module = self.module(question.module_id)
        dimension = question.dimension if question.tagged else ""
        slugs = concept.slug if concept else "", module.slug if module else ""
        return question_index.topic_key(*slugs, dimension)

    def is_untagged(self, module: Module) -> bool:
        """Whether any of the gate's questions has a dimension that an import assigned."""
        return self._index(module).is_untagged

    def dimensions(self, module: Module) -> labels.Labels:
        return self.by_topic(module) or labels.dimensions(untagged=self.is_untagged(module))

    def by_topic(self, module: Module) -> labels.Labels | None:
        """The names of the gate's parts, if it has no dimensions and they divide its topics."""
        if not self.is_untagged(module):
            return None
        rows = [each for each in self.questions(module).values() if each.pool == "gate"]
        names = {pk: each.name for pk, each in self.concepts.items()}
        return topics.names((e.candidate.dimension, names.get(e.concept_id, "")) for e in rows)

    def exam_size(self, module: Module) -> tuple[int, int]:
        """How many questions its exam has, and how many of those come from the other pools."""
        size = min(self.course.exam_size, len(self.questions(module)))
        return size, max(0, size - len(self.pool(module, "exam")))

    def sittings_left(self, record: Record, module: Module) -> int:
        pool = self.pool(module, "gate")
        return gate.sittings_left(record, module.pk, pool, module.sittings, module.gate_rule)

    def is_spent(self, record: Record, module: Module) -> bool:
        """Whether its gate is shut, with no sitting left to open it."""
        return gate.status(record, module.pk) == "shut" and not self.sittings_left(record, module)

    def obstacle(self, record: Record, module: Module, now: datetime) -> gate.Obstacle | None:
        pool, gap = self.pool(module, "gate"), timedelta(minutes=module.wait_minutes)
        return self.timetable.obstacle(module.pk, now) or gate.obstacle(
            record, module.pk, pool, now, cap=module.sittings, gap=gap, rule=module.gate_rule
        )

    def _by_dimension(self, key: str) -> Belief | None:
        """The topic for a miss on a question that has no concept."""
        slug, _colon, dimension = key.removeprefix(TOPIC_PREFIX).partition(":")
        module = next((each for each in self.modules if each.slug == slug), None)
        if module is None or not key.startswith(TOPIC_PREFIX):
            return None
        topic = labels.topic(module.title)
        if dimension in DIMENSIONS and not self.is_untagged(module):
            topic += f" ({labels.dimensions()[dimension]})"
        return _topic(key, topic, next(iter(self.anchors(module)), None))

    def _index(self, module: Module) -> question_index.Index:
        self.read([module])
        return self._indexes[module.pk]


@lru_cache(maxsize=4096)
def _path(course: str, name: str) -> str:
    return reverse("mastery:concept", args=[course, name])


def _topic(key: str, name: str, anchor: str | None) -> Belief:
    to_go_over = _("To go over: %(topic)s") % {"topic": name}
    return Belief(id=key, name=to_go_over, anchor=anchor, topic=name)
