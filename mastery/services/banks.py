"""Storing what was read. Importing again updates questions in place, so records stay with them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePath
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import models, transaction
from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN
from handrail.files import Problem, UnusableFile
from mastery.engine import bank_check
from mastery.engine.changes import Change
from mastery.engine.merging import Version
from mastery.engine.tagging import Tags, deal
from mastery.formats.entries import Entry, Reading, image_type, slug_of
from mastery.formats.folder import CourseText, files_at, read_course
from mastery.models import Concept, Course, Image, Lesson, Misconception, Module, Question
from mastery.services import reimporting
from mastery.services.reimporting import Imported

M = TypeVar("M", bound=models.Model)


@dataclass
class Stored:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    changes: list[Change] = field(default_factory=list)

    def __add__(self, other: "Stored") -> "Stored":
        return Stored(*(value + vars(other)[name] for name, value in vars(self).items()))

    def __str__(self) -> str:
        return _("%(added)s new, %(updated)s updated, %(unchanged)s unchanged") % vars(self)

    def of_kind(self, kind: str) -> list[Problem]:
        return [Problem(each.where, each.text) for each in self.changes if each.kind == kind]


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
    return store_course(read_course(files_at(path)))[0]


@transaction.atomic
def store_course(text: CourseText, *, overwrite: bool = False) -> tuple[Course, Stored]:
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
    stored = Stored()
    for position, part in enumerate(text.modules, 1):
        key = {"course": course, "slug": part.slug}
        module = _put(Module, key, {**part.settings, "position": position})
        for place, lesson in enumerate(part.lessons, 1):
            page = {"title": lesson.title, "body": lesson.body, "position": place}
            _put(Lesson, {"module": module, "slug": lesson.slug}, page)
        stored += store_questions(module, part.questions, overwrite=overwrite)
    return course, stored


def _put(model: type[M], key: Mapping[str, Any], fields: Mapping[str, Any]) -> M:
    row = model._default_manager.filter(**key).first() or model(**key)
    for name, value in fields.items():
        setattr(row, name, value)
    try:
        row.clean_fields()
    except ValidationError as error:
        faults = "; ".join(f"{name}: {texts[0]}" for name, texts in error.message_dict.items())
        raise UnusableFile(
            _("Nothing was saved. In “%(slug)s”, %(faults)s")
            % {"slug": key["slug"], "faults": faults}
        ) from error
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


def destination(
    reading: Reading, course: Course | None, module: str, courses: QuerySet[Course]
) -> Module:
    """Where a file goes: the module named, or else where an earlier version of it went.

    With no course named, it is looked for in those of `courses` that are named after the file.
    What is missing is made, and named after the file.
    """
    name = PurePath(reading.file).stem
    names = {name, reimporting.original_name(reading.file)}
    if course:
        likely = [course]
    else:
        likely = list(courses.filter(Q(title__in=names) | Q(slug__in=map(slug_of, names))))
    home = None if course and module else reimporting.home_of(likely, reading)
    if home and not module:
        return home
    return module_named(course or (home.course if home else new_course(name)), module or name)


@transaction.atomic
def store_questions(module: Module, reading: Reading, *, overwrite: bool = False) -> Stored:
    """Edits made on the site are kept. With `overwrite`, the file wins where the two clash."""
    Module.objects.select_for_update().get(pk=module.pk)
    comparison = reimporting.Comparison(module, reading)
    dealt = {
        source: Tags(entry.tags.dimension, entry.tags.pool or "practice" * entry.incomplete)
        for source, entry in comparison.entries.items()
        if source not in comparison.found
    }
    live = module.questions.filter(cancelled=False).values_list("dimension", "pool")
    deal(list(dealt.values()), [Tags(*each) for each in live], module.course.exam_size)
    concepts = _concepts(module.course, reading)
    _add_misconceptions(module.course, reading)
    stored, added, name = Stored(len(dealt)), [], reimporting.original_name(reading.file)
    for source, entry in comparison.entries.items():
        store_images(entry.images)
        concept = concepts.get(_concept(entry))
        file = reimporting.in_file(entry, concept)
        imported = Imported(version=file, file=name, module=module.pk).model_dump(mode="json")
        if tags := dealt.get(source):
            row = Question(module=module, source=source, imported=imported, tagged=False)
            row.dimension, row.pool = tags.dimension, tags.pool
            _fill(row, file, file, concept)
            added.append(row)
            continue
        row = comparison.rows[comparison.found[source]]
        merged, changes = comparison.merge(source, file, overwrite=overwrite)
        kinds, before = {change.kind for change in changes}, dict(vars(row))
        _fill(row, merged, file, concept)
        row.source = source
        if "clash" not in kinds:  # A clash is named again at each import, until it is settled.
            row.imported = imported
        if vars(row) != before:
            row.save()
        stored += Stored(0, int("updated" in kinds), int("updated" not in kinds), changes)
    Question.objects.bulk_create(added, batch_size=200)
    return stored + Stored(changes=comparison.absent())


def _fill(row: Question, version: Version, file: Version, concept: Concept | None) -> None:
    row.item = version.question
    row.name, row.category = version.name, version.category
    row.dimension, row.pool = version.dimension or row.dimension, version.pool or row.pool
    row.tagged = row.tagged or bool(file.dimension)
    if concept and (version.concept == concept.slug or not row.concept_id):
        row.concept_id = concept.pk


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
