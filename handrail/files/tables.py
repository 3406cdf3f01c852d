"""One table out of a file, found by the names of its columns."""

import datetime as dt
import re
import unicodedata
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TypeVar

from handrail.files import values
from handrail.files.problems import BadValue, Problem, UnusableFile
from handrail.files.sheets import (
    MAX_CELLS,
    UNCALCULATED,
    Sheet,
    read_sheets,
    too_many_cells,
)
from handrail.files.values import Numeral
from handrail.i18n import gettext as _

T = TypeVar("T")

HEADER_WITHIN = 50
ERRORS = {UNCALCULATED, "#N/A", "#REF!", "#VALUE!", "#DIV/0!", "#NAME?", "#NUM!", "#NULL!"}
TOTALS = {"total", "totals", "grandtotal", "subtotal", "sum", "합계"}


class Column:
    """A column to look for, under its name or a synonym; the earlier name wins.

    Case, spacing, accents, punctuation and a note in brackets do not matter, so "max hours" also
    finds "Max_Hours (weekly)".
    """

    def __init__(self, name: str, *synonyms: str, required: bool = False) -> None:
        self.name = name
        self.required = required
        self.keys = [_key(each) for each in (name, *synonyms)]

    def is_headed(self, heading: str) -> bool:
        return _key(heading) in self.keys


class _Cells(list[str]):
    """One column. What it shows is worked out once, since each of its rows may ask."""

    @cached_property
    def decimal_mark(self) -> str | None:
        return values.decimal_mark(cell for cell in self if not isinstance(cell, Numeral))

    @cached_property
    def day_first(self) -> bool | None:
        return values.day_comes_first(self)


@dataclass(frozen=True)
class Row:
    """`row["name"]` is the cell's trimmed text: "" if it is empty or the file lacks the column."""

    line: int
    where: str
    """Such as "staff.csv, row 7", for a `Problem`."""
    cells: Mapping[str, str]
    others: Mapping[str, str]
    """The cells of the columns that were not asked for, by their heading as written."""
    _columns: Mapping[str, _Cells] = field(repr=False, compare=False)

    def __getitem__(self, column: str) -> str:
        return self.cells[column]

    def number(self, column: str) -> float | None:
        """None if blank. The column's other cells may settle what "1,234" means."""

        def parse(text: str) -> float:
            try:
                return values.parse_number(text)
            except BadValue:
                return values.parse_number(text, decimal=self._columns[column].decimal_mark)

        return self._read(column, parse)

    def date(self, column: str) -> dt.date | None:
        """None if blank. The column's other cells may settle what "03/04/2027" means."""

        def parse(text: str) -> dt.date:
            try:
                return values.parse_date(text)
            except BadValue:
                return values.parse_date(text, day_first=self._columns[column].day_first)

        return self._read(column, parse)

    def yes_no(self, column: str) -> bool | None:
        """None if blank."""
        return self._read(column, values.parse_yes_no)

    def _read(self, column: str, parse: Callable[[str], T]) -> T | None:
        try:
            return None if values.is_blank(self[column]) else parse(self[column])
        except BadValue as error:
            raise BadValue(
                _("In the column %(column)s, %(error)s") % {"column": column, "error": error}
            ) from None


@dataclass(frozen=True)
class Table:
    name: str
    rows: tuple[Row, ...]
    found: frozenset[str]
    """The names of the columns that the file has."""
    others: tuple[str, ...]
    """The headings of the columns that were not asked for."""
    skipped: tuple[Problem, ...]
    """Rows under the header that are not data, such as a total or a comment. Show them."""
    faulty: tuple[Problem, ...] = ()
    """With `skip_faulty`, the rows that could not be read."""
    encoding: str = ""
    """What the text was read as, for a preview to show. A workbook has none."""


@dataclass(frozen=True)
class _Header:
    sheet: Sheet
    index: int
    places: dict[str, list[int]]

    @property
    def cells(self) -> tuple[str, ...]:
        return self.sheet.rows[self.index][1]

    @property
    def where(self) -> str:
        return self.sheet.place(self.sheet.rows[self.index][0])


def read_table(
    data: bytes,
    name: str,
    columns: Sequence[Column],
    *,
    skip_faulty: bool = False,
    encoding: str | None = None,
) -> Table:
    """The table with these columns, from CSV, TSV or XLSX in any encoding and with any separator.

    It may stand under a title or on a later sheet, with its columns in any order. Raises
    `UnusableFile`, naming each row at fault, if a required column is missing or doubled, there
    are no rows, a row has more cells than the header, or a cell holds a spreadsheet's error.
    Whether a required *cell* may be empty is the caller's to judge. Where rows stand alone,
    `skip_faulty` lists a faulty one in `Table.faulty` and reads the rest.
    """
    return find_table(read_sheets(data, name, encoding=encoding), columns, skip_faulty=skip_faulty)


def find_table(
    sheets: Sequence[Sheet], columns: Sequence[Column], *, skip_faulty: bool = False
) -> Table:
    """`read_table`, for a caller that looks for several tables in one workbook."""
    header = _best_header(sheets, columns)
    if header.sheet.fault:
        raise UnusableFile(header.sheet.fault)
    body = header.sheet.rows[header.index + 1 :]
    if len(body) * len(header.cells) > MAX_CELLS:
        raise too_many_cells(header.sheet.name)
    places = {name: at[0] for name, at in header.places.items()}
    others = {h: at for at, h in enumerate(header.cells) if h and at not in places.values()}
    by_column = {column.name: _Cells() for column in columns}
    rows, skipped, faults = [], [], []
    for line, cells in body:
        where = header.sheet.place(line)
        if _is_decoration(cells, header):
            continue
        if why := _aside(cells, header, first=line == body[0][0], last=line == body[-1][0]):
            skipped.append(Problem(where, why))
            continue
        named = dict.fromkeys(by_column, "") | _pick(cells, places)
        if texts := _faults(cells, named, header):
            faults.append(Problem(where, " ".join(texts)))
            continue
        for column, cell in named.items():
            by_column[column].append(cell)
        rows.append(Row(line, where, named, _pick(cells, others), by_column))
    if faults and not (skip_faulty and rows):
        raise UnusableFile.because(faults)
    if not rows:
        raise UnusableFile(
            _("%(where)s: there are no rows under this header.") % {"where": header.where}
        )
    sheet, found = header.sheet, frozenset(places)
    return Table(sheet.name, (*rows,), found, (*others,), (*skipped,), (*faults,), sheet.encoding)


def has_table(sheets: Sequence[Sheet], columns: Sequence[Column]) -> bool:
    """Whether some row is a header with every required column."""
    required = {column.name for column in columns if column.required}
    rows = (cells for sheet in sheets for _line, cells in sheet.rows[:HEADER_WITHIN])
    return any(required <= _places(cells, columns).keys() for cells in rows)


def _pick(cells: Sequence[str], places: Mapping[str, int]) -> dict[str, str]:
    return {name: cells[at] if at < len(cells) else "" for name, at in places.items()}


def _key(heading: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", heading).casefold() if c.isalnum())


def _places(cells: Sequence[str], columns: Sequence[Column]) -> dict[str, list[int]]:
    exact = [_key(cell) for cell in cells]
    bare = [_key(re.sub(r"[(\[].*", "", values.plain(cell))) for cell in cells]
    places: dict[str, list[int]] = {}
    taken: set[int] = set()
    for keys in (exact, bare):
        for column in columns:
            for key in column.keys:
                at = [i for i, each in enumerate(keys) if each == key and i not in taken]
                if at and column.name not in places:
                    places[column.name] = at
                    taken.update(at)
    return places


def _best_header(sheets: Sequence[Sheet], columns: Sequence[Column]) -> _Header:
    required = [column.name for column in columns if column.required]
    headers = [
        _Header(sheet, index, _places(cells, columns))
        for sheet in sheets
        for index, (_line, cells) in enumerate(sheet.rows[:HEADER_WITHIN])
    ]
    if not headers:
        name = sheets[0].name if sheets else _("The file")
        raise UnusableFile(
            next((s.fault for s in sheets if s.fault), _("%(name)s is empty.") % {"name": name})
        )
    best = max(headers, key=lambda h: (all(name in h.places for name in required), len(h.places)))
    missing = [name for name in required if name not in best.places]
    if missing or not best.places:
        wanted = ", ".join(missing or [column.name for column in columns])
        seen = ", ".join(cell[:30] for cell in best.cells[:12] if cell)
        raise UnusableFile(
            _(
                "%(where)s: no column is headed %(wanted)s. This row has: %(seen)s. Add the "
                "heading, or rename one."
            )
            % {"where": best.where, "wanted": wanted, "seen": seen}
        )
    for name, at in best.places.items():
        if len(at) > 1:
            raise UnusableFile(
                _("%(where)s: two columns are headed %(name)s. Keep one of them.")
                % {"where": best.where, "name": name}
            )
    return best


def _is_decoration(cells: Sequence[str], header: _Header) -> bool:
    """A ruled line, a code fence, or the header again at the top of a new page."""
    ruled = re.fullmatch(r"[-=_:+*|─ ]{3,}|```", "".join(cells))
    return bool(ruled) or tuple(cells) == header.cells


def _aside(cells: Sequence[str], header: _Header, *, first: bool, last: bool) -> str:
    filled = [cell for cell in cells if cell]
    if len(cells) == 1 < len(header.cells) and cells[0].startswith(("#", "//")):
        return _("Left out, since it looks like a comment.")
    if first and all(re.fullmatch(r"\(.*\)|\[.*\]", cell) for cell in filled):
        return _("Left out, since it looks like a row of units.")
    if last and _key(filled[0]) in TOTALS and not any(c.isalpha() for c in "".join(filled[1:])):
        return _("Left out, since it looks like a total.")
    return ""


def _faults(cells: Sequence[str], named: Mapping[str, str], header: _Header) -> list[str]:
    faults = [
        _(
            "The column %(name)s holds %(cell)s instead of a value: correct the formula "
            "and save again."
        )
        % {"name": name, "cell": cell}
        for name, cell in named.items()
        if cell in ERRORS
    ]
    if header.sheet.separator and len(cells) > len(header.cells):
        faults.append(
            _(
                "This row has %(cells)s cells and the header has %(headings)s. Put quotes "
                "around a cell that contains %(separator)s."
            )
            % {
                "cells": len(cells),
                "headings": len(header.cells),
                "separator": repr(header.sheet.separator),
            }
        )
    return faults
