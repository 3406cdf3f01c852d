"""What a second import does to a course, in sentences for its teacher."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
from mastery.engine import grading, identity, markup
from mastery.engine.merging import Version
from mastery.engine.questions import Question

Kind = Literal["updated", "clash", "kept", "absent"]
"""`kept` is an edit on the site that stands; `absent` is no longer in the file."""

MAX_QUOTED = 120
_PARTS = {
    "stem": gettext_noop("Text"),
    "body": gettext_noop("Answers"),
    "variables": gettext_noop("Variables"),
    "hints": gettext_noop("Hints"),
    "explanation": gettext_noop("Explanation"),
    "misconception": gettext_noop("Misconception"),
    "name": gettext_noop("Name"),
    "category": gettext_noop("Category"),
    "dimension": gettext_noop("Dimension"),
    "pool": gettext_noop("Pool"),
    "concept": gettext_noop("Concept"),
}


@dataclass(frozen=True)
class Change:
    kind: Kind
    where: str
    text: str


Difference = tuple[str, str, str]
"""What differs, and its two wordings. They are equal if words do not show the difference."""


def differences(old: Version, new: Version, names: list[str]) -> list[Difference]:
    return [each for name in names for each in _compared(name, old, new)]


def updates(found: list[Difference]) -> str:
    return " ".join(
        _("%(part)s: “%(old)s” becomes “%(new)s”.") % {"part": part, "old": before, "new": after}
        if before != after
        else _("%(part)s: details change.") % {"part": part}
        for part, before, after in found
    )


def disagreements(found: list[Difference]) -> str:
    return " ".join(
        _("%(part)s: “%(site)s” here, “%(file)s” in the file.")
        % {"part": part, "site": ours, "file": theirs}
        if ours != theirs
        else _("%(part)s: details differ.") % {"part": part}
        for part, ours, theirs in found
    )


def _compared(name: str, old: Version, new: Version) -> list[Difference]:
    if name == "body":
        return [*_answers(old.question, new.question)] or [(_(_PARTS[name]), "", "")]
    texts = (each.part(name) if isinstance(each.part(name), str) else "" for each in (old, new))
    return [excerpts(_(_PARTS[name]), *map(markup.plain, texts))]


def _answers(old: Question, new: Question) -> Iterator[Difference]:
    reworded = dict(identity.rewordings(old, new))
    before, after = grading.key(old), grading.key(new)
    if {reworded.get(text, text) for text in before} != set(after):
        yield excerpts(_("Key"), _listed(old, before), _listed(new, after))
    for pair in reworded.items():
        yield excerpts(_("Option"), *map(markup.plain, pair))
    earlier, later = ([t for texts in identity.option_lists(q) for t in texts] for q in (old, new))
    gone = [text for text in earlier if text not in (*later, *reworded)]
    added = [text for text in later if text not in (*earlier, *reworded.values())]
    if gone or added:
        yield excerpts(_("Option"), _listed(old, gone), _listed(new, added))


def _listed(question: Question, texts: list[str]) -> str:
    return "; ".join(texts if question.type in ("short", "numeric") else map(markup.plain, texts))


def excerpts(part: str, old: str, new: str) -> Difference:
    """Long texts are cut to where they first differ."""
    differing = (n for n, (a, b) in enumerate(zip_longest(old, new)) if a != b)
    start = max(0, next(differing, 0) - MAX_QUOTED // 2)

    def cut(text: str) -> str:
        end = start + MAX_QUOTED
        return "…" * bool(start) + text[start:end] + "…" * (len(text) > end)

    return part, cut(old), cut(new)
