"""A retake, a repeat or a size of a course, in words in place of the mark in its code."""

import re

from django.utils.translation import gettext as _

_MARKS = re.compile(r"(?<=\w)(?:#(?:retake|[0-9.]+cr|\d+)\b)+")


def in_words(text: str) -> str:
    """MATH 101#retake reads as MATH 101 (retake)."""
    return _MARKS.sub(lambda marks: f" ({', '.join(map(_word, marks[0].split('#')[1:]))})", text)


def _word(mark: str) -> str:
    if mark == "retake":
        return _("retake")
    if mark.endswith("cr"):
        return _("for %(credits)s credits") % {"credits": mark.removesuffix("cr")}
    return _("time %(number)s") % {"number": mark}
