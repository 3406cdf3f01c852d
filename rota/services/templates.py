"""What a new rota can start from. The manager edits the names and numbers before any is saved."""

from dataclasses import dataclass
from datetime import time

from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy
from django_stubs_ext import StrOrPromise


@dataclass(frozen=True)
class ShiftPlan:
    name: StrOrPromise
    start: time
    end: time
    break_minutes: int
    needs: tuple[int, ...]
    """How many in each of the template's roles."""


@dataclass(frozen=True)
class Template:
    title: StrOrPromise
    blurb: StrOrPromise
    roles: tuple[StrOrPromise, ...]
    shifts: tuple[ShiftPlan, ...]
    days: int = 7
    days_in_a_row: int = 5
    split_shifts: bool = False
    first_covers_second: bool = False
    """Whether those in the first role may also fill the second."""


EARLY, LATE = pgettext_lazy("a shift", "early"), pgettext_lazy("a shift", "late")
TEMPLATES = {
    "cafe": Template(
        _("Cafe"),
        _("An early and a late shift, with baristas and a cook."),
        (_("barista"), _("cook")),
        (
            ShiftPlan(EARLY, time(7), time(13), 0, (1, 1)),
            ShiftPlan(LATE, time(12), time(18), 0, (2, 0)),
        ),
    ),
    "restaurant": Template(
        _("Restaurant"),
        _("Lunch and dinner, with cooks, servers and a bar. Split shifts are allowed."),
        (_("cook"), _("server"), _("bartender")),
        (
            ShiftPlan(_("lunch"), time(11), time(15), 0, (1, 2, 0)),
            ShiftPlan(_("dinner"), time(17), time(23), 0, (2, 3, 1)),
        ),
        split_shifts=True,
    ),
    "shop": Template(
        _("Shop"),
        _("An early and a late shift, each with a supervisor."),
        (_("supervisor"), _("sales assistant")),
        (
            ShiftPlan(EARLY, time(8, 30), time(14, 30), 0, (1, 1)),
            ShiftPlan(LATE, time(14), time(20), 0, (1, 1)),
        ),
        first_covers_second=True,
    ),
    "ward": Template(
        _("Ward"),
        _("Long days and nights, each with a nurse in charge, and 46 hours of rest after nights."),
        (_("nurse in charge"), _("nurse"), _("healthcare assistant")),
        (
            ShiftPlan(_("long day"), time(7), time(19, 30), 60, (1, 2, 2)),
            ShiftPlan(pgettext_lazy("a shift", "night"), time(19), time(7, 30), 60, (1, 1, 1)),
        ),
        days=28,
        days_in_a_row=4,
        first_covers_second=True,
    ),
}
