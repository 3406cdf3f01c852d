"""Keeping each paragraph's anchor when its lesson is edited, and finding a paragraph by subject."""

from collections.abc import Collection, Mapping, Sequence
from itertools import count

from mastery.engine.markup import Paragraph, paragraphs
from mastery.engine.similarity import terms

MIN_LIKENESS = 0.5
_UNNAMED = "\0"


def anchored(text: str, prefix: str, earlier: Sequence[Paragraph], taken: Collection[str]) -> str:
    """The text, with an anchor written in wherever a paragraph's place would give it a wrong one.

    A paragraph that was in `earlier` keeps its anchor, also if it was moved or lightly reworded.
    A new one gets neither a deleted paragraph's anchor nor one that is `taken`.
    """
    blocks = paragraphs(text, _UNNAMED)
    named = {n: e.anchor for n, e in enumerate(blocks) if not e.anchor.startswith(_UNNAMED)}
    anchors = named | _inherited(blocks, named, earlier)
    used = {*taken, *anchors.values(), *(each.anchor for each in earlier)}
    unused = (name for n in count(1) if (name := f"{prefix}-{n}") not in used)
    anchors |= {place: next(unused) for place in range(len(blocks)) if place not in anchors}
    moved = {n for n in anchors if n not in named and anchors[n] != f"{prefix}-{n + 1}"}
    if not moved:
        return text
    return "\n\n".join(
        _written(block.text, anchors[place]) if place in moved or place in named else block.text
        for place, block in enumerate(blocks)
    )


def _inherited(
    blocks: Sequence[Paragraph], named: Mapping[int, str], earlier: Sequence[Paragraph]
) -> dict[int, str]:
    free = {each.anchor: each.text for each in earlier if each.anchor not in named.values()}
    found = {}
    unnamed = {place: block.text for place, block in enumerate(blocks) if place not in named}
    for place, text in unnamed.items():
        if same := next((anchor for anchor, old in free.items() if old == text), None):
            found[place] = same
            del free[same]
    old = {anchor: terms(text) for anchor, text in free.items()}
    new = {place: terms(text) for place, text in unnamed.items() if place not in found}
    pairs = [
        (likeness, place, anchor)
        for place in new
        for anchor in old
        if (likeness := _likeness(new[place], old[anchor])) >= MIN_LIKENESS
    ]
    for _, place, anchor in sorted(pairs, key=lambda pair: -pair[0]):
        if place not in found and free.pop(anchor, None) is not None:
            found[place] = anchor
    return found


def _likeness(one: set[str], other: set[str]) -> float:
    return 2 * len(one & other) / (len(one) + len(other) or 1)


def _written(block: str, anchor: str) -> str:
    """After a table, a list or code, an anchor needs a line of its own."""
    is_one_line = "\n" not in block and block[:1].isalnum()
    return block + (" " if is_one_line else "\n\n") + f"{{#{anchor}}}"


def repeated(own: Sequence[Paragraph], taken: Collection[str]) -> str:
    """An anchor that two paragraphs would have, or "" if there is none."""
    seen = set(taken)
    for each in own:
        if each.anchor in seen:
            return each.anchor
        seen.add(each.anchor)
    return ""


def likeliest(subject: str, among: Sequence[Paragraph], most: int = 3) -> list[Paragraph]:
    """The paragraphs that share the most words with a subject. Headings teach nothing."""
    wanted = terms(subject)
    prose = [each for each in among if not each.text.startswith("#")] or among
    return sorted(prose, key=lambda each: -len(wanted & terms(each.text)))[:most]
