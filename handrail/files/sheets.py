"""The cells of a CSV, TSV or XLSX file, before anything is known about its columns."""

import csv
import datetime as dt
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import Any

from handrail.files.archives import is_zip, read_zip
from handrail.files.number_formats import show
from handrail.files.problems import TooCostly, UnusableFile
from handrail.files.text import MAX_BYTES, check_size, decode, detect_encoding
from handrail.files.values import Numeral
from handrail.i18n import gettext as _

SEPARATORS = ",;\t|"
MAX_ROWS = 100_000
MAX_COLUMNS = 500
MAX_CELLS = 2_000_000
UNCALCULATED = "#UNCALCULATED!"
WORKSHEET = re.compile(rb"<((?:\w{1,20}:)?)worksheet\b[^<>]*(?<!/)>")
GUARDED = re.compile(r"'+[=+\-@]")


@dataclass(frozen=True)
class Sheet:
    name: str
    """For messages: "staff.csv", or "staff.xlsx, sheet May"."""
    rows: tuple[tuple[int, tuple[str, ...]], ...]
    """The rows that are not empty, each with the number that a spreadsheet shows beside it."""
    separator: str = ""
    fault: str = ""
    """Why reading stopped early, if it did."""
    encoding: str = ""
    """What the text was read as. A workbook has none."""

    def place(self, row: int) -> str:
        return _("%(name)s, row %(number)d") % {"name": self.name, "number": row}


def read_sheets(data: bytes, name: str, *, encoding: str | None = None) -> list[Sheet]:
    """Each visible sheet of a workbook; or, for text, its reading with each likely separator.

    The contents tell which it is, not the name. Cells are trimmed text: a spreadsheet's dates
    come as 2027-03-24, its times as 09:30, and its numbers as it shows them, such as 25% or 007.
    """
    check_size(data, name)
    if is_zip(data):
        return _workbook(data, name)
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise UnusableFile(
            _("%(name)s is an old or locked Excel file: save it as XLSX or CSV.") % {"name": name}
        )
    encoding = encoding or detect_encoding(data, name)
    text = decode(data, name, encoding=encoding)
    declared = re.match(r'"?sep=(.)"?[,;\t]*\n', text, re.IGNORECASE)
    likely = [separator for separator in SEPARATORS if separator in text] or [","]
    return [
        replace(_delimited(text, name, separator), encoding=encoding)
        for separator in (declared[1] if declared else likely)
    ]


def _delimited(text: str, name: str, separator: str) -> Sheet:
    if text.count(separator) > MAX_CELLS:
        raise too_many_cells(name)
    # Spaces after a closing quote are harmless, but a strict reader stops at them.
    tidy = re.sub(
        rf'(?:^|(?<={re.escape(separator)}))( *"(?:[^"]|"")*+")[ \xa0]*', r"\1", text, flags=re.M
    )
    reader = csv.reader(io.StringIO(tidy), delimiter=separator, skipinitialspace=True, strict=True)
    rows = ([(c[1:] if GUARDED.match(c) else c).strip() for c in row] for row in reader)
    return _sheet(rows, name, _Room(name), separator)


class _Room:
    """What is left of one file's limits. A workbook can name far more than it stores."""

    def __init__(self, name: str) -> None:
        self.name, self.cells, self.characters = name, MAX_CELLS, MAX_BYTES

    def take(self, cells: list[str]) -> None:
        self.cells -= len(cells) or 1
        self.characters -= sum(map(len, cells))
        if self.cells < 0:
            raise too_many_cells(self.name)
        if self.characters < 0:
            raise TooCostly(
                _("%(name)s holds over %(size)s MB of text: split it.")
                % {"name": self.name, "size": MAX_BYTES >> 20}
            )


def too_many_cells(name: str) -> TooCostly:
    return TooCostly(
        _(
            "%(name)s has more than %(most)s cells, counting empty ones: delete unused "
            "rows and columns, or split it into parts."
        )
        % {"name": name, "most": MAX_CELLS}
    )


def _sheet(rows: Iterable[list[str]], name: str, room: _Room, separator: str = "") -> Sheet:
    kept: list[tuple[int, tuple[str, ...]]] = []
    number, fault = 0, ""
    try:
        for number, cells in enumerate(rows, 1):
            room.take(cells)
            while cells and not cells[-1]:
                cells.pop()
            if len(cells) > MAX_COLUMNS:
                fault = _("%(name)s, row %(number)s has over %(most)s columns: remove some.") % {
                    "name": name,
                    "number": number,
                    "most": MAX_COLUMNS,
                }
                break
            if cells:
                kept.append((number, tuple(cells)))
            if len(kept) > MAX_ROWS:
                raise UnusableFile(
                    _("%(name)s has more than %(most)s rows: split it into parts.")
                    % {"name": name, "most": MAX_ROWS}
                )
    except csv.Error as error:
        cause = _("a quotation mark opens a cell and does not close it")
        if "limit" in str(error):
            cause = _("a cell has more than %(most)s characters, or %(cause)s") % {
                "most": csv.field_size_limit(),
                "cause": cause,
            }
        fault = _(
            "%(name)s, row %(number)s: %(cause)s. Put the whole cell in quotes, and write"
            ' each quote inside it twice ("").'
        ) % {"name": name, "number": number + 1, "cause": cause}
    return Sheet(name, tuple(kept), separator, fault)


def _workbook(data: bytes, name: str) -> list[Sheet]:
    parts = read_zip(data, name)
    if "xl/workbook.xml" not in parts:
        raise UnusableFile(
            _("%(name)s is not an XLSX workbook: save it as XLSX or CSV.") % {"name": name}
        )
    try:
        with warnings.catch_warnings(action="ignore"):
            return list(_visible_sheets(_cells_only(parts), name))
    except UnusableFile:
        raise
    except Exception as error:  # openpyxl lets through whatever its parsers raise
        raise UnusableFile(
            _("%(name)s is damaged: open it and save it again.") % {"name": name}
        ) from error


def _cells_only(parts: dict[str, bytes]) -> bytes:
    """The workbook without its sheets' print and view settings, which are not needed.

    Some programs write values there that Excel forgives and openpyxl does not.
    """
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for path, content in parts.items():
            root = WORKSHEET.search(content) if path.startswith("xl/worksheets/") else None
            if root:
                tag = root[1] + b"sheetData"
                start, end = content.find(b"<" + tag), content.rfind(b"</" + tag)
                cells = content[start:end] + b"</" + tag + b">" if 0 < start < end else b""
                content = content[: root.end()] + cells + b"</" + root[1] + b"worksheet>"
            archive.writestr(path, content)
    return buffer.getvalue()


def _visible_sheets(data: bytes, name: str) -> Iterator[Sheet]:
    import openpyxl

    values = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    formulas = openpyxl.load_workbook(io.BytesIO(data), read_only=True)
    room = _Room(name)
    for shown, typed in zip(values.worksheets, formulas.worksheets, strict=True):
        if shown.sheet_state == "visible":
            label = name
            if len(values.worksheets) > 1:
                label = _("%(name)s, sheet %(title)s") % {"name": name, "title": shown.title}
            pairs = zip(_rows(shown), _rows(typed), strict=True)
            yield _sheet((list(map(_cell, a, b)) for a, b in pairs), label, room)


def _rows(sheet: Any) -> Iterator[tuple[Any, ...]]:
    # Some programs record a wrong size, which would cut the table short.
    sheet.reset_dimensions()
    yield from sheet.iter_rows()


def _cell(shown: Any, typed: Any) -> str:
    match shown.value:
        case None:
            return UNCALCULATED if typed.data_type == "f" and shown.data_type == "n" else ""
        case bool(value):
            return "TRUE" if value else "FALSE"
        case int(value) | float(value):
            return Numeral(show(value, shown.number_format), float(f"{value:.15g}"))
        case dt.datetime() as moment:
            return moment.isoformat(" ").removesuffix(" 00:00:00")
        case dt.time() as time:
            return time.isoformat("seconds").removesuffix(":00")
        case dt.timedelta() as span:
            return "{:02}:{:02}".format(*divmod(round(span.total_seconds() / 60), 60))
        case str(value) if len(value) > csv.field_size_limit():
            raise ValueError("No spreadsheet stores so long a cell.")
        case value:
            text = re.sub(r"(?:_x000D_|\r)\n?", "\n", str(value)).replace("\0", "")
            return unicodedata.normalize("NFC", text).strip()
