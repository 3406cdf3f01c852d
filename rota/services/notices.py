"""Each person's published shifts, and the emails that report changes to them."""

import datetime as dt
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

from django.utils.translation import gettext as _

from handrail.history.models import Document
from rota.engine.wording import date_name, listed, shift_as_worked
from rota.formats import wording
from rota.services import mail
from rota.services.drafts import first_open_day
from rota.state import Publication, RotaState


@dataclass(frozen=True, order=True)
class Duty:
    """One published shift of one person."""

    start: dt.datetime
    end: dt.datetime
    date: dt.date
    shift: str
    times: str
    role: str = ""

    @property
    def what(self) -> str:
        return shift_as_worked(self.shift, self.role)

    def __str__(self) -> str:
        return f"{date_name(self.date)}: {self.what}, {self.times}"


def duties(publication: Publication | None, only: str = "") -> dict[str, list[Duty]]:
    """By handle, in order. With `only`, that person's alone."""
    found: dict[str, list[Duty]] = defaultdict(list)
    if publication is None:
        return found
    period = publication.period
    shifts = {shift.id: shift for shift in publication.shifts}
    for each in (each for each in publication.roster if only in ("", each.person)):
        shift = each.timed(shifts[each.shift])
        start, end = period.span(each.day, shift.start, shift.end)
        day = period.date_of(each.day)
        found[each.person].append(
            Duty(start, end, day, shift.id, wording.times(shift), each.role or "")
        )
    for own in found.values():
        own.sort()
    return found


def coming(state: RotaState, now: dt.datetime, only: str = "") -> dict[str, list[Duty]]:
    """The published shifts that have not ended, as `duties` gives them."""
    today = first_open_day(state, now)
    found: dict[str, list[Duty]] = defaultdict(list)
    for publication in state.published:
        if publication.period.following().start >= today:
            for handle, own in duties(publication, only).items():
                found[handle] += [duty for duty in own if duty.end > now]
    return found


def coming_for(state: RotaState, now: dt.datetime, handle: str) -> list[Duty]:
    return coming(state, now, handle)[handle]


Edition: TypeAlias = tuple[Publication | None, Publication]
"""What was published for a period, if anything, and what is now."""


def _before_and_after(editions: Sequence[Edition]) -> list[dict[str, list[Duty]]]:
    sides: list[dict[str, list[Duty]]] = [defaultdict(list), defaultdict(list)]
    for edition in editions:
        for side, publication in zip(sides, edition, strict=True):
            for handle, own in duties(publication).items():
                side[handle] += own
    return sides


def affected(*editions: Edition) -> list[str]:
    """The handles of those whose shifts differ."""
    before, after = _before_and_after(editions)
    found = [handle for handle in {*before, *after} if before[handle] != after[handle]]
    return sorted(found, key=lambda handle: (len(handle), handle))


def shifts_changed(document: Document, *editions: Edition) -> None:
    """Each person gets one email, however many periods change."""
    before, after = _before_and_after(editions)
    first = all(was is None for was, _now in editions)

    def write(handle: str) -> mail.Letter:
        dates = listed(wording.period(now.period) for _was, now in editions)
        subject = (
            _("your shifts for %(dates)s are published") % {"dates": dates}
            if first
            else _("your shifts for %(dates)s are changed") % {"dates": dates}
        )
        return subject, _body(before[handle], after[handle], first=first)

    mail.tell(document, affected(*editions), write)


def _body(before: list[Duty], after: list[Duty], *, first: bool) -> str:
    parts = {
        _("New shifts"): [] if first else [each for each in after if each not in before],
        _("No longer yours"): [each for each in before if each not in after],
        _("All your shifts"): after,
    }
    return "\n\n".join(
        "\n".join([f"{title}:", *(f"  {duty}" for duty in found)])
        for title, found in parts.items()
        if found
    )
