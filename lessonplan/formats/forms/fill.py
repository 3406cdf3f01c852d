"""A plan written into a school's form. Whatever the mapping does not name stays as it was."""

from dataclasses import dataclass
from itertools import takewhile

from lessonplan.engine import blocks
from lessonplan.engine.record import STAGES, LessonPlan
from lessonplan.engine.text import fold
from lessonplan.formats import errors, package
from lessonplan.formats.field_text import as_shown, fields_of, markdown_for, text_for
from lessonplan.formats.forms import labels, ticks
from lessonplan.formats.forms.detection import continuation_lines, paragraphs_under
from lessonplan.formats.forms.mapping import EMPTIED, OWN, Box, Mapping, Table, Unplaced
from lessonplan.formats.forms.own_boxes import fill_own_table
from lessonplan.formats.forms.table_writer import TableWriter
from lessonplan.formats.layout import Pictures
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.click_fields import click_fields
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
_MAX_CENTRED_LENGTH = 12


@dataclass(frozen=True)
class Filled:
    content: bytes
    unplaced: list[Unplaced]


def fill(
    form: bytes, mapping: Mapping, plan: LessonPlan, pictures: Pictures | None = None
) -> Filled:
    if mapping.has_several_lessons:
        raise errors.unusable(errors.SEVERAL_LESSONS)
    mapping = _with_unchosen_emptied(mapping)
    document = package.open_document(form)
    body = package.body_of(document)
    filler = _Filler(body, as_shown(plan), mapping, Drawer(document, body.styles, pictures))
    filler.fill_ticks([p for p in mapping.places if isinstance(p, Box) and p.kind == "ticks"])
    # From the end, so that rows added to a table do not move a place that is still to come.
    places = [place for place in reversed(mapping.places) if place.field]
    tables = [(body.grid(t.address).element, t) for t in places if filler.grows(t)]
    for box in places:
        if isinstance(box, Box) and box.kind not in ("ticks", "rows"):
            filler.fill_box(box)
    for element, table in tables:
        filler.fill_table(Grid(element), table)
    filler.make_room([element for element, _ in tables])
    if body.styles.added:
        document.parts.headers[0].mark_dirty()
    document.media.remove_unused_images()  # Those of the sample that was removed.
    content = package.save(document, title=plan.topic or plan.title, author=plan.teacher)
    return Filled(content, filler.unplaced())


def _with_unchosen_emptied(mapping: Mapping) -> Mapping:
    """Of several places that ask for one field, those not chosen lose their sample text."""
    mapping = mapping.model_copy(deep=True)
    for index in (index for indexes in mapping.repeated().values() for index in indexes):
        mapping.places[index].field = mapping.places[index].field or EMPTIED
    return mapping


class _Filler:
    def __init__(self, body: Body, plan: LessonPlan, mapping: Mapping, drawer: Drawer) -> None:
        self.body, self.drawer = body, drawer
        places = (body.paragraphs[place.address] for place in mapping.places if place.field)
        self.needed = {each for place in places for each in (place, *place.iterancestors())}
        """The elements that contain a place, which are never removed as sample content."""
        self.plan = plan
        self.left: dict[str, list[str]] = {}
        """For each field that has a place, the texts that did not fit in it."""
        self.own = {fold(box.name) for box in mapping.own_boxes}
        self.own_left: list[str] = []
        self.written: set[Element] = set()
        """The tables that have new text in a box."""

    def grows(self, place: Box | Table) -> bool:
        """A table of the form's own stays untouched unless the plan has rows for it."""
        return isinstance(place, Table) or (place.kind == "rows" and bool(self._markdown(place)))

    def fill_table(self, grid: Grid, table: Box | Table) -> None:
        if isinstance(table, Box):
            header, text = self.body.cell(table.address), self._markdown(table)
            fill_own_table(grid, header.rows.start, text, self.body.styles)
            self._note_box(table, _pictures_lost(text))
            return
        if table.field == EMPTIED:
            sample = table.model_copy(update={"field": table.guess})
            TableWriter(grid, sample, self.drawer, self.needed).fill(LessonPlan())
            return
        self._note(table.field, TableWriter(grid, table, self.drawer, self.needed).fill(self.plan))
        if table.field == "activities":
            for part in ("lesson_number", "materials"):
                if table.column(part):
                    self._note(part, [])
            if self.plan.minutes == self.plan.period_minutes:
                self._note("period_minutes", [])

    def fill_ticks(self, boxes: list[Box]) -> None:
        """Boxes that take no field are unticked too: a tick there is not the teacher's."""
        groups: dict[tuple[str, str], list[Box]] = {}
        for box in sorted(boxes, key=lambda box: not box.guess):
            groups.setdefault((box.field, box.name if box.field == OWN else ""), []).append(box)
        for same in groups.values():
            cells = [self.body.cell(box.address) for box in same]
            self._note_box(same[0], ticks.tick(cells, blocks.plain(self._markdown(same[0]))))

    def fill_box(self, box: Box) -> None:
        markdown, paragraph = self._markdown(box), self.body.paragraphs[box.address]
        text = blocks.plain(markdown)
        match box.kind:
            case "cell":
                self._write_cell(box, markdown)
            case "line":
                self._remove_samples(continuation_lines(paragraph, box.guess))
                _write_line(paragraph, box.label, text)
            case "click":
                for field in click_fields(paragraph):
                    if field.name == box.label:
                        field.write(text)
                self.written.update(paragraph.iterancestors(f"{HP}tbl"))
            case "text":
                splice(paragraph, 0, len(text_of(paragraph)), text)
                for picture in paragraph.findall(f"{HP}run/{HP}pic"):
                    remove(picture)
            case "section":
                self._write_section(paragraph, markdown)
            case "title":
                _write_subject(paragraph, text)
        self._note_box(box, [] if box.kind in ("cell", "section") else _pictures_lost(markdown))

    def _markdown(self, box: Box) -> str:
        if box.field == OWN:
            own = (each for each in self.plan.form_boxes if fold(each.label) == fold(box.name))
            return "\n".join(each.content for each in own)
        return "" if box.field in ("", EMPTIED) else markdown_for(self.plan, box.field)

    def _note_box(self, box: Box, left: list[str]) -> None:
        if box.field == OWN:
            self.own_left += [f"{box.name}: {text}" for text in left]
        else:
            self._note(box.field, left)

    def make_room(self, grown: list[Element]) -> None:
        styles = self.body.styles
        for element in self.written.union(grown):
            grid = ease_page_breaks(Grid(element), styles) if element in grown else Grid(element)
            if fit_rows(grid, styles) > _HALF_A_PAGE:
                grid.let_cross_pages()

    def unplaced(self) -> list[Unplaced]:
        others = (box for box in self.plan.form_boxes if fold(box.label) not in self.own)
        texts = [f"{box.label}: {blocks.plain(box.content)}" for box in others if box.content]
        self.left[OWN] = self.own_left + texts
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
        prose = prose and (box.field != OWN or len(text) > _MAX_CENTRED_LENGTH)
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
