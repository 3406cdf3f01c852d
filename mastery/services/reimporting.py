"""Finding a file's questions among the stored ones, and merging each with its edits on the site."""

import hashlib
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import PurePath

from django.contrib.admin.models import LogEntry
from django.contrib.contenttypes.models import ContentType
from django.db.models import Model, Q, QuerySet
from django.utils.translation import gettext as _

from mastery.engine import changes, merging, presentation, question_matching
from mastery.engine.changes import Change
from mastery.engine.merging import Version
from mastery.engine.questions import Part
from mastery.formats.entries import Entry, ParsedBank, slug_of
from mastery.models import Concept, Course, Module, Question

_COPY = re.compile(r"(?i)(?:[ _-]*(?:\(\d+\)|\bcopy(?: \d+)?|복사본))+$")


class Imported(Part):
    """What `Question.imported` holds."""

    version: Version
    file: str
    module: int
    """Where it was imported, which a teacher may since have moved it from."""


def original_name(file: str) -> str:
    """Without its extension, or the "(1)" that a browser adds to a second download."""
    stem = PurePath(file).stem
    return _COPY.sub("", stem[:200]) or stem


def sources(parsed: ParsedBank) -> dict[str, Entry]:
    """Each question, by a digest that does not depend on its key."""
    seen: Counter[str] = Counter()
    found = {}
    for entry in parsed.entries:
        question = entry.question
        words = [entry.name, question.stem, *sorted(presentation.option_texts(question.body))]
        identity = entry.name if entry.name_is_id else "\0".join(words)
        seen[identity] += 1
        found[hashlib.sha256(f"{identity}\0{seen[identity]}".encode()).hexdigest()] = entry
    return found


def in_file(entry: Entry, concept: Concept | None = None) -> Version:
    return Version(
        question=entry.question,
        name=entry.name[:200],
        category=entry.category[-300:],
        dimension=entry.tags.dimension,
        pool=entry.tags.pool,
        concept=concept.slug if concept and entry.tags.concept else "",
    )


def on_site(row: Question) -> Version:
    return Version(
        question=row.item,
        name=row.name,
        category=row.category,
        dimension=row.dimension,
        pool=row.pool,
        concept=row.concept.slug if row.concept else "",
    )


class Comparison:
    """A file beside the questions that a module has, or was given by earlier imports."""

    def __init__(self, module: Module, parsed: ParsedBank) -> None:
        self.entries = sources(parsed)
        self.rows = {row.pk: row for row in _questions_of(module)}
        self.last = {
            pk: Imported.model_validate(row.imported)
            for pk, row in self.rows.items()
            if row.imported
        }
        by_source = {row.source: pk for pk, row in self.rows.items()}
        self.found = {source: by_source[source] for source in self.entries if source in by_source}
        self._find_by_wording()
        self.revised = self._from_this_file(original_name(parsed.file))
        versions = {source: in_file(self.entries[source]) for source in self._new()}
        others = {pk: self._as_imported(pk) for pk in self._unclaimed() if self.rows[pk].source}
        self.found |= question_matching.edited(versions, others, self.revised)

    def absent(self) -> list[Change]:
        text = _("It is no longer in the file, and is still in use. Cancel it if it should not be.")
        rows = (self.rows[pk] for pk in self._unclaimed() if pk in self.revised)
        return [Change("absent", str(row), text) for row in rows if not row.cancelled]

    def merge(self, source: str, file: Version, *, overwrite: bool) -> tuple[Version, list[Change]]:
        row, where = self.rows[self.found[source]], self.entries[source].where
        site = on_site(row)
        if row.pk in self.last:
            base: Version | None = self.last[row.pk].version
        else:
            file = file.model_copy(update={"question": file.question.tagged_like(site.question)})
            base = None if site.differences(file) and was_edited(row) else site
        merged = merging.merge(base, site, file, overwrite=overwrite)
        found = []
        updated = site.differences(merged.version)
        if text := changes.updates(changes.differences(site, merged.version, updated)):
            if site.question.body != merged.version.question.body and row.servings.exists():
                text += " " + _("Learners have been served it, so regrade the class afterwards.")
            found.append(Change("updated", where, text))
        if merged.clashes and not overwrite:
            text = changes.disagreements(changes.differences(site, file, merged.clashes))
            found.append(Change("clash", where, text))
        elif kept := [n for n in merged.version.differences(file) if n in ("stem", "body")]:
            text = changes.disagreements(changes.differences(merged.version, file, kept))
            found.append(Change("kept", where, text))
        return merged.version, found

    def _new(self) -> list[str]:
        return [source for source in self.entries if source not in self.found]

    def _unclaimed(self) -> list[int]:
        return sorted(self.rows.keys() - self.found.values())

    def _as_imported(self, pk: int) -> Version:
        return self.last[pk].version if pk in self.last else on_site(self.rows[pk])

    def _find_by_wording(self) -> None:
        """A question that was only renamed, or that now reads as it was edited to on the site."""
        alike: defaultdict[tuple[str, ...], list[int]] = defaultdict(list)
        free = set(self._unclaimed())
        for pk in sorted(free):
            for question in (self.rows[pk].item, self._as_imported(pk).question):
                alike[question_matching.visible_text(question)].append(pk)
        for source in self._new() if free else ():
            rows = alike[question_matching.visible_text(self.entries[source].question)]
            if pk := next((each for each in rows if each in free), 0):
                self.found[source] = pk
                free.remove(pk)

    def _from_this_file(self, name: str) -> set[int]:
        """The rows from earlier versions of this file: by shared questions, or by name and one."""
        files = {
            pk: self.last[pk].file if pk in self.last else row.module.slug
            for pk, row in self.rows.items()
            if row.source
        }
        sizes, found = Counter(files.values()), Counter(map(files.get, self.found.values()))
        # The name alone is not enough: every D2L export is called questiondb.xml.
        same = {file for file in (name, slug_of(name)) if found[file] or sizes[file] == 1}
        same |= {file for file in sizes if 2 * found[file] >= sizes[file]}
        return {pk for pk, file in files.items() if file in same}


def home_of(courses: Iterable[Course], parsed: ParsedBank) -> Module | None:
    """The module that an earlier version of this file went into, whatever it was called."""
    shares: Mapping[Module, float] = {
        module: len(each.found) / max(1, min(len(each.entries), len(each.rows)))
        for course in courses
        for module in course.modules.all()
        for each in [Comparison(module, parsed)]
    }
    likeliest = max(shares, key=shares.__getitem__, default=None)
    return likeliest if likeliest and shares[likeliest] >= 0.5 else None


def _questions_of(module: Module) -> QuerySet[Question]:
    rows = Question.objects.filter(module__course=module.course_id)
    rows = rows.filter(Q(module=module) | Q(imported__module=module.pk))
    return rows.select_related("concept", "module")


def was_edited(row: Model) -> bool:
    """Whether a change to it was logged: the only evidence, if its import left no record."""
    kind = ContentType.objects.get_for_model(row)
    return LogEntry.objects.filter(content_type=kind, object_id=str(row.pk)).exists()
