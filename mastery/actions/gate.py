"""Choosing the learner's next step, and completing a module."""

from operator import not_

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, untrusted
from mastery.actions.conditions import GATE_OPEN, learner_action, when
from mastery.actions.debrief import Debrief, debrief_answer
from mastery.actions.practice import ASK
from mastery.engine import gate, interview, routing
from mastery.engine.gate import Line
from mastery.engine.questions import Dimension
from mastery.engine.record import Record
from mastery.events import Advanced
from mastery.models import Note
from mastery.replies import feedback, learner_model
from mastery.replies.practice import belief_text
from mastery.services.context import RecordContext
from mastery.services.syllabus import Belief

ADVICE: dict[routing.Move, StrOrPromise] = {
    "hint": gettext_lazy("Ask how they reasoned, give the hint, and let them try again."),
    "review": gettext_lazy("Have them say the idea in their own words before they go on."),
    "coach": gettext_lazy(
        "Stop and contrast the belief with the lesson, using an example of your own."
    ),
    "go_deeper": gettext_lazy("Ask why it is right, and why another answer would not be."),
    "sitting": gettext_lazy(
        "Ask the learner to press “Start a sitting” on the page. Its items never reach you."
    ),
    "advance": gettext_lazy("The learner may move on, or first take the exam if one is offered."),
    "teacher": gettext_lazy("The teacher's class page lists this learner as needing them."),
}


class Routed(BaseModel):
    action: routing.Move
    why: str
    gate: gate.Status
    ledger: list[Line]
    misconception: Belief | None
    topic: Belief | None = Field(default=None, exclude_if=not_)
    teach_back: dict[Dimension, str] | None


@learner_action(gettext_lazy("What next"), writes=False, untrusted=True, text_says_all=True)
def request_next_action(call: Call[Record], args: Input) -> Answer[Routed]:
    """Say what the learner should do next, and what each dimension still lacks for the gate to the
    next module."""
    context = RecordContext(call)
    route = context.route()
    if route.move == "hint" and not _has_hint(context):
        route = routing.second_try(route)
    belief = context.syllabus.belief(route.misconception) if route.misconception else None
    if belief and route.move != "coach":
        belief = belief.model_copy(update={"contrast": ""})
    move = _("Next: %(move)s.") % {"move": route.move}
    lines = [f"{move} {route.why} {ADVICE.get(route.move, '')}".strip()]
    if belief:
        contrast = untrusted(belief.contrast) if belief.contrast else ""
        lines.append(f"{belief_text(belief)} {contrast}".strip())
    if route.move == "interview":
        ask = _("The learner types these on the page, without help. Score each (%(scale)s):")
        lines.append(ask % {"scale": interview.SCALE})
        lines += [f"- {name}: {prompt}" for name, prompt in interview.prompts().items()]
    data = Routed(
        action=route.move,
        why=route.why,
        gate=context.gate,
        ledger=context.ledger,
        misconception=None if belief and belief.is_topic else belief,
        topic=belief if belief and belief.is_topic else None,
        teach_back=interview.prompts() if route.move == "interview" else None,
    )
    lines += learner_model.gate_lines(context)
    return Answer("\n".join(lines), data, _steps(context, route))


def _has_hint(context: RecordContext) -> bool:
    """Whether the last miss has a hint, given or still to give."""
    practice = context.record.recent[-1]
    row = context.served_question(practice.serving)
    return practice.hints > 1 or feedback.next_hint(context, practice, row) is not None


def _steps(context: RecordContext, route: routing.Route) -> list[Next]:
    if route.move == "interview":
        return [
            Next(tool="get_lesson_brief", why=_("For the quotes.")),
            Next(tool="get_learner_state", why=_("For what the learner typed.")),
            Next(tool="score_rubric", why=_("Once the learner has typed all four.")),
            Next(tool="advance_module", why=_("If the learner would rather skip the teach-back.")),
        ]
    if route.move == "advance":
        exam = [each.name for each in context.viewer.tools() if each.name == "start_exam"]
        return [Next(tool="advance_module"), *(Next(tool=e, why=_("If they wish.")) for e in exam)]
    if route.move in ("sitting", "teacher", "finished"):
        return []
    if route.drill:
        topic = {"misconception": route.misconception, "dimension": route.dimension}
        return [Next(tool="prescribe_drill", arguments={k: v for k, v in topic.items() if v})]
    waiting = context.record.question
    if route.move == "hint" and waiting and feedback.earned_rungs(waiting):
        return [Next(tool="get_hint"), ASK]
    anchor = context.syllabus.belief(route.misconception).anchor if route.misconception else None
    if anchor in context.anchors:
        return [Next(tool="navigate_to_anchor", arguments={"anchor": anchor}), ASK]
    return [ASK]


UNFINISHED = when(
    lambda context: context.module.pk not in context.record.completed,
    gettext_lazy("Every module is complete."),
)


@learner_action(
    gettext_lazy("Complete the module"),
    writes=True,
    when=[*GATE_OPEN, UNFINISHED],
    text_says_all=True,
)
def advance_module(call: Call[Record], args: Input) -> Answer[Debrief]:
    """Complete this module and move on to the next. Its debrief plays on the page. The module's
    exam cannot be taken afterwards."""
    context = RecordContext(call)
    module = context.module
    call.record(Advanced(module=module.pk))
    context.delete_notes(Note.Kind.NARRATION)
    text = _("Completed: %(module)s. Now: %(where)s")
    where = learner_model.gate_lines(context)[0]
    return debrief_answer(context, text % {"module": module.title, "where": where})
