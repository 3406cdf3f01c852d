"""One field of one line of a plan, as the page shows it."""

from __future__ import annotations

import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from lessonplan.engine.blocks import (
    Paragraph,
    parse,
)
from lessonplan.engine.sections import (
    MINUTES,
    SIDES,
    holds_markdown,
)
from lessonplan.models import labels
from lessonplan.services import editing
from lessonplan.state import Cell
from lessonplan.views.drawn_text import as_html

if TYPE_CHECKING:
    from lessonplan.views.paper import Attribution, Row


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
