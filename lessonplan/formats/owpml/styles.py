"""The styles that a file's header defines, and that its text refers to by id."""

import re
from collections.abc import Container
from copy import deepcopy
from dataclasses import dataclass

from lessonplan.formats.owpml.paragraphs import Element, StyleIds, number

BLACK = "#000000"
SIDES = ("top", "right", "bottom", "left")


@dataclass(frozen=True)
class CharacterStyle:
    size: int = 1000
    colour: str = BLACK
    bold: bool = False
    italic: bool = False
    underline: bool = False
    serif: bool = False


@dataclass(frozen=True)
class ParagraphStyle:
    align: str = "JUSTIFY"
    line_percent: int = 160
    left: int = 0
    indent: int = 0
    before: int = 0
    after: int = 0
    listed: bool = False


@dataclass(frozen=True)
class Border:
    kind: str
    millimetres: float
    colour: str


@dataclass(frozen=True)
class Fill:
    colour: str | None = None
    borders: tuple[Border | None, ...] = (None,) * len(SIDES)


class Styles:
    def __init__(self, header: Element) -> None:
        self.added: dict[tuple[str, str], str] = {}
        """The ids of the fills that the header has gained, by their original and open side."""
        self.letters: dict[str, CharacterStyle] = {}
        self.shapes: dict[str, ParagraphStyle] = {}
        self.fills: dict[str, Fill] = {}
        self._header = header
        self.reread()

    def reread(self) -> None:
        """Read the styles that the header has gained."""

        def new(tag: str, known: Container[str]) -> dict[str, Element]:
            found = self._header.iter(f"{{*}}{tag}")
            return {id: each for each in found if (id := each.get("id", "")) not in known}

        fonts = self._header.iterfind(".//{*}fontface[@lang='HANGUL']/{*}font")
        serif = {f.get("id") for f in fonts if re.search("바탕|명조|궁서", f.get("face", ""))}
        self.letters |= {id: _letters(e, serif) for id, e in new("charPr", self.letters).items()}
        self.shapes |= {id: _shape(e) for id, e in new("paraPr", self.shapes).items()}
        self.fills |= {id: _fill(e) for id, e in new("borderFill", self.fills).items()}

    def open_side(self, cell: Element, side: str) -> None:
        """Take away one of a cell's borders. Ids go by position, so a new fill is appended."""
        old, fills = cell.get("borderFillIDRef", ""), self._header.find(".//{*}borderFills")
        if fills is None or self.fills.get(old, Fill()).borders[SIDES.index(side)] is None:
            return
        if (old, side) not in self.added:
            made = deepcopy(next(fill for fill in fills if fill.get("id") == old))
            new = self.added[old, side] = str(max(number(fill, "id") for fill in fills) + 1)
            made.set("id", new)
            made.findall(f"{{*}}{side}Border")[0].set("type", "NONE")
            fills.append(made)
            fills.set("itemCnt", str(len(fills)))
            self.fills[new] = _fill(made)
        cell.set("borderFillIDRef", self.added[old, side])

    def shading(self, cell: Element) -> str | None:
        colour = self.fills.get(cell.get("borderFillIDRef", ""), Fill()).colour
        return None if colour == "#FFFFFF" else colour

    def for_writing(self, style: StyleIds, *, prose: bool) -> StyleIds:
        """The nearest style that the file already has in black and, for prose, not centred.

        Sample text is often coloured, and an empty box is often centred.
        """
        shape_id, letters_id = style.paragraph, style.letters
        shape, letters = (
            self.shapes.get(shape_id, ParagraphStyle()),
            self.letters.get(letters_id, CharacterStyle()),
        )
        if prose and shape.align not in ("LEFT", "JUSTIFY"):
            flush = {
                key: (abs(s.left) + abs(s.indent) + s.before + s.after, s.line_percent)
                for key, s in self.shapes.items()
                if s.align in ("LEFT", "JUSTIFY") and not s.listed and s.line_percent >= 120
            }
            shape_id = min(flush, key=flush.__getitem__, default=shape_id)
        if letters.colour != BLACK:
            black = {
                key: (s.bold + s.italic + s.underline, abs(s.size - letters.size))
                for key, s in self.letters.items()
                if s.colour == BLACK
            }
            letters_id = min(black, key=black.__getitem__, default=letters_id)
        return StyleIds(shape_id, letters_id)


def _attribute(element: Element, path: str, name: str, default: str = "") -> str:
    found = element.find(path)
    return default if found is None else found.get(name, default)


def _colour(text: str) -> str | None:
    return text.upper() if re.fullmatch("#[0-9A-Fa-f]{6}", text) else None


def _letters(element: Element, serif: set[str | None]) -> CharacterStyle:
    return CharacterStyle(
        size=number(element, "height", 1000),
        colour=_colour(element.get("textColor", "")) or BLACK,
        bold=element.find("{*}bold") is not None,
        italic=element.find("{*}italic") is not None,
        underline=_attribute(element, "{*}underline", "type", "NONE") != "NONE",
        serif=_attribute(element, "{*}fontRef", "hangul") in serif,
    )


def _shape(element: Element) -> ParagraphStyle:
    def margin(name: str) -> int:
        return number(element.find(f".//{{*}}margin/{{*}}{name}"), "value")

    return ParagraphStyle(
        align=_attribute(element, "{*}align", "horizontal", "JUSTIFY"),
        line_percent=number(element.find(".//{*}lineSpacing[@type='PERCENT']"), "value", 160),
        left=margin("left"),
        indent=margin("intent"),
        before=margin("prev"),
        after=margin("next"),
        listed=_attribute(element, "{*}heading", "type", "NONE") != "NONE",
    )


def _fill(element: Element) -> Fill:
    colour = _colour(_attribute(element, ".//{*}winBrush", "faceColor"))
    return Fill(colour, tuple(_border(element.find(f"{{*}}{side}Border")) for side in SIDES))


def _border(element: Element | None) -> Border | None:
    if element is None or (kind := element.get("type", "NONE")) == "NONE":
        return None
    width = re.match(r"\d{1,2}(\.\d+)?", element.get("width", ""))
    colour = _colour(element.get("color", "")) or BLACK
    return Border(kind, float(width[0]) if width else 0.12, colour)
