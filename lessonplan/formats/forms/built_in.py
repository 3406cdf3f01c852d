"""Reading what only the built-in form has. Its tables carry names, which Hancom Office keeps."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from lessonplan.engine.record import LEVELS, Criterion, Session
from lessonplan.engine.text import clean, fold
from lessonplan.formats import builtin_form
from lessonplan.formats.builtin_form import NAME_LINE, PARTS, SCHEDULE_COLUMNS, THIS_LESSON
from lessonplan.formats.field_text import lines
from lessonplan.formats.owpml.grid import Cell, Grid
from lessonplan.formats.owpml.heights import CONTINUED
from lessonplan.formats.owpml.paragraphs import HP, Element, StyleIds, remove, text_of
from lessonplan.formats.owpml.reading import MarkdownReader

_HEADING = re.compile(rf"\d+\. ({'|'.join(PARTS.values())})")
_FIELDS = {heading: field for field, heading in PARTS.items()}
_TABLES = ("lesson", "unit_schedule", "unit_evaluation")


def tables_named(holder: Element, name: str) -> list[Element]:
    return holder.findall(f".//{HP}tc[@name='{name}']/../..")


def free_headings(section: Element) -> None:
    """Make each heading that is its table's caption a paragraph above the table."""
    for caption in section.findall(f"{HP}p/{HP}run/{HP}tbl/{HP}caption"):
        holder = next(caption.iterancestors(f"{HP}p"))
        for paragraph in caption.findall(f"{HP}subList/{HP}p"):
            holder.addprevious(paragraph)
        remove(caption)


def join_long_boxes(section: Element) -> None:
    """A long box of the lesson's details goes on in further rows. Make it one row again."""
    for table in tables_named(section, builtin_form.FACTS):
        kept: list[Element] = []
        for row in table.findall(f"{HP}tr"):
            cells = [Cell.of(each) for each in row.findall(f"{HP}tc")]
            above = kept[-1].findall(f"{HP}tc") if kept else []
            names = {cell.element.get("name") for cell in cells}
            if names != {CONTINUED} or len(above) != len(cells):
                kept.append(row)
                continue
            for first, rest in zip(above, cells, strict=True):
                if rest.text.strip() or rest.objects:
                    first.findall(f"{HP}subList")[0].extend(rest.paragraphs)
            remove(row)
        for number, row in enumerate(kept):
            for address in row.findall(f"{HP}tc/{HP}cellAddr"):
                address.set("rowAddr", str(number))
        table.set("rowCnt", str(len(kept)))


def take_front_matter(section: Element) -> dict[str, str]:
    """Remove the 결재란 and the cover, whose table only repeats the lesson's details."""
    values = {}
    for table in tables_named(section, builtin_form.APPROVAL)[:1]:
        values["approvers"] = ", ".join(cell.text for cell in Grid(table).across(0)[1:])
        remove(table)
    paragraphs = section.findall(f"{HP}p")
    end = next((at for at, p in enumerate(paragraphs) if p.get("pageBreak") == "1"), 0)
    texts = [clean(text_of(paragraph)) for paragraph in paragraphs[: end + 1]]
    if texts and texts[-1].endswith("과정안") and (title := texts.index(texts[-1])) < end:
        values |= {"cover": lines(*texts[:title]), "school": lines(*texts[title + 1 : -1])}
        for paragraph in paragraphs[:end]:
            remove(paragraph)
    return values


def take_sections(section: Element, reader: MarkdownReader) -> dict[Element, str]:
    """Remove the text under each heading, so that none of it passes for a label."""
    paragraphs = section.findall(f"{HP}p")
    lesson = next((p for p in paragraphs if _field_of(p) == "lesson"), None)
    if lesson is None:
        return {}
    style = StyleIds.of(lesson).letters
    edges = [
        at
        for at, paragraph in enumerate(paragraphs)
        if StyleIds.of(paragraph).letters == style or paragraph.get("pageBreak") == "1"
    ]
    found = {}
    for start, stop in pairwise([*edges, len(paragraphs)]):
        heading, *body = paragraphs[start:stop]
        if _field_of(heading) not in ("", *_TABLES):
            found[heading] = reader.text(p for p in body if text_of(p) != NAME_LINE)
            for paragraph in body:
                remove(paragraph)
    return found


def is_detailed(section: Element) -> bool:
    return any(_field_of(paragraph) == "lesson" for paragraph in section.iterfind(f"{HP}p"))


def _field_of(paragraph: Element) -> str:
    heading = _HEADING.fullmatch(text_of(paragraph))
    return _FIELDS[heading[1]] if heading else ""


def rows_of(grid: Grid, reader: MarkdownReader) -> Sequence[Criterion | Session] | None:
    """None for any other table than the form's own of criteria or of sessions."""
    names = [clean(cell.text) for cell in grid.across(0)]
    if grid.cells[0].element.get("name") == builtin_form.CRITERIA and len(names) >= 3:
        rows = _rows(grid, reader, plain={0, 2})
        return [_criterion(row, names[3:]) for row in rows]
    fields = {fold(name): field for field, (name, _width) in SCHEDULE_COLUMNS.items()}
    columns = [fields.get(fold(name), "") for name in names]
    if grid.cells[0].element.get("name") == builtin_form.SCHEDULE and all(columns):
        plain = {at for at, field in enumerate(columns) if field != "content"}
        sessions = [dict(zip(columns, row, strict=True)) for row in _rows(grid, reader, plain)]
        for session in sessions:
            session["lesson_number"] = session.get("lesson_number", "").replace(THIS_LESSON, "")
        return [Session(**{name: text.strip() for name, text in row.items()}) for row in sessions]
    return None


def _rows(grid: Grid, reader: MarkdownReader, plain: set[int]) -> Iterator[list[str]]:
    def text(cell: Cell | None, column: int) -> str:
        if cell is None:
            return ""
        return (
            clean(cell.whole_text()) if column in plain else reader.text(cell.paragraphs).rstrip()
        )

    rows: list[list[str]] = []
    for row in range(1, grid.height):
        cells = [grid.at(row, head.columns.start) for head in grid.across(0)]
        texts = [text(cell, column) for column, cell in enumerate(cells)]
        if rows and any(cell and cell.element.get("name") == CONTINUED for cell in cells):
            texts = list(map(lines, rows.pop(), texts))
        rows.append(texts)
    return filter(any, rows)


def _criterion(row: list[str], names: list[str]) -> Criterion:
    category, content, method, *texts = row
    levels = list(zip(names, texts, strict=True))
    usual = {}
    if names[: len(LEVELS)] == list(LEVELS.values()):
        usual, levels = dict(zip(LEVELS, texts, strict=False)), levels[len(LEVELS) :]
    others = lines(*(f"{name}: {text}" for name, text in levels if text))
    return Criterion(category=category, content=content, method=method, levels=others, **usual)
