"""Parsing the minutes that a table cell gives."""

import re

_NUMBER = r"(?<![\d.])\d{1,3}(?:\.\d)?(?!\d)"
_RANGE_START = re.compile(rf"{_NUMBER}\s*[분´'’‘′`]?\s*[~∼～]\s*(?=\d)")
_TOTAL = re.compile(rf"(?:총|계|합|=)\W*({_NUMBER})")
_BRACKETED = re.compile(r"\([^()]*\)")
_TIME_OF_DAY = re.compile(r"\d:\d\d")
_OWN = re.compile(r"(?P<step>[^\n]*?) *\((?P<minutes>\d{1,3})분\)(?:\n|$)")

USUAL_PERIODS = (40, 45, 50, 80, 90, 100)


def times_in(text: str) -> list[float]:
    """The times that add up to a cell's minutes. A range counts as its end.

    A total stands alone if a word marks it, or if its parts are in brackets.
    """
    if _TIME_OF_DAY.search(text):
        return []
    text = _RANGE_START.sub("", text)
    outside = re.findall(_NUMBER, _BRACKETED.sub(" ", text))
    return list(map(float, _TOTAL.findall(text)[:1] or outside or re.findall(_NUMBER, text)))


def minutes_in(text: str, *, unmarked_total: bool = False) -> int | None:
    """With `unmarked_total`, a first or last time that equals all the rest is their total."""
    times = times_in(text)
    if unmarked_total and len(times) > 2 and sum(times) in (2 * times[0], 2 * times[-1]):
        return round(max(times)) or None
    return round(sum(times)) or None


def split_own(text: str) -> tuple[str, int, str] | None:
    """A first line such as "활동 1 (10분)", as its step and minutes, and the lines after it."""
    match = _OWN.match(text)
    return (match["step"], int(match["minutes"]), text[match.end() :]) if match else None
