"""What the learner should do next. The first rule that fits decides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from handrail.i18n import gettext as _
from mastery.engine import gate, labels, review
from mastery.engine.archive import Entry
from mastery.engine.questions import Dimension
from mastery.engine.record import TOPIC_PREFIX, Record
from mastery.engine.selection import Candidate

Move = Literal[
    "hint",
    "review",
    "coach",
    "go_deeper",
    "continue",
    "sitting",
    "interview",
    "advance",
    "teacher",
    "finished",
]


@dataclass(frozen=True)
class Route:
    move: Move
    why: str
    misconception: str | None = None
    dimension: Dimension | None = None
    drill: bool = False


def route(
    record: Record,
    module: int,
    practice: Sequence[Candidate],
    obstacle: gate.Obstacle | None,
    now: datetime,
    *,
    can_drill: Callable[[Entry], bool] = lambda entry: False,
    has_lesson: bool = True,
    parts: labels.Labels | None = None,
) -> Route:
    """`practice` is the module's own pool.

    With no lesson to quote, there is no interview. With no names for `parts`, none is drilled.
    """
    return (
        _at_the_gate(record, module, has_lesson)
        or _after_an_answer(record, module, has_lesson)
        or _waiting(record)
        or _due(record, can_drill, now)
        or _towards_a_sitting(record, module, practice, obstacle, parts)
    )


def second_try(miss: Route) -> Route:
    """In place of a hint, where the bank has none."""
    why = _("That was a first miss. Ask how they reasoned, and let them try again.")
    return Route("continue", why, miss.misconception)


def _at_the_gate(record: Record, module: int, has_lesson: bool) -> Route | None:
    status, decisions = gate.status(record, module), record.decisions(module)
    if status == "held":
        return Route(
            "teacher", _("The interview held the gate, and only the teacher can release it.")
        )
    if status == "shut" or module in record.completed:
        return None
    confirmed = decisions.interview and decisions.interview.outcome == "confirmed"
    if confirmed or decisions.opened_by_teacher or not has_lesson:
        return Route("advance", _("The gate is open."))
    return Route("interview", _("The gate is open. A teach-back can confirm it, and is optional."))


def _after_an_answer(record: Record, module: int, has_lesson: bool) -> Route | None:
    if not record.recent or not record.recent[-1].is_evidence:
        return None
    last = record.recent[-1]
    answer = last.tries[-1]
    if last.module != module or (record.papers and record.papers[-1].started > answer.at):
        return None
    if answer.right:
        unsure = Route("go_deeper", _("That was right, but unsure."), dimension=last.dimension)
        return None if answer.sure else unsure
    key = answer.misconception
    is_named = key and not key.startswith(TOPIC_PREFIX)
    fired = review.misconceptions(record)[key].fired if key and is_named else 0
    if fired > 1:
        why = _("The same misconception has now shown %(times)d times.") % {"times": fired}
        return Route("coach", why, key)
    if last.is_open:
        return Route("hint", _("A first miss has earned a hint."), key)
    if not has_lesson:
        return Route("review", _("Both tries missed, so go over the idea first."), key)
    return Route(
        "review", _("Both tries missed, so the lesson comes before another question."), key
    )


def _waiting(record: Record) -> Route | None:
    if record.question:
        return Route("continue", _("A question is waiting for an answer."))
    return Route("continue", _("The drill has more questions.")) if record.drill else None


def _due(record: Record, can_drill: Callable[[Entry], bool], now: datetime) -> Route | None:
    for entry in review.schedule(record):
        if entry.due <= now and can_drill(entry):
            return Route("review", _("A spaced review is due."), entry.misconception, drill=True)
    return None


def _towards_a_sitting(
    record: Record,
    module: int,
    practice: Sequence[Candidate],
    obstacle: gate.Obstacle | None,
    parts: labels.Labels | None,
) -> Route:
    if module in record.completed:
        return Route("finished", _("Every module is complete, and no review is due."))
    if obstacle and obstacle.needs_teacher and record.taken("sitting", module):
        return Route("teacher", f"{obstacle.reason} {obstacle.remedy}")
    if wanting := gate.unpractised(record, module, practice):
        if parts is None:
            return Route("continue", _("Practise before spending a sitting."))
        if gate.deciding_sitting(record, module):
            why = _("The last sitting fell short in %(dimension)s.")
            why %= {"dimension": parts[wanting[0]]}
            return Route("review", why, dimension=wanting[0], drill=True)
        why = _("Before spending a sitting, practise: %(parts)s.")
        return Route("continue", why % {"parts": ", ".join(parts[each] for each in wanting)})
    if obstacle:
        move: Move = "teacher" if obstacle.needs_teacher else "continue"
        return Route(move, f"{obstacle.reason} {obstacle.remedy}")
    return Route("sitting", _("There has been enough practice for a sitting."))
