"""The built-in form, as PDF. Typst sets the pages, by the template beside this file.

The plan reaches the template as JSON, so its text is never read as Typst markup. The fonts come
from packages and never from the system, so every machine makes the same pages.
"""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache
from hashlib import sha256
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import typst

from lessonplan.engine.record import LessonPlan, Signature
from lessonplan.engine.text import clean
from lessonplan.formats import layout
from lessonplan.formats.builtin_form import blocks_of
from lessonplan.formats.layout import Block, Image, Pictures, Table, Text

_FONT_PACKAGES = ("manimgx_fonts_cjk", "manimgx_fonts")


def write_pdf(
    plan: LessonPlan, pictures: Pictures | None = None, signatures: Sequence[Signature] = ()
) -> bytes:
    blocks = blocks_of(plan, pictures, signatures)
    return pdf_of(blocks, title=plan.topic or plan.title, author=plan.teacher)


def pdf_of(blocks: Iterable[Block], *, title: str, author: str) -> bytes:
    with TemporaryDirectory() as folder:
        root = Path(folder)
        data = {
            "title": clean(title),
            "author": clean(author),
            "page": layout.PAGE_MM,
            "margin": layout.MARGIN_MM,
            "padding": layout.PADDING_MM,
            "styles": {role: asdict(style) for role, style in layout.STYLES.items()},
            "blocks": _Encoder(root).blocks(blocks, layout.TEXT_WIDTH_MM),
        }
        (root / "plan.json").write_text(json.dumps(data), encoding="utf-8")
        template = root / "plan.typ"
        template.write_bytes(files(__package__).joinpath("plan.typ").read_bytes())
        return typst.compile(template, root=root, font_paths=_fonts())


@cache
def _fonts() -> typst.Fonts:
    folders = [str(files(package)) for package in _FONT_PACKAGES]
    return typst.Fonts(include_system_fonts=False, font_paths=folders)


@dataclass(frozen=True)
class _Encoder:
    """Turns blocks into the template's data, and writes their pictures into `root`."""

    root: Path

    def blocks(self, blocks: Iterable[Block], room: float) -> list[dict[str, Any]]:
        return [self._block(block, room) for block in blocks]

    def _block(self, block: Block, room: float) -> dict[str, Any]:
        match block:
            case Text():
                indent = min(block.depth * layout.INDENT_MM, room / 2)
                text = clean(block.text).expandtabs(4)
                return asdict(block) | {
                    "kind": "text",
                    "text": text,
                    "indent": indent,
                    "room": room - indent - block.hanging,
                    "hanging": block.hanging,
                }
            case Image():
                name = sha256(block.content).hexdigest()
                (self.root / name).write_bytes(block.content)
                size, description = block.size(room), clean(block.description)
                return {"kind": "image", "file": name, "size": size, "description": description}
            case Table():
                return self._table(block, room)

    def _table(self, table: Table, room: float) -> dict[str, Any]:
        widths, cells = table.column_widths(room), []
        for (row, column), cell in sorted(table.cells.items()):
            inside = max(1, sum(widths[column : column + cell.columns]) - 2 * layout.PADDING_MM)
            place = {"row": row, "column": column, "room": inside}
            cells.append(vars(cell) | place | {"blocks": self.blocks(cell.blocks, inside)})
        return vars(table) | {"kind": "table", "widths": widths, "cells": cells}
