"""Recognising a course's code, however it was typed."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cached_property

from handrail.files import plain

LOOKS_LIKE_A_CODE = re.compile(r"(?P<subject>[^\W\d_]{1,8})(?:_[A-Z]?)?[ _.-]?\d{1,5}[A-Za-z]{0,3}")
CODE_IN_TEXT = re.compile(r"\b[^\W\d_]{1,8}(?:_[A-Z]?)?[ :-]?\d{1,5}[A-Z]{0,3}\b")
CAMPUS = re.compile(r"(?<=[A-Z]{2})_[A-Z](?= ?\d)|(?<=\d{3})_[A-Z]\b")
PATTERN = re.compile(r"[\w?.-]*(?: (?=\d))?\w*[*%]|@\w[\w -]*")
NOT_SUBJECTS = {
    *("year", "level", "stage", "term", "semester", "program", "plan", "grade", "gpa", "wam"),
    *("age", "in", "of", "least", "minimum", "min", "ielts", "toefl", "sat", "act", "mark"),
    *("or", "and", "to", "at", "the", "with", "for", "from", "than", "aleks", "ap", "ib", "fall"),
}


def squash(text: str) -> str:
    """The same for "NUM-201", "num 201" and "Num201"."""
    return "".join(char for char in plain(text).casefold() if char.isalnum() or char in "+#")


class Codes:
    """The codes of one catalogue, from {code: title}."""

    def __init__(self, titles: Mapping[str, str], texts: Iterable[str] = ()) -> None:
        """`texts` are its written rules, which show whether "MATH_V 100" means its "MATH 100"."""
        self.titles = titles
        self._codes = {squash(code): code for code in titles}
        suffixes = Counter(suffix for text in texts for suffix in CAMPUS.findall(text))
        own = not any(map(CAMPUS.search, titles))
        self.campus = suffixes.most_common(1)[0][0] if suffixes and own else ""
        uses = Counter(map(squash, titles.values()))
        self._keys = {squash(title): c for c, title in titles.items() if uses[squash(title)] == 1}
        self._keys |= {squash(code + title): code for code, title in titles.items()}
        self._keys |= self._codes
        self._keys.pop("", None)
        divided = (c for c in titles if re.search(r"[/,;&+|()\[\]]|\. | (and|or) ", c))
        self.with_separators = sorted(divided, key=len, reverse=True)
        """The codes that the tokeniser would otherwise split."""

    @cached_property
    def subjects(self) -> frozenset[str]:
        return frozenset(re.split(r"\d", key)[0] for key in self._codes)

    @cached_property
    def _stems(self) -> frozenset[str]:
        return frozenset(re.sub(r"(?<=\d).*", "", key) for key in self._codes) | self.subjects

    @cached_property
    def _fewest_digits(self) -> int:
        return min((sum(map(str.isdigit, key)) for key in self._codes), default=0)

    @cached_property
    def _has_letters(self) -> bool:
        return any(re.search(r"\d[a-z]", key) for key in self._codes)

    def any_starts(self, stem: str) -> bool:
        """Whether a code has this subject, or this subject and first digit."""
        return squash(stem) in self._stems

    def known(self, text: str) -> str | None:
        return text if text in self.titles else self._keys.get(squash(self._local(text)))

    def _local(self, text: str) -> str:
        return CAMPUS.sub(lambda found: "" if found[0] == self.campus else found[0], text)

    def is_code(self, text: str) -> bool:
        return squash(self._local(text)) in self._codes and not re.search(r"[*%@]", text)

    def is_foreign(self, code: str) -> bool:
        """Whether its number is too short for this catalogue, like a high school's "CHEM 12"."""
        return code not in self.titles and sum(map(str.isdigit, code)) < self._fewest_digits

    def in_sentence(self, words: str, after: str = "") -> str | None:
        """The code that these words are. After MATH 20A, "20B" and "B" are MATH 20B."""
        if self.is_code(words):
            return self.known(words)
        if after and re.fullmatch(r"\d{1,5}[A-Za-z]{0,2}", words):
            return self.find(re.sub(r"\d+[A-Za-z]*$", "", after) + words)
        if after and re.fullmatch(r"[A-Z]", words) and after[-1].isalpha():
            return self.known(after[:-1] + words)
        if not (found := LOOKS_LIKE_A_CODE.fullmatch(words)):
            return None
        if not self._has_letters and self.is_code(words[:-1]) and words[-1].isalpha():
            return self.known(words[:-1])  # The letter of a section or a topic.
        # "Physics 12" and "Calculus 2" are names.
        subject = found["subject"]
        is_word = " " in words and not subject.isupper() and subject.casefold() not in self.subjects
        return None if is_word and self.titles else self.find(words)

    def mentioned(self, text: str) -> list[str]:
        """Every code in the text, whatever is said of it."""
        found: list[str] = []
        last = ""
        for piece in re.split(r"(?i)[,;/:]| (?:and|or) ", text):
            number = re.match(r" ?(\d{2,5}[A-Z]?)\b(?![%-])", piece)
            words = [number[1]] if number else []
            words += CODE_IN_TEXT.findall(piece) or [piece.strip(" .")] * (not number)
            for each in words:
                last = self.in_sentence(each, after=last) or ""
                found += filter(None, [last])
        return list(dict.fromkeys(found))

    def without_titles(self, text: str) -> str:
        """From "CS 201 Data Structures and Algorithms", only the code."""
        for found in reversed(list(CODE_IN_TEXT.finditer(text))):
            title = self.titles.get(self.known(found[0]) or "", "")
            rest = text[found.end() :].lstrip(" -:")
            is_whole = not rest[len(title) : len(title) + 1].isalnum()
            if title and is_whole and rest[: len(title)].casefold() == title.casefold():
                text = text[: found.end()] + rest[len(title) :]
        return text

    def find(self, text: str) -> str | None:
        """The catalogue's spelling, or else the text in capitals if it has the look of a code."""
        if "*" in text or "%" in text or text.startswith("@"):
            return None
        if code := self.known(text):
            return code
        found = LOOKS_LIKE_A_CODE.fullmatch(text)
        prose = found and " " in text and found["subject"].casefold() in NOT_SUBJECTS
        return self._local(text).upper() if found and not prose else None

    def entry(self, text: str) -> str:
        """An item of a list that holds only codes and patterns."""
        text = plain(text)
        return pattern(text) or self.find(text) or text


def pattern(text: str) -> str | None:
    """`MATH2*`, for "math2*" or "MATH2%"."""
    if not PATTERN.fullmatch(text) or re.fullmatch(r"\d+%", text):
        return None
    return text if text.startswith("@") else text.upper().replace("%", "*")
