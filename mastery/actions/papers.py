"""Sittings and exams. Their items go to the page only, and nothing is marked until the end."""

from dataclasses import replace
from datetime import timedelta
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Fault, Input, Invalid, Next, PageNumber, Refusal
from handrail.history.models import Origin
from mastery.actions.arguments import ROUTE, Response, page_of
from mastery.actions.conditions import COACHING, GATE_OPEN, LEARNERS, TESTING, when
from mastery.actions.debrief import NARRATE, scene_lines
from mastery.engine import gate, labels, selection
from mastery.engine.debrief import Scene
from mastery.engine.questions import Dimension, Pool
from mastery.engine.record import Kind, Paper, Record, Scores
from mastery.engine.selection import Candidate
from mastery.events import ItemAnswered, PaperBegun, PaperMarked
from mastery.models import Enrolment, Module, Note
from mastery.replies import learner_model
from mastery.services import delivery
from mastery.services.context import Desk, desk_of
from mastery.services.syllabus import Syllabus
from mastery.workbench import mastery

SITTING_MINUTES = 45
EXAM_POOLS: tuple[Pool, ...] = ("exam", "gate", "practice")
SUBMIT = Next(tool="submit_exam", why="Only when the learner says so, or time is up.")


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


class WhichPage(Input):
    page: PageNumber = 1


class ExamItem(BaseModel):
    item: int
    dimension: Dimension
    outcome: str
    misconception: str | None
    anchor: str | None
    tests: str = Field(default="", exclude=True)
    """The dimension's name, unless an import only dealt it."""

    @property
    def outcome_label(self) -> str:
        return labels.outcome(self.outcome)

    def __str__(self) -> str:
        why = f": {self.misconception}" if self.misconception else ""
        where = f" (#{self.anchor})" if self.anchor else ""
        went = ", ".join(filter(None, [self.tests, self.outcome_label]))
        return f"{self.item}. {went}{why}{where}."


class ExamDebrief(BaseModel):
    right: int
    items: list[ExamItem]
    scenes: list[Scene]


@mastery.action(
    gettext_lazy("Start a sitting"),
    writes=True,
    roles=LEARNERS,
    when=[*COACHING, when(lambda desk: desk.gate == "shut", gettext_lazy("The gate is not shut."))],
    withheld=gettext_lazy(
        "A sitting spends unseen items and one of few attempts, so the learner starts it."
    ),
)
def start_sitting(call: Call[Record], args: Input) -> Answer[Progress]:
    """Begin a sitting at the gate: four unseen items in each dimension."""
    desk, record = desk_of(call), call.state
    if obstacle := desk.syllabus.obstacle(record, desk.module, call.now):
        raise Refusal(Fault(**vars(obstacle)))
    pool = desk.syllabus.pool(desk.module, "gate")
    repeats = gate.will_repeat_items(record, desk.module.pk, pool)
    drawn = selection.sitting(record, pool, delivery.dice(), repeats=repeats)
    return _begin(call, "sitting", drawn, SITTING_MINUTES)


EXAMS_LEFT = when(
    lambda desk: len(desk.record.taken("exam", desk.module.pk)) < gate.EXAMS,
    gettext_lazy("Every attempt at this module's exam has been used."),
)


@mastery.action(
    gettext_lazy("Start the exam"),
    writes=True,
    roles=LEARNERS,
    when=[*GATE_OPEN, EXAMS_LEFT],
    text_says_all=True,
)
def start_exam(call: Call[Record], args: Input) -> Answer[Progress]:
    """Start the module's timed exam on the learner's page, once they say that they are ready. The
    coaching tools go until it is handed in."""
    desk = desk_of(call)
    course = desk.syllabus.course
    drawn: list[Candidate] = []
    for name in EXAM_POOLS:
        pool = desk.syllabus.pool(desk.module, name)
        drawn += selection.exam(call.state, pool, course.exam_size - len(drawn), delivery.dice())
    if not drawn:
        reason = _("This module has no questions.")
        raise Refusal(
            Fault(rule="no_items", reason=reason, remedy=_("Ask the teacher to add some."))
        )
    begun = _begin(call, "exam", drawn, course.exam_minutes)
    return replace(begun, text=f"{begun.text} {borrowing(desk.syllabus, desk.module)}".strip())


def borrowing(syllabus: Syllabus, module: Module) -> str:
    """What to say of an exam that the module's own exam questions cannot fill."""
    size, borrowed = syllabus.exam_size(module)
    text = _(
        "The bank has too few exam questions, so %(borrowed)d of the exam's %(size)d come from "
        "the gate and practice, and may have been seen before."
    )
    return text % {"borrowed": borrowed, "size": size} if borrowed else ""


def _begin(
    call: Call[Record], kind: Kind, drawn: list[Candidate], minutes: int
) -> Answer[Progress]:
    desk = desk_of(call)
    # The document's lock does not cover the learner's other records. These rows do.
    mine = Enrolment.objects.select_for_update().filter(user=call.user)
    if any(each.is_being_sat for each in mine if each != desk.enrolment):
        reason = _("A sitting or exam is under way in another course.")
        raise Refusal(Fault(rule="one_paper", reason=reason, remedy=_("Hand that in first.")))
    Enrolment.objects.filter(pk=desk.enrolment.pk).update(testing=True)
    desk.notes(Note.Kind.NARRATION).delete()
    items, deadline = delivery.serve(call.document, drawn), call.now + timedelta(minutes=minutes)
    call.record(PaperBegun(paper=kind, module=desk.module.pk, deadline=deadline, items=items))
    return _progress(desk)


def _progress(desk: Desk) -> Answer[Progress]:
    paper = desk.record.papers[-1]
    progress = Progress(
        kind=paper.kind,
        items=len(paper.items),
        answered=sum(item.answered for item in paper.items),
        seconds_left=round(desk.seconds_left(paper)),
    )
    answered = _("%(answered)d of %(items)d items are answered.") % dict(progress)
    clock = _("%(seconds_left)d seconds are left.") if progress.seconds_left else _("Time is up.")
    where = _("The sitting is on the learner's page, and they answer it there.")
    if paper.kind == "exam":
        where = _("The exam is on the learner's page, and they answer it there.")
    over = not progress.seconds_left or progress.answered == progress.items
    steps = [SUBMIT] if over else [Next(tool="get_exam_status"), SUBMIT]
    return Answer(f"{where} {answered} {clock % dict(progress)}", progress, steps, message=answered)


@mastery.action(
    gettext_lazy("Check progress"), writes=False, roles=LEARNERS, when=TESTING, text_says_all=True
)
def get_exam_status(call: Call[Record], args: Input) -> Answer[Progress]:
    """See how many items of the exam or sitting are answered, and the time left. It shows no item
    and no mark."""
    return _progress(desk_of(call))


@mastery.action(
    gettext_lazy("Lock in this answer"),
    writes=True,
    roles=LEARNERS,
    when=TESTING,
    private=True,
    withheld=gettext_lazy("Only the learner answers the items of a sitting or exam."),
)
def answer_item(call: Call[Record], args: ItemAnswer) -> Answer[Progress]:
    """Give the one answer that an item of a sitting or exam takes."""
    desk, paper = desk_of(call), call.state.papers[-1]
    if args.item > len(paper.items):
        remedy = _("The valid range is 1 to %(last)d.") % {"last": len(paper.items)}
        raise Invalid(Fault(rule="unknown_item", reason=_("There is no such item."), remedy=remedy))
    item = paper.items[args.item - 1]
    if not desk.seconds_left(paper):
        raise Refusal(
            Fault(rule="time_up", reason=_("Time is up."), remedy=_("Hand the paper in."))
        )
    if item.answered:
        reason = _("That item has its answer, which cannot be changed.")
        raise Refusal(Fault(rule="answered", reason=reason, remedy=_("Go on to the next.")))
    delivery.answer(desk.serving(item.serving), args.answer)
    call.record(ItemAnswered(serving=item.serving))
    return _progress(desk)


@mastery.action(
    gettext_lazy("Hand in"),
    writes=True,
    approval=True,
    roles=LEARNERS,
    when=TESTING,
    text_says_all=True,
)
def submit_exam(call: Call[Record], args: HandIn) -> Answer[Result]:
    """Hand in the exam or sitting, for good. Unanswered items count as wrong."""
    desk, paper = desk_of(call), call.state.papers[-1]
    blank = sum(not item.answered for item in paper.items)
    if paper.kind == "sitting" and blank and desk.seconds_left(paper):
        reason = _("Unanswered items: %(count)d. They would count as wrong, and sittings are few.")
        reason %= {"count": blank}
        if not args.leave_blank:
            remedy = _("Let the learner finish, or set leave_blank if they give up.")
            raise Refusal(Fault(rule="unfinished", reason=reason, remedy=remedy, message=reason))
        if call.origin != Origin.PAGE:  # The page has asked already.
            call.confirm(_("Give up this sitting"), [reason])
    hand_in(call)
    result = Result(
        kind=paper.kind,
        right=paper.total,
        items=len(paper.items),
        scores=paper.scores,
        gate=desk.gate,
    )
    text = _("The sitting is marked: %(right)d of %(items)d right.") % dict(result)
    if paper.kind == "exam":
        text = _("The exam is marked: %(right)d of %(items)d right.") % dict(result)
        return Answer(text, result, [Next(tool="get_exam_debrief")])
    return Answer("\n".join([text, *learner_model.gate_lines(desk)]), result, [ROUTE], message=text)


def hand_in(call: Call[Record]) -> None:
    desk = desk_of(call)
    numbers = [item.serving for item in call.state.papers[-1].items]
    rows = call.document.servings.select_related("question").filter(number__in=numbers)
    marks = {
        row.number: delivery.mark(desk.syllabus, row, next(iter(row.responses), None))
        for row in rows.order_by("number")
    }
    call.record(PaperMarked(marks=marks))
    Enrolment.objects.filter(pk=desk.enrolment.pk).update(testing=False)


def exam_items(desk: Desk, exam: Paper) -> list[ExamItem]:
    """How each item went. The items themselves stay unshown, since the exam may be retaken."""
    found = []
    for place, item in enumerate(exam.items, 1):
        key = item.mark.misconception if item.mark else None
        belief = desk.syllabus.belief(key) if key else None
        found.append(
            ExamItem(
                item=place,
                dimension=item.dimension,
                outcome=item.outcome,
                tests=desk.dimension_of(item),
                misconception=belief.name if belief else None,
                anchor=belief.anchor if belief else None,
            )
        )
    return found


@mastery.action(
    gettext_lazy("Read the exam's debrief"),
    writes=False,
    roles=LEARNERS,
    when=[*COACHING, when(lambda desk: desk.exam, gettext_lazy("It follows a submitted exam."))],
    text_says_all=True,
)
def get_exam_debrief(call: Call[Record], args: WhichPage) -> Answer[ExamDebrief]:
    """Read how the exam went: each item's outcome, the misconceptions that showed, and the scenes
    of the debrief. It holds no item and no key."""
    desk = desk_of(call)
    assert desk.exam is not None
    data = ExamDebrief(
        right=desk.exam.total, items=exam_items(desk, desk.exam), scenes=desk.scenes()
    )
    mark = _("%(right)d of %(total)d right.") % {"right": data.right, "total": len(data.items)}
    lines = [mark, *map(str, data.items), *scene_lines(desk)]
    shown, note = page_of(lines, args.page)
    steps = [NARRATE, ROUTE] if data.scenes else [ROUTE]
    if shown.stop < len(lines):
        steps = [Next(tool="get_exam_debrief", arguments={"page": args.page + 1})]
    return Answer("\n".join([*(lines[n] for n in shown), note]), data, steps)
