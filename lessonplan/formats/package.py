"""Opening an HWPX or HWP file, and saving one without its metadata and previews."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from io import BytesIO
from typing import cast

from hwpx import HwpxDocument

from handrail.files import UnusableFile
from lessonplan.engine.text import clean
from lessonplan.formats import archive, errors
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.paragraphs import Element

_REASONS = {
    "hwp5-password": errors.PROTECTED,
    "hwp5-distribution": errors.PROTECTED,
    "hwp5-drm": errors.PROTECTED,
    "hwp5-not-hwp5": errors.NOT_HANGUL,
    "hwp5-version-unsupported": errors.TOO_OLD,
    "hwp5-limit-exceeded": errors.TOO_LARGE,
}
_PREVIEWS = ("Preview/PrvText.txt", "Preview/PrvImage.png")


@contextmanager
def _as_unusable_file() -> Iterator[None]:
    """Turn any error into a refusal: the library raises many unrelated types for broken files."""
    try:
        yield
    except UnusableFile:
        raise
    except Exception as error:
        raise errors.unusable(
            _REASONS.get(str(getattr(error, "code", "")), errors.DAMAGED)
        ) from error


def open_document(content: bytes) -> HwpxDocument:
    with _as_unusable_file(), warnings.catch_warnings(action="ignore"):
        archive.check(content)
        document = HwpxDocument.open(BytesIO(content))
        if not document.sections or not document.parts.headers:
            raise errors.unusable(errors.DAMAGED)
        return document


def body_of(document: HwpxDocument) -> Body:
    return Body(header_of(document), sections_of(document))


def header_of(document: HwpxDocument) -> Element:
    """The library declares the standard library's elements, but holds lxml's."""
    return cast(Element, document.parts.headers[0].element)


def sections_of(document: HwpxDocument) -> list[Element]:
    return [cast(Element, section.element) for section in document.sections]


def as_blank_form(content: bytes) -> bytes:
    """An upload as it is stored: HWPX, without metadata, previews or unused pictures."""
    document = open_document(content)
    with _as_unusable_file():
        document.media.remove_unused_images()
        _remove_personal_data(document)
        kept = save(document, title="", author="")
    archive.check(kept)
    return kept


def save(document: HwpxDocument, *, title: str, author: str) -> bytes:
    now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
    document.parts.clear_document_metadata(keep=["language"], timestamp=now)
    if title or author:
        document.parts.set_document_metadata(title=clean(title), creator=clean(author))
    document.parts.clear_preview()
    for name in document.package.part_names():
        if name.startswith("Preview/") and name not in _PREVIEWS:
            document.package.delete(name)
    for section in document.sections:
        section.mark_dirty()
    return document.to_bytes()


def _remove_personal_data(document: HwpxDocument) -> None:
    """Blank the authors of tracked changes and memos, and the paths of linked files."""
    header = document.parts.headers[0]
    for tag, name in (("trackChangeAuthor", "name"), ("linkinfo", "path")):
        for element in header.element.iter(f"{{*}}{tag}"):
            if element.get(name):
                element.set(name, "")
                header.mark_dirty()
    for section in document.sections:
        for memo in section.element.iterfind(".//{*}fieldBegin[@type='MEMO']"):
            for parameter in memo.iter("{*}stringParam"):
                if parameter.get("name") in ("Author", "Command"):
                    parameter.text = ""
