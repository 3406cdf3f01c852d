"""Practice: its questions, answers and hints, and what it is steered to."""

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from mastery.engine import archiving
from mastery.engine.practice import Item, Mark, Practice, Try
from mastery.engine.record import Focus, Pointer, Record
from mastery.events.base import Permanent, drop_question
from mastery.workbench import mastery


@mastery.event
class Served(Permanent):
    kind = "served"

    module: int
    item: Item

    def apply(self, state: Record, stamp: Stamp) -> None:
        drop_question(state)
        state.recent.append(Practice(**dict(self.item), module=self.module, at=stamp.at))
        archiving.settle(state)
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
        question = state.recent[-1]
        hinted = question.hints > 0
        question.tries.append(Try(**dict(self.mark), at=stamp.at, hinted=hinted, sure=self.sure))

    def describe(self) -> str:
        return _("Answered a practice question.")


@mastery.event
class HintGiven(Permanent):
    kind = "hint_given"

    rung: int

    def apply(self, state: Record, stamp: Stamp) -> None:
        state.recent[-1].hints = self.rung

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
