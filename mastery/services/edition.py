"""A course in memory, as it would be if some drafts were accepted. Nothing here saves a row."""

from collections.abc import Callable, Iterable, Mapping
from copy import copy
from typing import Any, Literal, get_args

from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from mastery.engine import anchors
from mastery.engine.markup import Paragraph
from mastery.models import Concept, Course, Draft, Lesson, Misconception, Module, Question

Kind = Literal["module", "lesson", "concept", "misconception", "question"]
Part = Module | Lesson | Concept | Misconception | Question
KINDS: tuple[Kind, ...] = get_args(Kind)
"""A part refers only to those of earlier kinds."""
MODELS: dict[str, type[Part]] = dict(
    zip(KINDS, (Module, Lesson, Concept, Misconception, Question), strict=True)
)
LINKS = ("module", "concept")
"""The fields that a draft holds as slugs, since what they refer to may be a draft too."""


class Unfit(Exception):
    """Why a change does not fit the course, as a sentence for the teacher."""


def key_of(row: Part) -> str:
    """A stored part's id in tools."""
    if isinstance(row, Question | Lesson):
        return f"{row._meta.model_name}-{row.pk}"
    return row.slug


def values_of(row: Part, fields: Iterable[str]) -> dict[str, Any]:
    """These fields, as a draft holds them."""

    def value(name: str) -> object:
        if name == "content" and isinstance(row, Question):
            return row.item.model_dump(mode="json")
        found = getattr(row, name)
        return found.slug if name in LINKS and found else found

    return {name: value(name) for name in fields}


class Edition:
    def __init__(self, course: Course, drafts: Iterable[Draft] = ()) -> None:
        self.course = course
        self.drafts: dict[tuple[str, str], Draft] = {}
        """Those that it includes, by kind and key."""
        self.unfit: dict[Draft, str] = {}
        """The others, each with the reason."""
        self.parts = _load(course)
        self.stored = {kind: dict(rows) for kind, rows in self.parts.items()}
        for draft in sorted(drafts, key=lambda each: list(MODELS).index(each.kind)):
            try:
                self._include(draft)
            except Unfit as error:
                self.unfit[draft] = str(error)

    @classmethod
    def with_drafts(cls, course: Course) -> "Edition":
        return cls(course, course.drafts.all())

    @property
    def modules(self) -> list[Module]:
        return sorted(self.parts["module"].values(), key=lambda each: each.position)

    def lessons(self, module: Module) -> dict[str, Lesson]:
        own = [(k, e) for k, e in self.parts["lesson"].items() if e.module.slug == module.slug]
        return dict(sorted(own, key=lambda pair: pair[1].position))

    def questions(self, module: Module) -> dict[str, Question]:
        """Without the cancelled ones."""
        rows = self.parts["question"].items()
        return {k: e for k, e in rows if e.module.slug == module.slug and not e.cancelled}

    @cached_property
    def paragraphs(self) -> dict[str, list[Paragraph]]:
        """Those of each lesson, by its key."""
        return {key: lesson.paragraphs() for key, lesson in self.parts["lesson"].items()}

    def anchors(self, *, outside: str = "") -> dict[str, Paragraph]:
        """Every paragraph by its anchor, but for those of the lesson with this key."""
        found = self.paragraphs.items()
        return {each.anchor: each for key, own in found if key != outside for each in own}

    def is_draft(self, kind: str, key: str) -> bool:
        return (kind, key) in self.drafts

    def change(self, kind: str, key: str, values: Mapping[str, Any]) -> Part:
        """Set these fields of a part, which is added if its key is new. Raises `Unfit`."""
        earlier = self.parts[kind].get(key)
        row = copy(earlier) if earlier else self._blank(kind, key)
        for name, value in values.items():
            setattr(row, name, self._linked(name, value) if name in LINKS and value else value)
        if anchor := values.get("anchor"):
            self._check_anchor(anchor)
        if isinstance(row, Question) and "content" in values:
            self._check_misconceptions(row, earlier)
        if isinstance(row, Lesson):
            self._check_lesson(key, row)
            self.paragraphs[key] = row.paragraphs()
        self.parts[kind][key] = row
        return row

    def _include(self, draft: Draft) -> None:
        stored = self.parts[draft.kind].get(draft.key)
        if draft.is_new and stored:
            raise Unfit(_("The course has since got one of the same name."))
        if not draft.is_new and (not stored or _edited_since(stored, draft)):
            raise Unfit(_("What it changes has since been edited or deleted."))
        self.change(draft.kind, draft.key, draft.after)
        self.drafts[draft.kind, draft.key] = draft

    def _blank(self, kind: str, key: str) -> Part:
        model: Callable[..., Part] = MODELS[kind]
        return model() if model in (Question, Lesson) else model(course=self.course, slug=key)

    def _linked(self, kind: str, slug: str) -> Part:
        if slug not in self.parts[kind]:
            raise _needs(kind, slug)
        row: Part = self.parts[kind][slug]
        return row

    def _check_anchor(self, anchor: str) -> None:
        if anchor not in self.anchors():
            raise Unfit(_("It points at a paragraph that no accepted lesson has."))

    def _check_misconceptions(self, row: Question, earlier: Question | None) -> None:
        named = row.item.misconceptions() - (earlier.item.misconceptions() if earlier else set())
        if unknown := sorted(named - self.parts["misconception"].keys()):
            raise _needs("misconception", unknown[0])

    def _check_lesson(self, key: str, row: Lesson) -> None:
        if name := anchors.repeated(row.paragraphs(), self.anchors(outside=key)):
            text = _("Two paragraphs of this course are named “%(name)s”. Rename one.")
            raise Unfit(text % {"name": name})
        if any(k != key and e.slug == row.slug for k, e in self.lessons(row.module).items()):
            raise Unfit(_("The course has since got one of the same name."))


def _edited_since(row: Part, draft: Draft) -> bool:
    """A dimension that was dealt may have been dealt again, which is no edit."""
    is_dealt = isinstance(row, Question) and not row.tagged
    fields = draft.before.keys() - ({"dimension"} if is_dealt else set())
    return any(draft.before[name] != value for name, value in values_of(row, fields).items())


def _needs(kind: str, slug: str) -> Unfit:
    names = {"kind": MODELS[kind]._meta.verbose_name, "name": slug.replace("-", " ")}
    return Unfit(_("It needs the %(kind)s “%(name)s”, which is not accepted.") % names)


def _load(course: Course) -> dict[str, dict[str, Any]]:
    modules = {each.pk: each for each in course.modules.all()}
    concepts = {each.pk: each for each in course.concepts.all()}
    lessons = list(Lesson.objects.filter(module__in=modules))
    questions = list(Question.objects.filter(module__in=modules).defer("imported"))
    misconceptions = list(course.misconceptions.all())
    in_modules: list[Lesson | Question] = [*lessons, *questions]
    on_concepts: list[Misconception | Question] = [*misconceptions, *questions]
    for row in in_modules:
        row.module = modules[row.module_id]
    for each in on_concepts:
        each.concept = concepts.get(each.concept_id or 0)
    found: list[Iterable[Part]] = [
        *(modules.values(), lessons, concepts.values(), misconceptions, questions)
    ]
    return {k: {key_of(row): row for row in rows} for k, rows in zip(KINDS, found, strict=True)}
