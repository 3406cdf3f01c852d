"""A lesson plan as it is edited: lines of cells, each of which remembers who wrote it."""

from collections.abc import Iterator
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from lessonplan.engine.enrichment import Source
from lessonplan.engine.record import Kind, LessonPlan, Stage
from lessonplan.engine.sections import FREE_TEXT, SECTIONS, Section, plan_from, sections_of
from lessonplan.engine.standards import usual_period

By = Literal["hand", "tool", "enrichment", "import"]
Setting = Literal["title", "kind"]
HEADER = 0
"""The id of the header's one line."""


class Mark(BaseModel, frozen=True):
    """How text came to be written. Events store it."""

    by: By
    source: Source | None = None
    pending: bool = False
    """The teacher has yet to keep or revert it."""

    @property
    def is_foreign(self) -> bool:
        """Whether the text came from a file or another plan, which anyone may have written."""
        return self.source is not None and self.source.kind in ("file", "copy", "plan")


class Writing(BaseModel):
    text: str
    mark: Mark
    author_id: int
    origin: str
    at: datetime


class Cell(Writing):
    before: Writing | None = None
    """While it is pending: what reverting brings back."""
    rivals: list[Writing] = []
    """What others wrote here at the same time, kept until the teacher chooses."""

    def bare(self) -> Writing:
        return Writing(**{name: getattr(self, name) for name in Writing.model_fields})


class Move(BaseModel):
    """An agent's move of a line, which waits for review."""

    from_stage: Stage | None


class Line(BaseModel):
    id: int
    stage: Stage | None = None
    cells: dict[str, Cell] = {}
    removed: Mark | None = None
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
    def marks(self) -> list[Mark]:
        return list(dict.fromkeys(cell.mark for cell in self.cells.values()))


class Sheet(BaseModel):
    kind: Kind = "brief"
    sections: dict[Section, list[Line]] = {"header": [Line(id=HEADER)]}
    last_id: int = HEADER
    locked: list[Section] = []
    enriched_for: list[str] = []
    """The gaps that enrichment last tried to close. See `readiness.attempt`."""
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
        """Those that are in the plan. Tools count them from 1."""
        return [line for line in self.sections.get(section, []) if not line.removed]

    def every_line(self) -> Iterator[tuple[Section, Line]]:
        """Removed ones too."""
        return ((section, line) for section in SECTIONS for line in self.sections.get(section, []))

    def line(self, section: Section, id: int) -> Line:
        return next(line for line in self.sections[section] if line.id == id)

    def shown_lines(self, kind: Kind | None = None) -> Iterator[tuple[Section, Line]]:
        """Every line of the sections that this kind of plan shows; by default, its own kind."""
        shown = sections_of(kind or self.kind)
        return ((section, line) for section, line in self.every_line() if section in shown)

    def unreviewed_in(self, kind: Kind) -> int:
        """Lines, fields of the header and settings that wait for the teacher."""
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
                line.row
                for line in self.lines(section)
                if line.id == HEADER or line.values or section in FREE_TEXT
                if line.id == HEADER or not (reviewed_only and line.pending)
            ]
            for section in self.sections
        }
        plan = plan_from(self.kind, rows)
        if not self.header.text("period_minutes"):
            code = plan.standards[0].code if plan.standards else ""
            plan.period_minutes = usual_period(plan.grade, code)
        return plan
