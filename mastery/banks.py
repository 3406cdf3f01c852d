"""Storing what was read. Importing again updates questions in place, so records stay with them."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Max, Q, QuerySet

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN
from handrail.files import UnusableFile
from mastery.engine import bank_check, serving
from mastery.engine.dealing import Tags, deal
from mastery.formats.folder import CourseText, files_at, read_course
from mastery.formats.reading import Entry, Reading, image_type, slug_of
from mastery.models import Concept, Course, Image, Lesson, Misconception, Module, Question

M = TypeVar("M", bound=models.Model)


@dataclass(frozen=True)
class Stored:
    added: int
    updated: int
    unchanged: int

    def __str__(self) -> str:
        return f"{self.added} new, {self.updated} updated, {self.unchanged} unchanged"


def courses_of(user: User) -> QuerySet[Course]:
    """The courses whose keys a teacher may see."""
    if user.has_role(ADMIN) or user.is_superuser:
        return Course.objects.all()
    if not user.has_role("teacher"):
        return Course.objects.none()
    return Course.objects.filter(teachers=user)


def new_course(title: str) -> Course:
    """Its short name gets a number if another course has it."""
    stem = slug_of(title)[:70] or "course"
    taken = set(Course.objects.values_list("slug", flat=True))
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return Course.objects.create(title=title[:200], slug=next(s for s in slugs if s not in taken))


def review(course: Course) -> bank_check.Report:
    """The bank check of a stored course."""
    anchors = course.paragraphs()
    repaired = {each.slug: each.anchor in anchors for each in course.misconceptions.all()}
    modules = [
        bank_check.Bank(
            module.title,
            module.sittings,
            [
                bank_check.Item(row.pk, str(row), row.item, row.dimension, row.pool, row.tagged)
                for row in module.questions.filter(cancelled=False)
            ],
        )
        for module in course.modules.all()
    ]
    return bank_check.check(modules, repaired)


def load_folder(path: Path) -> Course:
    return store_course(read_course(files_at(path)))


@transaction.atomic
def store_course(text: CourseText) -> Course:
    """Add or update a course. What the folder lacks is kept, since records may point at it."""
    course = _put(Course, {"slug": text.slug}, text.settings)
    store_images(text.images)
    concepts = {
        idea.slug: _put(
            Concept,
            {"course": course, "slug": idea.slug},
            {"name": idea.name, "anchor": idea.anchor},
        )
        for idea in text.concepts
    }
    for idea in text.misconceptions:
        fields = {"name": idea.name, "anchor": idea.anchor, "contrast": idea.contrast}
        owner = {"concept": concepts[idea.concept]}
        _put(Misconception, {"course": course, "slug": idea.slug}, fields | owner)
    for position, part in enumerate(text.modules, 1):
        key = {"course": course, "slug": part.slug}
        module = _put(Module, key, {**part.settings, "position": position})
        for place, lesson in enumerate(part.lessons, 1):
            page = {"title": lesson.title, "body": lesson.body, "position": place}
            _put(Lesson, {"module": module, "slug": lesson.slug}, page)
        store_questions(module, part.questions)
    return course


def _put(model: type[M], key: Mapping[str, Any], fields: Mapping[str, Any]) -> M:
    row = model._default_manager.filter(**key).first() or model(**key)
    for name, value in fields.items():
        setattr(row, name, value)
    try:
        row.clean_fields()
    except ValidationError as error:
        faults = "; ".join(f"{name}: {texts[0]}" for name, texts in error.message_dict.items())
        raise UnusableFile(f"Nothing was saved. In “{key['slug']}”, {faults}") from error
    row.save()
    return row


def course_named(name: str) -> Course | None:
    return Course.objects.filter(Q(slug=slug_of(name)) | Q(slug=name) | Q(title=name)).first()


def module_named(course: Course, name: str) -> Module:
    """It is added at the end if it is new."""
    slug = slug_of(name) or "module"
    if found := course.modules.filter(Q(slug=slug) | Q(title=name)).first():
        return found
    last = course.modules.aggregate(last=Max("position"))["last"] or 0
    return course.modules.create(slug=slug, title=name[:200], position=last + 1)


def store_images(images: Mapping[str, bytes]) -> None:
    rows = [
        Image(digest=key, content_type=image_type(data), data=data) for key, data in images.items()
    ]
    Image.objects.bulk_create(rows, batch_size=20, ignore_conflicts=True)


@transaction.atomic
def store_questions(module: Module, reading: Reading) -> Stored:
    """Tags that the file does not give are kept on known questions, and dealt to new ones."""
    Module.objects.select_for_update().get(pk=module.pk)
    stored = list(module.questions.all())
    known = {row.source: row for row in stored}
    sources = _sources(reading)
    dealt = {
        source: Tags(entry.tags.dimension, entry.tags.pool or "practice" * entry.incomplete)
        for source, entry in sources.items()
        if source not in known
    }
    live = [Tags(row.dimension, row.pool) for row in stored if not row.cancelled]
    deal(list(dealt.values()), live, module.course.exam_size)
    concepts = _concepts(module.course, reading)
    _add_misconceptions(module.course, reading)
    added, updated = [], 0
    for source, entry in sources.items():
        store_images(entry.images)
        if tags := dealt.get(source):
            row = Question(
                module=module, source=source, dimension=tags.dimension, pool=tags.pool, tagged=False
            )
            _fill(row, entry, concepts)
            added.append(row)
        elif _fill(known[source], entry, concepts):
            known[source].save()
            updated += 1
    Question.objects.bulk_create(added, batch_size=200)
    return Stored(len(added), updated, len(sources) - len(added) - updated)


def _sources(reading: Reading) -> dict[str, Entry]:
    """Each question under a digest that mending its key leaves alone."""
    seen: Counter[str] = Counter()
    sources = {}
    for entry in reading.entries:
        question = entry.question
        words = [entry.name, question.stem, *sorted(serving.option_texts(question.body))]
        identity = entry.name if entry.named_for_good else "\0".join(words)
        seen[identity] += 1
        sources[hashlib.sha256(f"{identity}\0{seen[identity]}".encode()).hexdigest()] = entry
    return sources


def _fill(row: Question, entry: Entry, concepts: Mapping[str, Concept]) -> bool:
    """Whether it changed anything."""
    before = dict(vars(row))
    row.item = (
        entry.question.tagged_like(row.item)
        if row.pk and not entry.named_for_good
        else entry.question
    )
    row.name, row.category = entry.name[:200], entry.category[-300:]
    row.dimension = entry.tags.dimension or row.dimension
    row.pool = entry.tags.pool or row.pool
    row.tagged = row.tagged or bool(entry.tags.dimension)
    if (entry.tags.concept or not row.concept_id) and (concept := concepts.get(_concept(entry))):
        row.concept_id = concept.pk
    return vars(row) != before


def _concept(entry: Entry) -> str:
    return entry.tags.concept or entry.category.rpartition("/")[2].strip()


def _concepts(course: Course, reading: Reading) -> dict[str, Concept]:
    """A question with no concept takes its category as one."""
    return {
        name: course.concepts.filter(name=name).first()
        or course.concepts.get_or_create(slug=slug_of(name), defaults={"name": name[:200]})[0]
        for name in dict.fromkeys(map(_concept, reading.entries))
        if slug_of(name)
    }


def _add_misconceptions(course: Course, reading: Reading) -> None:
    named = {slug for entry in reading.entries for slug in entry.question.misconceptions()}
    for slug in sorted(named - set(course.misconceptions.values_list("slug", flat=True))):
        name = reading.misconceptions.get(slug, slug.replace("-", " ").capitalize())
        course.misconceptions.create(slug=slug, name=name[:200])
