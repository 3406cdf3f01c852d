"""Reading a file of questions. Its contents tell its format; its name is only for messages."""

import posixpath
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from handrail.files import (
    UnusableFile,
    decode,
    detect_encoding,
    is_zip,
    parse_json,
    read_bytes,
    read_zip,
)
from handrail.files.elements import check_elements
from handrail.files.text import check_size
from handrail.i18n import gettext as _
from mastery.formats import aiken, blackboard_pool, gift, markdown, oatutor
from mastery.formats.entries import ParsedBank
from mastery.formats.moodle import read_moodle
from mastery.formats.qti1 import read_qti1
from mastery.formats.qti2 import read_qti2
from mastery.formats.richtext import Files, no_files
from mastery.formats.spreadsheet import read_spreadsheet
from mastery.formats.xmltree import parse

FORMATS = "GIFT, Aiken, Moodle XML, QTI, Canvas, D2L, Blackboard, OATutor, Markdown, CSV, XLSX"
_ROOT = re.compile(r"(?s)\s*(?:<\?.*?\?>\s*|<!--.*?-->\s*|<!DOCTYPE[^>]*>\s*)*+<(?:\w+:)?([\w-]+)")
_BLACKBOARD = re.compile(rb"<(questestinterop|POOL)\b")
_TABLES = (".csv", ".tsv", ".xlsx", ".xls")


def read_path(path: Path, encoding: str | None = None) -> ParsedBank:
    """As `read_questions`. Images may lie in the file's folder, but nowhere else."""

    def beside(address: str) -> bytes | None:
        with suppress(OSError, ValueError):
            file = (path.parent / address).resolve()
            if file.is_relative_to(path.parent.resolve()) and file.is_file():
                return read_bytes(file)
        return None

    if path.is_dir():
        raise UnusableFile(
            _("%(path)s is a folder: zip it, or use import_course for a whole course.")
            % {"path": path}
        )
    return read_questions(read_bytes(path), path.name, beside, encoding)


def read_questions(
    data: bytes, name: str, files: Files = no_files, encoding: str | None = None
) -> ParsedBank:
    """Raises `UnusableFile` if it is in no known format. `files` finds images kept beside it."""
    if is_zip(data):
        return replace(_archive(data, name, encoding), file=name)
    if data.startswith(rb"{\rtf"):
        raise UnusableFile(
            _("%(name)s is rich text: save it as a Word document or as plain text.")
            % {"name": name}
        )
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnusableFile(
            _("%(name)s is an old Office file: save it as DOCX, XLSX or plain text.")
            % {"name": name}
        )
    if data.startswith(b"\x1f\x8b") and name.lower().endswith(".mbz"):
        raise _moodle_backup(name)
    check_elements([data], name)
    encoding = encoding or detect_encoding(data, name)
    text = decode(data, name, encoding=encoding)
    if not text.strip():
        raise UnusableFile(_("%(name)s is empty.") % {"name": name})
    parsed = _xml(text, name, files) or _json(text, name, files)
    if not parsed and re.match(r"(?i)\s*<(\?xml|!DOCTYPE|html)", text):
        raise UnusableFile(
            _("%(name)s is XML or a web page, and holds no questions in %(formats)s.")
            % {"name": name, "formats": FORMATS}
        )
    if not parsed and not name.lower().endswith(_TABLES):
        parsed = _text(text, name, files)
    if not parsed and (
        name.lower().endswith(_TABLES) or re.search(r"(?i)question|stem", text[:2000])
    ):
        parsed = read_spreadsheet(data, name, encoding)
    if not parsed:
        raise UnusableFile(
            _("%(name)s holds no questions in %(formats)s.") % {"name": name, "formats": FORMATS}
        )
    return replace(parsed, file=name, encoding=encoding)


def _moodle_backup(name: str) -> UnusableFile:
    return UnusableFile(
        _(
            "%(name)s is from a Moodle course backup. In Moodle, open the question bank, "
            "choose Export and then Moodle XML, and import that file."
        )
        % {"name": name}
    )


def _xml(text: str, name: str, files: Files) -> ParsedBank | None:
    if text.lstrip().startswith("<") and "<!ENTITY" in text:
        raise UnusableFile(
            _("%(name)s declares XML entities, which are not read: remove them.") % {"name": name}
        )
    root = _ROOT.match(text)
    match root and root[1]:
        case "quiz" | "question":
            parsed = read_moodle(text, name)
        case "questestinterop":
            parsed = read_qti1(text, name, files)
        case "POOL":
            parsed = blackboard_pool.read_pool(text, name, files)
        case "question_categories" | "moodle_backup" | "MOODLE_BACKUP":
            raise _moodle_backup(name)
        case "assessmentItem" | "qti-assessment-item":
            return read_qti2(text, name, files)
        case _:
            return None
    if (
        root
        and root[1] != "question"
        and not re.search(rf"</(\w+:)?{root[1]}\s*>|<{root[1]}[^<>]*/>", text)
    ):
        parsed.warn(name, _("The file stops early, so questions may be missing. Export it again."))
    return parsed


def _json(text: str, name: str, files: Files) -> ParsedBank | None:
    if not re.match(r'\s*(\{\s*"|\[\s*[{"])', text):
        return None
    try:
        return oatutor.read_bundle(text, name, files)
    except (ValueError, RecursionError) as error:
        message = _("%(name)s cannot be read: %(error)s")
        raise UnusableFile(message % {"name": name, "error": error}) from error


def _text(text: str, name: str, files: Files) -> ParsedBank | None:
    signs = {
        "markdown": len(re.findall(r"(?m)^## ", text))
        * bool(re.search(r"(?m)^[-*] \[[xX]\]|^answer: order", text))
        * 3,
        "aiken": len(aiken.ANSWER.findall(text)) * 2
        + bool(re.search(r"(?m)^A[.)].*?(?<!\s)\s++B[.)]", text)),
        "gift": len(gift.ANSWERS_OPEN.findall(text))
        + len(re.findall(r"(?m)^[^\S\n]*(\$CATEGORY:|~|::)", text)),
    }
    best = (
        "gift"
        if name.lower().endswith(".gift") and not signs["aiken"]
        else max(signs, key=signs.__getitem__)
    )
    if not signs[best] and not name.lower().endswith(".gift"):
        return None
    if best == "markdown":
        return markdown.read_markdown(text, name, files)
    return (aiken.read_aiken if best == "aiken" else gift.read_gift)(text, name)


def _archive(data: bytes, name: str, encoding: str | None) -> ParsedBank:
    members = read_zip(data, name)
    if "moodle_backup.xml" in members:
        raise _moodle_backup(name)
    if "xl/workbook.xml" in members:
        return read_spreadsheet(data, name)
    if "word/document.xml" in members:
        plain = _word_text(members["word/document.xml"], name).encode()
        check_size(plain, name)
        return replace(read_questions(plain, name, encoding="utf-8"), encoding="")
    if any(oatutor.STEP.fullmatch(path) for path in members):
        return _pool(members, name)
    parsed = ParsedBank()
    for path in _question_files(members):
        where, files = f"{name}, {path}", _beside(path, members)
        try:
            used = encoding or detect_encoding(members[path], where)
            text = decode(members[path], where, encoding=used)
            if found := _xml(text, where, files) or (
                path.endswith((".gift", ".txt")) and _text(text, where, files)
            ):
                parsed.extend(replace(found, encoding=used))
        except UnusableFile as error:
            parsed.warn(where, str(error))
    if not parsed.format:
        raise UnusableFile(
            _("%(name)s holds no questions in %(formats)s.") % {"name": name, "formats": FORMATS}
        )
    return parsed


def _question_files(members: Mapping[str, bytes]) -> list[str]:
    """A Canvas course holds each quiz twice: in full, and cut down to the common cartridge."""

    def is_cut_down(path: str) -> bool:
        full = f"non_cc_assessments/{posixpath.basename(posixpath.dirname(path))}.xml.qti"
        return path.endswith("/assessment_qti.xml") and b"<item" in members.get(full, b"")

    paths = (path for path in members if path.lower().endswith((".xml", ".qti", ".gift", ".txt")))
    # Blackboard names all its XML files res00001.dat and so on, whatever they hold.
    pools = (p for p in members if p.endswith(".dat") and _BLACKBOARD.search(members[p][:1000]))
    return [*(path for path in paths if not is_cut_down(path)), *pools]


def _beside(path: str, members: Mapping[str, bytes]) -> Files:
    def find(address: str) -> bytes | None:
        address = re.sub(r"^\$IMS[-_]CC[-_]FILEBASE\$/(\.\./)?", "", address)
        if stored := re.search(r"bbcswebdav/.*?(xid-\d+_\d+)", address):
            named = (p for p in members if re.search(rf"__{stored[1]}\.(?!.*\bxml$)", p))
            return members.get(next(named, ""))
        address = address.replace("@X@EmbeddedFile.location@X@", "").replace("\\", "/")
        own = path.removesuffix(".dat")
        places = (posixpath.dirname(path), "", "web_resources", own, f"{own}/embedded")
        paths = (posixpath.normpath(posixpath.join(place, address)) for place in places)
        return next((members[each] for each in paths if each in members), None)

    return find


def _pool(members: Mapping[str, bytes], name: str) -> ParsedBank:
    """A step that is not JSON stays in the pool as None, to be listed as malformed."""
    pool: dict[str, Any] = {}
    for path in (path for path in members if path.endswith(".json")):
        if oatutor.STEP.fullmatch(path):
            pool[path] = None
        with suppress(ValueError, RecursionError):
            pool[path] = parse_json(decode(members[path], path))
    skills = next((pool[path] for path in pool if path.endswith("skillModel.json")), None)
    return oatutor.read_pool(pool, skills or {}, name, members.get)


def _word_text(document: bytes, name: str) -> str:
    """A line for each paragraph, with the letters of options that Word numbered by itself."""
    try:
        root = parse(decode(document, name, encoding="utf-8"))
    except ValueError as error:
        raise UnusableFile(
            _("%(name)s is damaged: open it and save it again.") % {"name": name}
        ) from error
    lines: list[str] = []
    listed: list[int] = []
    for paragraph in root.iter("p"):
        runs = (part for run in paragraph.iter("r") for part in run)
        line = "".join(
            {"t": part.text or "", "br": "\n", "tab": " "}.get(part.tag, "") for part in runs
        )
        if aiken.ANSWER.match(line):
            # A numbered stem is a list item too, but nothing unlisted stands before it.
            above = lines[listed[0] - 1] if listed and listed[0] else ""
            stem_is_listed = not above.strip() or aiken.ANSWER.match(above)
            for letter, index in zip("ABCDEFGHIJ", listed[bool(stem_is_listed) :], strict=False):
                lines[index] = f"{letter}. {lines[index]}"
            listed = []
        elif paragraph.find("ppr/numpr") is not None:
            listed.append(len(lines))
        lines.append(line)
    return "\n".join(lines)
