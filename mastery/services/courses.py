"""Storing a course's folder. Importing it again keeps what was edited on the site."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeVar

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import capfirst, normalize_newlines
from django.utils.translation import gettext as _

from handrail.files import UnusableFile
from mastery.engine import changes
from mastery.formats.folder import CourseText, ModuleText, files_at, read_course
from mastery.models import Concept, Course, Lesson, Misconception, Module
from mastery.models.bank import Importable
from mastery.services.banks import ImportResult, store_images, store_questions
from mastery.services.reimporting import was_edited

M = TypeVar("M", bound=Importable)


def load_folder(path: Path) -> Course:
    return store_course(read_course(files_at(path)))[0]


@transaction.atomic
def store_course(text: CourseText, *, overwrite: bool = False) -> tuple[Course, ImportResult]:
    """Add or update a course. What the folder lacks is kept, since records may point at it."""
    merge = _Merge(overwrite)
    course = merge.put(Course, {"slug": text.slug}, text.settings)
    store_images(text.images)
    concepts = {}
    for each in text.concepts:
        fields = {"name": each.name, "anchor": each.anchor}
        concepts[each.slug] = merge.put(Concept, {"course": course, "slug": each.slug}, fields)
    for each in text.misconceptions:
        key, owner = {"course": course, "slug": each.slug}, concepts[each.concept]
        fields = {"name": each.name, "anchor": each.anchor, "contrast": each.contrast}
        merge.put(Misconception, key, {**fields, "concept": owner})
    for position, part in enumerate(text.modules, 1):
        merge.put_module(course, part, position)
    return course, merge.result


@dataclass
class _Merge:
    """A three-way merge of each field: as last imported, as on the site, and as in the folder."""

    overwrite: bool
    result: ImportResult = field(default_factory=ImportResult)

    def put_module(self, course: Course, text: ModuleText, position: int) -> None:
        key = {"course": course, "slug": text.slug}
        module = self.put(Module, key, {**text.settings, "position": position})
        lessons = Lesson.objects.select_for_update(of=["self"]).filter(module__course=course)
        for place, each in enumerate(text.lessons, 1):
            # A teacher can move a lesson, so it is first looked for as it was imported.
            row = lessons.filter(imported__module=module.pk, imported__slug=each.slug).first()
            fields = {"title": each.title, "body": each.body, "position": place}
            self.put(Lesson, {"module": module, "slug": each.slug}, fields, row)
        questions = store_questions(module, text.questions, overwrite=self.overwrite)
        self.result.added += questions.added
        self.result.updated += questions.updated
        self.result.unchanged += questions.unchanged
        self.result.changes += questions.changes

    def put(
        self, model: type[M], key: dict[str, Any], fields: dict[str, Any], row: M | None = None
    ) -> M:
        file = model(**key, **fields)
        try:
            file.clean_fields()
        except ValidationError as error:
            faults = "; ".join(f"{name}: {texts[0]}" for name, texts in error.message_dict.items())
            text = _("Nothing was saved. In “%(slug)s”, %(faults)s")
            raise UnusableFile(text % {"slug": key["slug"], "faults": faults}) from error
        row = row or model._default_manager.select_for_update().filter(**key).first() or file
        # A clash leaves `imported` alone, so that each import names it until it is settled.
        if row is file or self._update(row, file, list(fields)):
            row.imported = (row.imported or {}) | {n: _value(file, n) for n in (*key, *fields)}
        row.save()
        return row

    def _update(self, row: M, file: M, names: list[str]) -> bool:
        """Copy the folder's changes to the row. False if a clash remains."""
        found: dict[changes.Kind, list[changes.Difference]] = {}
        for name in (each for each in names if _value(row, each) != _value(file, each)):
            kind, label = _outcome(row, file, name), capfirst(_field(row, name).verbose_name)
            kind = "updated" if kind == "clash" and self.overwrite else kind
            texts = (" ".join(_shown(each, name).split()) for each in (row, file))
            found.setdefault(kind, []).append(changes.excerpts(str(label), *texts))
            if kind == "updated":
                setattr(row, name, getattr(file, name))
        for kind, differences in found.items():
            describe = changes.updates if kind == "updated" else changes.disagreements
            where = f"{capfirst(row._meta.verbose_name)} “{row}”"
            self.result.changes.append(changes.Change(kind, where, describe(differences)))
        return "clash" not in found


def _outcome(row: M, file: M, name: str) -> changes.Kind:
    """For a field in which the two differ."""
    if row.imported is None:
        return "clash" if was_edited(row) else "updated"
    base = row.imported.get(name, _field(row, name).get_default())
    if _value(row, name) == base:
        return "updated"
    return "kept" if _value(file, name) == base else "clash"


def _field(row: Importable, name: str) -> Any:
    return row._meta.get_field(name)


def _value(row: Importable, name: str) -> object:
    """Saving a form changes a text's line endings and trims it, which is no edit."""
    value = row.serializable_value(name)
    return normalize_newlines(value).strip() if isinstance(value, str) else value


def _shown(row: Importable, name: str) -> str:
    return "" if getattr(row, name) is None else str(getattr(row, name))
