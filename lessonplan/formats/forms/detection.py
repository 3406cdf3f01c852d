"""Finding the places in a form where a value could go, and the field that each label suggests."""

from collections.abc import Iterator
from itertools import takewhile

from lessonplan.engine.record import STAGES, LessonPlan
from lessonplan.formats import errors, package
from lessonplan.formats.forms import labels
from lessonplan.formats.forms.labels import Meaning, is_blank, meaning
from lessonplan.formats.forms.leftovers import holds_a_lesson, leftovers
from lessonplan.formats.forms.mapping import EMPTIED, OWN, Box, BoxKind, Mapping, Table
from lessonplan.formats.forms.own_boxes import add_own_tables
from lessonplan.formats.forms.table_detection import tables_in
from lessonplan.formats.owpml.body import Body
from lessonplan.formats.owpml.click_fields import click_fields
from lessonplan.formats.owpml.grid import Cell, Grid, cells_around
from lessonplan.formats.owpml.paragraphs import HP, Element, StyleIds, objects_in, text_of

MAX_PLACES = 400


def detect_form(content: bytes) -> tuple[bytes, Mapping]:
    """An upload as it is stored, and the mapping that is proposed for it."""
    kept = package.as_blank_form(content)
    return kept, propose(package.body_of(package.open_document(kept)))


def propose(body: Body) -> Mapping:
    """A field that several places ask for goes to none of them until the teacher has chosen."""
    finder = PlaceFinder(body)
    mapping = Mapping(places=finder.places)
    guessed = {place.guess for place in mapping.places} - {""}
    has_flow = "activities" in guessed or guessed >= set(STAGES)
    if not has_flow and (len(guessed) < 3 or not guessed & {"objectives", "topic"}):
        raise errors.unusable(errors.NOT_A_FORM)
    if mapping.has_several_lessons:
        raise errors.unusable(errors.SEVERAL_LESSONS)
    repeated = mapping.repeated()
    for index, place in enumerate(mapping.places):
        place.field = "" if index in repeated.get(place.guess, ()) else place.guess
        if isinstance(place, Box) and not place.guess:
            place.field = _field_without_a_guess(body, place)
    add_own_tables(body, mapping)
    if holds_a_lesson(body, mapping):
        for box in list(leftovers(body, mapping, finder.taken)):
            mapping.add(box)
    if len(mapping.places) > MAX_PLACES:
        raise errors.unusable(errors.TOO_LARGE)
    mapping.name_boxes()
    return mapping


def _field_without_a_guess(body: Body, box: Box) -> str:
    if is_further_competency_list(box):
        return "competencies"
    if not meaning(box.label.partition(" › ")[0]) and box.kind in ("cell", "ticks", "click"):
        return OWN
    if box.kind == "cell":
        return "" if is_blank(body.cell(box.address).text) else EMPTIED
    return EMPTIED if box.kind in ("line", "section", "click") else ""


def is_further_competency_list(box: Box) -> bool:
    """A form may list the competencies of two curricula under one label."""
    named = meaning(box.label.partition(" › ")[0])
    return box.kind == "ticks" and named is not None and named.field == "competencies"


def paragraphs_under(heading: Element) -> list[Element]:
    """The paragraphs of plain text from a heading to the next heading or table."""
    found = []
    for paragraph in heading.itersiblings(f"{HP}p"):
        text = text_of(paragraph)
        numbered = labels.NUMBERING.match(text) and StyleIds.of(paragraph) == StyleIds.of(heading)
        if numbered or meaning(text) or next(objects_in(paragraph), None) is not None:
            break
        found.append(paragraph)
    return found


def continuation_lines(line: Element, field: str) -> list[Element]:
    """The further items of a list that starts after "label:"."""

    def is_item(paragraph: Element) -> bool:
        text = text_of(paragraph)
        alike = StyleIds.of(paragraph) == StyleIds.of(line)
        return alike and bool(text.strip()) and not labels.blanks_in(text)

    is_list = field in STAGES or isinstance(getattr(LessonPlan(), field, None), list)
    return list(takewhile(is_item, paragraphs_under(line))) if is_list else []


class PlaceFinder:
    def __init__(self, body: Body) -> None:
        self.body = body
        self.taken: set[Element] = set()
        """The cells and paragraphs that are already a label or a value."""
        self.tables: set[Element] = set()
        """The tables with a row for each activity, criterion or session."""
        self._clicked: set[Element] = set()
        self._found: list[tuple[Box | Table, int]] = []
        for grid in body.grids.values():
            self._find_tables(grid)
        for known in (True, False):
            self._find_click_fields(known=known)
            for grid in body.grids.values():
                self._find_cells(grid, known=known)
            if known:
                self._find_in_paragraphs()
        self.places = self._best_guesses()

    def _best_guesses(self) -> list[Box | Table]:
        """Beside 학습 목표, 학습 문제 is not taken for the objectives as well."""
        best: dict[str, int] = {}
        for place, rank in self._found:
            best[place.guess] = min(rank, best.get(place.guess, rank))
        for place, rank in self._found:
            if place.kind == "title":
                continue
            if rank > best[place.guess] or (place.guess in STAGES and best.get("activities") == -1):
                place.guess = ""
        return sorted((place for place, _ in self._found), key=lambda place: place.address)

    def _add(self, kind: BoxKind, at: Element | Cell, label: str, named: Meaning | None) -> None:
        field, rank = named or ("", 0)
        label = " ".join(label.split())
        box = Box(kind=kind, address=self.body.address(at), label=label, guess=field)
        self._found.append((box, rank))
        self.taken.add(at.element if isinstance(at, Cell) else at)

    def _find_tables(self, grid: Grid) -> None:
        for table in tables_in(self.body, grid):
            self._found.append((table, -1))
            rows = range(table.header_row, table.stop_row)
            self.tables.add(grid.element)
            for cell in grid.within(rows):  # A box inside an activity is part of the activity.
                self.taken.update(cell.element.iter(f"{HP}tc"))

    def _find_click_fields(self, *, known: bool) -> None:
        """A name that means nothing to us gives way to a label that does."""
        for paragraph in self.body.paragraphs:
            names = dict.fromkeys(field.name for field in click_fields(paragraph))
            cell = next(cells_around(paragraph), None) if names else None
            if (paragraph in self.taken or cell in self.taken) and paragraph not in self._clicked:
                continue
            for name in (name for name in names if bool(meaning(name)) == known):
                self._add("click", paragraph, name, meaning(name))
                self._clicked.add(paragraph)
        for paragraph in self._clicked:
            if (cell := next(cells_around(paragraph), None)) is not None:
                self._take_with_label(self.body.grid(self.body.address(paragraph)), Cell.of(cell))

    def _take_with_label(self, grid: Grid, cell: Cell) -> None:
        row, column = cell.rows.start, cell.columns.start
        beside = (grid.at(row, column - 1), grid.at(row - 1, column))
        label = next((each for each in beside if each and meaning(each.text)), None)
        self.taken.update([cell.element, *([label.element] if label else [])])

    def _find_cells(self, grid: Grid, *, known: bool) -> None:
        for label in grid.cells:
            text = label.text
            named = meaning(text)
            if label.element in self.taken or bool(named) != known:
                continue
            if not named and (is_blank(text) or len(text) > labels.MAX_LABEL_LENGTH):
                continue
            if subs := list(self._sublabelled(grid, label)) if named else []:
                self._add_sublabelled(label, subs)
            elif (value := self._value_of(grid, label)) and (named or _is_to_fill(value)):
                self._add(_kind_of(value), value, text, named)
                self.taken.add(label.element)
            elif named and grid.height == 1:
                self._add_section(next(grid.element.iterancestors(f"{HP}p")), text)

    def _add_sublabelled(self, label: Cell, subs: list[tuple[Cell, Cell]]) -> None:
        """The first takes the field, or the one for the curriculum in force."""
        chosen = next((sub for sub, _ in subs if "2022" in sub.text), subs[0][0])
        for sub, value in subs:
            named = meaning(label.text) if sub is chosen else None
            self._add(_kind_of(value), value, f"{label.text} › {sub.text}", named)
            self.taken.add(sub.element)
        self.taken.add(label.element)

    def _sublabelled(self, grid: Grid, label: Cell) -> Iterator[tuple[Cell, Cell]]:
        """The second labels and their values, as in 준비물 | 교사 | … over 학생 | …."""
        for sub in dict.fromkeys(grid.at(row, label.columns.stop) for row in label.rows):
            value = grid.right_of(sub) if sub else None
            if (
                not sub
                or not value
                or is_blank(sub.text)
                or len(sub.text) > labels.MAX_LABEL_LENGTH
            ):
                continue
            divides = len(sub.rows) < len(label.rows) and not meaning(sub.text)
            if (divides or sub.text in ("교사", "교사용")) and self._is_value(value, label):
                yield sub, value

    def _value_of(self, grid: Grid, label: Cell) -> Cell | None:
        right, below = grid.right_of(label), grid.below(label)
        right = right if right and self._is_value(right, label) else None
        if not below or below.columns != label.columns or not self._is_value(below, label):
            return right
        if right is None or (not is_blank(right.text) and is_blank(below.text)):
            return below
        return right

    def _is_value(self, cell: Cell, label: Cell) -> bool:
        if cell.element in self.taken or cell.holds_table:
            return False
        text, shading = cell.text, self.body.styles.shading
        if not text:
            return True
        if shading(label.element):
            return shading(cell.element) != shading(label.element)
        return not meaning(text) and not labels.blanks_in(text)

    def _find_in_paragraphs(self) -> None:
        for paragraph in self.body.paragraphs:
            text = text_of(paragraph)
            cell = next(cells_around(paragraph), None)
            if not text.strip() or paragraph in self.taken or cell in self.taken:
                continue
            if blanks := labels.blanks_in(text):
                for blank in blanks:
                    self._add("line", paragraph, blank.label, meaning(blank.label))
                if last := meaning(blanks[-1].label):
                    self.taken.update(continuation_lines(paragraph, last.field))
            elif labels.subject_in(text):
                self._add("title", paragraph, text, Meaning("subject", 2))
            elif cell is None and meaning(text):
                self._add_section(paragraph, text)
        holders = [cell for p in self.taken if p.tag == f"{HP}p" for cell in cells_around(p)]
        self.taken.update(holders)

    def _add_section(self, heading: Element, label: str) -> None:
        paragraphs = paragraphs_under(heading)
        after = (paragraphs[-1] if paragraphs else heading).getnext()
        table = None if after is None else after.find(f"{HP}run/{HP}tbl")
        if table is not None and not any(text_of(p).strip() for p in paragraphs):
            cells = self.body.grids[table].cells
            if len(cells) == 1 and not meaning(cells[0].text):
                self._add("cell", cells[0], label, meaning(label))
                return
            if cells and cells[-1].element in self.taken and len(cells) > 3:
                return
        named = meaning(label)
        self._add("section", heading, label, named)
        self.taken.update(paragraphs)


def _kind_of(cell: Cell) -> BoxKind:
    marks = [mark for mark, _name in labels.TICK.findall(cell.text)]
    return "ticks" if len(marks) > 1 and set(marks) - set(labels.TICKED) else "cell"


def _is_to_fill(cell: Cell) -> bool:
    return is_blank(cell.text) or _kind_of(cell) == "ticks"
