"""The dates for which staff can ask for time off today."""

from dataclasses import dataclass
from datetime import date, timedelta

from django.utils.translation import gettext as _

from handrail.actions import Refusal, Viewer
from rota.engine.wording import date_name
from rota.formats import wording
from rota.services.drafts import first_open_day
from rota.state import RotaState


@dataclass(frozen=True)
class Window:
    """The earliest and the latest day on which time off may begin, if the manager has set them."""

    first: date | None
    last: date | None
    sentence: str


def window(viewer: Viewer[RotaState]) -> Window:
    state, today = viewer.state, first_open_day(viewer.state, viewer.now)
    policy, first, last, parts = state.request_policy, None, None, []
    if policy.close_days is not None and state.dated:
        notice = timedelta(days=policy.close_days)
        period = state.period_with(today + notice)
        while period.start - notice < today:
            period = state.period_with(period.following().start)
        first, closes = period.start, date_name(period.start - notice)
        text = _("For %(period)s, ask by %(day)s. Requests for earlier days have closed.")
        parts.append(text % {"period": wording.period(period), "day": closes})
    if policy.ahead_days is not None:
        last = today + timedelta(days=policy.ahead_days)
        text = _("Requests for days after %(day)s %(year)s are not open yet.")
        parts.append(text % {"day": date_name(last), "year": last.year})
    return Window(first, last, " ".join(parts))


def check(viewer: Viewer[RotaState], first_day: date) -> None:
    now_open = window(viewer)
    if not (now_open.first or first_day) <= first_day <= (now_open.last or first_day):
        reason = _("Requests are not open for that date.")
        remedy = _("If it cannot wait, ask the manager yourself.")
        raise Refusal.of("window", f"{reason} {now_open.sentence}", remedy, field="date")
