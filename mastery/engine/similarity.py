"""Comparing what an agent wrote with the text of lessons and questions."""

import re
import unicodedata
from collections.abc import Iterable

COPIED = 20

_ANSWER_KEY = re.compile(
    r"\b(?:q|question|item|serving)\s*[#-]?\s*\d+\b"
    r"|\b(?:answer|key|option|choice)\s*(?:[:=]|(?:is|was)\s+[\"'(]?(?:[a-h]|-?\d[\d.,]*|true|false)"
    r"(?![\w'])(?!\s+[a-z]))",
    re.IGNORECASE,
)
_COMMON = frozenset(
    """
    about after again all also always and another any are because been before being between both
    but can come could does doing down each even every for from get give goes had has have her here
    him his how into its just know like made make makes many may might more most much must need
    never not now off often once one only other our out over own part really same see she should
    since some still such take than that the their them then there these they thing things think
    this those through too two under until upon use used uses very was way well were what when where
    whether which while who why will with within without would you your
    그것 그래 그러 그리 것이 것은 것을 경우 대한 때문 또는 매우 생각 우리 위해 이것 이런
    입니 있는 있다 있습 정말 하는 하지 한다 합니
    """.split()  # noqa: SIM905
)
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff]")
_HANGUL = re.compile(r"[가-힣]{2}")


def words(text: str) -> str:
    """The words alone, so that case, spacing, punctuation and markup make no difference."""
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", text).casefold()))


def quotes(quote: str, text: str) -> bool:
    return words(quote) in words(text)


def terms(text: str) -> set[str]:
    """The stems of the words that carry a text's subject."""
    found: set[str] = set()
    for word in words(text).split():
        if _UNSPACED.search(word):
            found.update(word[start : start + 2] for start in range(len(word) - 1))
        elif _HANGUL.match(word):
            found.add(word[:2])
        elif len(word) > 2 and word not in _COMMON and not word.isdigit():
            found.add(word.removesuffix("s")[:5])
    return found - _COMMON


def caches_an_answer(
    note: str, ids: Iterable[str], shown: Iterable[str], lesson: str, copied: int = COPIED
) -> bool:
    """Whether a note names a question or an option, or copies from one. A paraphrase gets through.

    `shown` must hold only what the learner has been shown, and never a key: otherwise whether a
    note is refused would itself tell the key. The lesson's own phrases are free to use.
    """
    plain = words(note)
    if _ANSWER_KEY.search(note) or any(f" {words(each)} " in f" {plain} " for each in ids):
        return True
    runs = {plain[start : start + copied] for start in range(len(plain) - copied + 1)}
    taught, asked = words(lesson), "\n".join(map(words, shown))
    return any(run in asked and run not in taught for run in runs)


def gives_away(hint: str, keys: Iterable[str]) -> bool:
    """Whether a hint spells out one of the right answers, as imported hints often do."""
    answers = (words(key.partition(" ± ")[0]) for key in keys)
    return any(answer and f" {answer} " in f" {words(hint)} " for answer in answers)
