"""Each person's published shifts, and the emails that report changes to them."""

import datetime as dt
from collections import defaultdict
from dataclasses import dataclass

from django.utils.translation import gettext as _

from handrail.history.models import Document
from rota.engine.wording import date_name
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

    def __str__(self) -> str:
        return f"{date_name(self.date)}: {self.shift}, {self.times}"


def duties(publication: Publication | None) -> dict[str, list[Duty]]:
    """By handle, in order."""
    found: dict[str, list[Duty]] = defaultdict(list)
    if publication is None:
        return found
    period = publication.period
    shifts = {shift.id: shift for shift in publication.shifts}
    for each in publication.roster:
        shift = shifts[each.shift]
        start, end = period.span(each.day, shift.start, shift.end)
        day = period.date_of(each.day)
        found[each.person].append(Duty(start, end, day, shift.id, wording.times(shift)))
    for own in found.values():
        own.sort()
    return found


def coming(state: RotaState, now: dt.datetime) -> dict[str, list[Duty]]:
    """The published shifts that have not ended, by handle."""
    today = first_open_day(state, now)
    found: dict[str, list[Duty]] = defaultdict(list)
    for publication in state.published:
        if publication.period.following().start >= today:
            for handle, own in duties(publication).items():
                found[handle] += [duty for duty in own if duty.end > now]
    return found


def affected(was: Publication | None, now: Publication) -> list[str]:
    """The handles of those whose shifts differ."""
    before, after = duties(was), duties(now)
    found = [handle for handle in {*before, *after} if before[handle] != after[handle]]
    return sorted(found, key=lambda handle: (len(handle), handle))


def shifts_changed(document: Document, was: Publication | None, now: Publication) -> None:
    before, after = duties(was), duties(now)

    def write(handle: str) -> mail.Letter:
        dates = wording.period(now.period)
        subject = (
            _("your shifts for %(dates)s are changed") % {"dates": dates}
            if was
            else _("your shifts for %(dates)s are published") % {"dates": dates}
        )
        return subject, _body(before[handle], after[handle], first=was is None)

    mail.tell(document, affected(was, now), write)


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
