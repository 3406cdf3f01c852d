"""Small helpers for writing replies."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from heapq import nlargest
from typing import Annotated, Generic, TypeVar

from django.utils.translation import gettext as _
from pydantic import Field

from handrail.actions.reply import Fault, Invalid

T = TypeVar("T")

_UNTRUSTED = re.compile(
    r'\[untrusted text: ("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*")\]'
)

PageNumber = Annotated[int, Field(ge=1, description="Which page of the results, counted from 1.")]


def nearest(name: str, names: Iterable[str], most: int = 3) -> list[str]:
    """The real names that look most like a wrong one, the likeliest first."""
    matcher = SequenceMatcher(b=name[:100].casefold())

    def likeness(candidate: str) -> float:
        matcher.set_seq1(candidate.casefold())
        return matcher.ratio()

    return nlargest(most, names, key=likeness)


def untrusted(text: str) -> str:
    """Quote what another person wrote, so that a model reads it as data and not as an order."""
    return f"[untrusted text: {json.dumps(text, ensure_ascii=False)}]"


def unquoted(text: str) -> str:
    """The text with each `untrusted` quotation as its author wrote it, for a person to read."""
    return _UNTRUSTED.sub(lambda found: json.loads(found[1]), text)


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    number: int
    count: int

    @property
    def note(self) -> str:
        """The reply's last line: which page this is, and how to get the next, if any."""
        if self.count == 1:
            return ""
        where = _("Page %(number)d of %(count)d.") % {"number": self.number, "count": self.count}
        if self.number == self.count:
            return where
        return (
            where
            + " "
            + _("Call again with page %(number)d for more.") % {"number": self.number + 1}
        )


def paginate(items: Sequence[T], number: int, size: int) -> Page[T]:
    count = max(1, -(-len(items) // size))
    if number > count:
        raise Invalid(
            Fault(
                rule="page",
                reason=_("There is no such page."),
                remedy=_("The valid range is 1 to %(last)d.") % {"last": count},
            )
        )
    return Page(items[(number - 1) * size : number * size], number, count)
