"""What the coach knows of the learner, and what it may write down."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, WhichPage, paginate_lines, untrusted
from mastery.actions.arguments import PAGE_LENGTH, one_of, refuse_answers_in
from mastery.actions.conditions import COACHING, learner_action
from mastery.actions.lesson import Passage, passage
from mastery.engine import gate
from mastery.engine.gate import Line
from mastery.engine.questions import Dimension
from mastery.engine.record import Focus, Record
from mastery.events import FocusSet
from mastery.models import Note
from mastery.replies import feedback, learner_model
from mastery.replies.learner_model import Review, model_lines, reviews
from mastery.replies.practice import Asked, feedback_text, hint_text, question_text
from mastery.services.context import RecordContext
from mastery.workbench import LEARNER, TEACHER, mastery

MAX_NOTES = 30


class LearnerState(BaseModel):
    module: str
    gate: gate.Status
    sittings_left: int
    ledger: list[Line]
    lines: list[str]


class Context(BaseModel):
    course: str
    module: str
    concepts: dict[str, str]
    """Each concept's id, with its link."""
    showing: Passage | None
    question: Asked | None
    last_answer: feedback.Feedback | None
    hint: feedback.Hint | None


class Reviews(BaseModel):
    due: int
    reviews: list[Review]


class NewNote(Input):
    note: Annotated[
        str, Field(min_length=1, max_length=400, description="How this learner thinks or learns.")
    ]


class NewAim(Input):
    aim: Annotated[
        str,
        Field(
            title=gettext_noop("Aim"),
            min_length=1,
            max_length=200,
            description="The aim, in the learner's words.",
        ),
    ]


class Kept(BaseModel):
    text: str


class NewFocus(Input):
    concept: Annotated[str | None, Field(description="The id of a concept in this module.")] = None
    dimension: Annotated[Dimension | None, Field(description="A dimension.")] = None


@mastery.action(
    gettext_lazy("Read the learner model"),
    writes=False,
    roles=[LEARNER, TEACHER],
    when=COACHING,
    untrusted=True,
    text_says_all=True,
)
def get_learner_state(call: Call[Record], args: WhichPage) -> Answer[LearnerState]:
    """Read all that is known of the learner: the gate, what each dimension lacks, misconceptions,
    coaching notes and the evidence. The learner sees the same under "Your model"."""
    context = RecordContext(call)
    page = paginate_lines(model_lines(context), args.page, PAGE_LENGTH)
    state = LearnerState(
        module=context.module.slug,
        gate=context.gate,
        sittings_left=context.sittings_left,
        ledger=context.ledger,
        lines=list(page.items),
    )
    text = "\n".join([*page.items, page.note])
    return Answer(text, state)


@learner_action(gettext_lazy("Read the page"), writes=False, untrusted=True)
def get_current_context(call: Call[Record], args: Input) -> Answer[Context]:
    """See what is on the learner's page now: the module and its concepts, the highlighted
    paragraph, the practice question, and its last feedback and hint."""
    context, record = RecordContext(call), call.state
    syllabus, here = context.syllabus, context.syllabus.anchors(context.module)
    pointer = record.pointer.anchor if record.pointer else ""
    data = Context(
        course=syllabus.course.title,
        module=context.module.slug,
        concepts={
            c.slug: syllabus.link(c.slug) for c in syllabus.concepts.values() if c.anchor in here
        },
        showing=passage(context, pointer) if pointer in context.anchors else None,
        question=None,
        last_answer=None,
        hint=None,
    )
    reached = ", ".join(each.slug for each in syllabus.reached(record))
    lines = [
        f"{data.course}. {learner_model.where(context)}. {learner_model.verdict(context)}",
        _("Modules that can be read: %(modules)s. Concepts: %(concepts)s.")
        % {"modules": reached, "concepts": ", ".join(data.concepts) or _("none")},
        *([_("Highlighted: #%(anchor)s.") % {"anchor": pointer}] if data.showing else []),
    ]
    if practice := context.shown_practice:
        row = context.served_question(practice.serving)
        text, data.question = question_text(context, practice, row)
        lines.append(text)
        if practice.tries:
            data.last_answer = feedback.feedback(context, practice, row)
            lines.append(feedback_text(data.last_answer))
        if practice.hints and (hint := feedback.hint(context, practice, row, practice.hints)):
            data.hint = hint
            lines.append(hint_text(data.hint))
    return Answer("\n".join(lines), data)


@learner_action(gettext_lazy("What is due"), writes=False, text_says_all=True)
def get_due_reviews(call: Call[Record], args: WhichPage) -> Answer[Reviews]:
    """List the misconceptions that are due for spaced review, and when the others will be, each
    with a link to its paragraph."""
    found = reviews(RecordContext(call))
    due = [each for each in found if each.is_due]
    page = paginate_lines([str(each) for each in found], args.page, PAGE_LENGTH)
    data = Reviews(due=len(due), reviews=found[page.span])
    drills = [
        Next(tool="prescribe_drill", arguments={"misconception": each.misconception, "size": 1})
        for each in due[:1]
    ]
    count = _("Reviews due now: %(count)d.") % {"count": len(due)}
    text = "\n".join([count, *page.items, page.note])
    return Answer(text, data, drills)


@learner_action(gettext_lazy("Add a note"), writes=True, text_says_all=True)
def log_coaching_note(call: Call[Record], args: NewNote) -> Answer[Kept]:
    """Keep a note on how the learner thinks, for later sessions. The learner and their teacher can
    read it. It may not name or quote a question or an answer."""
    context = RecordContext(call)
    refuse_answers_in(context, [args.note])
    context.add_note(Note.Kind.COACHING, args.note)
    notes = [each.pk for each in context.notes(Note.Kind.COACHING)]
    context.delete_notes(Note.Kind.COACHING, pk__in=notes[:-MAX_NOTES])
    text = _("Notes kept: %(count)d (the latest %(most)d stay). The newest: %(note)s")
    text %= {"count": min(len(notes), MAX_NOTES), "most": MAX_NOTES, "note": untrusted(args.note)}
    return Answer(text, Kept(text=args.note))


@learner_action(gettext_lazy("Set my aim"), writes=True, text_says_all=True)
def set_lesson_aim(call: Call[Record], args: NewAim) -> Answer[Kept]:
    """Record what the learner wants from this module. It shows above the lesson."""
    context = RecordContext(call)
    refuse_answers_in(context, [args.aim], field="aim")
    context.delete_notes(Note.Kind.AIM, module=context.module.pk)
    context.add_note(Note.Kind.AIM, args.aim)
    text = _("The aim is now: %(aim)s") % {"aim": untrusted(args.aim)}
    return Answer(text, Kept(text=args.aim), message=_("Your aim is saved."))


@learner_action(gettext_lazy("Set the focus"), writes=True, text_says_all=True)
def set_focus(call: Call[Record], args: NewFocus) -> Answer[Focus]:
    """Narrow practice to one concept or dimension. With neither, it covers the whole module again.
    A sitting always covers all of it."""
    context = RecordContext(call)
    pool = context.pool("practice")
    if args.concept:
        one_of(args.concept, {each.concept for each in pool} - {""}, "concept")
    focus = Focus(concept=args.concept or None, dimension=args.dimension)
    call.record(FocusSet(focus=focus))
    count = sum(focus.takes(each.concept, each.dimension) for each in pool)
    text = _("Practice now draws on %(count)d of the module's %(total)d questions.")
    text %= {"count": count or len(pool), "total": len(pool)}
    return Answer(text if count else text + " " + _("None fits that focus."), focus)
