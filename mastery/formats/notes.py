"""A teacher's notes as lessons: Markdown, plain text or a Word document."""

import io
import re
from dataclasses import dataclass, field
from pathlib import PurePath

from handrail.files import Problem, UnusableFile, decode, detect_encoding, is_zip, read_zip
from handrail.i18n import gettext as _
from mastery.engine import markup
from mastery.formats.entries import Entry
from mastery.formats.richtext import from_html, from_markdown, no_files

MAX_LESSON_LENGTH = 100_000
MAX_LESSONS = 100
_OTHER_FILES = (b"%PDF", b"\xd0\xcf\x11\xe0", b"{\\rtf")
_HEADING = re.compile(r"(?s)<h([1-6])>(.*?)</h\1>")
_MARKDOWN_BLOCK = re.compile(r"(?m)^(?:```|~~~|\$\$|\|)")
_SENTENCE_END = re.compile(r"(?<=[.!?。！？])[ \t]*\n(?=\w)")


@dataclass
class Notes:
    lessons: list[tuple[str, str]] = field(default_factory=list)
    """The title and the Markdown of each."""
    images: dict[str, bytes] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)
    encoding: str = ""


def read_notes(data: bytes, name: str, encoding: str | None = None) -> Notes:
    """Each top-level heading starts a lesson. What comes before one is named after the file."""
    entry = Entry(name)
    if is_zip(data):
        return _notes(_from_word(data, entry), entry, PurePath(name).stem)
    if data.startswith(_OTHER_FILES):
        raise _unreadable(name)
    encoding = encoding or detect_encoding(data, name)
    notes = read_pasted(decode(data, name, encoding=encoding), PurePath(name).stem)
    notes.encoding = encoding
    return notes


def read_pasted(text: str, title: str) -> Notes:
    entry = Entry(title)
    return _notes(from_markdown(in_paragraphs(text), entry, no_files), entry, title)


def in_paragraphs(text: str) -> str:
    """Text from a word processor has no blank lines, and Markdown would make it one paragraph."""
    text = re.sub(r"\r\n?", "\n", text).strip()
    if re.search(r"\n[ \t]*\n", text) or _MARKDOWN_BLOCK.search(text):
        return text
    return _SENTENCE_END.sub("\n\n", text)


def _from_word(data: bytes, entry: Entry) -> str:
    import mammoth  # It is slow to load.

    if "word/document.xml" not in read_zip(data, entry.where):
        raise _unreadable(entry.where)
    try:
        converted = mammoth.convert_to_html(
            io.BytesIO(data), style_map="p.Title => h1:fresh", include_embedded_style_map=False
        )
        before, *parts = _HEADING.split(converted.value)
        texts = [from_html(before, entry)]
        for level, heading, body in zip(parts[::3], parts[1::3], parts[2::3], strict=True):
            words = " ".join(from_html(heading, entry).split())
            texts += ["#" * int(level) + " " + words if words else "", from_html(body, entry)]
    except Exception as error:  # Mammoth's errors share no base class.
        text = _("%(name)s is damaged: open it and save it again.")
        raise UnusableFile(text % {"name": entry.where}) from error
    left_out = " ".join(e.message for e in converted.messages if "element" in e.message)
    if "oMath" in left_out:
        entry.warn(_("Word's equations were left out. Type them into the lesson, as $x^2$."))
    elif left_out:
        entry.warn(_("A drawing or another object may have been left out. Compare the preview."))
    return "\n\n".join(filter(None, texts))


def _notes(text: str, entry: Entry, title: str) -> Notes:
    if len(text) > 10 * MAX_LESSON_LENGTH:
        raise _too_long(entry.where)
    lines, starts = text.split("\n"), markup.top_headings(text)
    titled = [(title, 0), *((name, end) for name, _start, end in starts)]
    ends = [*(start for _name, start, _end in starts), len(lines)]
    lessons = [
        (name[:200] or title[:200], body)
        for (name, start), end in zip(titled, ends, strict=True)
        if (body := "\n".join(lines[start:end]).strip())
    ]
    if not lessons:
        raise UnusableFile(_("%(name)s holds no text for a lesson.") % {"name": entry.where})
    if len(lessons) > MAX_LESSONS or any(len(body) > MAX_LESSON_LENGTH for _name, body in lessons):
        raise _too_long(entry.where)
    doubt = " " + _("Check that the question can be answered without it.")
    problems = [Problem(entry.where, each.removesuffix(doubt)) for each in entry.warnings]
    return Notes(lessons, entry.images, problems)


def _unreadable(name: str) -> UnusableFile:
    text = _("%(name)s is not Markdown, text or DOCX. Save it as one of those, or paste its text.")
    return UnusableFile(text % {"name": name})


def _too_long(name: str) -> UnusableFile:
    text = _(
        "%(name)s is too long. Notes have at most %(lessons)d lessons of %(length)d characters, "
        "and a million characters in all. A top-level heading starts a lesson."
    )
    return UnusableFile(text % {"name": name, "lessons": MAX_LESSONS, "length": MAX_LESSON_LENGTH})
