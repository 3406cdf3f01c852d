"""Click-here fields (누름틀): a named stretch of text between two marks."""

from collections.abc import Iterator
from dataclasses import dataclass

from lessonplan.formats.owpml.paragraphs import (
    HP,
    Element,
    forget_layout,
    piece_text,
    remove,
    set_text,
)


@dataclass(frozen=True)
class ClickField:
    paragraph: Element
    begin: Element

    @property
    def name(self) -> str:
        return " ".join(self.begin.get("name", "").split())

    @property
    def text(self) -> str:
        """Until someone has typed in it, a field holds only its prompt."""
        if self.begin.get("dirty") != "1":
            return ""
        return "\n".join("".join(map(piece_text, pieces)) for _, pieces in self._contents())

    def write(self, text: str) -> None:
        """In the style of the text before the field, since a prompt is red and italic."""
        if not text and not self.text:
            return
        for paragraph, pieces in self._contents():
            for piece in pieces:
                remove(piece)
            forget_layout(paragraph)
        control = next(self.begin.iterancestors(f"{HP}ctrl"))
        piece = control.makeelement(f"{HP}t")
        set_text(piece, text)
        control.addnext(piece)
        self.begin.set("dirty", "1")

    def _contents(self) -> list[tuple[Element, list[Element]]]:
        """Each paragraph that it is in, with its pieces of text. With no end, it has none."""
        found: list[tuple[Element, list[Element]]] = []
        inside = False
        for paragraph in (self.paragraph, *self.paragraph.itersiblings(f"{HP}p")):
            found.append((paragraph, []))
            for child in paragraph.iterfind(f"{HP}run/*"):
                ends = (end.get("beginIDRef") for end in child.iterfind(f"{HP}fieldEnd"))
                inside = inside or self.begin.getparent() is child
                if inside and self.begin.get("id") in ends:
                    return found
                if inside and child.tag == f"{HP}t":
                    found[-1][1].append(child)
        return [(self.paragraph, [])]


def click_fields(paragraph: Element) -> Iterator[ClickField]:
    """Those that start in the paragraph, and have a name."""
    for begin in paragraph.iterfind(f"{HP}run/{HP}ctrl/{HP}fieldBegin[@type='CLICK_HERE']"):
        if (field := ClickField(paragraph, begin)).name:
            yield field
