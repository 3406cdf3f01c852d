"""Practice: questions, answers, hints and drills. None of it scores towards the gate."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, Refusal
from mastery.actions.arguments import ROUTE, Response, one_of
from mastery.actions.conditions import learner_action
from mastery.engine import review, selection
from mastery.engine.questions import Dimension
from mastery.engine.record import Record
from mastery.engine.selection import Candidate
from mastery.events import Answered, DrillSet, HintGiven, Pointed, Served
from mastery.replies import feedback
from mastery.replies.practice import Asked, feedback_text, hint_text, question_text
from mastery.services import delivery
from mastery.services.context import RecordContext

ASK = Next(tool="get_current_question")


class Attempt(Input):
    answer: Response
    unsure: Annotated[bool, Field(description="The learner guessed, or has doubts.")] = False
    question: Annotated[
        int | None, Field(description="Its number, so that no later question gets this answer.")
    ] = None


class WhichDrill(Input):
    misconception: Annotated[
        str | None, Field(description="The id of one in the learner's ledger.")
    ] = None
    dimension: Annotated[Dimension | None, Field(description="A dimension to drill.")] = None
    size: Annotated[int, Field(ge=1, le=5, description="The most questions to ask.")] = 3


class Drill(BaseModel):
    misconception: str | None
    dimension: Dimension | None
    questions: int


@learner_action(gettext_lazy("Next question"), writes=True, untrusted=True, adds_only=True)
def get_current_question(call: Call[Record], args: Input) -> Answer[Asked]:
    """Get the practice question that awaits an answer. If there is none, the next is served and
    appears on the learner's page. It never holds the key."""
    context = RecordContext(call)
    waiting = call.state.question
    if waiting is None or not context.is_in_practice(waiting.question):
        (item,) = delivery.serve(call.document, [_next_question(context)])
        call.record(Served(module=context.module.pk, item=item))
    practice = call.state.recent[-1]
    text, data = question_text(context, practice, context.served_question(practice.serving))
    why = _("Once the learner has answered. Add their answer.")
    submit = Next(tool="submit_answer", arguments={"question": data.question}, why=why)
    return Answer(text, data, [submit], message=_("Here is your question."))


def _next_question(context: RecordContext) -> Candidate:
    record, focus = context.record, context.record.focus
    everything = {each.question: each for each in context.practice} if record.drill else {}
    if drilled := [everything[each] for each in record.drill if each in everything]:
        return drilled[0]
    pool = context.pool("practice")
    focused = [each for each in pool if focus.takes(each.concept, each.dimension)]
    if ranked := selection.practice_order(record, focused or pool):
        return ranked[0]
    reason = _("This module has no practice questions.")
    raise Refusal.of("no_practice", reason, _("Ask the teacher to add some."), next=[ROUTE])


@learner_action(gettext_lazy("Check my answer"), writes=True, untrusted=True)
def submit_answer(call: Call[Record], args: Attempt) -> Answer[feedback.Feedback]:
    """Submit the learner's own answer to the practice question. It uses one of two attempts. A miss
    gives the bank's feedback, and any misconception with the paragraph that repairs it. Feedback
    in the key's own words waits until both attempts are used. A paraphrase is not caught."""
    context, practice = RecordContext(call), call.state.question
    if practice is None or args.question not in (None, practice.serving):
        reason = _("That question is not waiting for an answer, and an answer cannot be redone.")
        raise Refusal.of("not_open", reason, _("Get the current question."), next=[ASK])
    row = context.served_question(practice.serving)
    if row.question is None or row.question.cancelled:
        reason = _("The teacher has cancelled this question.")
        raise Refusal.of("cancelled", reason, _("Get the next."), next=[ASK])
    delivery.answer(row, args.answer)
    mark = delivery.mark(context.syllabus, row, args.answer)
    call.record(Answered(mark=mark, sure=not args.unsure))
    said = feedback.feedback(context, practice, row)
    if said.filed_under and said.filed_under.anchor:
        call.record(Pointed(anchor=said.filed_under.anchor))
    message = _("Right.") if said.correct else _("Not right.")
    return Answer(feedback_text(said), said, [ROUTE], message=message)


@learner_action(
    gettext_lazy("Hint"), writes=True, untrusted=True, text_says_all=True, adds_only=True
)
def get_hint(call: Call[Record], args: Input) -> Answer[feedback.Hint]:
    """Get the next hint for the practice question, if the bank has one. The first is free, and each
    miss earns another. An answer after a hint is no evidence that a misconception is repaired."""
    context, practice = RecordContext(call), next(reversed(call.state.recent), None)
    if practice is None or practice.solved or practice.dropped:
        reason = _("No question needs a hint.")
        raise Refusal.of("not_open", reason, _("Get a question."), next=[ASK])
    if not feedback.earned_rungs(practice):
        remedy = (
            _("Another attempt earns the next.")
            if practice.is_open
            else _("Get the next question.")
        )
        raise Refusal.of("hint_not_earned", _("Every hint earned was given."), remedy)
    hint = feedback.next_hint(context, practice, context.served_question(practice.serving))
    steps = [] if practice.is_open else [ASK]  # An open question waits for the learner.
    if hint is None:
        text = _("The bank has no hint to give here.")
        advice = _("Ask the learner how they reason, and coach from that.")
        return Answer(f"{text} {advice}", feedback.Hint(rung=0, text=text), steps, message=text)
    call.record(HintGiven(rung=hint.rung))
    return Answer(hint_text(hint), hint, steps, message=_("Here is a hint."))


@learner_action(gettext_lazy("Drill"), writes=True, text_says_all=True)
def prescribe_drill(call: Call[Record], args: WhichDrill) -> Answer[Drill]:
    """Queue a few practice questions on one misconception or dimension. With neither, it takes
    what is most pressing."""
    context = RecordContext(call)
    key, dimension = args.misconception, args.dimension
    if key:
        one_of(key, review.misconceptions(call.state), "misconception")
    elif dimension is None:
        key, dimension = _most_pressing(context)
    pool = context.practice if key else context.pool("practice")
    fitting = [e for e in pool if (not key or key in e.probes) and dimension in (None, e.dimension)]
    waiting = call.state.question
    fitting = [e for e in fitting if not waiting or e.question != waiting.question] or fitting
    chosen = selection.practice_order(call.state, fitting)[: args.size]
    if not chosen:
        reason, remedy = _("No practice question tests that."), _("Go on with other practice.")
        raise Refusal.of("no_practice", reason, remedy, next=[ROUTE])
    call.record(DrillSet(questions=[each.question for each in chosen]))
    topic = context.dimensions[dimension] if dimension else ""
    topic = context.syllabus.belief(key).name if key else topic
    text = _("The drill is on: %(topic)s. Questions queued: %(count)d.")
    text %= {"topic": topic or context.module.title, "count": len(chosen)}
    if waiting:
        text += " " + _("They follow the question that is waiting.")
    drill = Drill(misconception=key, dimension=dimension, questions=len(chosen))
    return Answer(text, drill, [] if waiting else [ASK])


def _most_pressing(context: RecordContext) -> tuple[str | None, Dimension | None]:
    for entry in review.schedule(context.record):
        is_pressing = entry.due <= context.viewer.now or not entry.repaired
        if is_pressing and context.can_drill(entry):
            return entry.misconception, None
    if not context.has_named_parts:
        return None, None
    lines = context.ledger
    return None, max(lines, key=lambda line: (line.lacks, -line.clean)).dimension
