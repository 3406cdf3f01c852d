"""Numbers, dates and lists as people type them. What has two readings is refused, not guessed."""

import datetime as dt
import math
import re
import unicodedata
from collections.abc import Iterable
from typing import Self

from handrail.files.problems import BadValue
from handrail.i18n import gettext as _

BLANKS = {"", "-", "--", "–", "—", "n/a", "na", "n.a.", "none", "null", "nil", "nan", "없음"}
YES = {"yes", "y", "true", "t", "1", "x", "✓", "✔", "예", "네"}
NO = {"no", "n", "false", "f", "0", "아니오", "아니요"}
MONTHS = (
    *("january", "february", "march", "april", "may", "june", "july"),
    *("august", "september", "october", "november", "december"),
)
YEAR_LAST = re.compile(r"(\d{1,2})([./-]) ?(\d{1,2})\2 ?(\d{4})")
YEAR_FIRST = re.compile(r"(\d{4})[./년-] ?(\d{1,2})[./월-] ?(\d{1,2})[.일]?")


class Numeral(str):
    """A cell that holds a number: its text as the spreadsheet shows it, and the stored `value`."""

    value: float

    def __new__(cls, text: str, value: float = 0) -> Self:
        numeral = super().__new__(cls, text)
        numeral.value = value
        return numeral


def plain(text: str) -> str:
    """For codes and keywords: full-width forms and odd spaces made ordinary, and trimmed."""
    visible = re.sub("[\u200b-\u200f\u2060\xad]", "", text)
    return " ".join(unicodedata.normalize("NFKC", visible).split())


def is_blank(text: str) -> bool:
    """Whether a cell says "nothing": empty, a dash, n/a, none. Not for names: Na is one."""
    return plain(text).casefold().removesuffix(".") in BLANKS | {"n.a"}


def split_list(text: str, separators: str = ",;|\n") -> list[str]:
    """The items of "bar; till, kitchen", trimmed and without repeats."""
    items = (plain(item) for item in re.split(f"[{re.escape(separators)}]", text))
    return [] if is_blank(text) else list(dict.fromkeys(item for item in items if item))


def parse_yes_no(text: str) -> bool:
    word = plain(text).casefold().removesuffix(".")
    if word not in YES | NO:
        raise BadValue(_('"%(text)s" is neither yes nor no.') % {"text": text})
    return word in YES


def parse_number(text: str, *, decimal: str | None = None) -> float:
    """Reads 7.5, 7,5, 1 234,5, 1,234.5 and 1e-3.

    "1,234" and "1.234" are refused unless `decimal` says which mark is the decimal one.
    """
    if isinstance(text, Numeral):
        return text.value
    digits = plain(text).replace("−", "-")
    readings = {mark: n for mark in ".," if (n := _number(digits, mark)) is not None}
    if not readings:
        raise BadValue(
            _('"%(text)s" is not a number: write digits only, such as 12 or 7.5.') % {"text": text}
        )
    if len(set(readings.values())) == 1:
        return next(iter(readings.values()))
    if decimal:
        return readings[decimal]
    small, large = sorted(readings.values(), key=abs)
    raise BadValue(
        _('"%(text)s" could be a fraction or thousands: write %(small)s or %(large)s instead.')
        % {"text": text, "small": f"{small:.4f}", "large": f"{large:.0f}"}
    )


def _number(text: str, decimal: str) -> float | None:
    group = "[, '’]" if decimal == "." else "[. '’]"
    if "e" in text.casefold():  # Scientific notation has no thousands.
        group = " "
    whole = rf"(?:[1-9]\d{{0,2}}(?:{group}\d{{3}})+|\d+)"
    point = re.escape(decimal)
    if not re.fullmatch(rf"[+-]?(?:{whole}(?:{point}\d*)?|{point}\d+)(?:[eE][+-]?\d+)?", text):
        return None
    number = float(re.sub(group, "", text).replace(decimal, "."))
    return number if math.isfinite(number) else None


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that a column's clear numbers use, if they agree."""
    marks = set()
    for text in map(plain, texts):
        readable = [mark for mark in ".," if _number(text, mark) is not None]
        if len(readable) == 1:
            marks.add(readable[0])
    return marks.pop() if len(marks) == 1 else None


def parse_date(text: str, *, day_first: bool | None = None) -> dt.date:
    """Reads 2027-03-04, 2027/3/4, 4.3.2027, 4 March 2027, Mar 4, 2027 and 2027년 3월 4일.

    "03/04/2027" is refused unless `day_first` says which comes first.
    """
    words = re.sub(r"[T ]\d\d?:\d\d.*", "", plain(text)).casefold()
    if found := YEAR_FIRST.fullmatch(words):
        year, month, day = map(int, found.groups())
    elif found := YEAR_LAST.fullmatch(words):
        day, month, year = int(found[1]), int(found[3]), int(found[4])
        order = _day_is_first(found) if day_first is None else day_first
        if order is None and day != month:
            one, other = f"{year}-{month:02}-{day:02}", f"{year}-{day:02}-{month:02}"
            raise BadValue(
                _(
                    '"%(text)s" could be day first or month first: write %(one)s or %(other)s '
                    "instead."
                )
                % {"text": text, "one": one, "other": other}
            )
        if not order:
            day, month = month, day
    else:
        year, month, day = _spelt_out(words)
    try:
        return dt.date(year, month, day)
    except ValueError:
        raise BadValue(
            _('"%(text)s" is not a date: write it like 2027-03-24.') % {"text": text}
        ) from None


def _day_is_first(found: re.Match[str]) -> bool | None:
    if int(found[3]) > 12:
        return False
    return True if int(found[1]) > 12 or found[2] == "." else None


def _spelt_out(words: str) -> tuple[int, int, int]:
    names = re.findall("[a-z]{3,}", words)
    months = [n for n, month in enumerate(MONTHS, 1) if any(map(month.startswith, names))]
    numbers = sorted(re.findall(r"\d+", words), key=len)
    if len(months) != 1 or [len(number) for number in numbers] not in ([1, 4], [2, 4]):
        return 0, 0, 0
    return int(numbers[1]), months[0], int(numbers[0])


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """The order that a column's clear dates use, if they agree."""
    dates = filter(None, (YEAR_LAST.match(plain(text)) for text in texts))
    orders = {_day_is_first(found) for found in dates} - {None}
    return orders.pop() if len(orders) == 1 else None
