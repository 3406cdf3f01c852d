"""Sittings and exams, as the learner takes and reviews them."""

from datetime import datetime

from django.utils.translation import gettext as _

from handrail.actions import Stamp
from mastery.engine.gate_rule import STANDARD, Rule
from mastery.engine.practice import Item, Mark
from mastery.engine.record import Kind, Paper, PaperItem, Record
from mastery.events.base import Permanent, drop_question
from mastery.workbench import mastery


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
        drop_question(state)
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
        items = [
            each.model_copy(update={"answered": True}) if each.serving == self.serving else each
            for each in state.papers[-1].items
        ]
        state.change_paper(-1, items=items)

    def describe(self) -> str:
        return _("Answered an item.")


@mastery.event
class PaperMarked(Permanent):
    kind = "paper_marked"

    marks: dict[int, Mark]

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.change_paper(-1, ended=stamp.at)
        state.mark_paper(-1, self.marks)
        if (paper := state.papers[-1]).kind == "exam":
            state.debrief_of = paper.module

    def describe(self) -> str:
        return _("Handed the paper in.")


@mastery.event
class PaperReviewed(Permanent):
    kind = "paper_reviewed"

    paper: int
    """Its place among the record's papers, counted from 1."""

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.change_paper(self.paper - 1, reviewed=True)

    def describe(self) -> str:
        return _("Reviewed a paper, with its keys.")
