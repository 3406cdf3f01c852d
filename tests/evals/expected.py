"""Chrome's `expectedCall` format, as far as a replay with no model needs it."""

import json
import operator
import re
from datetime import date
from pathlib import Path

from rota.demo.cafe import MONDAY, next_monday

CASES = Path(__file__).with_name("cases")
OPERATORS = {
    "$pattern": lambda value, pattern: re.search(pattern, value),
    "$contains": operator.contains,
    "$gt": operator.gt,
    "$gte": operator.ge,
    "$lt": operator.lt,
    "$lte": operator.le,
    "$any": lambda value, _: True,
}


def cases(app):
    """One conversation: each case starts where the one before it ended."""
    text = (CASES / f"{app}.json").read_text()
    return json.loads(_in_the_demo_week(text) if app == "rota" else text)


def _in_the_demo_week(text):
    """The rota's cases are written for one week, and the demo cafe starts next Monday."""
    ahead = next_monday() - MONDAY
    return re.sub(r"\d{4}-\d\d-\d\d", lambda day: str(date.fromisoformat(day[0]) + ahead), text)


def matches(value, expected):
    """Objects match as subsets, and arrays exactly."""
    if isinstance(expected, list):
        same_length = isinstance(value, list) and len(value) == len(expected)
        return same_length and all(map(matches, value, expected))
    if not isinstance(expected, dict):
        return value == expected
    return all(
        OPERATORS[key](value, part)
        if key in OPERATORS
        else isinstance(value, dict) and key in value and matches(value[key], part)
        for key, part in expected.items()
    )
