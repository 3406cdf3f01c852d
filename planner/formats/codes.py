"""Recognising a course's code, however it was typed."""

import re
from collections import Counter
from collections.abc import Mapping

from handrail.files import plain

LOOKS_LIKE_A_CODE = re.compile(r"(?P<subject>[^\W\d_]{1,8})[ _.-]?\d{1,5}[A-Za-z]{0,3}")
PATTERN = re.compile(r"[\w?.-]*(?: (?=\d))?\w*[*%]")
NOT_SUBJECTS = {
    *("year", "level", "stage", "term", "semester", "program", "plan", "grade", "gpa", "wam"),
    *("age", "in", "of", "least", "minimum", "min", "ielts", "toefl", "sat", "act", "mark"),
}


def squash(text: str) -> str:
    """The same for "NUM-201", "num 201" and "Num201"."""
    return "".join(char for char in plain(text).casefold() if char.isalnum() or char in "+#")


class Codes:
    """The codes of one catalogue, from {code: title}."""

    def __init__(self, titles: Mapping[str, str]) -> None:
        self.titles = titles
        uses = Counter(map(squash, titles.values()))
        self._keys = {squash(title): c for c, title in titles.items() if uses[squash(title)] == 1}
        self._keys |= {squash(code + title): code for code, title in titles.items()}
        self._keys |= {squash(code): code for code in titles}
        self._keys.pop("", None)
        self.with_separators = [c for c in titles if re.search(r"[/,;&+|()\[\]]|\. | (and|or) ", c)]
        """The codes that the tokeniser would otherwise split."""

    def known(self, text: str) -> str | None:
        return text if text in self.titles else self._keys.get(squash(text))

    def find(self, text: str) -> str | None:
        """The catalogue's spelling, or else the text in capitals if it has the look of a code."""
        if "*" in text or "%" in text:
            return None
        if code := self.known(text):
            return code
        found = LOOKS_LIKE_A_CODE.fullmatch(text)
        prose = found and " " in text and found["subject"].casefold() in NOT_SUBJECTS
        return text.upper() if found and not prose else None

    def entry(self, text: str) -> str:
        """An item of a list that holds only codes and patterns."""
        text = plain(text)
        return pattern(text) or self.find(text) or text


def pattern(text: str) -> str | None:
    """`MATH2*`, for "math2*" or "MATH2%"."""
    return text.upper().replace("%", "*") if PATTERN.fullmatch(text) else None
