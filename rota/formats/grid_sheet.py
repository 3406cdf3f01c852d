"""Finding the people and the days in a names-by-days sheet, among its titles, totals and notes."""

import datetime as dt
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TypeAlias

from handrail.files import Problem, Sheet, UnusableFile, is_blank, plain, read_sheets
from handrail.i18n import gettext as _
from rota.engine.wording import date_name, listed
from rota.formats.grid_dates import Heading, likely_dates, read_heading, runs_on, walk
from rota.formats.staff import MAX_LENGTHS, MAX_PEOPLE, name_key
from rota.formats.staff_sheet import FIRST_NAMES, NAMES, NOT_A_PERSON

Line: TypeAlias = tuple[int, tuple[str, ...]]

MIN_DAYS, MAX_DAYS, MAX_LINES = 3, 366, 5000
LAST_NAMES = ("last name", "surname", "family name", "last")
JOBS = ("role", "roles", "job", "job title", "position", "band", "grade", "역할")
STARTS, ENDS = ("start", "from", "in", "시작"), ("end", "finish", "to", "out", "종료")
SUMS = ("hours", "hrs", "total", "break")
NOTES = re.compile(r"(?i)(notes?|key|legend|codes?|comments?|events?|nb|메모|비고)\s*(:.*)?|[#*].*")
WEEK = re.compile(r"(?i)week\b|w/[cbe]\b")
TOTAL = re.compile(r"(?i)(totals?|required|cover)\b.*|.*\btotals?:?")
FIGURE = re.compile(r"[£$€]?[-+]?[\d.,]+ ?(h|hrs|%)?|\d+:\d\d|#.*")
CLOCK = re.compile(r"(?i)\d\d?([:.]?\d\d)? ?([ap]m)?")


class WhichDates(UnusableFile):
    """The sheet does not settle its first day."""


@dataclass
class GridRow:
    where: str
    name: str
    jobs: str
    cells: dict[dt.date, str]
    line: int
    others: dict[str, str]
    """The cells of its other columns, by heading."""


@dataclass
class GridSheet:
    name: str
    rows: list[GridRow] = field(default_factory=list)
    dates: set[dt.date] = field(default_factory=set)
    left_out: list[Problem] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    """The headings of columns that were not read."""
    notes: list[str] = field(default_factory=list)
    """All the text around the grid, in which a key may say what the codes mean."""
    encoding: str = ""


@dataclass
class _Block:
    """A header and the rows under it. A sheet may have one for each week."""

    sheet: Sheet
    title: list[Line]
    header: list[Line]
    days: dict[int, Heading]
    body: list[Line]

    def label(self, column: int) -> str:
        return next(filter(None, (_at(cells, column) for _n, cells in self.header[::-1])), "")

    def column(self, labels: Sequence[str]) -> int | None:
        width = max(len(cells) for _n, cells in self.header)
        return next((at for at in range(width) if name_key(self.label(at)) in labels), None)


def read_grid(
    data: bytes,
    name: str,
    today: dt.date,
    *,
    first_day: dt.date | None = None,
    encoding: str | None = None,
) -> GridSheet:
    """Raises `WhichDates` if it needs `first_day`, and otherwise `UnusableFile`."""
    sheets = read_sheets(data, name, encoding=encoding)
    if (
        sum(len(each.rows) for each in sheets[: 1 if sheets and sheets[0].separator else None])
        > MAX_LINES
    ):
        text = _("%(file)s has more than %(limit)s rows. Import a month at a time.")
        raise UnusableFile(text % {"file": name, "limit": MAX_LINES})
    found = [(sheet, _blocks(sheet)) for sheet in sheets]
    if found and sheets[0].separator:
        found = [max(found, key=lambda pair: sum(len(each.days) for each in pair[1]))]
    grid = GridSheet(name)
    for sheet, blocks in found:
        if sheet.fault:
            raise UnusableFile(sheet.fault)
        grid.encoding = sheet.encoding
        if not blocks:
            grid.notes += (" ".join(cells) for _n, cells in sheet.rows)
            grid.left_out.append(Problem(sheet.name, _("Left out, since it has no row of days.")))
        for block in blocks:
            _read_block(grid, block, _dates(block, grid, today, first_day))
    _check(grid, name)
    return grid


def _check(grid: GridSheet, name: str) -> None:
    if not grid.dates:
        text = _(
            "%(file)s has no row of days. It needs names down the side, and dates or weekdays "
            "in order along the top."
        )
    elif not any(any(row.cells.values()) for row in grid.rows):
        text = _("%(file)s has no row with a name and a shift under its days.")
    elif (max(grid.dates) - min(grid.dates)).days >= MAX_DAYS:
        text = _("%(file)s spans more than a year. Import a month at a time.")
    elif len({name_key(row.name) for row in grid.rows}) > MAX_PEOPLE:
        text = _("%(file)s has more than %(limit)s people. Split it by team.")
    else:
        return
    raise UnusableFile(text % {"file": name, "limit": MAX_PEOPLE})


def _at(cells: Sequence[str], column: int | None) -> str:
    """A second line in a cell is another shift, unless it is words under some times."""
    cell = cells[column] if column is not None and column < len(cells) else ""
    return plain(re.sub(r"(?<=\d)\n(?=\D+$)", " ", cell).replace("\n", ", "))


def _day_headings(cells: Sequence[str]) -> dict[int, Heading]:
    """Empty unless the row is one of days. Shifts such as 9-5, 10-5 and 11-5 are not."""
    days = {at: day for at, cell in enumerate(cells) if cell and (day := read_heading(cell))}
    if len(days) < MIN_DAYS or 2 * len(days) < sum(map(bool, cells[min(days) : max(days)])):
        return {}
    labels = {name_key(cell) for cell in cells[: min(days)]} - {""}
    unlabelled = labels and labels.isdisjoint((*NAMES, *FIRST_NAMES, "date", "day"))
    if unlabelled and all(re.fullmatch(r"\d+ ?- ?\d+", cells[at]) for at in days):
        return {}
    # A stray heading at either end, such as "W/c" or the week's own date, is not a day.
    columns = list(days)
    for kept in (columns, columns[1:], columns[:-1]):
        if len(kept) >= MIN_DAYS and runs_on([days[at] for at in kept]):
            return {at: days[at] for at in kept}
    return {}


def _blocks(sheet: Sheet) -> list[_Block]:
    blocks: list[_Block] = []
    above: list[Line] = []
    for line in sheet.rows:
        days, last = _day_headings(line[1]), blocks[-1] if blocks else None
        if last and not last.body and (days or _is_subheading(line[1], last)):
            last.header.append(line)
            both = last.days.keys() | days.keys()
            last.days = {
                c: last.days.get(c, Heading()) | days.get(c, Heading()) for c in sorted(both)
            }
        elif days and (last is None or _starts_again(line[1], days, last)):
            title = above if last is None else _take_title(last)
            blocks.append(_Block(sheet, title, [line], days, []))
        else:
            (last.body if last else above).append(line)
    return [each for each in blocks if each.body]


def _is_subheading(cells: Sequence[str], block: _Block) -> bool:
    under = [name_key(cell) for cell in cells[min(block.days) : max(block.days) + 1] if cell]
    if not under:
        return any(name_key(cell) in (*NAMES, *FIRST_NAMES) for cell in cells)
    return all(cell in (*STARTS, *ENDS, *SUMS, "am", "pm") for cell in under) and (
        not any(cells[: min(block.days)]) or any(name_key(cell) in NAMES for cell in cells)
    )


def _starts_again(cells: Sequence[str], days: dict[int, Heading], last: _Block) -> bool:
    """Bare numbers could be someone's hours or shifts, unless they are labelled as before."""
    if all(
        each.weekdays or each.year or (each.month and not each.either_order)
        for each in days.values()
    ):
        return True
    before = [_at(cells, at) for at in range(min(days))]
    return any(before == [_at(old, at) for at in range(min(days))] for _n, old in last.header)


def _take_title(last: _Block) -> list[Line]:
    """The row just above a later header, if it is one text or names a week."""
    first, *others = filter(None, last.body[-1][1])
    is_title = WEEK.match(first) or (not others and re.search(r"\d", first))
    return [last.body.pop()] if is_title else []


def _dates(block: _Block, grid: GridSheet, today: dt.date, first: dt.date | None) -> list[dt.date]:
    headings, where = list(block.days.values()), block.sheet.place(block.header[0][0])
    if first and not grid.dates:
        if dates := walk(headings, first, True) or walk(headings, first, False):
            return dates
        text = _("%(where)s: its days do not begin on %(day)s. Correct the first day, or clear it.")
        raise WhichDates(text % {"where": where, "day": _dated(first)})
    beside = [c for _n, cells in block.header for at, c in enumerate(cells) if at not in block.days]
    titles = [" ".join(cells) for _n, cells in block.title[::-1]]
    near = max(grid.dates, default=today)
    found = likely_dates(headings, " ; ".join([*beside, *titles]), near)
    if len(found) != 1 and grid.dates:
        following = (near + dt.timedelta(days=gap) for gap in range(1, 8))
        walks = (walk(headings, day, order) for day in following for order in (True, False))
        found = [dates for dates in walks if dates and (not found or dates in found)][:1] or found
    found = found or likely_dates(headings, block.sheet.name, near)
    if len(found) == 1:
        return found[0]
    if found:
        text = _("%(where)s: the first day could be %(days)s. Say which.")
    else:
        text = _(
            "%(where)s: the headings do not give the dates, or their weekdays and dates disagree. "
            "Give the sheet's first day."
        )
    raise WhichDates(text % {"where": where, "days": listed((_dated(e[0]) for e in found), "or")})


def _dated(day: dt.date) -> str:
    return f"{date_name(day)} {day.year}"


def _name_columns(block: _Block) -> list[int]:
    first, last = block.column(FIRST_NAMES), block.column(LAST_NAMES)
    if (whole := block.column(NAMES)) is not None or first is not None:
        return [at for at in (first if whole is None else whole, last) if at is not None]

    def names(column: int) -> int:
        cells = {_at(cells, column) for _n, cells in block.body}
        return sum(bool(re.fullmatch(r"[^\W\d]\D+", cell)) for cell in cells)

    before = [at for at in range(min(block.days)) if at != block.column(JOBS)]
    return [max(before, key=names)] if before else []


def _spans(block: _Block) -> list[list[int]]:
    """Each day's columns: its own, and those under the same heading, such as Start and Finish."""
    columns = list(block.days)
    width = min(b - a for a, b in pairwise(columns))
    spans = (range(at, at + width) for at in columns)
    return [[at for at in span if name_key(block.label(at)) not in SUMS] for span in spans]


def _cell(cells: Sequence[str], span: list[int]) -> str:
    parts = [text for at in span if (text := _at(cells, at))]
    if len(parts) % 2 == 0 and all(map(CLOCK.fullmatch, parts)):
        parts = [f"{start}-{end}" for start, end in zip(parts[::2], parts[1::2], strict=True)]
    return ", ".join(parts)


def _read_block(grid: GridSheet, block: _Block, dates: list[dt.date]) -> None:
    names, job, spans = _name_columns(block), block.column(JOBS), _spans(block)
    read = {*names, job, *(at for span in spans for at in span)}
    width = max(len(cells) for _n, cells in block.header)
    labels = {at: block.label(at) for at in range(width) if at not in read}
    grid.unused = list(dict.fromkeys([*grid.unused, *filter(None, labels.values())]))
    grid.dates.update(dates)
    grid.notes += (" ".join(cells) for _n, cells in (*block.title, *block.header))
    codes = {name_key(_cell(cells, span)) for _n, cells in block.body for span in spans}
    for number, cells in block.body:
        name = " ".join(filter(None, (_at(cells, at) for at in names)))
        days = {date: _cell(cells, span) for date, span in zip(dates, spans, strict=True)}
        where = block.sheet.place(number)
        if _is_aside(name, [*filter(None, days.values())], codes):
            grid.notes.append(" ".join(cells))
            text = _('Left out, as a heading, a total or a note: "%(text)s".')
            grid.left_out.append(Problem(where, text % {"text": next(filter(None, cells))[:40]}))
        else:
            grid.notes.append(" ".join(c for at, c in enumerate(cells) if at not in read))
            others = {label: cells[at] for at, label in labels.items() if at < len(cells)}
            grid.rows.append(GridRow(where, name, _at(cells, job), days, number, others))


def _is_aside(name: str, filled: list[str], codes: set[str]) -> bool:
    if not re.search(r"[^\W\d]", name) or len(name) > MAX_LENGTHS["name"] or "=" in name:
        return True
    if any(each.fullmatch(name) for each in (NOT_A_PERSON, NOTES, TOTAL)) or name.endswith(":"):
        return True
    figures = [cell for cell in filled if not is_blank(cell)]
    is_key = name_key(name) in codes and len(filled) <= 3
    return is_key or (bool(figures) and all(map(FIGURE.fullmatch, figures)))
