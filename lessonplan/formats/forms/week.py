"""주간학습안내 on a school's own form: a table with a column for each day, found by its labels."""

import re
from dataclasses import dataclass
from itertools import groupby

from handrail.i18n import gettext_noop
from lessonplan.engine.text import fold
from lessonplan.engine.week import DAYS, Period, Sheet
from lessonplan.formats import errors, package
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.grid import Cell, Grid
from lessonplan.formats.owpml.heights import fit_rows
from lessonplan.formats.owpml.paragraphs import remove, splice, text_of
from lessonplan.formats.week_form import TITLE

NOT_A_WEEK = gettext_noop(
    "This does not look like a weekly sheet: it needs exactly one table with 월 to 금 across the "
    "top, and the periods down the side."
)
_DAY = re.compile(rf"(?:\d+월)?\d*일?([{DAYS}])(?:요일)?(?:\d*월?\d*일?)")
_PERIOD = re.compile(r"(\d)\s*(?:교시|$|[\n(])")
_MATERIALS = re.compile("(학습)?준비물")
_NOTICE = re.compile("가정통신|알림|알립니다|알리는|안내사항|전달사항")
_ROWS = {"subject": "교과$|과목", "unit": "단원", "pages": "쪽|차시", "content": "내용|주제|활동"}
_A_DATE = (
    r"(?:(?:20\d\d|20)\s*[년.]\s*)?\d{0,2}\s*[월./]\s*\d{0,2}\s*[일.]?(?:\s*\([월-일금토화]\))?"
)
_DATES = re.compile(rf"(?=\S){_A_DATE}\s*[~∼～-]\s*(?:{_A_DATE}|\d{{1,2}}\s*일)")
_CLASS = re.compile(r"(?:[\d○◯]|\(\s*\))?\s?학년(?!도)\s*(?:\d{1,2}|[○◯]|\(\s*\))?\s*반")
_WEEK_NUMBER = re.compile(r"\(?(?:제\s*)?\d{1,2}\s*주차?(?![가-힣])\)?")
_HALF_A_PAGE = 35_000
_MAX_TITLE_LENGTH = 200


@dataclass(frozen=True)
class FilledWeek:
    content: bytes
    unplaced: list[str]
    """The names of the rows that the form lacks."""


def detect_week_form(content: bytes) -> bytes:
    """An upload as it is stored."""
    kept = package.as_blank_form(content)
    _timetable(package.body_of(package.open_document(kept)))
    return kept


def fill_week(form: bytes, sheet: Sheet) -> FilledWeek:
    """Whatever the form had in the timetable, and in its box for notices, is replaced."""
    document = package.open_document(form)
    body = package.body_of(document)
    grid, days = _timetable(body)
    _write_titles(body, sheet)
    texts = dict(zip(days, sheet.headings, strict=True))
    placed = _place_rows(grid, days, sheet, texts)
    if box := _notice_box(body):
        texts[box] = sheet.notice
        placed.add("가정통신")
    for cell, text in texts.items():
        if cell not in days:
            for thing in cell.objects:
                remove(thing)
        cell.write(text, body.styles.for_writing(cell.style, prose=cell is box))
    for each in body.grids.values():
        if not texts.keys().isdisjoint(each.cells) and fit_rows(each, body.styles) > _HALF_A_PAGE:
            each.let_cross_pages()
    if body.styles.added:
        document.parts.headers[0].mark_dirty()
    document.media.remove_unused_images()
    needed = [f"{number}교시" for number in range(1, len(sheet.used) + 1)]
    needed += ["준비물"] * any(sheet.materials) + ["가정통신"] * bool(sheet.notice)
    content = package.save(document, title=f"{TITLE} {sheet.dates}", author="")
    return FilledWeek(content, [name for name in needed if name not in placed])


def _timetable(body: Body) -> tuple[Grid, list[Cell]]:
    """The table, and the cells that head its days."""
    found = []
    for grid in body.grids.values():
        for row in range(grid.height):
            named = ((_DAY.fullmatch(fold(cell.text)), cell) for cell in grid.across(row))
            days = {day[1]: cell for day, cell in named if day and cell.rows.start == row}
            if "".join(days) == DAYS:
                heads = list(days.values())
                if any(_period_in(grid, heads, below) for below in range(row, grid.height)):
                    found.append((grid, heads))
    if len(found) != 1:
        raise errors.unusable(NOT_A_WEEK)
    return found[0]


def _labels(grid: Grid, days: list[Cell], row: int) -> list[str]:
    return [cell.text for cell in grid.across(row) if cell.columns.stop <= days[0].columns.start]


def _period_in(grid: Grid, days: list[Cell], row: int) -> int:
    numbers = filter(None, map(_PERIOD.match, _labels(grid, days, row)))
    return next((int(number[1]) for number in numbers), 0)


def _place_rows(grid: Grid, days: list[Cell], sheet: Sheet, texts: dict[Cell, str]) -> set[str]:
    """Add the text of each cell under a day to `texts`, and return the names of the rows filled."""
    placed, lost = set[str](), set[str]()
    below = range(days[0].rows.stop, grid.height)
    for number, group in groupby(below, lambda row: _period_in(grid, days, row)):
        rows = list(group)
        for index, day in enumerate(days):
            cells = {
                cell: fold(" ".join(_labels(grid, days, row)))
                for row in rows
                if (cell := grid.at(row, day.columns.start)) and cell.rows.start == row
                if cell.columns.start == day.columns.start
            }
            if 0 < number <= len(sheet.periods):
                period, name = sheet.periods[number - 1][index], f"{number}교시"
                texts |= _divided(period, cells)
                (placed if cells or period == Period() else lost).add(name)
                continue
            for cell, label in cells.items():
                if _MATERIALS.search(label):
                    joined = cell.columns.stop > day.columns.stop
                    texts[cell] = _by_day(sheet) if joined else sheet.materials[index]
                    placed.add("준비물")
                elif cell.columns == day.columns:  # Another week's events, say.
                    texts[cell] = ""
    return placed - lost


def _by_day(sheet: Sheet) -> str:
    days = zip(DAYS, sheet.materials, strict=True)
    return "\n".join(f"{day}: {', '.join(text.splitlines())}" for day, text in days if text)


def _divided(period: Period, cells: dict[Cell, str]) -> dict[Cell, str]:
    """A period may have a row for each part: named at the side, or else in the usual order."""
    if not (order := list(cells)):
        return {}
    usual = {
        "subject": order[0],
        "unit": order[min(1, len(order) - 1)],
        "content": order[min(2 if len(order) > 3 else 1, len(order) - 1)],
        "pages": order[-1],
    }
    parts: dict[Cell, list[str]] = {cell: [] for cell in cells}
    for part, otherwise in usual.items():
        named = (cell for cell, label in cells.items() if re.search(_ROWS[part], label))
        parts[next(named, otherwise)].append(getattr(period, part))
    return {cell: "\n".join(filter(None, lines)) for cell, lines in parts.items()}


def _notice_box(body: Body) -> Cell | None:
    for grid in body.grids.values():
        for cell in grid.cells:
            if len(cell.text) < 20 and _NOTICE.match(fold(cell.text)):
                return grid.right_of(cell) or grid.below(cell)
    return None


def _write_titles(body: Body, sheet: Sheet) -> None:
    """The form's own dates, class and number of the week belong to another sheet."""
    values = {_DATES: sheet.dates, _WEEK_NUMBER: ""} | (
        {_CLASS: sheet.grade} if sheet.grade else {}
    )
    for paragraph in body.paragraphs:
        for pattern, value in values.items():
            text = text_of(paragraph)
            if len(text) < _MAX_TITLE_LENGTH and (found := pattern.search(text)):
                splice(paragraph, *found.span(), value)
