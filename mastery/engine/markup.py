r"""Authors' text as safe HTML: Markdown, maths as MathML, and images from the site's own store.

Maths is `$x$`, `\(x\)`, `$$x$$` or `\[x\]`; "$5 or $10" is money. A few HTML tags are allowed, and
any other is shown as the text that it is, so `List<string>` survives.
"""

import html
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

IMAGES = "/mastery/images/"
"""An image's address is this and the SHA-256 of its bytes, so its name gives nothing away."""
IMAGE = re.compile(re.escape(IMAGES) + "([0-9a-f]{64})")
MATHS = re.compile(
    r"\$\$(?P<block>.+?)\$\$|\\\[(?P<display>.{1,2000}?)\\\]|\\\((?P<inline>.{1,2000}?)\\\)"
    r"|\$(?P<short>[^\s$](?:[^$]*?[^\s$\\])?)\$(?!\d)",
    re.DOTALL,
)
_HTML = (
    "a b bdi bdo blockquote br caption code dd del div dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li "
    "mark ol p pre rb rp rt ruby s small span strong sub sup table tbody td tfoot th thead tr u ul"
)
_MATHML = (
    "math menclose merror mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot "
    "mrow ms mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"
)
_MATHML_ATTRIBUTES = (
    "accent accentunder columnalign display displaystyle fence form largeop linethickness lspace "
    "mathvariant maxsize minsize movablelimits notation rspace scriptlevel stretchy width"
)
TAGS = {*_HTML.split(), *_MATHML.split()}
_CLEANER = nh3.Cleaner(
    tags=TAGS,
    attributes={
        **{tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML.split()},
        **{tag: {"colspan", "rowspan"} for tag in ("td", "th")},
        "a": {"href"},
        "img": {"src", "alt", "width"},
        "ol": {"start"},
        "*": {"dir", "lang"},
    },
    attribute_filter=lambda tag, name, value: (
        None if name == "src" and not IMAGE.fullmatch(value) else value
    ),
    url_schemes={"http", "https", "mailto"},
)
_ANCHOR = re.compile(r"(?<!\s)\s*+\{#([\w-]+)\}\s*$")


@lru_cache(maxsize=4096)
def render(text: str) -> str:
    """Sanitised HTML, in paragraphs. It has no script, style, id or outside image."""
    return _CLEANER.clean(_markdown().render(text)).strip()


def render_inline(text: str) -> str:
    """As `render`, but a lone paragraph comes without its <p>: for options and labels."""
    whole = render(text)
    lone = whole.startswith("<p>") and whole.endswith("</p>") and whole.count("<p>") == 1
    return whole[3:-4] if lone else whole


def portable(text: str) -> str:
    r"""Sanitised HTML for another program, which will typeset the maths left as \(…\)."""
    return _CLEANER.clean(_markdown().render(text, {"maths": "tex"})).strip()


@lru_cache(maxsize=4096)
def plain(text: str) -> str:
    """The words that a reader sees, on one line. Maths stays as its source; it is not HTML."""
    page = _markdown().render(text, {"maths": "source"})
    page = re.sub(r'<img\b[^>]*?\balt="([^"]+)"[^>]*>', r"[\1]", page)
    page = re.sub(r"<img\b[^>]*>", "[image]", page)
    page = re.sub(r"<(?:br|/p|/div|/li|/t[dh])\b[^>]*>", " ", page)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", page)).split())


@dataclass(frozen=True)
class Paragraph:
    anchor: str
    text: str
    """Markdown: one paragraph, heading, list, table or block of code."""


def paragraphs(text: str, prefix: str) -> list[Paragraph]:
    """A lesson's blocks. One that ends in {#name} has that anchor; the rest get `prefix-3`."""
    return list(_paragraphs(text, prefix))


@lru_cache(maxsize=512)
def _paragraphs(text: str, prefix: str) -> tuple[Paragraph, ...]:
    lines = re.split(r"\r\n?|\n", text)
    found: list[Paragraph] = []
    for token in _markdown().parse(text):
        if token.level or not token.map:
            continue
        block = "\n".join(lines[slice(*token.map)]).rstrip()
        named = _ANCHOR.search(block)
        if named and not named.start() and found:  # On a line of its own, after code or a table.
            found[-1] = Paragraph(named[1], found[-1].text)
        else:
            anchor = named[1] if named else f"{prefix}-{len(found) + 1}"
            found.append(Paragraph(anchor, _ANCHOR.sub("", block)))
    return tuple(found)


def top_headings(text: str) -> list[tuple[str, int, int]]:
    """Each first-level heading's words, its first line, and the line after its last."""
    tokens = _markdown().parse(text)
    return [
        (plain("# " + words.content.replace("\n", " ")), token.map[0], token.map[1])
        for token, words in pairwise(tokens)
        if (token.type, token.tag, token.level) == ("heading_open", "h1", 0) and token.map
    ]


@cache
def _markdown() -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("reference")
    parser.inline.ruler.before("escape", "maths", _find_maths)
    parser.add_render_rule("maths", _render_maths)
    parser.add_render_rule("html_inline", _render_html)
    parser.add_render_rule("html_block", _render_html)
    return parser


def _find_maths(state: StateInline, silent: bool) -> bool:
    found = MATHS.match(state.src, state.pos, state.posMax)
    if not found or not found.lastgroup:
        return False
    if not silent:
        token = state.push("maths", "math", 0)
        token.content, token.markup = found[found.lastgroup], found[0]
        alone = found[0] == state.src.strip()
        shown_apart = found.lastgroup == "display" or (found.lastgroup == "block" and alone)
        token.info = "block" if shown_apart else "inline"
    state.pos = found.end()
    return True


def _render_maths(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    token = tokens[index]
    return _typeset(token.content, token.markup, token.info, env)


def _typeset(tex: str, source: str, display: str, env: Any) -> str:
    if env.get("maths") == "source" or (env.get("maths") and source.startswith(("$$", "\\"))):
        return html.escape(source)
    if env.get("maths") == "tex":
        return html.escape(rf"\({tex}\)")
    from latex2mathml.converter import convert  # Its table of symbols is slow to load.

    try:
        return convert(tex, display=display)
    except Exception:  # Its errors share no base class. The source is still readable.
        return f"<code>{html.escape(tex)}</code>"


def _render_html(_: Any, tokens: Sequence[Token], index: int, __: Any, env: Any) -> str:
    def keep_if_known(tag: re.Match[str]) -> str:
        return tag[0] if (tag[1] or "").lower() in TAGS else "&lt;" + tag[0][1:]

    def typeset(found: re.Match[str]) -> str:
        if "<" in found[0]:
            return found[0]
        tex = html.unescape(found[found.lastgroup or 0])
        return _typeset(tex, html.unescape(found[0]), "inline", env)

    source = re.sub(r"(?s)<!--.*?(-->|$)", "", tokens[index].content)
    return MATHS.sub(typeset, re.sub(r"</?([A-Za-z][\w:-]*)?", keep_if_known, source))
