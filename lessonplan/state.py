"""A lesson plan as it is edited: lines of cells, each of which remembers who wrote it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from lessonplan.engine import blocks
from lessonplan.engine.enrichment import Source
from lessonplan.engine.lesson_numbers import LessonNumber
from lessonplan.engine.record import STAGES, Kind, LessonPlan, Stage
from lessonplan.engine.sections import (
    FREE_TEXT,
    SECTIONS,
    Section,
    holds_markdown,
    plan_from,
    sections_of,
)
from lessonplan.engine.standards import usual_period

By = Literal["hand", "tool", "enrichment", "import"]
Setting = Literal["title", "kind"]
HEADER = 0
"""The id of the header's one line."""


class Provenance(BaseModel, frozen=True):
    """Who or what wrote a text, and from which source. Events store it."""

    by: By
    source: Source | None = None
    pending: bool = False
    """The teacher has yet to keep or revert it."""
    markdown: bool = False
    """The text is Markdown. Otherwise it prints as it is, as all text of release 0.1.0 does."""
    own_words: bool = False
    """Its source is a plan in which the same teacher, or their agent, wrote it."""

    @property
    def is_foreign(self) -> bool:
        """Whether the text came from a file or another plan, which anyone may have written."""
        from_elsewhere = self.source is not None and self.source.kind in ("file", "copy", "plan")
        return from_elsewhere and not self.own_words


class Edit(BaseModel):
    text: str
    mark: Provenance
    author_id: int
    origin: str
    at: datetime


class Cell(Edit):
    before: Edit | None = None
    """The text that a pending edit replaced, which reverting restores."""
    rivals: list[Edit] = []
    """Conflicting edits, kept until the teacher chooses between them."""

    def as_edit(self) -> Edit:
        return Edit(**{name: getattr(self, name) for name in Edit.model_fields})


class Move(BaseModel):
    """An agent's move of a line, which waits for review."""

    from_stage: Stage | None


class Line(BaseModel):
    id: int
    stage: Stage | None = None
    cells: dict[str, Cell] = {}
    removed: Provenance | None = None
    """A removed line stays, so that it can be reviewed, and so that late typing brings it back."""
    moved: Move | None = None

    def text(self, field: str) -> str:
        return self.cells[field].text if field in self.cells else ""

    @property
    def values(self) -> dict[str, str]:
        return {field: cell.text for field, cell in self.cells.items() if cell.text}

    @property
    def row(self) -> dict[str, str]:
        return {**self.values, "stage": self.stage} if self.stage else self.values

    def markdown(self, field: str) -> str:
        text = self.text(field)
        return text if not text or self.cells[field].mark.markdown else blocks.escape(text)

    def recorded(self, section: Section) -> dict[str, str]:
        """Its row as the record holds it."""
        rich = {f: self.markdown(f) for f in self.values if holds_markdown(section, f)}
        return self.row | rich

    def turns(self, field: str) -> list[str]:
        """One side of an activity's turns, as it was typed."""
        text = self.text(field)
        return blocks.split_turns(text) if text == self.markdown(field) else [text]

    @property
    def pending(self) -> bool:
        if self.removed:
            return self.removed.pending
        return self.moved is not None or any(cell.mark.pending for cell in self.cells.values())

    @property
    def is_draft(self) -> bool:
        """Whether all of it waits for review, so that reverting would leave nothing."""
        cells = self.cells.values()
        return all(cell.mark.pending and not (cell.before or cell.rivals) for cell in cells)

    @property
    def is_foreign(self) -> bool:
        return any(mark.is_foreign for mark in self.marks)

    @property
    def marks(self) -> list[Provenance]:
        return list(dict.fromkeys(cell.mark for cell in self.cells.values()))


class PlanState(BaseModel):
    kind: Kind = "brief"
    sections: dict[Section, list[Line]] = {"header": [Line(id=HEADER)]}
    last_id: int = HEADER
    locked: list[Section] = []
    enriched_for: list[str] = []
    """The gaps that enrichment last tried to close. See `Readiness.attempt`."""
    order_before: dict[Section, list[int]] = {}
    """The order that a section had before the moves that wait for review."""
    settings_before: dict[Setting, str] = {}
    """What reverting brings back, for each setting that an agent has changed."""
    titles: tuple[str, str] | None = None
    """Once it has been renamed: its first title, and its present one."""

    @property
    def header(self) -> Line:
        return self.sections["header"][0]

    def lines(self, section: Section) -> list[Line]:
        """The section's lines, without removed ones. Tools number them from 1."""
        return [line for line in self.sections.get(section, []) if not line.removed]

    def every_line(self) -> Iterator[tuple[Section, Line]]:
        """The lines of all sections, including removed ones."""
        return ((section, line) for section in SECTIONS for line in self.sections.get(section, []))

    def line(self, section: Section, id: int) -> Line:
        return next(line for line in self.sections[section] if line.id == id)

    def shown_lines(self, kind: Kind | None = None) -> Iterator[tuple[Section, Line]]:
        """Every line of the sections that this kind of plan shows; by default, its own kind."""
        shown = sections_of(kind or self.kind)
        return ((section, line) for section, line in self.every_line() if section in shown)

    def unreviewed_in(self, kind: Kind) -> int:
        """How many lines, header fields and settings wait for the teacher's review."""
        lines = sum(line.pending for _, line in self.shown_lines(kind) if line.id != HEADER)
        fields = sum(cell.mark.pending for cell in self.header.cells.values())
        return lines + fields + len(self.settings_before)

    @property
    def unreviewed(self) -> int:
        return self.unreviewed_in(self.kind)

    @property
    def contested(self) -> int:
        lines = (line for _, line in self.shown_lines() if not line.removed)
        return sum(bool(cell.rivals) for line in lines for cell in line.cells.values())

    def record(self, *, reviewed_only: bool = False) -> LessonPlan:
        rows = {
            section: [
                line.recorded(section)
                for line in self.lines(section)
                if line.id == HEADER or line.values or section in FREE_TEXT
                if line.id == HEADER or not (reviewed_only and line.pending)
            ]
            for section in self.sections
        }
        plan = plan_from(self.kind, rows)
        if not self.header.text("period_minutes"):
            code = plan.standards[0].code if plan.standards else ""
            plan.period_minutes = usual_period(plan.grade, code) * self.periods
        return plan

    @property
    def periods(self) -> int:
        """How many periods its unit's schedule gives this lesson. Outside a unit, one."""
        cell = self.header.cells.get("lesson_number")
        if cell is None or cell.mark.source is None or cell.mark.source.kind != "unit":
            return 1
        number = LessonNumber.read(cell.text)
        return len(number.lessons) if number else 1

    def insert(self, section: Section, line: Line, before: int | None) -> None:
        """Insert before the line with that id, or at the end. Activities stay in stage order."""
        lines = self.sections.setdefault(section, [])
        at = next((n for n, each in enumerate(lines) if each.id == before), len(lines))
        lines.insert(at, line)
        lines.sort(key=lambda each: STAGES.index(each.stage) if each.stage else 0)

    def move(self, section: Section, line: Line, stage: Stage | None, before: int | None) -> None:
        self.sections[section].remove(line)
        line.stage = stage
        self.insert(section, line, before)

    def remember_place(self, section: Section, line: Line) -> None:
        """Record where a line is, before a move that the teacher may revert."""
        if line.moved:
            return
        lines = self.sections[section]
        if not any(each.moved for each in lines):
            self.order_before[section] = [each.id for each in lines]
        order = self.order_before[section]
        if line.id not in order:
            later = (each for each in lines[lines.index(line) :] if not each.moved)
            places = (order.index(each.id) for each in later if each.id in order)
            order.insert(next(places, len(order)), line.id)
        line.moved = Move(from_stage=line.stage)

    def forget_place(self, section: Section, line: Line) -> None:
        """Make a line's position final. Reverting other moves no longer takes it into account."""
        line.moved = None
        if line.id in self.order_before.get(section, ()):
            self.order_before[section].remove(line.id)

    def revert_move(self, section: Section, line: Line) -> None:
        """In whatever order moves are reverted, the section ends as it was before them."""
        if line.moved is None:
            return
        order = self.order_before[section]
        unmoved = {each.id for each in self.sections[section] if not each.moved}
        before = next((id for id in order[order.index(line.id) :] if id in unmoved), None)
        self.move(section, line, line.moved.from_stage, before)
        line.moved = None
