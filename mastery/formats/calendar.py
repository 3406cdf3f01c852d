"""A learner's dates as an iCalendar feed (RFC 5545)."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta


@dataclass(frozen=True)
class Entry:
    uid: str
    """The same when its date moves, so that a calendar updates it in place."""
    summary: str
    when: date | datetime


def write_calendar(title: str, url: str, entries: Iterable[Entry], now: datetime) -> bytes:
    from icalendar import Calendar, Event, vText  # Slow to import, and only a feed needs it.

    calendar = Calendar()
    calendar.add("prodid", "-//Handrail//Mastery//EN")
    calendar.add("version", "2.0")
    calendar.add("x-wr-calname", vText(" ".join(title.split())))
    calendar.add("refresh-interval", timedelta(hours=6), {"VALUE": "DURATION"})
    for entry in entries:
        event, when = Event(), entry.when
        event.add("uid", entry.uid)
        event.add("summary", entry.summary)
        event.add("url", url)
        event.add("dtstart", when.astimezone(UTC) if isinstance(when, datetime) else when)
        event.add("dtstamp", now.astimezone(UTC))
        event.add("transp", "TRANSPARENT")
        calendar.add_component(event)
    return bytes(calendar.to_ical())
