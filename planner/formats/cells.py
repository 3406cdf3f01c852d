"""The kinds of cell that the catalogue's tables share."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from handrail.files import BadValue, Problem, Row, Table, parse_number, plain, split_list
from handrail.i18n import gettext as _
from planner.engine.credits import exact
from planner.formats.codes import Codes

MAX_NUMBER = 9_999
UNIT = re.compile(r"(?i)(.*\d) ?(?:credits?|cr\.?|cp|ects|uoc|units?|hours?|학점)")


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
    with_unit = UNIT.fullmatch(plain(row[column]))
    number = parse_number(with_unit[1]) if with_unit else row.number(column)
    if number is None:
        return None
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


def slot_list(text: str, codes: Codes) -> tuple[tuple[str, ...], ...]:
    """From "A; B or C; MATH3*"."""
    slots: list[tuple[str, ...]] = []
    for item in split_list(text):
        words = item.split()
        if codes.known(item) and "*" not in item:
            slots.append((codes.entry(item),))
        elif len(words) > 1 and all(map(codes.find, words)):
            slots += ((codes.entry(word),) for word in words)
        else:
            for part in re.split(r"(?i) and | & ", item):
                names = re.split(r"(?i) or | ?/ ?", part.strip("() "))
                slots.append(tuple(codes.entry(name) for name in names if name))
    return tuple(dict.fromkeys(filter(None, slots)))
