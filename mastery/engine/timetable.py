"""When one learner may begin each module's sittings and exam."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo

from handrail.i18n import gettext as _
from mastery.engine.gate import Obstacle


@dataclass(frozen=True)
class Window:
    opens: datetime | None = None
    due: datetime | None = None
    usually_due: datetime | None = None
    """Only with an extension: the date that it replaces."""

    def over(self, general: "Window") -> "Window":
        """A section's own dates, with the class's for those that it lacks."""
        return Window(self.opens or general.opens, self.due or general.due)

    def extended(self, due: datetime | None) -> "Window":
        """An extension never takes time away, even if the class's date has since moved past it."""
        return Window(self.opens, max(self.due, due), self.due) if self.due and due else self


@dataclass(frozen=True)
class Timetable:
    windows: Mapping[int, Window] = field(default_factory=dict)
    zone: tzinfo = UTC

    def window(self, module: int) -> Window:
        return self.windows.get(module, Window())

    def closed(self, now: datetime) -> frozenset[int]:
        return frozenset(pk for pk, each in self.windows.items() if each.due and each.due <= now)

    def on_extension(self, now: datetime) -> frozenset[int]:
        """The modules whose usual due date has passed, for a learner who has a later one."""
        usual = ((pk, each.usually_due) for pk, each in self.windows.items())
        return frozenset(pk for pk, due in usual if due and due <= now)

    def next_date(self, now: datetime) -> datetime | None:
        """When a module next opens or falls due."""
        dates = (at for e in self.windows.values() for at in (e.opens, e.due, e.usually_due))
        return min((at for at in dates if at and at > now), default=None)

    def obstacle(self, module: int, now: datetime) -> Obstacle | None:
        window = self.window(module)
        if window.due and window.due <= now:
            reason = _("This module was due at %(time)s.") % {"time": local(window.due, self.zone)}
            return Obstacle("past_due", reason, _("The teacher can give an extension."))
        if window.opens and now < window.opens:
            reason = _("This module's sittings and exam open at %(time)s.")
            reason %= {"time": local(window.opens, self.zone)}
            return Obstacle("not_open", reason, _("Practise until then."))
        return None


def local(moment: datetime, zone: tzinfo) -> str:
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M %Z}"


def sentence(window: Window, zone: tzinfo) -> str:
    dates = ((_("Opens: %(time)s."), window.opens), (_("Due: %(time)s."), window.due))
    return " ".join(text % {"time": local(at, zone)} for text, at in dates if at)
