"""Small pieces of the engine's sentences, in the reader's language."""

from collections.abc import Callable, Iterable, Sequence
from datetime import date, datetime, time
from typing import Protocol

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop, ngettext

MAX_LISTED = 8
_WEEKDAYS = {
    "mon": (gettext_noop("Mon"), gettext_noop("Mondays")),
    "tue": (gettext_noop("Tue"), gettext_noop("Tuesdays")),
    "wed": (gettext_noop("Wed"), gettext_noop("Wednesdays")),
    "thu": (gettext_noop("Thu"), gettext_noop("Thursdays")),
    "fri": (gettext_noop("Fri"), gettext_noop("Fridays")),
    "sat": (gettext_noop("Sat"), gettext_noop("Saturdays")),
    "sun": (gettext_noop("Sun"), gettext_noop("Sundays")),
}


def listed(items: Iterable[str], joint: str = "and") -> str:
    """The joint is "and" or "or"."""
    words = list(items)
    if len(words) > MAX_LISTED:
        words[MAX_LISTED - 1 :] = [_("%(count)s more") % {"count": len(words) - MAX_LISTED + 1}]
    if len(words) < 2:
        return "".join(words)
    text = _("%(others)s or %(last)s") if joint == "or" else _("%(others)s and %(last)s")
    return text % {"others": ", ".join(words[:-1]), "last": words[-1]}


def number(value: float) -> str:
    return f"{value:.2f}".rstrip("0").rstrip(".")


def counted(value: float, one: str, many: str = "") -> str:
    """In English only, for commands and agents."""
    return f"{number(value)} {one if value == 1 else many or one + 's'}"


def n_hours(count: float) -> str:
    return ngettext("%(n)s hour", "%(n)s hours", 1 if count == 1 else 2) % {"n": number(count)}


def n_days(count: int) -> str:
    return ngettext("%(n)s day", "%(n)s days", count) % {"n": count}


def n_shifts(count: int) -> str:
    return ngettext("%(n)s shift", "%(n)s shifts", count) % {"n": count}


def n_weekends(count: int) -> str:
    return ngettext("%(n)s weekend", "%(n)s weekends", count) % {"n": count}


def n_people(count: float) -> str:
    return ngettext("%(n)s person", "%(n)s people", int(count)) % {"n": number(count)}


def hours(minutes: float) -> str:
    return n_hours(minutes / 60)


def between(low: float | None, high: float | None, amount: Callable[[float], str]) -> str:
    if high is None:
        return _("at least %(amount)s") % {"amount": amount(low or 0)}
    if not low:
        return _("at most %(amount)s") % {"amount": amount(high)}
    if low == high:
        return _("exactly %(amount)s") % {"amount": amount(high)}
    return _("%(low)s to %(amount)s") % {"low": number(low), "amount": amount(high)}


class Timed(Protocol):
    @property
    def start(self) -> time: ...
    @property
    def end(self) -> time: ...


def shift_as_worked(shift: str, role: str | None, times: Timed | None = None) -> str:
    """Such as "late (17:00–21:00) as cook"."""
    if times:
        shift = f"{shift} ({times.start:%H:%M}–{times.end:%H:%M})"
    return _("%(shift)s as %(role)s") % {"shift": shift, "role": role} if role else shift


def date_name(when: date) -> str:
    """Such as "Fri 11 Sep"."""
    return _("%(weekday)s %(day)s %(month)s") % {
        "weekday": _(list(_WEEKDAYS.values())[when.weekday()][0]),
        "day": when.day,
        "month": _month_name(when.month),
    }


def clock_stretch(start: datetime, end: datetime) -> str:
    """Such as "Fri 11 Sep, 12:00–14:00"."""
    return f"{date_name(start.date())}, {start:%H:%M}–{end:%H:%M}"


def _month_name(month: int) -> str:
    return _("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec").split()[month - 1]


def weekday(day: str) -> str:
    """Such as "Mon", for "mon"."""
    return _(_WEEKDAYS[day][0])


def every(day: str) -> str:
    """Such as "Mondays", for "mon"."""
    return _(_WEEKDAYS[day][1])


def stretch(first: date, last: date) -> str:
    if first == last:
        return _("on %(days)s") % {"days": date_name(first)}
    return _("from %(first)s to %(last)s") % {"first": date_name(first), "last": date_name(last)}


def on_days(days: Sequence[str], skip: Sequence[date] = ()) -> str:
    names = (every(day) if day in _WEEKDAYS else date_name(date.fromisoformat(day)) for day in days)
    text = _("on %(days)s") % {"days": listed(names)} if days else _("every day")
    if not skip:
        return text
    return _("%(days)s, except %(dates)s") % {"days": text, "dates": listed(map(date_name, skip))}
