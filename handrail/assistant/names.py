"""Turning names into handles on the way to a model, and handles into names on the way back."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from handrail.actions import Person
from handrail.assistant import english, korean

_UNSPACED = "가-힣\u3040-\u30ff\u3400-\u9fff"
_WORD = re.compile(rf"[^\W_{_UNSPACED}]+")
_UNSPACED_RUN = re.compile(rf"[{_UNSPACED}]+")
_ALIAS = re.compile(rf"[^\W{_UNSPACED}](?:(?:[^\W{_UNSPACED}]|[.@+#-])*[^\W{_UNSPACED}])?")
_WITHIN_A_NAME = re.compile(r"\.?[ \u00a0]+|[-.'’]")
_COMPOUND = re.compile(r"\w+(?:['’-]\w+)+")
_WHICH = re.compile(r" ?\(([^()]{1,150})\)")
_HANDLE_AND_PARTICLE = re.compile(rf"([A-Za-z]+[#-]?[0-9]+)({korean.VARYING})(?![가-힣])")
_PLAIN_LETTERS = str.maketrans("øłđı", "oldi")
MIN_ALIAS_LENGTH = 3


@dataclass(frozen=True)
class Mention:
    start: int
    end: int
    people: list[Person]
    whole: bool
    """It is all of a name of several words, which cannot be there by chance."""


class Ambiguous(Exception):
    def __init__(self, written: str, people: list[Person]) -> None:
        super().__init__()
        self.written, self.people = written, people


class Names:
    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self._words = {each: _words(each.name) for each in self.people}
        self._by_handle = {each.handle: each for each in self.people}
        self._by_word = defaultdict[str, list[Person]](list)
        self._by_alias = defaultdict[str, list[Person]](list)
        self._by_run = defaultdict[str, list[Person]](list)
        self._compounds = {
            "".join(_words(compound)): compound
            for person in self.people
            for compound in _COMPOUND.findall(unicodedata.normalize("NFC", person.name))
        }
        """By their letters alone, since people type OLeary for O'Leary."""
        for person in self.people:
            for word in set(self._words[person]):
                self._by_word[word].append(person)
            for alias in {_fold(each) for each in person.aliases if len(each) >= MIN_ALIAS_LENGTH}:
                self._by_alias[alias].append(person)
            for form in _unspaced_forms(person.name):
                self._by_run[form].append(person)

    def in_prompt(self, text: str) -> str:
        """Raises Ambiguous where a name could be several people: a guess might act on another."""
        text = _WORD.sub(self._spelt_out, unicodedata.normalize("NFC", text))

        def resolved(mention: Mention) -> Mention:
            if len(mention.people) > 1:
                raise Ambiguous(text[mention.start : mention.end], mention.people)
            if not mention.whole:
                self._check_beside(mention, text)
            return mention

        return _replaced(text, map(resolved, self._mentions(text)))

    def in_reply(self, text: str) -> str:
        """Tools give handles, but may quote what somebody wrote. Only whole names are certain."""
        return _replaced(text, (each for each in self._mentions(text) if each.whole))

    def _spelt_out(self, found: re.Match[str]) -> str:
        """A word that is someone's name as it stands, or a part of an address, is left."""
        word, beside = _fold(found[0]), found.string[max(0, found.start() - 1) : found.end() + 1]
        is_taken = word in self._by_word or word in self._by_alias or "@" in beside
        return found[0] if is_taken else self._compounds.get(word, found[0])

    def _mentions(self, text: str) -> Iterator[Mention]:
        """In order. Of two that overlap, the earlier and then the longer holds."""
        if not self.people:
            return
        found = [
            *self._handles(text),
            *self._spaced(text),
            *self._aliases(text),
            *self._unspaced(text),
        ]
        end = 0
        for mention in sorted(found, key=lambda each: (each.start, -each.end)):
            if mention.start >= end:
                yield (labelled := self._with_label(mention, text))
                end = labelled.end

    def _handles(self, text: str) -> Iterator[Mention]:
        """A handle stays itself, even where it is spelt like another person's name or username."""
        for found in _ALIAS.finditer(text):
            if person := self._by_handle.get(found[0]):
                yield Mention(found.start(), found.end(), [person], whole=True)

    def _check_beside(self, mention: Mention, text: str) -> None:
        """Tom Smith may be Tom Reilly by mistake, or somebody else."""
        beside = english.other_name_beside(text[: mention.start], text[mention.end :])
        first, last = ("" if _fold(word) in self._by_word else word for word in beside)
        if first or last:
            written = f"{first} {text[mention.start : mention.end]} {last}".strip()
            raise Ambiguous(written, mention.people)

    def _with_label(self, mention: Mention, text: str) -> Mention:
        """The page writes one of two people who have the same name as Tom (S2)."""
        if label := _WHICH.match(text, mention.end):
            for person in mention.people:
                if _fold(label[1]) in map(_fold, (person.handle, *person.aliases)):
                    return Mention(mention.start, label.end(), [person], whole=True)
        return mention

    def _aliases(self, text: str) -> Iterator[Mention]:
        for found in _ALIAS.finditer(text):
            word, start, end = found[0], found.start(), found.end()
            if not (people := self._by_alias.get(_fold(word))):
                continue
            if not word.isalpha():
                yield Mention(start, end, people, whole=True)
            elif english.is_used_as_a_name(word, text[:start], text[end:]):
                # The username "tom" does not settle which Tom is meant.
                namesakes = dict.fromkeys([*people, *self._by_word.get(_fold(word), ())])
                yield Mention(start, end, list(namesakes), whole=False)

    def _spaced(self, text: str) -> Iterator[Mention]:
        words = list(_WORD.finditer(text))
        for index, first in enumerate(words):
            if _fold(first[0]) not in self._by_word:
                continue
            people, run = self._longest_run(text, words[index : index + 8])
            start, end = first.start(), run[-1].end()
            written = sorted(_fold(each[0]) for each in run)
            exact = [each for each in people if sorted(self._words[each]) == written]
            if (exact and len(run) > 1) or _is_a_name(run, text[:start], text[end:]):
                yield Mention(start, end, exact or people, whole=bool(exact) and len(run) > 1)

    def _longest_run(
        self, text: str, words: list[re.Match[str]]
    ) -> tuple[list[Person], list[re.Match[str]]]:
        """The words from the first on that are all in one name, and whose name that may be."""
        people, run = self._by_word[_fold(words[0][0])], words[:1]
        for word in words[1:]:
            gap, used = text[run[-1].end() : word.start()], [_fold(each[0]) for each in run]
            joined = bool(_WITHIN_A_NAME.fullmatch(gap))
            is_initial = gap == " " and re.fullmatch("[A-HJ-Z]", word[0]) is not None
            fitting = [
                person
                for person in people
                if (joined or (gap == ", " and "," in person.name))
                and _goes_on(self._words[person], used, _fold(word[0]), is_initial=is_initial)
            ]
            if not fitting:
                break
            people, run = fitting, [*run, word]
        return people, run

    def _unspaced(self, text: str) -> Iterator[Mention]:
        for run in _UNSPACED_RUN.finditer(text):
            for start in range(run.start(), run.end()):
                for end in range(start + 2, min(start + 8, len(text)) + 1):
                    if people := self._by_run.get(written := text[start:end]):
                        named = [p for p in people if _squeezed(p.name) == _squeezed(written)]
                        whole = bool(named) and (end - start > 2 or not korean.is_hangul(written))
                        if whole or _stands_alone(written, start == run.start(), text[end:]):
                            yield Mention(start, end, named or people, whole)


def with_names(text: str, display: Callable[[str], str]) -> str:
    """A Korean particle was chosen for the handle's sound, and is chosen again for the name's."""

    def agreeing(found: re.Match[str]) -> str:
        return found[1] + korean.particle_after(display(found[1]), found[2])

    return display(_HANDLE_AND_PARTICLE.sub(agreeing, text))


def _replaced(text: str, mentions: Iterable[Mention]) -> str:
    parts, end = [], 0
    for mention in mentions:
        parts += [text[end : mention.start], " or ".join(each.handle for each in mention.people)]
        end = mention.end
    return "".join([*parts, text[end:]])


def _goes_on(name: list[str], used: list[str], word: str, *, is_initial: bool) -> bool:
    if is_initial:
        return any(each.startswith(word) for each in name if each not in used)
    return name.count(word) > used.count(word)


def _is_a_name(run: list[re.Match[str]], before: str, after: str) -> bool:
    """For part of a name, or a name of one word."""
    words = [each[0] for each in run if len(each[0]) > 1 and not each[0].isdigit()]
    return any(english.is_used_as_a_name(word, before, after) for word in words)


def _stands_alone(name: str, starts_a_word: bool, after: str) -> bool:
    if not korean.is_hangul(name):
        return True
    is_everyday = name in korean.EVERYDAY_NAMES
    ending = korean.PERSONAL_ENDING if is_everyday else korean.ENDING
    return starts_a_word and bool(ending.match(after))


def _unspaced_forms(name: str) -> set[str]:
    parts = _UNSPACED_RUN.findall(unicodedata.normalize("NFC", name))
    forms = {"".join(parts), " ".join(parts), *parts}
    if len(parts) == 2:  # An account keeps the family name last.
        forms |= {parts[1] + parts[0], f"{parts[1]} {parts[0]}"}
    for part in filter(korean.is_hangul, parts):
        if given := korean.given_name(part):
            forms |= {given, f"{part.removesuffix(given)} {given}"}
    return {form for form in forms if len(form) > 1}


def _squeezed(name: str) -> list[str]:
    """Equal for the same letters, in whichever order the family name and the given name come."""
    return sorted("".join(_UNSPACED_RUN.findall(unicodedata.normalize("NFC", name))))


def _words(name: str) -> list[str]:
    return [_fold(word) for word in _WORD.findall(unicodedata.normalize("NFC", name))]


def _fold(word: str) -> str:
    """Without case or accents, so that "jose" finds José."""
    letters = unicodedata.normalize("NFKD", word.casefold()).translate(_PLAIN_LETTERS)
    return "".join(each for each in letters if not unicodedata.combining(each))
