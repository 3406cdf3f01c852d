"""What happens to a course's drafts."""

from typing import Literal

from django.utils.translation import gettext as _

from handrail.actions import Stamp
from mastery.engine.record import Record
from mastery.events.base import Permanent
from mastery.workbench import mastery


@mastery.event
class DraftsChanged(Permanent):
    """On a course's document. The drafts are rows, so it only gives the change a version."""

    kind = "drafts_changed"

    how: Literal["written", "accepted", "discarded"]
    count: int

    def apply(self, state: Record, stamp: Stamp) -> None:
        pass

    def describe(self) -> str:
        return {
            "written": _("Drafts written: %(count)d."),
            "accepted": _("Drafts accepted: %(count)d."),
            "discarded": _("Drafts discarded: %(count)d."),
        }[self.how] % {"count": self.count}
