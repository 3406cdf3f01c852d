"""Passing a teach-back, completing a module, and erasing progress."""

from django.utils.translation import gettext as _

from handrail.actions import Stamp
from mastery.engine import labels
from mastery.engine.archive import Archive
from mastery.engine.record import Focus, GateDecisions, Interview, Record
from mastery.events.base import Permanent, drop_question
from mastery.workbench import mastery


@mastery.event
class Interviewed(Permanent):
    kind = "interviewed"

    module: int
    interview: Interview

    def apply(self, state: Record, stamp: Stamp) -> None:
        decisions = state.standings.setdefault(self.module, GateDecisions())
        decisions.interview = self.interview
        decisions.held |= self.interview.outcome == "held"

    def describe(self) -> str:
        return _("Scored a teach-back: %(outcome)s.") % {
            "outcome": labels.outcome(self.interview.outcome)
        }


@mastery.event
class Advanced(Permanent):
    kind = "advanced"

    module: int

    def apply(self, state: Record, stamp: Stamp) -> None:
        drop_question(state)
        state.completed.append(self.module)
        state.debrief_of = self.module
        state.drill, state.focus, state.pointer = [], Focus(), None

    def describe(self) -> str:
        return _("Completed a module.")


@mastery.event
class Erased(Permanent):
    """Practice goes. What was served, the attempts used and the teacher's rulings all stay."""

    kind = "erased"

    keeps_marks: bool = False
    """Marks, and the gates that they opened, stay too. Events from release 0.1.0 lack this."""

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.seen_before_erase += [each.question for each in state.practice]
        state.archive, state.recent, state.drill = Archive(), [], []
        state.focus, state.pointer, state.debrief_of = Focus(), None, None
        for place, paper in enumerate(state.papers):
            state.change_paper(place, forgotten=True)
            if not self.keeps_marks:
                state.change_paper(place, counts=False)
                state.mark_paper(place, dict.fromkeys(item.serving for item in paper.items))
        if not self.keeps_marks:
            state.completed = []
        for decisions in state.standings.values():
            decisions.interview = None

    def describe(self) -> str:
        return _("Erased the progress.")
