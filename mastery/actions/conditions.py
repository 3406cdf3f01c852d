"""When each tool exists. The server checks these on every call, whatever a tab or token holds."""

from collections.abc import Callable

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from handrail.actions import Viewer, When
from mastery.engine.record import Record
from mastery.services.context import LEARNER, Desk, desk_of

LEARNERS = [LEARNER]


def when(holds: Callable[[Desk], object], unlock: StrOrPromise) -> When[Record]:
    def check(viewer: Viewer[Record]) -> bool:
        return bool(holds(desk_of(viewer)))

    return When(check, unlock)


READY = when(lambda desk: desk.is_ready, _("The record needs a class whose course has a module."))
COACHING = [
    READY,
    when(
        lambda desk: not (desk.is_learner and desk.record.paper),
        _("A sitting or exam is under way. Coaching comes back once it is handed in."),
    ),
    when(
        lambda desk: not desk.is_sealed,
        _("A sitting or exam is under way in another course. Hand that in first."),
    ),
]
GATE_OPEN = [
    *COACHING,
    when(
        lambda desk: desk.gate == "open",
        _(
            "The gate opens when the learner scores 3 or more in every dimension of one sitting, "
            "and no interview holds it."
        ),
    ),
]
TESTING = [READY, when(lambda desk: desk.record.paper, _("It exists during a sitting or an exam."))]
