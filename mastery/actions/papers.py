"""Sittings and exams. Their items go to the page only, and nothing is marked until the end."""

from dataclasses import asdict, replace
from datetime import timedelta
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Fault, Input, Invalid, Next, Refusal
from handrail.actions.pagination import WhichPage, paginate_lines
from handrail.history.models import Origin
from mastery.actions.arguments import PAGE_LENGTH, ROUTE, Response
from mastery.actions.conditions import COACHING, GATE_OPEN, TESTING, learner_action, when
from mastery.actions.debrief import NARRATE
from mastery.engine import gate, labels, selection
from mastery.engine.debrief import Scene
from mastery.engine.questions import Pool
from mastery.engine.record import Kind, Record, Scores
from mastery.engine.selection import Candidate
from mastery.events import ItemAnswered, PaperBegun
from mastery.models import Enrolment, Note
from mastery.replies import learner_model
from mastery.replies.debrief import ExamItem, exam_items, scene_lines
from mastery.services import delivery
from mastery.services.context import RecordContext

EXAM_POOLS: tuple[Pool, ...] = ("exam", "gate", "practice")
SUBMIT = Next(tool="submit_exam", why="Only when the learner says so, or time is up.")
GATE_SHUT = when(lambda context: context.gate == "shut", gettext_lazy("The gate is not shut."))
EXAM_MARKED = when(lambda context: context.exam, gettext_lazy("It follows a submitted exam."))


class Progress(BaseModel):
    kind: Kind
    items: int
    answered: int
    seconds_left: int


class ItemAnswer(Input):
    item: Annotated[int, Field(ge=1, description="Its place in the paper, counted from 1.")]
    answer: Response


class HandIn(Input):
    leave_blank: Annotated[
        bool, Field(description="Hand in a sitting with unanswered items, if the learner agrees.")
    ] = False


class Result(BaseModel):
    kind: Kind
    right: int
    items: int
    scores: Scores
    gate: gate.Status


class ExamDebrief(BaseModel):
    right: int
    items: list[ExamItem]
    scenes: list[Scene]


@learner_action(
    gettext_lazy("Start a sitting"),
    writes=True,
    when=[*COACHING, GATE_SHUT],
    withheld=gettext_lazy(
        "A sitting spends unseen items and one of few attempts, so the learner starts it."
    ),
)
def start_sitting(call: Call[Record], args: Input) -> Answer[Progress]:
    """Begin a sitting at the gate: a timed test of unseen items."""
    context, record = RecordContext(call), call.state
    if obstacle := context.syllabus.obstacle(record, context.module, call.now):
        raise Refusal(Fault(**asdict(obstacle)))
    pool, rule = context.pool("gate"), context.module.gate_rule
    repeats = gate.will_repeat_items(record, context.module.pk, pool, rule)
    drawn = selection.sitting(record, pool, delivery.new_random(), repeats=repeats, rule=rule)
    return _begin(call, "sitting", drawn, context.module.gate_minutes)


HAS_EXAM = when(lambda context: context.module.has_exam, gettext_lazy("It has no exam."))
EXAMS_LEFT = when(
    lambda context: len(context.record.taken("exam", context.module.pk)) < gate.EXAMS,
    gettext_lazy("Every attempt at this module's exam has been used."),
)


def _has_unknown_exam(context: RecordContext) -> bool:
    """A retake is never made up of practice questions for want of those that were reviewed."""
    record, size = context.record, context.syllabus.exam_size(context.module)[0]
    reviewed = any(each.reviewed for each in record.begun("exam", context.module.pk))
    return not reviewed or len(selection.unknown(record, context.pool("exam"))) >= size


EXAM_UNKNOWN = when(
    _has_unknown_exam, gettext_lazy("The learner has reviewed the exam, and seen its keys.")
)


@learner_action(
    gettext_lazy("Start the exam"),
    writes=True,
    when=[*GATE_OPEN, HAS_EXAM, EXAMS_LEFT, EXAM_UNKNOWN],
    text_says_all=True,
)
def start_exam(call: Call[Record], args: Input) -> Answer[Progress]:
    """Start the module's timed exam on the learner's page, once they say that they are ready. The
    coaching tools go until it is handed in."""
    context = RecordContext(call)
    if obstacle := context.syllabus.timetable.obstacle(context.module.pk, call.now):
        raise Refusal(Fault(**asdict(obstacle)))
    course = context.syllabus.course
    drawn: list[Candidate] = []
    for name in EXAM_POOLS:
        wanted = course.exam_size - len(drawn)
        drawn += selection.exam(call.state, context.pool(name), wanted, delivery.new_random())
    if not drawn:
        reason = _("This module has no questions.")
        raise Refusal.of("no_items", reason, _("Ask the teacher to add some."))
    begun = _begin(call, "exam", drawn, course.exam_minutes)
    notice = learner_model.short_exam_notice(context.syllabus, context.module)
    return replace(begun, text=f"{begun.text} {notice}".strip())


def _begin(
    call: Call[Record], kind: Kind, drawn: list[Candidate], minutes: int
) -> Answer[Progress]:
    context = RecordContext(call)
    # The document's lock does not cover the learner's other records. These rows do.
    mine = Enrolment.objects.select_for_update().filter(user=call.user)
    if any(each.is_being_sat for each in mine if each != context.enrolment):
        reason = _("A sitting or exam is under way in another course.")
        raise Refusal.of("one_paper", reason, _("Hand that in first."))
    Enrolment.objects.filter(pk=context.enrolment.pk).update(testing=True)
    context.delete_notes(Note.Kind.NARRATION)
    begun = PaperBegun(
        paper=kind,
        module=context.module.pk,
        deadline=call.now + timedelta(minutes=context.enrolment.minutes_for(minutes)),
        items=delivery.serve(call.document, drawn),
        rule=context.module.gate_rule,
        part_credit=kind == "exam" and context.module.part_credit,
    )
    call.record(begun)
    return _progress(context)


def _progress(context: RecordContext) -> Answer[Progress]:
    paper = context.record.papers[-1]
    progress = Progress(
        kind=paper.kind,
        items=len(paper.items),
        answered=sum(item.answered for item in paper.items),
        seconds_left=round(context.seconds_left(paper)),
    )
    answered = _("%(answered)d of %(items)d items are answered.") % dict(progress)
    clock = _("%(seconds_left)d seconds are left.") if progress.seconds_left else _("Time is up.")
    where = _("The sitting is on the learner's page, and they answer it there.")
    if paper.kind == "exam":
        where = _("The exam is on the learner's page, and they answer it there.")
    text = f"{where} {answered} {clock % dict(progress)}"
    return Answer(text, progress, [SUBMIT], message=answered)


@learner_action(gettext_lazy("Check progress"), writes=False, when=TESTING, text_says_all=True)
def get_exam_status(call: Call[Record], args: Input) -> Answer[Progress]:
    """See how many items of the exam or sitting are answered, and the time left. It shows no item
    and no mark."""
    return _progress(RecordContext(call))


@learner_action(
    gettext_lazy("Lock in this answer"),
    writes=True,
    when=TESTING,
    private=True,
    withheld=gettext_lazy("Only the learner answers the items of a sitting or exam."),
)
def answer_item(call: Call[Record], args: ItemAnswer) -> Answer[Progress]:
    """Give the one answer that an item of a sitting or exam takes."""
    context, paper = RecordContext(call), call.state.papers[-1]
    if args.item > len(paper.items):
        remedy = _("The valid range is 1 to %(last)d.") % {"last": len(paper.items)}
        raise Invalid.of("unknown_item", _("There is no such item."), remedy)
    item = paper.items[args.item - 1]
    if not context.seconds_left(paper):
        raise Refusal.of("time_up", _("Time is up."), _("Hand the paper in."))
    if item.answered:
        reason = _("That item has its answer, which cannot be changed.")
        raise Refusal.of("answered", reason, _("Go on to the next."))
    delivery.answer(context.served_question(item.serving), args.answer)
    call.record(ItemAnswered(serving=item.serving))
    return _progress(context)


@learner_action(
    gettext_lazy("Hand in"), writes=True, approval=True, when=TESTING, text_says_all=True
)
def submit_exam(call: Call[Record], args: HandIn) -> Answer[Result]:
    """Hand in the exam or sitting, for good. Unanswered items count as wrong."""
    context, paper = RecordContext(call), call.state.papers[-1]
    blank = sum(not item.answered for item in paper.items)
    if paper.kind == "sitting" and blank and context.seconds_left(paper):
        reason = _("Unanswered items: %(count)d. They would count as wrong, and sittings are few.")
        reason %= {"count": blank}
        if not args.leave_blank:
            remedy = _("Let the learner finish, or set leave_blank if they give up.")
            raise Refusal.of("unfinished", reason, remedy, message=reason)
        if call.origin != Origin.PAGE:  # The page has asked already.
            call.confirm(_("Give up this sitting"), [reason])
    delivery.hand_in(call)
    paper = call.state.papers[-1]
    result = Result(
        kind=paper.kind,
        right=paper.total,
        items=len(paper.items),
        scores=paper.scores,
        gate=gate.status(call.state, paper.module),
    )
    text = _("The sitting is marked: %(right)d of %(items)d right.") % dict(result)
    if paper.kind == "exam":
        text = _("The exam is marked: %(right)d of %(items)d right.") % dict(result)
        text = f"{text} {labels.part_credit(paper)}".strip()
        return Answer(text, result, [Next(tool="get_exam_debrief")])
    lines = [text, *learner_model.gate_lines(context)]
    return Answer("\n".join(lines), result, [ROUTE], message=text)


@learner_action(
    gettext_lazy("Read the exam's debrief"),
    writes=False,
    when=[*COACHING, EXAM_MARKED],
    text_says_all=True,
)
def get_exam_debrief(call: Call[Record], args: WhichPage) -> Answer[ExamDebrief]:
    """Read how the exam went: each item's outcome, the misconceptions that showed, and the scenes
    of the debrief. It holds no item and no key."""
    context = RecordContext(call)
    assert context.exam is not None
    data = ExamDebrief(
        right=context.exam.total, items=exam_items(context, context.exam), scenes=context.scenes()
    )
    mark = _("%(right)d of %(total)d right.") % {"right": data.right, "total": len(data.items)}
    mark = f"{mark} {labels.part_credit(context.exam)}".strip()
    lines = [mark, *map(str, data.items), *scene_lines(context)]
    page = paginate_lines(lines, args.page, PAGE_LENGTH)
    steps = [NARRATE, ROUTE] if data.scenes else [ROUTE]
    if page.number < page.count:
        steps = [Next(tool="get_exam_debrief", arguments={"page": args.page + 1})]
    return Answer("\n".join([*page.items, page.note]), data, steps)
