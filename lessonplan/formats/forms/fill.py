"""A plan written into a school's form. Whatever the mapping does not name stays as it was."""

from dataclasses import dataclass
from itertools import takewhile

from lessonplan.engine import blocks
from lessonplan.engine.record import STAGES, LessonPlan
from lessonplan.formats import package
from lessonplan.formats.field_text import as_shown, fields_of, markdown_for, text_for
from lessonplan.formats.forms import labels, ticks
from lessonplan.formats.forms.detection import continuation_lines, paragraphs_under
from lessonplan.formats.forms.mapping import EMPTIED, Box, Mapping, Table, Unplaced
from lessonplan.formats.forms.table_writer import TableWriter
from lessonplan.formats.layout import Pictures
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.drawing import Drawer
from lessonplan.formats.owpml.grid import Grid
from lessonplan.formats.owpml.heights import ease_page_breaks, fit_rows
from lessonplan.formats.owpml.paragraphs import (
    HP,
    Element,
    StyleIds,
    add_after,
    remove,
    splice,
    text_of,
)

_HALF_A_PAGE = 35_000


@dataclass(frozen=True)
class Filled:
    content: bytes
    unplaced: list[Unplaced]


def fill(
    form: bytes, mapping: Mapping, plan: LessonPlan, pictures: Pictures | None = None
) -> Filled:
    document = package.open_document(form)
    body = package.body_of(document)
    filler = _Filler(body, as_shown(plan), mapping, Drawer(document, body.styles, pictures))
    filler.fill_ticks([p for p in mapping.places if isinstance(p, Box) and p.kind == "ticks"])
    # From the end, so that rows added to a table do not move a place that is still to come.
    places = [place for place in reversed(mapping.places) if place.field]
    tables = [(filler.body.grid(t.address).element, t) for t in places if isinstance(t, Table)]
    for box in places:
        if isinstance(box, Box) and box.kind != "ticks":
            filler.fill_box(box)
    for element, table in tables:
        filler.fill_table(Grid(element), table)
    filler.make_room([element for element, _ in tables])
    if body.styles.added:
        document.parts.headers[0].mark_dirty()
    content = package.save(document, title=plan.topic or plan.title, author=plan.teacher)
    return Filled(content, filler.unplaced())


class _Filler:
    def __init__(self, body: Body, plan: LessonPlan, mapping: Mapping, drawer: Drawer) -> None:
        self.body, self.drawer = body, drawer
        places = (body.paragraphs[place.address] for place in mapping.places if place.field)
        self.needed = {each for place in places for each in (place, *place.iterancestors())}
        """The elements that contain a place, which are never removed as sample content."""
        self.plan = plan
        self.left: dict[str, list[str]] = {}
        """For each field that has a place, the texts that did not fit in it."""
        self.written: set[Element] = set()
        """The tables that have new text in a box."""

    def fill_table(self, grid: Grid, table: Table) -> None:
        self._note(table.field, TableWriter(grid, table, self.drawer, self.needed).fill(self.plan))
        if table.field == "activities":
            for part in ("lesson_number", "materials"):
                if table.column(part):
                    self._note(part, [])
            if self.plan.minutes == self.plan.period_minutes:
                self._note("period_minutes", [])

    def fill_ticks(self, boxes: list[Box]) -> None:
        """Boxes that take no field are unticked too: a tick there is not the teacher's."""
        for field in dict.fromkeys(box.field for box in boxes):
            same = sorted((box for box in boxes if box.field == field), key=lambda b: not b.guess)
            cells = [self.body.cell(box.address) for box in same]
            self._note(field, ticks.tick(cells, self._text(field)))

    def fill_box(self, box: Box) -> None:
        text, paragraph = self._text(box.field), self.body.paragraphs[box.address]
        match box.kind:
            case "cell":
                self._write_cell(box, self._markdown(box.field))
            case "line":
                self._remove_samples(continuation_lines(paragraph, box.guess))
                _write_line(paragraph, box.label, text)
                self._note(box.field, _pictures_lost(self._markdown(box.field)))
                return
            case "section":
                self._write_section(paragraph, self._markdown(box.field))
            case "title":
                _write_subject(paragraph, text)
        self._note(box.field, [])

    def _text(self, field: str) -> str:
        return blocks.plain(self._markdown(field))

    def _markdown(self, field: str) -> str:
        return "" if field in ("", EMPTIED) else markdown_for(self.plan, field)

    def make_room(self, grown: list[Element]) -> None:
        styles = self.body.styles
        for element in self.written.union(grown):
            grid = ease_page_breaks(Grid(element), styles) if element in grown else Grid(element)
            if fit_rows(grid, styles) > _HALF_A_PAGE:
                grid.let_cross_pages()

    def unplaced(self) -> list[Unplaced]:
        if "activities" not in self.left and self.left.keys() & set(STAGES):
            self._note("activities", [text_for(self.plan, s) for s in STAGES if s not in self.left])
        return [
            Unplaced(field=field, text=text)
            for field in fields_of(self.plan)
            for text in self.left.get(field, [text_for(self.plan, field)])
            if text.strip()
        ]

    def _note(self, field: str, left: list[str]) -> None:
        self.left[field] = [text for text in self.left.get(field, left) if text in left]

    def _write_cell(self, box: Box, text: str) -> None:
        cell, grid = self.body.cell(box.address), self.body.grid(box.address)
        for thing in cell.objects:  # A picture, such as a seal, is the form's own.
            if thing not in self.needed and "".join(thing.itertext(f"{HP}t")).strip():
                remove(thing)
        if not text and labels.is_blank(cell.text):
            return
        prose = not isinstance(getattr(self.plan, box.field, None), str | int)
        self.drawer.write_markdown(
            cell, text, self.body.styles.for_writing(cell.style, prose=prose)
        )
        self.written.add(grid.element)

    def _write_section(self, heading: Element, text: str) -> None:
        paragraphs = paragraphs_under(heading)
        first = next(iter(paragraphs), None)
        if text:
            style = StyleIds("0", "0") if first is None else StyleIds.of(first)
            self.drawer.add_after(heading, text, self.body.styles.for_writing(style, prose=True))
            if first is not None and labels.is_blank(text_of(first)) and self._is_sample(first):
                remove(first)
        self._remove_samples(paragraphs)

    def _remove_samples(self, paragraphs: list[Element]) -> None:
        for paragraph in takewhile(self._is_sample, paragraphs):
            if not labels.is_blank(text_of(paragraph)):
                remove(paragraph)

    def _is_sample(self, paragraph: Element) -> bool:
        """A new page, a title or a line of labels starts the form's next part."""
        text = text_of(paragraph)
        starts = paragraph.get("pageBreak") == "1" or labels.subject_in(text)
        return not (starts or labels.blanks_in(text) or paragraph in self.needed)


def _pictures_lost(text: str) -> list[str]:
    """A line of labels has no room for a picture."""
    found = (block for block in blocks.parse(text) if isinstance(block, blocks.Picture))
    return [f"(그림) {picture.caption}".strip() for picture in found]


def _write_line(paragraph: Element, label: str, text: str) -> None:
    line = text_of(paragraph)
    blank = next(blank for blank in labels.blanks_in(line) if blank.label == label)
    if not text and labels.is_blank(line[blank.start : blank.end]):
        return
    first, *more = text.splitlines() or [""]
    if blank.end < len(line):
        splice(paragraph, blank.start, blank.end, f" {', '.join([first, *more])}    ")
        return
    splice(paragraph, blank.start, blank.end, f" {first}")
    if more:
        add_after(paragraph, "\n".join(more), StyleIds.of(paragraph))


def _write_subject(paragraph: Element, subject: str) -> None:
    title = text_of(paragraph)
    if not (span := labels.subject_in(title)):
        return
    old, name = title[slice(*span)], " ".join(subject.split()).removesuffix("과")
    if not name and labels.is_blank(old):
        return
    if not name:
        name = " " * 6 if title[: span[0]].endswith(("(", "[")) else "○○"
    splice(paragraph, *span, f" {name} " if old.startswith(" ") else name)
