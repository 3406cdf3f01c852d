"""When each tool exists. The server checks these on every call, whatever a tab or token holds."""

from collections.abc import Callable
from functools import partial
from operator import attrgetter

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from handrail.actions import Viewer, When
from mastery.engine.record import Record
from mastery.services.context import RecordContext
from mastery.workbench import LEARNER, mastery

LEARNERS = [LEARNER]


def when(holds: Callable[[RecordContext], object], unlock: StrOrPromise) -> When[Record]:
    def check(viewer: Viewer[Record]) -> bool:
        return bool(holds(RecordContext(viewer)))

    return When[Record](check, unlock)


READY = when(attrgetter("is_ready"), _("The record needs a class whose course has a module."))
COACHING = [
    READY,
    when(
        lambda context: not (context.is_learner and context.record.paper),
        _("A sitting or exam is under way. Coaching comes back once it is handed in."),
    ),
    when(
        lambda context: not context.is_sealed,
        _("A sitting or exam is under way in another course. Hand that in first."),
    ),
]
GATE_OPEN = [
    *COACHING,
    when(
        lambda context: context.gate == "open",
        _(
            "The gate opens when the learner scores 3 or more in every dimension of one sitting, "
            "and no interview holds it."
        ),
    ),
]
TESTING = [READY, when(attrgetter("record.paper"), _("It exists during a sitting or an exam."))]

learner_action = partial(mastery.action, roles=LEARNERS, when=COACHING)
