"""How a rota begins: from a template, or from the spreadsheet that it replaces."""

from datetime import date, timedelta

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from rota.engine.entities import MAX_DAYS, History, Period, Worked
from rota.engine.periods import Timeline
from rota.engine.wording import n_shifts
from rota.formats import wording
from rota.state import RotaState
from rota.workbench import rota


@rota.event
class GuideStarted(Event[RotaState]):
    kind = "guide_started"

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.guided = True

    def describe(self) -> str:
        return _("Began the steps to a first published week.")


@rota.event
class PastImported(Event[RotaState]):
    """What these people worked on these dates, in place of what an earlier import said."""

    kind = "past_imported"
    dates: tuple[date, ...]
    people: tuple[str, ...]
    worked: tuple[Worked, ...]

    def merged(self, state: RotaState) -> tuple[Period, History]:
        old = Timeline.around(*state.imported_past) if state.imported_past else Timeline()
        dates, people = set(self.dates), set(self.people)
        kept = (each for each in old.worked if not (each.on in dates and each.person in people))
        worked = sorted((*kept, *self.worked), key=lambda each: (each.start, each.person))
        whole = Timeline(old.dates | dates, tuple(worked))
        after = Period(start=max(whole.dates) + timedelta(days=1), time_zone=state.period.time_zone)
        leave = state.imported_past[1].leave if state.imported_past else {}
        history = whole.history_for(after, after.usual_week_start, MAX_DAYS)
        return after, history.model_copy(update={"leave": leave})

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.imported_past = self.merged(state)
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Imported %(shifts)s as history, for %(dates)s.") % {
            "shifts": n_shifts(len(self.worked)),
            "dates": wording.dates(self.dates[0], self.dates[-1]),
        }
