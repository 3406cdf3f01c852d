"""A plan's text as blocks: paragraphs, list items, tables and pictures.

The text is a small part of Markdown. Every line is a paragraph, a list keeps the numbers that
were typed, and a backslash before a line keeps it from being read as anything else.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

MAX_DEPTH = 5
MAX_COLUMNS = 20
TURN_BREAK = "---"
"""On a line of its own in an activity, it ends one turn of the teacher or of the students."""

_LETTER = "[가나다라마바사아자차카타파하]"
# In the order in which Korean documents nest them.
_MARKERS = (
    r"\d{1,2}\.",
    rf"{_LETTER}\.",
    r"\d{1,2}\)",
    rf"{_LETTER}\)",
    r"\(\d{1,2}\)",
    rf"\({_LETTER}\)",
    "[①-⑳]",
    "[•◦○●▪■□◉▶*]",
    "[-·]",
)
_ITEM = re.compile(rf"(\s*)(?:{'|'.join(f'({each})' for each in _MARKERS)})[ \t]+(\S.*)")
_DATE = re.compile(r"\s*\d{1,2}\. ?\d{1,2}\.")
_PICTURE = re.compile(r"\s*!\[(.*)\]\(picture:([0-9a-f]{16})\)\s*")
_ROW = re.compile(r"\s*\|(.*)\|\s*")
_RULE = re.compile(r"\s*\|(\s*:?-+:?\s*\|)+\s*")


@dataclass(frozen=True)
class Paragraph:
    text: str


@dataclass(frozen=True)
class Item:
    marker: str
    """As it is printed: 가., 1) or •."""
    text: str
    depth: int = 0


@dataclass(frozen=True)
class Table:
    rows: tuple[tuple[str, ...], ...]
    """All of one length. A cell is plain text, and may hold line breaks."""
    headed: bool = True


@dataclass(frozen=True)
class Picture:
    key: str
    """Names one of the plan's stored pictures."""
    caption: str = ""


Block = Paragraph | Item | Table | Picture


def parse(text: str) -> list[Block]:
    return _parse(text, [])


def parse_each(texts: Iterable[str]) -> list[list[Block]]:
    """A section's lines, through which its lists run on."""
    parents: list[tuple[int, int]] = []
    return [_parse(text, parents) for text in texts]


def _parse(text: str, parents: list[tuple[int, int]]) -> list[Block]:
    blocks: list[Block] = []
    for are_rows, group in groupby(text.split("\n"), is_row):
        lines = list(group)
        if are_rows and (table := _table(lines)):
            blocks.append(table)
        else:
            blocks += [_block(line, parents) for line in lines]
    return blocks


def _block(line: str, parents: list[tuple[int, int]]) -> Block:
    """`parents` holds the indent and the marker's rank of each item that is still open."""
    if picture := _PICTURE.fullmatch(line):
        return Picture(picture[2], " ".join(picture[1].split()))
    if item := _item(line):
        indent, *markers, text = item.groups()
        rank, marker = next((rank, each) for rank, each in enumerate(markers) if each)
        place = (len(indent.expandtabs(4)), rank)
        parents[:] = [*(parent for parent in parents if parent < place), place]
        return Item(marker.replace("*", "•"), text, min(len(parents) - 1, MAX_DEPTH))
    if line[:1].strip():
        parents.clear()
    return Paragraph(line[1:] if line.startswith("\\") and _is_markup(line[1:]) else line)


def _item(line: str) -> re.Match[str] | None:
    return None if _DATE.match(line) else _ITEM.fullmatch(line)


def _table(lines: list[str]) -> Table | None:
    if len(lines) < 2:  # |a| + |b| is no table.
        return None
    headed = bool(_RULE.fullmatch(lines[1]))
    rows = [
        [_cell(cell) for cell in re.split(r"(?<!\\)\|", line.strip()[1:-1])]
        for line in [lines[0], *lines[1 + headed :]]
    ]
    width = max(map(len, rows))
    if width > MAX_COLUMNS:
        return None
    return Table(tuple((*row, *[""] * (width - len(row))) for row in rows), headed)


def _cell(text: str) -> str:
    return re.sub(r"<br ?/?>", "\n", text.replace("\\|", "|")).strip()


def _is_markup(line: str) -> bool:
    line = line.lstrip("\\")
    marked = _item(line) or _PICTURE.fullmatch(line) or _ROW.fullmatch(line)
    return bool(marked) or line.strip() == TURN_BREAK


def escape(text: str, *, but_lists: bool = False) -> str:
    """Markdown that prints as this plain text."""
    return "\n".join(
        f"\\{line}" if _is_markup(line) and not (but_lists and is_item(line)) else line
        for line in text.split("\n")
    )


def markdown(blocks: Iterable[Block]) -> str:
    return "\n".join(line for block in blocks for line in _lines(block))


def _lines(block: Block) -> Iterator[str]:
    match block:
        case Paragraph(text):
            yield escape(text)
        case Item(marker, text, depth):
            yield f"{'  ' * depth}{marker} {text}"
        case Picture(key, caption):
            yield f"![{caption}](picture:{key})"
        case Table(rows, headed):
            for index, row in enumerate(rows):
                cells = (cell.replace("|", "\\|").replace("\n", "<br>") for cell in row)
                yield f"| {' | '.join(cells)} |"
                if index == 0 and (headed or len(rows) == 1):
                    yield "|" + " --- |" * len(row)


def plain(text: str) -> str:
    """The words of some Markdown, for a place that can hold nothing but lines."""
    return "\n".join(map(_words, parse(text)))


def _words(block: Block) -> str:
    match block:
        case Paragraph(text) | Picture(_, text):
            return text
        case Item():
            return markdown([block])
        case Table(rows):
            return "\n".join(" / ".join(row) for row in rows)


def picture_keys(text: str) -> list[str]:
    return [found[2] for line in text.split("\n") if (found := _PICTURE.fullmatch(line))]


def has_foreign_picture(text: str) -> bool:
    """Whether a line is Markdown for a picture at some address, which is never fetched."""
    lines = (line for line in text.split("\n") if not _PICTURE.fullmatch(line))
    return any(re.fullmatch(r"\s*!\[[^\]]*\]\(.+\)\s*", line) for line in lines)


def has_marker(line: str) -> bool:
    """Whether it starts with a number or a bullet of any kind, so that it needs no other."""
    return is_item(line) or bool(re.match(r"\s*(\(?\d{1,2}[.)](?!\d)|[①-⓿■-◿※★☆•Ⅰ-Ⅻ])", line))


def is_item(line: str) -> bool:
    return _item(line) is not None


def is_row(line: str) -> bool:
    return bool(_ROW.fullmatch(line))


def lines_of(text: str) -> list[str]:
    return join_rows(text.split("\n"))


def join_rows(lines: Iterable[str]) -> list[str]:
    """The rows of a table make one line of a section, so that it is edited and moved whole."""
    joined: list[str] = []
    for line in lines:
        if joined and continues_table(joined[-1], line):
            joined[-1] += f"\n{line}"
        else:
            joined.append(line)
    return joined


def continues_table(above: str, text: str) -> bool:
    return is_row(above.rpartition("\n")[2]) and is_row(text.partition("\n")[0])


def trimmed(text: str) -> str:
    """Without the space around it, but for a list item's indent."""
    return text.rstrip() if is_item(text.partition("\n")[0]) else text.strip()


def split_turns(text: str) -> list[str]:
    turns: list[list[str]] = [[]]
    for line in text.split("\n"):
        if line.strip() == TURN_BREAK:
            turns.append([])
        else:
            turns[-1].append(line)
    return ["\n".join(lines) for lines in turns]


def as_one_turn(text: str) -> str:
    lines = text.split("\n")
    return "\n".join(escape(line) if line.strip() == TURN_BREAK else line for line in lines)


def join_turns(turns: Iterable[str]) -> str:
    lines = [line for turn in turns for line in (turn, TURN_BREAK) if line]
    while lines and lines[-1] == TURN_BREAK:
        lines.pop()
    return "\n".join(lines)
