"""Which option is which, across the edits and imports of one question.

An option's id is the wording that it first had. `Question.option_ids` holds only the ids that
differ from today's wording, so a question that was never reworded stores none. These ids never
reach a learner: each variant has its own (see `presentation`).
"""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher

from mastery.engine.presentation import option_texts
from mastery.engine.questions import Matching, Question

_NEGATION = re.compile(r"\b(?:not|no|never|cannot|without|except)\b|n['’]t\b|않|없|아니")
_FIGURE = re.compile(r"[-−]?\d+(?:[.,]\d+)*|[<>≤≥=≠+]")
_WORD = re.compile(r"[^\W_]+")


def option_lists(question: Question) -> list[list[str]]:
    """The options of each part, and after them the prompts of a matching question."""
    lists = [option_texts(part) for part in question.parts]
    if isinstance(question.body, Matching):
        lists.append(list(dict.fromkeys(pair.prompt for pair in question.body.pairs)))
    return lists


def ids(question: Question) -> list[dict[str, str]]:
    """For each of `option_lists`, the id of each wording."""
    return [
        {text: question.option_ids.get(place, {}).get(text, text) for text in texts}
        for place, texts in enumerate(option_lists(question))
    ]


def successors(earlier: Question, later: Question) -> list[dict[str, str]]:
    """For each list of options, a map from earlier wordings to later ones.

    Options pair by id, then by wording, and then as a wording and its mended form.
    """
    found = []
    for old, new in zip(ids(earlier), ids(later), strict=False):
        by_id = {option: text for text, option in new.items()}
        pairs = {text: by_id[option] for text, option in old.items() if option in by_id}
        pairs |= {text: text for text in old.keys() - pairs if text in new.keys() - pairs.values()}
        gone = [text for text in old if text not in pairs]
        found.append(pairs | _mended(gone, [text for text in new if text not in pairs.values()]))
    return found


def inherit(edited: Question, earlier: Question) -> Question:
    """The edited question, with the ids that its options had in the earlier version."""
    stored = {}
    for place, (old, texts) in enumerate(zip(ids(earlier), option_lists(edited), strict=False)):
        kept = {text: old[text] for text in texts if text in old}
        gone = [text for text in old if text not in kept]
        mended = _mended(gone, [text for text in texts if text not in kept])
        kept |= {new: old[text] for text, new in mended.items()}
        for text in texts:
            kept.setdefault(text, _unused(text, kept))
        if reworded := {text: option for text, option in kept.items() if option != text}:
            stored[place] = reworded
    return edited.model_copy(update={"option_ids": stored})


def with_id(question: Question, place: int, text: str, option: str) -> Question:
    """The question, once a teacher has said that this wording is the option with this id."""
    changed = {**question.option_ids.get(place, {}), text: option}
    return question.model_copy(update={"option_ids": {**question.option_ids, place: changed}})


def rewordings(earlier: Question, later: Question) -> Iterator[tuple[str, str]]:
    """Each option that remains in other words, as it was and as it is."""
    for pairs in successors(earlier, later):
        yield from ((old, new) for old, new in pairs.items() if old != new)


def unpaired(earlier: Question, later: Question) -> Iterator[tuple[int, str, str]]:
    """Each option that is gone and each that is new in its list. Only a teacher can pair them."""
    lists = zip(successors(earlier, later), ids(earlier), ids(later), strict=False)
    for place, (pairs, old, new) in enumerate(lists):
        added = [text for text in new if text not in pairs.values()]
        yield from ((place, gone, text) for gone in old if gone not in pairs for text in added)


def is_mended(old: str, new: str) -> bool:
    """Whether one text reads as the other with a typo mended.

    Another figure, another word or a negation makes another statement, however few letters differ.
    """
    old, new = _folded(old), _folded(new)
    if any(each.findall(old) != each.findall(new) for each in (_FIGURE, _NEGATION)):
        return False
    before, after = _WORD.findall(old), _WORD.findall(new)
    changes = SequenceMatcher(None, before, after, autojunk=False).get_opcodes()
    return _likeness(old, new) >= 0.6 and all(
        _is_respelt("".join(before[i:j]), "".join(after[k:m]))
        for change, i, j, k, m in changes
        if change == "replace"
    )


def _is_respelt(old: str, new: str) -> bool:
    likeness = _likeness(old, new)
    return sorted(old) == sorted(new) or likeness >= (0.6 if old[0] == new[0] else 0.8)


def _mended(gone: Sequence[str], added: Sequence[str]) -> dict[str, str]:
    """Pair each removed text with its corrected spelling, where the match is unambiguous."""
    near = {(a, b): _likeness(a, b) for a in gone for b in added if is_mended(a, b)}
    return {
        old: new
        for (old, new), likeness in near.items()
        if all(other < likeness for (a, b), other in near.items() if (a == old) != (b == new))
    }


def _unused(text: str, taken: Mapping[str, str]) -> str:
    while text in taken.values():
        text += "'"
    return text


def _folded(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.casefold())
    return unicodedata.normalize("NFC", "".join(c for c in letters if not unicodedata.combining(c)))


def _likeness(old: str, new: str) -> float:
    return SequenceMatcher(None, old, new, autojunk=False).ratio()
