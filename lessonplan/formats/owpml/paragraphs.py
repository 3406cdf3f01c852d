"""Reading and writing the text of paragraphs."""

from collections.abc import Iterator
from dataclasses import dataclass

from lxml import etree

from lessonplan.engine.text import clean

Element = etree._Element
HP = "{http://www.hancom.co.kr/hwpml/2011/paragraph}"

_MARKS = {f"{HP}tab": "\t", f"{HP}lineBreak": "\n", f"{HP}nbSpace": " ", f"{HP}fwSpace": " "}
# Hancom Office itself gives this id to many paragraphs, so it need not be unique.
_NO_ID = "2147483648"


@dataclass(frozen=True)
class StyleIds:
    """The ids of a paragraph's style and of its character style."""

    paragraph: str
    letters: str

    @classmethod
    def of(cls, paragraph: Element) -> "StyleIds":
        runs = paragraph.findall(f"{HP}run")
        run = next((run for run in runs if run_text(run).strip()), runs[0] if runs else None)
        letters = "0" if run is None else run.get("charPrIDRef", "0")
        return cls(paragraph.get("paraPrIDRef", "0"), letters)


def units(millimetres: float) -> int:
    """The format counts in 1/7200 of an inch."""
    return round(millimetres * 7200 / 25.4)


def number(element: Element | None, name: str, default: int = 0) -> int:
    try:
        return default if element is None else int(element.get(name, default))
    except ValueError:
        return default


def piece_text(piece: Element) -> str:
    """The text of one `hp:t`."""
    marks = (_MARKS.get(str(mark.tag), "") + (mark.tail or "") for mark in piece)
    return (piece.text or "") + "".join(marks)


def run_text(run: Element) -> str:
    return "".join(piece_text(piece) for piece in run.iterfind(f"{HP}t"))


def text_of(paragraph: Element) -> str:
    """A paragraph's own text, without that of the tables in it."""
    return "".join(run_text(run) for run in paragraph.iterfind(f"{HP}run"))


def objects_in(paragraph: Element) -> Iterator[Element]:
    """Its tables, pictures, shapes and page settings."""
    for child in paragraph.iterfind(f"{HP}run/*"):
        if child.tag not in (f"{HP}t", f"{HP}ctrl"):
            yield child


def new_paragraphs(text: str, style: StyleIds) -> list[Element]:
    """One paragraph for each line. None has cached layout, so the reader lays it out."""
    made = []
    for line in clean(text).split("\n"):
        paragraph = etree.Element(f"{HP}p", id=_NO_ID, paraPrIDRef=style.paragraph, styleIDRef="0")
        paragraph.attrib.update({"pageBreak": "0", "columnBreak": "0", "merged": "0"})
        run = etree.SubElement(paragraph, f"{HP}run", charPrIDRef=style.letters)
        set_text(etree.SubElement(run, f"{HP}t"), line)
        made.append(paragraph)
    return made


def add_after(paragraph: Element, text: str, style: StyleIds) -> None:
    for made in reversed(new_paragraphs(text, style)):
        paragraph.addnext(made)


def splice(paragraph: Element, start: int, end: int, text: str) -> None:
    """Replace part of a paragraph's text with one line, and keep the style of the rest."""
    at, placed = 0, False
    for piece in paragraph.iterfind(f"{HP}run/{HP}t"):
        old = piece_text(piece)
        first, last = start - at, end - at
        at += len(old)
        if last < 0 or first > len(old) or (first == len(old) and last > first):
            continue
        set_text(piece, old[: max(first, 0)] + ("" if placed else clean(text)) + old[last:])
        placed = True
    forget_layout(paragraph)


def forget_layout(paragraph: Element) -> None:
    """Drop the cached line layout: when it is stale, Hancom Office overprints or hangs."""
    for cache in paragraph.findall(f"{HP}linesegarray"):
        paragraph.remove(cache)


def remove(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


def set_text(piece: Element, text: str) -> None:
    piece.clear(keep_tail=True)
    for row, line in enumerate(text.split("\n")):
        for column, words in enumerate(line.split("\t")):
            if column:
                etree.SubElement(piece, f"{HP}tab", width="4000", leader="0", type="1").tail = words
            elif row:
                etree.SubElement(piece, f"{HP}lineBreak").tail = words
            else:
                piece.text = words
