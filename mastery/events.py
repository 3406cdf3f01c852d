"""What can happen to a learner's record. Questions asked and answers given cannot be undone."""

from datetime import datetime
from typing import Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from pydantic import BaseModel

from handrail.actions import Event, Stamp
from mastery.engine import labels
from mastery.engine.gate_rule import STANDARD, Rule
from mastery.engine.record import (
    Focus,
    GateDecisions,
    Interview,
    Item,
    Kind,
    Mark,
    Paper,
    PaperItem,
    Pointer,
    Practice,
    Record,
    Try,
)
from mastery.workbench import mastery

Decision = Literal["open", "shut", "extra_sitting"]
RULINGS: dict[Decision, str] = {
    "open": gettext_noop("The teacher opened the gate."),
    "shut": gettext_noop("The teacher shut the gate, and set earlier sittings aside."),
    "extra_sitting": gettext_noop("The teacher allowed another sitting."),
}
EXTENDED = gettext_noop("The teacher gave more time.")
VOIDED = gettext_noop("The teacher voided a sitting or exam, and gave the attempt back.")


class Permanent(Event[Record]):
    permanent = True


@mastery.event
class Served(Permanent):
    kind = "served"

    module: int
    item: Item

    def apply(self, state: Record, stamp: Stamp) -> None:
        _drop_question(state)
        state.practice.append(Practice(**dict(self.item), module=self.module, at=stamp.at))
        state.drill = [each for each in state.drill if each != self.item.question]
        state.debrief_of = None

    def describe(self) -> str:
        return _("Served question %(number)d.") % {"number": self.item.serving}


@mastery.event
class Answered(Permanent):
    kind = "answered"

    mark: Mark
    sure: bool

    def apply(self, state: Record, stamp: Stamp) -> None:
        question = state.practice[-1]
        hinted = question.hints > 0
        question.tries.append(Try(**dict(self.mark), at=stamp.at, hinted=hinted, sure=self.sure))

    def describe(self) -> str:
        return _("Answered a practice question.")


@mastery.event
class HintGiven(Permanent):
    kind = "hint_given"

    rung: int

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.practice[-1].hints = self.rung

    def describe(self) -> str:
        return _("Gave hint %(number)d.") % {"number": self.rung}


@mastery.event
class Pointed(Event[Record]):
    kind = "pointed"

    anchor: str

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.pointer = Pointer(anchor=self.anchor, version=stamp.version)

    def describe(self) -> str:
        return _("Showed a paragraph of the lesson.")


@mastery.event
class FocusSet(Event[Record]):
    kind = "focus_set"

    focus: Focus

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.focus = self.focus

    def describe(self) -> str:
        return _("Changed what practice focuses on.")


@mastery.event
class DrillSet(Event[Record]):
    kind = "drill_set"

    questions: list[int]

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.drill = list(self.questions)

    def describe(self) -> str:
        return _("Prescribed a drill.")


@mastery.event
class PaperBegun(Permanent):
    kind = "paper_begun"

    paper: Kind
    module: int
    deadline: datetime
    items: list[Item]
    rule: Rule = STANDARD
    part_credit: bool = False

    def apply(self, state: Record, stamp: Stamp) -> None:
        _drop_question(state)
        items = [PaperItem(**dict(item)) for item in self.items]
        state.papers.append(
            Paper(
                kind=self.paper,
                module=self.module,
                started=stamp.at,
                deadline=self.deadline,
                items=items,
                rule=self.rule,
                part_credit=self.part_credit,
            )
        )
        if self.paper == "sitting" and (decisions := state.standings.get(self.module)):
            decisions.without_waiting = max(0, decisions.without_waiting - 1)
        state.sealed_at = stamp.version
        state.debrief_of = state.pointer = None

    def describe(self) -> str:
        return _("Began the exam.") if self.paper == "exam" else _("Began the sitting.")


@mastery.event
class ItemAnswered(Permanent):
    kind = "item_answered"

    serving: int

    def apply(self, state: Record, stamp: Stamp) -> None:
        for item in state.papers[-1].items:
            item.answered |= item.serving == self.serving

    def describe(self) -> str:
        return _("Answered an item.")


@mastery.event
class PaperMarked(Permanent):
    kind = "paper_marked"

    marks: dict[int, Mark]

    def apply(self, state: Record, stamp: Stamp) -> None:
        paper = state.papers[-1]
        paper.ended = stamp.at
        for item in paper.items:
            item.mark = self.marks[item.serving]
        if paper.kind == "exam":
            state.debrief_of = paper.module

    def describe(self) -> str:
        return _("Handed the paper in.")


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
        _drop_question(state)
        state.completed.append(self.module)
        state.debrief_of = self.module
        state.drill, state.focus, state.pointer = [], Focus(), None

    def describe(self) -> str:
        return _("Completed a module.")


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
                sitting.counts = False

    def describe(self) -> str:
        return _(RULINGS[self.decision])


@mastery.event
class PaperExtended(Permanent):
    kind = "paper_extended"

    deadline: datetime

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.papers[-1].deadline = self.deadline

    def describe(self) -> str:
        return _(EXTENDED)


@mastery.event
class PaperVoided(Permanent):
    kind = "paper_voided"

    paper: int
    """Its place among the record's papers, counted from 1."""

    def apply(self, state: Record, stamp: Stamp) -> None:
        paper = state.papers[self.paper - 1]
        paper.void, paper.counts = True, False
        if paper.kind == "exam" and paper.module not in state.completed:
            state.debrief_of = None

    def describe(self) -> str:
        return _(VOIDED)


@mastery.event
class PaperReviewed(Permanent):
    kind = "paper_reviewed"

    paper: int
    """Its place among the record's papers, counted from 1."""

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.papers[self.paper - 1].reviewed = True

    def describe(self) -> str:
        return _("Reviewed a paper, with its keys.")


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
        for item in state.paper_items():
            item.mark = marks.get((item.serving, 0), item.mark)
        for practice in state.practice:
            for attempt, old in enumerate(practice.tries):
                if mark := marks.get((practice.serving, attempt)):
                    practice.tries[attempt] = old.model_copy(update=dict(mark))
                    practice.dropped = True

    def describe(self) -> str:
        return _("The teacher's regrade changed %(count)d of the marks.") % {
            "count": len(self.remarks)
        }


@mastery.event
class Erased(Permanent):
    """Practice goes. What was served, the attempts used and the teacher's rulings all stay."""

    kind = "erased"

    keeps_marks: bool = False
    """Marks, and the gates that they opened, stay too. Events from release 0.1.0 lack this."""

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.seen_before_erase += [each.question for each in state.practice]
        state.practice, state.drill = [], []
        state.focus, state.pointer, state.debrief_of = Focus(), None, None
        for paper in state.papers:
            paper.forgotten = True
        if not self.keeps_marks:
            state.completed = []
            for paper in state.papers:
                paper.counts = False
            for item in state.paper_items():
                item.mark = None
        for decisions in state.standings.values():
            decisions.interview = None

    def describe(self) -> str:
        return _("Erased the progress.")


def _drop_question(state: Record) -> None:
    if state.question:
        state.question.dropped = True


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
