"""Which stored question each question of a file is, after either has been edited.

Taking two questions for one would overwrite the first, so the test is strict unless the file is
known to be a new version of the one that the stored question came from.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from difflib import SequenceMatcher

from mastery.engine import grading, identity, markup
from mastery.engine.merging import Version
from mastery.engine.questions import Question

MAX_CANDIDATES = 5
MAX_HOLDERS = 200
"""A word found in more questions than this is too common to identify one."""
MAX_COMPARED = 2000
_SIGN = re.compile(r"[-*/^|()\[\]%√×÷]|\d+")


def visible_text(question: Question) -> tuple[str, ...]:
    """What a learner reads, whatever its markup and the order of its options."""
    options = (text for texts in identity.option_lists(question) for text in texts)
    return _read(question.stem), *sorted(map(_read, options))


def edited(
    incoming: Mapping[str, Version], stored: Mapping[int, Version], revised: Collection[int]
) -> dict[str, int]:
    """Pair questions that read differently, nearest first. `revised` came from this same file."""
    holders: defaultdict[str, list[int]] = defaultdict(list)
    for row, version in stored.items():
        for word in _words(version):
            holders[word].append(row)
    scored = [
        (_likeness(_joined(stored[row]), _joined(new)), key, row)
        for key, new in incoming.items()
        for row in _candidates(new, holders)
        if _is_same(stored[row], new, lenient=row in revised)
    ]
    pairs: dict[str, int] = {}
    taken = set()
    for _score, key, row in sorted(scored, reverse=True):
        if key not in pairs and row not in taken:
            pairs[key] = row
            taken.add(row)
    return pairs


def _words(version: Version) -> list[str]:
    text = " ".join(visible_text(version.question))
    named = [f"name: {version.name}"] * bool(version.name)
    return list(dict.fromkeys([*named, text, *re.findall(r"\w+", text)]))


def _candidates(version: Version, holders: Mapping[str, list[int]]) -> Iterator[int]:
    """The stored questions that share the most rare words with it."""
    scores: Counter[int] = Counter()
    for word in _words(version):
        if len(rows := holders.get(word, [])) <= MAX_HOLDERS:
            scores.update(dict.fromkeys(rows, MAX_HOLDERS // max(1, len(rows))))
    return (row for row, _score in scores.most_common(MAX_CANDIDATES))


def _is_same(old: Version, new: Version, *, lenient: bool) -> bool:
    before, after = _read(old.question.stem), _read(new.question.stem)
    same_signs = _SIGN.findall(before) == _SIGN.findall(after)
    is_mended = same_signs and identity.is_mended(before[:MAX_COMPARED], after[:MAX_COMPARED])
    carried = {
        text: successor
        for pairs in identity.successors(old.question, new.question)
        for text, successor in pairs.items()
    }
    options = max(len(visible_text(each.question)) - 1 for each in (old, new))
    lost = options - len(carried)
    old_key = [carried.get(text, text) for text in grading.key(old.question)]
    same_key = {*map(_read, old_key)} == {*map(_read, grading.key(new.question))}
    same_name = bool(new.name) and old.name == new.name
    if not lenient:
        if before == after:
            return lost <= 1 and (same_key or not lost or same_name)
        same_length = len(before.split()) == len(after.split())
        return is_mended and same_length and same_key and not lost
    if before == after or is_mended:
        return lost <= options / 2 or same_name
    # Reworded beyond a typo. With another key too, earlier answers were to another question.
    telling = options > 2 and not lost
    least = 0.3 if same_name else 0.5 if telling else 0.8
    return same_key and lost <= options / 2 and _likeness(before, after) >= least


def _read(text: str) -> str:
    pictures = markup.IMAGE.findall(text)
    return " ".join([grading.fold(markup.plain(text), case_sensitive=True), *pictures])


def _likeness(old: str, new: str) -> float:
    return SequenceMatcher(None, old[:MAX_COMPARED], new[:MAX_COMPARED]).ratio()


def _joined(version: Version) -> str:
    return " ".join(visible_text(version.question))
