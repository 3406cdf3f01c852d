"""A whole course as a folder of Markdown. docs/teachers/question-banks.md shows the layout."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from handrail.files import (
    Problem,
    UnusableFile,
    decode,
    detect_encoding,
    is_zip,
    read_bytes,
    read_zip,
)
from handrail.i18n import gettext as _
from mastery.engine import markup
from mastery.formats.detect import read_questions
from mastery.formats.entries import Entry, ParsedBank, place, slug_of
from mastery.formats.markdown import read_markdown, sections
from mastery.formats.richtext import Files, from_markdown

Folder = Mapping[str, bytes]
COURSE_SETTINGS = {"title", "slug", "notice", "exam_size", "exam_minutes"}
MODULE_SETTINGS = {"title", "sittings", "wait_minutes"}


@dataclass
class LessonText:
    slug: str
    title: str
    body: str


@dataclass
class ConceptText:
    """A concept, or a misconception about one."""

    where: str
    slug: str
    name: str
    anchor: str
    contrast: str
    concept: str = ""


@dataclass
class ModuleText:
    slug: str
    settings: dict[str, str]
    lessons: list[LessonText] = field(default_factory=list)
    questions: ParsedBank = field(default_factory=ParsedBank)


@dataclass
class CourseText:
    slug: str
    settings: dict[str, str]
    modules: list[ModuleText] = field(default_factory=list)
    concepts: list[ConceptText] = field(default_factory=list)
    misconceptions: list[ConceptText] = field(default_factory=list)
    images: dict[str, bytes] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    encoding: str = ""

    def parsed(self) -> ParsedBank:
        """The questions of all its modules together."""
        whole = ParsedBank("Markdown", problems=list(self.problems), encoding=self.encoding)
        for module in self.modules:
            whole.extend(module.questions)
        return whole


def files_at(path: Path) -> dict[str, bytes]:
    """A folder's files, or those of a zip of one."""
    if not path.is_dir():
        return files_in(read_bytes(path), path.name)
    if not (path / "course.md").is_file():
        raise UnusableFile(
            _("%(path)s has no course.md, so it is not a course's folder.") % {"path": path}
        )
    found = {file.relative_to(path).as_posix(): file for file in path.rglob("*") if file.is_file()}
    return {name: read_bytes(file) for name, file in found.items() if "/." not in f"/{name}"}


def files_in(data: bytes, name: str) -> dict[str, bytes]:
    files = read_zip(data, name) if is_zip(data) else {}
    roots = [path.removesuffix("course.md") for path in files if f"/{path}".endswith("/course.md")]
    if not roots:
        raise UnusableFile(
            _("%(name)s is not a folder or a zip archive with a course.md.") % {"name": name}
        )
    root = min(roots, key=len)
    return {path.removeprefix(root): data for path, data in files.items() if path.startswith(root)}


def read_course_or_questions(
    data: bytes, name: str, encoding: str | None = None
) -> CourseText | ParsedBank:
    paths = read_zip(data, name) if is_zip(data) else {}
    if any(posixpath.basename(path) == "course.md" for path in paths):
        return read_course(files_in(data, name), encoding)
    return read_questions(data, name, encoding=encoding)


class _Texts:
    """A folder's files as text. It notes the encodings of those that are not plain ASCII."""

    def __init__(self, files: Folder, encoding: str | None) -> None:
        self.files, self.encoding = files, encoding
        self.used: set[str] = set()

    def read(self, path: str) -> str:
        data = self.files.get(path, b"")
        encoding = self.encoding or detect_encoding(data, path)
        if not data.isascii():
            self.used.add(encoding)
        return decode(data, path, encoding=encoding)


def read_course(files: Folder, encoding: str | None = None) -> CourseText:
    """A broken question is skipped and listed. Any other fault raises `UnusableFile`."""
    folder = _Texts(files, encoding)
    settings, description = _page(folder, "course.md", COURSE_SETTINGS)
    if "title" not in settings:
        raise UnusableFile(_("course.md has no title. Start it with a line such as “# Statics”."))
    slug = slug_of(settings.pop("slug", settings["title"]))
    course = CourseText(slug, settings | {"description": description})
    paths = sorted(files, key=lambda path: re.sub(r"\d+", lambda n: n[0].zfill(9), path))
    for path in paths:
        if posixpath.basename(path) == "concepts.md":
            _read_ideas(course, folder.read(path), path)
    for name in dict.fromkeys(posixpath.dirname(path) for path in paths if path.count("/") == 1):
        module = _module(course, folder, name, [p for p in paths if posixpath.dirname(p) == name])
        if module.lessons or module.questions.format:
            course.modules.append(module)
    if faults := list(_faults(course)):
        raise UnusableFile.because(faults)
    course.encoding = ", ".join(sorted(folder.used)) or encoding or "ascii"
    return course


def _page(folder: _Texts, path: str, allowed: set[str]) -> tuple[dict[str, str], str]:
    """The `name: value` lines between --- marks, with the # heading as the title; and the rest."""
    text = folder.read(path).strip()
    settings = {}
    if front := re.match(r"(?s)---\n(.*?)\n---\s*", text):
        text = text[front.end() :]
        for line in filter(str.strip, front[1].split("\n")):
            name, _sign, value = line.partition(":")
            if name.strip() not in allowed:
                known = ", ".join(sorted(allowed))
                raise UnusableFile(
                    _("%(path)s: “%(name)s” is not a setting. They are: %(known)s.")
                    % {"path": path, "name": name, "known": known}
                )
            settings[name.strip()] = value.strip().strip('"')
    if heading := re.match(r"# (.+)\s*", text):
        settings.setdefault("title", heading[1].strip())
        text = text[heading.end() :]
    return settings, text


def _slug(path: str) -> str:
    return slug_of(re.sub(r"^\d+[-_. ]+", "", posixpath.basename(path).removesuffix(".md")))


def _module(course: CourseText, folder: _Texts, name: str, paths: list[str]) -> ModuleText:
    settings = _page(folder, f"{name}/module.md", MODULE_SETTINGS)[0]
    module = ModuleText(_slug(name), {"title": _slug(name).replace("-", " ")} | settings)

    def files(address: str) -> bytes | None:
        return folder.files.get(posixpath.normpath(f"{name}/{address}"))

    for path in paths:
        file = posixpath.basename(path)
        if file.startswith("questions") and file.endswith(".md"):
            module.questions.extend(read_markdown(folder.read(path), path, files))
        elif file.startswith("questions"):
            module.questions.extend(
                read_questions(folder.files[path], path, files, folder.encoding)
            )
        elif file.endswith(".md") and file not in ("module.md", "concepts.md"):
            module.lessons.append(_lesson(course, folder, path, files))
    return module


def _lesson(course: CourseText, folder: _Texts, path: str, files: Files) -> LessonText:
    settings, body = _page(folder, path, {"title"})
    notes = Entry(path, images=course.images)
    body = from_markdown(body, notes, files)
    course.problems += [Problem(path, text) for text in notes.warnings]
    return LessonText(_slug(path), settings.get("title", _slug(path)), body)


def _read_ideas(course: CourseText, text: str, path: str) -> None:
    for line, heading, body in sections(text, "## "):
        concept = _idea(place(path, line), heading, body.partition("\n### ")[0])
        course.concepts.append(concept)
        for offset, name, about in sections(body, "### "):
            idea = _idea(place(path, line + offset), name, about)
            idea.concept = concept.slug
            course.misconceptions.append(idea)


def _idea(where: str, heading: str, text: str) -> ConceptText:
    name, _sign, slug = heading.removesuffix("}").partition(" {#")
    see = re.search(r"(?m)^see: *#?(\S+) *$", text)
    contrast = " ".join((text.replace(see[0], "") if see else text).split())
    return ConceptText(where, slug or slug_of(name), name.strip(), see[1] if see else "", contrast)


def _faults(course: CourseText) -> Iterator[Problem]:
    if not course.modules:
        yield Problem("course.md", _("There is no module: a folder of lessons and questions."))
    lessons = [lesson for module in course.modules for lesson in module.lessons]
    anchors = [p.anchor for each in lessons for p in markup.paragraphs(each.body, each.slug)]
    misconceptions = [idea.slug for idea in course.misconceptions]
    names = [
        (_("modules"), [module.slug for module in course.modules]),
        (_("lessons"), [lesson.slug for lesson in lessons]),
        (_("paragraphs"), anchors),
        (_("concepts"), [idea.slug for idea in course.concepts]),
        (_("misconceptions"), misconceptions),
    ]
    for kind, slugs in names:
        for slug in (slug for slug, count in Counter(slugs).items() if count > 1):
            yield Problem(
                course.slug,
                _("Two %(kind)s are named “%(slug)s”. Rename one.") % {"kind": kind, "slug": slug},
            )
    known = set(anchors)
    for idea in (*course.concepts, *course.misconceptions):
        if idea.anchor and idea.anchor not in known:
            yield Problem(
                idea.where, _("No paragraph ends in {#%(anchor)s}.") % {"anchor": idea.anchor}
            )
    for module in course.modules:
        known = {*misconceptions, *module.questions.misconceptions}
        for entry in module.questions.entries:
            for slug in sorted(entry.question.misconceptions() - known):
                yield Problem(
                    entry.where,
                    _("No concepts.md has the misconception “%(slug)s”.") % {"slug": slug},
                )
