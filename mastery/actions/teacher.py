"""The teacher's changes to a learner's record."""

from datetime import timedelta
from functools import partial
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field, StringConstraints

from handrail.actions import Answer, Call, Input, Refusal
from mastery import events, tasks
from mastery.actions.arguments import reached_module
from mastery.actions.conditions import READY, TESTING
from mastery.engine import gate
from mastery.engine.record import Record
from mastery.models import Note
from mastery.replies import learner_model
from mastery.services import delivery, marks, regrading
from mastery.services.context import RecordContext
from mastery.workbench import TEACHER, mastery

MAX_EXTRA_MINUTES = 24 * 60

Reason = Annotated[
    str,
    StringConstraints(strip_whitespace=True, min_length=3, max_length=400),
    Field(description="Why. The learner and their coach can read it."),
]

teacher_action = partial(mastery.action, writes=True, roles=[TEACHER], when=[READY])


class MoreTime(Input):
    minutes: Annotated[
        int, Field(ge=1, le=MAX_EXTRA_MINUTES, description="Counted from now, if time is up.")
    ]
    reason: Reason


class Voiding(Input):
    paper: Annotated[
        int, Field(ge=1, description="Its place among the sittings and exams, counted from 1.")
    ]
    reason: Reason


class Ruling(Input):
    decision: Annotated[events.Decision, Field(description="What to do with the gate.")]
    reason: Reason
    module: Annotated[
        str | None, Field(description="An earlier module's id. The default is the current one.")
    ] = None


class Regrading(Input):
    servings: Annotated[
        list[Annotated[int, Field(ge=1, lt=2**31)]] | None,
        Field(description="Only the questions with these numbers, as a class's job finds them."),
    ] = None


class Outcome(BaseModel):
    gate: gate.Status
    changed: int = 0


@teacher_action(
    gettext_lazy("Override"),
    withheld=gettext_lazy(
        "It sets the graded record aside, so it must be the teacher's own decision."
    ),
)
def override_gate(call: Call[Record], args: Ruling) -> Answer[Outcome]:
    """Open a gate, shut it, or allow another sitting, with a reason."""
    context, paper = RecordContext(call), call.state.paper
    if paper and context.seconds_left(paper):
        reason = _("The learner's sitting or exam is under way.")
        raise Refusal.of("under_way", reason, _("Wait until it has ended."))
    module = reached_module(context, args.module)
    if paper:
        delivery.hand_in(call)
    call.record(events.Ruled(module=module.pk, decision=args.decision))
    return _ruled(call, module.pk, events.RULINGS[args.decision], args.reason)


@teacher_action(
    gettext_lazy("Give more time"),
    when=TESTING,
    withheld=gettext_lazy("It changes the terms of a test, so the teacher decides it."),
)
def extend_paper(call: Call[Record], args: MoreTime) -> Answer[Outcome]:
    """Give more time for the sitting or exam that has not been handed in, with a reason."""
    paper = call.state.papers[-1]
    deadline = max(paper.deadline, call.now) + timedelta(minutes=args.minutes)
    call.record(events.PaperExtended(deadline=deadline))
    return _ruled(call, paper.module, events.EXTENDED, args.reason)


@teacher_action(
    gettext_lazy("Void it"),
    withheld=gettext_lazy("It changes the terms of a test, so the teacher decides it."),
)
def void_paper(call: Call[Record], args: Voiding) -> Answer[Outcome]:
    """Set a sitting or exam aside and give its attempt back, with a reason."""
    papers = call.state.papers
    if args.paper > len(papers) or papers[args.paper - 1].void:
        reason, remedy = _("There is no such sitting or exam to void."), _("Choose another.")
        raise Refusal.of("unknown_paper", reason, remedy, field="paper")
    paper = papers[args.paper - 1]
    if paper.ended is None:
        delivery.hand_in(call)
    call.record(events.PaperVoided(paper=args.paper))
    return _ruled(call, paper.module, events.VOIDED, args.reason)


def _ruled(call: Call[Record], module: int, ruling: str, reason: str) -> Answer[Outcome]:
    """The ruling is kept in English, and translated for whoever reads it."""
    context = RecordContext(call)
    call.document.mastery_notes.create(
        module=module, kind=Note.Kind.RULING, about=ruling, text=reason
    )
    marks.announce(context.enrolment)
    said = _(ruling)
    if module in context.syllabus.closed and ruling != events.EXTENDED:
        said += " " + _("The module is past due, so another attempt also needs an extension.")
    text = "\n".join([said, *learner_model.gate_lines(context)])
    return Answer(text, Outcome(gate=context.gate), message=said)


@teacher_action(
    gettext_lazy("Regrade"),
    withheld=gettext_lazy(
        "It changes marks, so the teacher runs it, from the class page's preview."
    ),
)
def regrade_record(call: Call[Record], args: Regrading) -> Answer[Outcome]:
    """Mark every answer again, by the bank as it is now."""
    context, numbers = RecordContext(call), args.servings
    if numbers is None:
        numbers = call.compute(tasks.find_misgraded, tasks.WholeRecord()).servings
    rows = delivery.with_questions(call.document.servings.filter(number__in=numbers))
    remarks = regrading.remarks(context.syllabus, call.state, rows)
    if remarks:
        call.record(events.Regraded(remarks=remarks))
        marks.announce(context.enrolment)
    done = _("Marks changed: %(count)d.") % {"count": len(remarks)}
    text = "\n".join([done, *learner_model.gate_lines(context)])
    return Answer(text, Outcome(gate=context.gate, changed=len(remarks)), message=done)
