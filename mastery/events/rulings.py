"""What a teacher decides about a gate, a paper or a mark."""

from datetime import datetime
from typing import Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from pydantic import BaseModel

from handrail.actions import Stamp
from mastery.engine import archiving
from mastery.engine.practice import Mark
from mastery.engine.record import GateDecisions, Record
from mastery.events.base import Permanent
from mastery.workbench import mastery

Decision = Literal["open", "shut", "extra_sitting"]
RULINGS: dict[Decision, str] = {
    "open": gettext_noop("The teacher opened the gate."),
    "shut": gettext_noop("The teacher shut the gate, and set earlier sittings aside."),
    "extra_sitting": gettext_noop("The teacher allowed another sitting."),
}
EXTENDED = gettext_noop("The teacher gave more time.")
VOIDED = gettext_noop("The teacher voided a sitting or exam, and gave the attempt back.")


@mastery.event
class Ruled(Permanent):
    kind = "ruled"

    module: int
    decision: Decision

    def apply(self, state: Record, stamp: Stamp) -> None:
        decisions = state.standings.setdefault(self.module, GateDecisions())
        if self.decision == "extra_sitting":
            decisions.extra_sittings += 1
            decisions.without_waiting += 1
            return
        decisions.held = False
        decisions.opened_by_teacher = self.decision == "open"
        if self.decision == "shut":
            decisions.interview = None
            state.completed = [each for each in state.completed if each != self.module]
            for sitting in state.marked("sitting", self.module):
                state.change_paper(state.papers.index(sitting), counts=False)
            archiving.replay_ledger(state)

    def describe(self) -> str:
        return _(RULINGS[self.decision])


@mastery.event
class PaperExtended(Permanent):
    kind = "paper_extended"

    deadline: datetime

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.change_paper(-1, deadline=self.deadline)

    def describe(self) -> str:
        return _(EXTENDED)


@mastery.event
class PaperVoided(Permanent):
    kind = "paper_voided"

    paper: int
    """Its place among the record's papers, counted from 1."""

    def apply(self, state: Record, stamp: Stamp) -> None:
        paper = state.papers[self.paper - 1]
        state.change_paper(self.paper - 1, void=True, counts=False)
        archiving.replay_ledger(state)
        if paper.kind == "exam" and paper.module not in state.completed:
            state.debrief_of = None

    def describe(self) -> str:
        return _(VOIDED)


class Remark(BaseModel):
    serving: int
    attempt: int
    mark: Mark


@mastery.event
class Regraded(Permanent):
    kind = "regraded"

    remarks: list[Remark]

    def apply(self, state: Record, stamp: Stamp) -> None:
        marks = {(each.serving, each.attempt): each.mark for each in self.remarks}
        first = {serving: mark for (serving, attempt), mark in marks.items() if not attempt}
        for place in range(len(state.papers)):
            state.mark_paper(place, first)
        for practice in (questions := state.practice):
            for attempt, old in enumerate(practice.tries):
                if mark := marks.get((practice.serving, attempt)):
                    practice.tries[attempt] = old.model_copy(update=dict(mark))
                    practice.dropped = True
        archiving.rebuild(state, questions)

    def describe(self) -> str:
        return _("The teacher's regrade changed %(count)d of the marks.") % {
            "count": len(self.remarks)
        }
