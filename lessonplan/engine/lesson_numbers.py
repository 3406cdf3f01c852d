"""A lesson's number (차시) as teachers write it: 3/11, (3/11), 3차시/11차시, 3~4, 11차시 중 3."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

_RUN = r"(?<![\d~\-,])(?P<run>\d{1,3}(?:\s*[~∼～\-–,·]\s*\d{1,3})*)(?!\d)"
_TOTAL = r"(?P<total>\d{1,3})(?!\d)"
_TOTAL_FIRST = re.compile(rf"{_TOTAL}\s*(?:차시)?\s*중\s*{_RUN}")
_TOTAL_LAST = re.compile(
    rf"{_RUN}(?!\s*(?:단원|학년|학기))(?:\s*차시)?(?:[\s(]*(?:[/／]|총|전체)[\s총]*{_TOTAL}(?:차시)?)?"
)


@dataclass(frozen=True)
class LessonNumber:
    match: re.Match[str]

    @classmethod
    def read(cls, text: str) -> "LessonNumber | None":
        match = _TOTAL_FIRST.search(text) or _TOTAL_LAST.search(text)
        return cls(match) if match else None

    @property
    def lessons(self) -> range:
        """One plan may cover several lessons in a row."""
        numbers = [int(each) for each in re.findall(r"\d+", self.match["run"])]
        return range(min(numbers), max(numbers) + 1)

    @property
    def total(self) -> int | None:
        return int(self.match["total"]) if self.match["total"] else None

    @property
    def following(self) -> int | None:
        """None after the unit's last lesson."""
        return None if self.total and self.lessons.stop > self.total else self.lessons.stop

    def changed_to(self, lesson: int) -> str:
        """The whole text that it was read from, with another lesson in its place."""
        text, (start, end) = self.match.string, self.match.span("run")
        return f"{text[:start]}{lesson}{text[end:]}"


def covers(text: str, lesson: int) -> bool:
    number = LessonNumber.read(text)
    return number is not None and lesson in number.lessons


def in_title(title: str, own: LessonNumber | None) -> LessonNumber | None:
    """The lesson's number in a title, which may also hold a class, a unit or a date."""
    if match := _TOTAL_FIRST.search(title):
        return LessonNumber(match)
    found = [LessonNumber(match) for match in _TOTAL_LAST.finditer(title)]

    def is_own(each: LessonNumber) -> bool:
        if own is None:
            return False
        if each.total:
            return each.total == own.total or each.lessons == own.lessons
        return each.lessons == own.lessons and each.match[0] in title.split()

    named = (each for each in found if "차시" in each.match[0])
    return next(named, None) or next(filter(is_own, found), None)


def renumbered(title: str, own: LessonNumber | None) -> str:
    """The title with the next lesson's number, or with none if there is no next."""
    written = in_title(title, own)
    if written is None:
        return title
    if following := (own or written).following:
        return written.changed_to(following)
    start, end = written.match.span()
    return re.sub(r"[(\[]\s*[)\]]", "", title[:start] + title[end:].removeprefix("차시"))


def runs_of(periods: Sequence[int]) -> list[str]:
    """The numbers of lessons in a row that take so many periods: 1, 2~3, 4."""
    return [
        str(last) if length == 1 else f"{last - length + 1}~{last}"
        for length, last in zip(periods, accumulate(periods), strict=True)
    ]
