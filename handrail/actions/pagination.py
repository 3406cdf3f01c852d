"""Cutting a long reply into pages."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Generic, TypeVar

from django.utils.translation import gettext as _
from pydantic import Field

from handrail.actions.reply import Invalid
from handrail.actions.schema import Input

T = TypeVar("T")

PageNumber = Annotated[int, Field(ge=1, description="Which page of the results, counted from 1.")]


class WhichPage(Input):
    page: PageNumber = 1


@dataclass(frozen=True)
class Page(Generic[T]):
    items: Sequence[T]
    span: slice
    """Where the items are in the whole, to cut a list that runs beside it."""
    number: int
    count: int

    @property
    def note(self) -> str:
        """The reply's last line: which page this is, and how to get the next, if any."""
        if self.count == 1:
            return ""
        where = _("Page %(number)d of %(count)d.") % {"number": self.number, "count": self.count}
        more = _("Call again with page %(number)d for more.") % {"number": self.number + 1}
        return where if self.number == self.count else f"{where} {more}"


def paginate(items: Sequence[T], number: int, size: int) -> Page[T]:
    """One page of `size` items."""
    starts = range(0, len(items) or 1, size)
    return _page(items, starts, number)


def paginate_lines(lines: Sequence[str], number: int, characters: int) -> Page[str]:
    """One page of about so many characters. A longer line gets a page to itself."""
    return _page(lines, page_starts(lines, characters), number)


def page_starts(lines: Sequence[str], characters: int) -> list[int]:
    starts, used = [0], 0
    for index, line in enumerate(lines):
        if used and used + len(line) > characters:
            starts.append(index)
            used = 0
        used += len(line) + 1
    return starts


def _page(items: Sequence[T], starts: Sequence[int], number: int) -> Page[T]:
    if number > len(starts):
        remedy = _("The valid range is 1 to %(last)d.") % {"last": len(starts)}
        raise Invalid.of("page", _("There is no such page."), remedy)
    span = slice(starts[number - 1], starts[number] if number < len(starts) else len(items))
    return Page(items[span], span, number, len(starts))
