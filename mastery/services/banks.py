"""Storing a parsed bank. Importing again updates questions in place, so records stay with them."""

import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import count
from pathlib import PurePath

from django.db import transaction
from django.db.models import Max, Q, QuerySet
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN
from handrail.files import Problem
from mastery.engine import bank_check
from mastery.engine.changes import Change
from mastery.engine.merging import Version
from mastery.formats.entries import Entry, ParsedBank, image_type, slug_of
from mastery.models import Concept, Course, Image, Module, Question
from mastery.services import dealing, reimporting
from mastery.services.reimporting import Imported


@dataclass
class ImportResult:
    added: int = 0
    updated: int = 0
    unchanged: int = 0
    changes: list[Change] = field(default_factory=list)

    def __str__(self) -> str:
        counts = {"added": self.added, "updated": self.updated, "unchanged": self.unchanged}
        return _("%(added)s new, %(updated)s updated, %(unchanged)s unchanged") % counts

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


@transaction.atomic
def start_course(teacher: User, title: str) -> Course:
    course = new_course(unicodedata.normalize("NFC", title))
    course.teachers.add(teacher)
    return course


def check_course(course: Course) -> bank_check.Report:
    """The bank check of a stored course."""
    anchors = course.paragraphs()
    repaired = {each.slug: each.anchor in anchors for each in course.misconceptions.all()}
    modules = [
        bank_of(module, module.questions.filter(cancelled=False).in_bulk())
        for module in course.modules.all()
    ]
    return bank_check.check(modules, repaired)


def bank_of(module: Module, rows: Mapping[int, Question]) -> bank_check.Bank:
    """Findings name a question by its key in `rows`. Neither it nor the module need be stored."""
    items = [
        bank_check.Item(
            key, str(row), row.item, row.dimension, row.pool, row.tagged, row.pool == row.dealt_pool
        )
        for key, row in rows.items()
    ]
    return bank_check.Bank(module.title, module.sittings, items, module.gate_rule, module.has_exam)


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
    parsed: ParsedBank, course: Course | None, module: str, courses: QuerySet[Course]
) -> Module:
    """Where a file goes: the module named, or else where an earlier version of it went.

    With no course named, it is looked for in those of `courses` that are named after the file.
    What is missing is made, and named after the file.
    """
    name = PurePath(parsed.file).stem
    names = {name, reimporting.original_name(parsed.file)}
    if course:
        likely = [course]
    else:
        likely = list(courses.filter(Q(title__in=names) | Q(slug__in=map(slug_of, names))))
    home = None if course and module else reimporting.home_of(likely, parsed)
    if home and not module:
        return home
    return module_named(course or (home.course if home else new_course(name)), module or name)


@transaction.atomic
def store_questions(module: Module, parsed: ParsedBank, *, overwrite: bool = False) -> ImportResult:
    """Edits made on the site are kept. With `overwrite`, the file wins where the two clash."""
    Module.objects.select_for_update().get(pk=module.pk)
    comparison = reimporting.Comparison(module, parsed)
    concepts = _concepts(module.course, parsed)
    _add_misconceptions(module.course, parsed)
    stored, added, name = ImportResult(), [], reimporting.original_name(parsed.file)
    for source, entry in comparison.entries.items():
        store_images(entry.images)
        concept = concepts.get(concept_name(entry))
        file = reimporting.in_file(entry, concept)
        imported = Imported(version=file, file=name, module=module.pk).model_dump(mode="json")
        if source not in comparison.found:
            row = Question(module=module, source=source, imported=imported, tagged=False)
            row.dimension, row.pool = "", "practice" * entry.incomplete
            _fill(row, file, file, concept)
            added.append(row)
            continue
        row = comparison.rows[comparison.found[source]]
        merged, changes = comparison.merge(source, file, overwrite=overwrite)
        kinds, before = {change.kind for change in changes}, _values(row)
        _fill(row, merged, file, concept)
        row.source = source
        if "clash" not in kinds:  # A clash is named again at each import, until it is settled.
            row.imported = imported
        if _values(row) != before:
            row.save()
        stored.updated += "updated" in kinds
        stored.unchanged += "updated" not in kinds
        stored.changes += changes
    dealing.place(module, added)
    stored.added = len(added)
    stored.changes += comparison.absent()
    return stored


def _values(row: Question) -> list[object]:
    return [each.value_from_object(row) for each in Question._meta.fields]


def _fill(row: Question, version: Version, file: Version, concept: Concept | None) -> None:
    row.item = version.question
    row.name, row.category = version.name, version.category
    row.dimension, row.pool = version.dimension or row.dimension, version.pool or row.pool
    row.dealt_pool = "" if file.pool else row.dealt_pool
    row.tagged = row.tagged or bool(file.dimension)
    if concept and (version.concept == concept.slug or not row.concept_id):
        row.concept_id = concept.pk


def concept_name(entry: Entry) -> str:
    return entry.tags.concept or entry.category.rpartition("/")[2].strip()


def _concepts(course: Course, parsed: ParsedBank) -> dict[str, Concept]:
    """A question with no concept takes its category as one."""
    return {
        name: course.concepts.filter(name=name).first()
        or course.concepts.get_or_create(slug=slug_of(name), defaults={"name": name[:200]})[0]
        for name in dict.fromkeys(map(concept_name, parsed.entries))
        if slug_of(name)
    }


def _add_misconceptions(course: Course, parsed: ParsedBank) -> None:
    named = {slug for entry in parsed.entries for slug in entry.question.misconceptions()}
    for slug in sorted(named - set(course.misconceptions.values_list("slug", flat=True))):
        course.misconceptions.create(slug=slug, name=misconception_name(parsed, slug)[:200])


def misconception_name(parsed: ParsedBank, slug: str) -> str:
    return parsed.misconceptions.get(slug, slug.replace("-", " ").capitalize())
