"""The kinds of cell that the catalogue's tables share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from handrail.files import BadValue, Problem, Row, Table, parse_number, plain, split_list
from handrail.i18n import gettext as _
from planner.engine.credits import exact
from planner.formats.codes import Codes
from planner.formats.sentences import CONTACT_HOURS

MAX_NUMBER = 9_999
UNIT = re.compile(
    r"(?i)(?<=\d) ?(?:(?:semester|quarter|credit|(?:under)?graduate|professional) ){0,2}"
    r"(?:credits?|credit\(s\)|cr|cp|ects|uoc|units?|hours?|hrs?|학점)(?!\w)"
)
RANGE = re.compile(r"(?i) ?(?:[-–~]|\bto\b) ?")
OPTIONS = re.compile(r"(?i),? or |[,.;] |,(?=.*,)|(?<=,\d),")
ROUNDED_QUARTERS = {2: 0.25, 3: 0.25, 7: 0.75, 8: 0.75}
"""By the first decimal. A spreadsheet with one decimal place shows 0.75 as 0.8."""


@contextmanager
def collecting_faults(faults: list[Problem], row: Row) -> Iterator[None]:
    """Note a bad value and go on, so that one message can name them all."""
    try:
        yield
    except BadValue as error:
        faults.append(Problem(row.where, str(error)))


def unread_columns(table: Table) -> Iterator[Problem]:
    filled = (name for name in table.others if any(row.others[name] for row in table.rows))
    if columns := ", ".join(filled):
        sentence = _("Not read: %(columns)s. Such a column has no effect on plans.")
        yield Problem(table.name, sentence % {"columns": columns})


def credits_in(row: Row, column: str) -> float | None:
    """Whole, half or quarter credits: sums of those are exact."""
    bare = _without_unit(row[column])
    number = row.number(column) if bare == plain(row[column]) else parse_number(bare)
    return None if number is None else _checked(number, row, column)


class CreditRange(NamedTuple):
    least: float
    most: float | None = None
    options: tuple[float, ...] = ()
    rounded: bool = False
    """Whether an amount such as 0.8 was taken for a quarter."""


def credit_range(row: Row, column: str) -> CreditRange | None:
    """From "3 hours.", "1-4", "1 TO 3" or "2 or 4"."""
    bare = _without_unit(row[column])
    choices = [RANGE.split(choice) for choice in OPTIONS.split(bare)]
    parts = [part for choice in choices for part in choice]
    if len(parts) > 1 and all(re.fullmatch(r"\d{1,3}(?:[.,]\d{1,3})?", part) for part in parts):
        numbers = [float(part.replace(",", ".")) for part in parts]
    else:
        number = row.number(column) if bare == plain(row[column]) else parse_number(bare)
        if number is None:
            return None
        numbers = [number]
    is_range = any(len(choice) == 2 for choice in choices)
    is_sequence = any(len(choice) > 2 for choice in choices) and len(set(numbers)) > 1
    if is_sequence or (is_range and numbers != sorted(numbers)):
        sentence = _('In the column %(column)s, "%(cell)s" is no range: write it like 1-4.')
        raise BadValue(sentence % {"column": column, "cell": row[column]})
    amounts = sorted({_checked(_to_quarter(number), row, column) for number in numbers})
    if not is_range and len(amounts) > 1 and not amounts[0]:
        del amounts[0]  # Banner's "0 OR 4" is a course of 4 whose laboratory section has none.
    most = amounts[-1] if len(amounts) > 1 else None
    options = tuple(amounts) if most and not is_range else ()
    return CreditRange(amounts[0], most, options, any(number * 4 % 1 for number in numbers))


def _without_unit(text: str) -> str:
    text = plain(text)
    return UNIT.sub("", text).rstrip(".") if UNIT.search(text) else text


def _to_quarter(number: float) -> float:
    is_tenths = 0 < number <= MAX_NUMBER and round(number, 1) == number
    quarter = ROUNDED_QUARTERS.get(round(number * 10) % 10) if is_tenths else None
    return int(number) + quarter if quarter else number


def _checked(number: float, row: Row, column: str) -> float:
    if not 0 <= number <= MAX_NUMBER or number * 4 % 1:
        raise BadValue(
            _('In the column %(column)s, "%(cell)s" must be from 0 to %(most)s, in steps of 0.25.')
            % {"column": column, "cell": row[column], "most": MAX_NUMBER}
        )
    return exact(number)


def count_in(row: Row, column: str, most: int) -> int | None:
    number = row.number(column)
    if number is not None and (number % 1 or not 0 <= number <= most):
        sentence = _('In the column %(column)s, "%(cell)s" must be a whole number to %(most)s.')
        raise BadValue(sentence % {"column": column, "cell": row[column], "most": most})
    return None if number is None else int(number)


def code_list(text: str, codes: Codes) -> tuple[str, ...]:
    return tuple(dict.fromkeys(code for slot in slot_list(text, codes) for code in slot))


def related_courses(text: str, codes: Codes) -> tuple[tuple[str, ...], list[str]]:
    """The codes in "CLST 101, 102. [3-0-0]", and the sentences after them that were not read."""
    first, *rest = re.split(r"(?<=\d)\. (?=[A-Z][a-z])", CONTACT_HOURS.sub("", plain(text)))
    found: list[str] = []
    for name in code_list(re.sub(r" ?\(\d{4}\w?\)", "", first).strip(" ."), codes):
        found.append(codes.in_sentence(name, after=found[-1] if found else "") or name)
    return tuple(dict.fromkeys(found)), rest


def slot_list(text: str, codes: Codes) -> tuple[tuple[str, ...], ...]:
    """From "A; B or C; MATH3*"."""
    slots: list[tuple[str, ...]] = []
    for item in split_list(text):
        words = item.split()
        if (item.startswith("@") and " or " not in item) or (codes.known(item) and "*" not in item):
            slots.append((codes.entry(item),))
        elif len(words) > 1 and all(map(codes.find, words)):
            slots += ((codes.entry(word),) for word in words)
        else:
            for part in re.split(r"(?i) and | & ", item):
                names = re.split(r"(?i) or | ?/ ?", part.strip("() "))
                slots.append(tuple(codes.entry(name) for name in names if name))
    return tuple(dict.fromkeys(filter(None, slots)))
