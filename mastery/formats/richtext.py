"""Other programs' HTML and plain text as Markdown that reads the same."""

import base64
import binascii
import html
import re
import textwrap
from collections.abc import Callable
from html.parser import HTMLParser
from urllib.parse import quote, unquote
from xml.etree.ElementTree import Element, SubElement

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
from mastery.engine import markup
from mastery.formats.entries import Entry

Files = Callable[[str], bytes | None]
"""Finds a file by the address that a question gives for it."""

MEDIA_LOST = gettext_noop("A script, drawing, sound or video was left out.")
MAX_DEPTH = 200
_VERBATIM = re.compile(r"(?s)(\$\$.+?\$\$|\\\(.{1,2000}?\\\)|\\\[.{1,2000}?\\\]|\{\{[^{}]+\}\})")
_SPECIAL = re.compile(r"[\\*`$|]|~(?=~)|<(?=[A-Za-z/!?])|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_LINE_START = re.compile(r"(?m)^(?:\d+(?=[.)](?: |$))|(?=>|#+(?: |$)|[-+](?: |$)|[-=][-= ]*$))")
_VOID = {"area", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "wbr"}
_BLOCKS = {"p", "div", "section", "blockquote", "center", "figure", "dd", "dt", "hr", "prompt"}
_INLINE = {"b", "strong", "i", "em", "u", "s", "sub", "sup", "code", "kbd", "ruby", "rt", "rp"}
_UNSEEN = {"style", "head", "title", "annotation", "annotation-xml", "xml"}
_MEDIA = {"script", "canvas", "video", "audio", "iframe", "embed", "object", "svg", "applet"}
_ENDS_WITH_NEXT = {"li": {"li"}, "td": {"td", "th", "tr"}, "th": {"td", "th", "tr"}, "tr": {"tr"}}
_LOOKS_HTML = re.compile(rf"(?i)</(?:{'|'.join(markup.TAGS)}|font)>|<(?:br|img|hr)\b|&#?\w+;")


def no_files(address: str) -> None:
    return None


def from_text(text: str) -> str:
    """Text that means only itself, apart from maths between $$ or in \\( \\)."""
    return _tidy(_line_starts(_escape(re.sub(r"(?m)^[ \t]+", "", text))).replace("\n", "  \n"))


def from_html(source: str, entry: Entry, files: Files = no_files) -> str:
    parser = _Tree()
    try:
        parser.feed(source)
        parser.close()
    except AssertionError:  # How Python's parser meets a "<![" that opens nothing.
        raise ValueError(_("Its HTML has a stray “<![”.")) from None
    return from_tree(parser.open[0], entry, files)


def from_either(text: str, entry: Entry, files: Files = no_files) -> str:
    """For text of no stated format, which may or may not be HTML."""
    return from_html(text, entry, files) if _LOOKS_HTML.search(text) else from_text(text)


def from_markdown(text: str, entry: Entry, files: Files = no_files) -> str:
    """Markdown stays as it is, but its images move to the site's store."""

    def move(found: re.Match[str]) -> str:
        return found[0] if markup.IMAGE.match(found[2]) else image(found[2], found[1], entry, files)

    return re.sub(r"!\[([^\]]{0,1000})\]\(([^)\s]++)[^)]{0,1000}\)", move, text).strip()


def from_tree(element: Element, entry: Entry, files: Files = no_files) -> str:
    return _tidy(_Writer(entry, files).inside(element))


def _escape(text: str) -> str:
    pieces = _VERBATIM.split(text)
    pieces[::2] = [_SPECIAL.sub(r"\\\g<0>", each).replace("](", "]&#40;") for each in pieces[::2]]
    return "".join(pieces)


def _line_starts(text: str) -> str:
    return _LINE_START.sub(r"\g<0>\\", text)


def _tidy(text: str) -> str:
    return re.sub(r"(?<![ \xa0])[ \xa0]*+\n(?:[ \xa0]*\n)+", "\n\n", text).strip()


def image(address: str, alt: str, entry: Entry, files: Files) -> str:
    if address.startswith("data:"):
        shown = entry.keep_image(from_base64(unquote(address.partition(",")[2])), "(data:)")
    else:
        shown = entry.keep_image(files(unquote(address.partition("?")[0])), address)
    alt = " ".join(re.sub(r"[\[\]\\]", " ", alt).split())
    name = alt or address.partition("?")[0].rpartition("/")[2][:60]
    return f"![{alt}]({shown})" if shown else _escape(f"[missing image: {name}]")


def from_base64(text: str) -> bytes:
    try:
        return base64.b64decode(text + "==")
    except (binascii.Error, ValueError):
        return b""


class _Tree(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.open = [Element("div")]

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        while tag in _ENDS_WITH_NEXT.get(self.open[-1].tag, ()):
            self.open.pop()
        if len(self.open) > MAX_DEPTH:
            raise ValueError(
                _("Its HTML is nested more than %(limit)s deep.") % {"limit": MAX_DEPTH}
            )
        element = SubElement(self.open[-1], tag, {name: value or "" for name, value in attrs})
        if tag not in _VOID:
            self.open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if any(element.tag == tag for element in self.open[1:]):
            while self.open.pop().tag != tag:
                pass

    def handle_data(self, data: str) -> None:
        parent = self.open[-1]
        if len(parent):
            parent[-1].tail = (parent[-1].tail or "") + data
        else:
            parent.text = (parent.text or "") + data


class _Writer:
    def __init__(self, entry: Entry, files: Files) -> None:
        self.entry, self.files = entry, files

    def inside(self, element: Element) -> str:
        text = ""
        for piece in (element.text, *(each for child in element for each in (child, child.tail))):
            if isinstance(piece, Element):
                text += self.whole(piece)
            elif piece:
                words = _escape(re.sub(r"[ \t\r\n]+", " ", piece))
                text += words if text[-1:].strip("\n") else _line_starts(words.lstrip(" "))
        # A paragraph swallows the space before it; an inline element must keep it.
        return (
            " " + text
            if element.tag not in _BLOCKS and (element.text or "x")[0].isspace()
            else text
        )

    def whole(self, element: Element) -> str:
        tag = element.tag
        if tag in _UNSEEN:
            return ""
        if tag == "img" or (tag == "object" and element.get("type", "").startswith("image")):
            return self.image(element)
        if tag in _MEDIA:
            self.entry.lose(_(MEDIA_LOST))
            return ""
        if tag == "br":
            return "  \n"
        if tag == "pre":
            return f"\n\n````\n{_preformatted(element).strip(chr(10))}\n````\n\n"
        if tag == "table":
            return f"\n\n{self.raw(element)}\n\n"
        if tag == "math":
            return self.raw(element)
        if tag in ("ul", "ol"):
            return self.items(element)
        return self.wrapped(element, self.inside(element))

    def wrapped(self, element: Element, text: str) -> str:
        tag, words = element.tag, text.strip()
        if re.fullmatch("h[1-6]", tag) and words:
            return f"\n\n<strong>{words}</strong>\n\n"
        if tag in _BLOCKS or tag == "li":
            return f"\n\n{words}\n\n"
        if not words or "\n\n" in text:
            return text
        if tag in _INLINE:
            return text.replace(words, f"<{tag}>{words}</{tag}>", 1)
        if tag == "a" and element.get("href", "").startswith(("http://", "https://")):
            return text.replace(words, f"[{words}]({quote(element.attrib['href'], ':/?&=#%+')})", 1)
        return text

    def items(self, element: Element) -> str:
        mark = "1. " if element.tag == "ol" else "- "
        texts = (_tidy(self.whole(child)) for child in element)
        lines = (mark + textwrap.indent(text, " " * len(mark)).lstrip() for text in texts if text)
        return "\n\n" + "\n".join(lines) + "\n\n"

    def image(self, element: Element) -> str:
        if tex := element.get("data-equation-content"):  # Canvas draws its formulas as images.
            return rf"\({tex}\)"
        address = element.get("src") or element.get("data", "")
        return image(address, element.get("alt", ""), self.entry, self.files)

    def raw(self, element: Element) -> str:
        """Tables and MathML stay HTML, on one line, since Markdown cannot say all that they do."""
        tag = element.tag
        if tag in _UNSEEN | _MEDIA or tag == "img":
            return markup.render_inline(self.whole(element))
        inner = _as_html(element.text) + "".join(self.raw(c) + _as_html(c.tail) for c in element)
        if tag not in markup.TAGS or tag in ("span", "a"):
            return inner
        kept = ("colspan", "rowspan", "mathvariant", "display")
        attributes = "".join(f' {k}="{html.escape(v)}"' for k, v in element.items() if k in kept)
        return f"<{tag}>" if tag in _VOID else f"<{tag}{attributes}>{inner}</{tag}>"


def _as_html(text: str | None) -> str:
    return html.escape(re.sub(r"\s+", " ", text or ""), quote=False).replace("*", "&#42;")


def _preformatted(element: Element) -> str:
    inner = "".join(_preformatted(child) + (child.tail or "") for child in element)
    return "\n" if element.tag == "br" else (element.text or "") + inner
