"""A plan as the page shows it: parts, rows and boxes, each with its controls' arguments."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache
from typing import Any, NamedTuple

from django.template.loader import render_to_string
from django.utils import formats, timezone
from django.utils.functional import cached_property
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Viewer
from lessonplan.engine.blocks import (
    Block,
    Paragraph,
    has_marker,
    is_row,
    parse,
    parse_each,
    picture_keys,
)
from lessonplan.engine.record import STAGES, Stage
from lessonplan.engine.sections import (
    FIELDS,
    FREE_TEXT,
    MINUTES,
    SECTIONS,
    SIDES,
    Section,
    holds_markdown,
    sections_of,
)
from lessonplan.engine.standards import key
from lessonplan.models import Comment, Standard, labels
from lessonplan.services import editing
from lessonplan.state import Cell, Edit, Line, PlanState
from lessonplan.views.drawn_text import as_html
from lessonplan.workbench import lessonplan


@dataclass(frozen=True)
class Attribution:
    """Who wrote a text and when, as shown beside it."""

    by: str
    label: str
    detail: str


@lru_cache(maxsize=1024)
def _day(day: date, language: str) -> str:
    return formats.date_format(day)


@dataclass
class Paper:
    viewer: Viewer[PlanState]

    @cached_property
    def parts(self) -> dict[Section, "Part"]:
        return {section: Part(self, section) for section in SECTIONS}

    @property
    def is_mine(self) -> bool:
        """Whether this person may write on it."""
        return (
            self.viewer.member.role == lessonplan.owner_role and not self.viewer.document.archived
        )

    @cached_property
    def comments(self) -> list[Comment]:
        return list(Comment.objects.filter(document=self.viewer.document).select_related("author"))

    @cached_property
    def listed(self) -> list[Standard]:
        codes = [key(line.text("code")) for line in self.viewer.state.lines("standards")]
        return list(Standard.objects.filter(code_key__in=codes))

    @cached_property
    def _writers(self) -> Mapping[int, User]:
        cells = (cell for _, line in self.viewer.state.every_line() for cell in line.cells.values())
        ids = {each.author_id for cell in cells for each in (cell, *cell.rivals)}
        return self.viewer.user.and_others(ids)

    def credit(self, edit: Edit) -> Attribution:
        when = _day(timezone.localdate(edit.at), get_language())
        detail = [str(self._writers.get(edit.author_id, "")), when]
        return Attribution(edit.mark.by, labels.mark(edit.mark), " · ".join(filter(None, detail)))


@dataclass
class Part:
    paper: Paper
    name: Section

    @property
    def label(self) -> str:
        return str(labels.SECTIONS[self.name])

    @property
    def locked(self) -> bool:
        return self.name in self.paper.viewer.state.locked

    @property
    def editable(self) -> bool:
        is_the_units = editing.is_the_units(self.paper.viewer, self.name)
        return self.paper.is_mine and not self.locked and not is_the_units

    @property
    def columns(self) -> list[tuple[str, str]]:
        """The columns of a section that is a table. A list has none."""
        fields = () if "text" in FIELDS[self.name] else FIELDS[self.name]
        return [(field, str(labels.FIELDS[field])) for field in fields]

    @cached_property
    def lines(self) -> list[Line]:
        return self.paper.viewer.state.lines(self.name)

    @cached_property
    def rows(self) -> list["Row"]:
        """Its lines, including those whose removal waits for review."""
        lines = self.paper.viewer.state.sections.get(self.name, [])
        return [Row(self, line) for line in lines if not line.removed or line.pending]

    @cached_property
    def blocks(self) -> dict[int, list[Block]]:
        """By line. An item's depth depends on the lines above it."""
        texts = (line.markdown("text") for line in self.lines)
        return dict(zip((line.id for line in self.lines), parse_each(texts), strict=True))

    @property
    def stages(self) -> list[tuple[Stage, str, list["Row"]]]:
        return [
            (stage, str(labels.STAGES[stage]), [r for r in self.rows if r.line.stage == stage])
            for stage in STAGES
        ]

    @property
    def is_waiting(self) -> bool:
        shown = self.name in sections_of(self.paper.viewer.state.kind)
        return shown and any(row.line.pending for row in self.rows)

    @property
    def has_answers(self) -> bool:
        return any(line.text("students") for line in self.lines)

    @property
    def is_free_text(self) -> bool:
        return self.name in FREE_TEXT

    @property
    def open_comments(self) -> int:
        return sum(each.section == self.name and not each.resolved for each in self.paper.comments)


@dataclass
class Row:
    part: Part
    line: Line

    @cached_property
    def boxes(self) -> dict[str, "Box"]:
        return {field: Box(self, field) for field in FIELDS[self.part.name]}

    @property
    def turns(self) -> list[list["Box"]]:
        """An activity's pairs of boxes, and for its author a blank pair in which to go on."""
        count = max(len(self.line.turns(side)) for side in SIDES) + self.part.editable
        return [[Box(self, side, turn) for side in SIDES] for turn in range(count)]

    @property
    def needs_bullet(self) -> bool:
        if self.part.is_free_text or self.line.text("code"):
            return False
        first = self.line.text("text").partition("\n")[0]
        return not (has_marker(first) or is_row(first) or picture_keys(first))

    @property
    def credits(self) -> list[Attribution]:
        credits = map(self.part.paper.credit, self.line.cells.values())
        return list({credit.label: credit for credit in credits}.values())

    @property
    def review(self) -> dict[str, Any] | None:
        return {"line": self.line.id} if self.line.pending else None

    @property
    def doubt(self) -> str:
        """The warning to show beside a standard: "unlisted", "damaged" or none."""
        code = key(self.line.text("code"))
        listed = [each for each in self.part.paper.listed if each.code_key == code]
        if code and not listed:
            return "unlisted"
        damaged = any(each.doubtful and each.text == self.line.text("text") for each in listed)
        return "damaged" if damaged else ""

    @property
    def up(self) -> dict[str, Any] | None:
        peers, at = self._place
        return self._move(self.line.stage, peers[at - 1]) if at else self._to_stage(-1)

    @property
    def down(self) -> dict[str, Any] | None:
        peers, at = self._place
        if at + 1 == len(peers):
            return self._to_stage(+1)
        return self._move(self.line.stage, next(iter(peers[at + 2 :]), None))

    @cached_property
    def _place(self) -> tuple[list[Line], int]:
        peers = [line for line in self.part.lines if line.stage == self.line.stage]
        return peers, [line.id for line in peers].index(self.line.id)

    def _to_stage(self, step: int) -> dict[str, Any] | None:
        """To the end of the stage before, or the start of the one after."""
        at = STAGES.index(self.line.stage) + step if self.line.stage else -1
        if not 0 <= at < len(STAGES):
            return None
        there = (line for line in self.part.lines if line.stage == STAGES[at] and step > 0)
        return self._move(STAGES[at], next(there, None))

    def _move(self, stage: Stage | None, before: Line | None) -> dict[str, Any]:
        return {"line": self.line.id, "stage": stage, "before": before.id if before else None}


class ShownBox(NamedTuple):
    """All that paper/box.html reads."""

    id: str
    kind: str
    address: str
    label: str
    text: str
    drawn: str
    before: str
    pending_by: str
    rivals: str
    is_mine: bool
    is_number: bool
    readonly: bool
    holds_markdown: bool


@dataclass
class Box:
    row: Row
    field: str
    turn: int | None = None

    @property
    def id(self) -> str:
        return f"box-{self.row.line.id}-{self.field}" + (f"-{self.turn}" if self.turn else "")

    @property
    def readonly(self) -> bool:
        part = self.row.part
        return part.locked or editing.is_the_units(part.paper.viewer, part.name, self.field)

    @property
    def holds_markdown(self) -> bool:
        return holds_markdown(self.row.part.name, self.field)

    @cached_property
    def drawn(self) -> str:
        """Blank for text that reads just as it was typed."""
        if not (self.holds_markdown and self.cell and self.cell.mark.markdown):
            return ""
        part = self.row.part
        blocks = (self.field == "text" and part.blocks.get(self.row.line.id)) or parse(self.text)
        if blocks == [Paragraph(line) for line in self.text.split("\n")]:
            return ""
        return as_html(blocks, part.paper.viewer.document.pk)

    @property
    def label(self) -> str:
        if self.turn:
            side = _("Teacher, turn %(n)d") if self.field == SIDES[0] else _("Students, turn %(n)d")
            return side % {"n": self.turn + 1}
        return self.row.part.label if self.field == "text" else str(labels.FIELDS[self.field])

    @property
    def cell(self) -> Cell | None:
        return self.row.line.cells.get(self.field)

    @property
    def text(self) -> str:
        if self.turn is None:
            return self.row.line.text(self.field)
        return "".join(self.row.line.turns(self.field)[self.turn : self.turn + 1])

    @property
    def is_number(self) -> bool:
        return self.field in MINUTES

    @property
    def address(self) -> dict[str, Any]:
        turn = {} if self.turn is None else {"turn": self.turn}
        return {"line": self.row.line.id, "field": self.field, **turn}

    @property
    def credits(self) -> list[Attribution]:
        cell = self.cell
        return [self.row.part.paper.credit(cell)] if cell and (cell.text or self.review) else []

    @property
    def review(self) -> dict[str, Any] | None:
        return self.address if self.cell and self.cell.mark.pending else None

    @property
    def shown(self) -> ShownBox:
        paper, cell = self.row.part.paper, self.cell
        context = {"viewer": paper.viewer, "box": self}
        return ShownBox(
            id=self.id,
            kind="later" if self.turn else self.field,
            address=json.dumps(self.address),
            label=self.label,
            text=self.text,
            drawn=self.drawn,
            before=cell.before.text if cell and cell.before and not self.turn else "",
            pending_by=cell.mark.by if cell and cell.mark.pending else "",
            rivals=render_to_string("lessonplan/paper/rivals.html", context) if self.rivals else "",
            is_mine=paper.is_mine,
            is_number=self.is_number,
            readonly=self.readonly,
            holds_markdown=self.holds_markdown,
        )

    @property
    def rivals(self) -> list[tuple[str, Attribution]]:
        rivals = self.cell.rivals if self.cell and not self.turn else []
        return [(each.text, self.row.part.paper.credit(each)) for each in rivals]
