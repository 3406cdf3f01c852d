"""What the coach knows of the learner, and what it may write down."""

from datetime import datetime
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, gettext_noop
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, untrusted
from mastery.actions.arguments import ROUTE, one_of, page_of, refuse_answers_in
from mastery.actions.conditions import COACHING, LEARNERS
from mastery.actions.lesson import Passage, passage
from mastery.actions.practice import Asked, asked, hinted, told
from mastery.engine import gate, review
from mastery.engine.gate import Line
from mastery.engine.questions import Dimension
from mastery.engine.record import Focus, Record
from mastery.events import FocusSet
from mastery.models import Note
from mastery.replies import feedback, learner_model
from mastery.services.context import LEARNER, TEACHER, Desk, desk_of
from mastery.workbench import mastery

NOTES_KEPT = 30


class WhichPage(Input):
    page: PageNumber = 1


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


class Review(BaseModel):
    misconception: str
    name: str
    due: datetime
    is_due: bool
    link: str | None

    def __str__(self) -> str:
        when = _("due now") if self.is_due else _("due on %(day)s") % {"day": self.due.date()}
        return f"{self.name} ({self.misconception}): {when}. {self.link or ''}"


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


def model_lines(desk: Desk) -> list[str]:
    return [
        str(line) if place else f"{title}\n{line}"
        for title, lines in learner_model.sections(desk).items()
        for place, line in enumerate(lines)
    ]


def reviews(desk: Desk) -> list[Review]:
    found = []
    for entry in review.schedule(desk.record):
        belief = desk.syllabus.belief(entry.misconception)
        link = desk.syllabus.link(belief.anchor) if belief.anchor else None
        is_due = entry.due <= desk.viewer.now
        found.append(
            Review(
                misconception=belief.id, name=belief.name, due=entry.due, is_due=is_due, link=link
            )
        )
    return found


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
    desk = desk_of(call)
    lines = model_lines(desk)
    shown, note = page_of(lines, args.page)
    state = LearnerState(
        module=desk.module.slug,
        gate=desk.gate,
        sittings_left=desk.sittings_left,
        ledger=gate.ledger(call.state, desk.module.pk),
        lines=[lines[n] for n in shown],
    )
    return Answer("\n".join([*state.lines, note]), state, [ROUTE] if desk.is_learner else [])


@mastery.action(
    gettext_lazy("Read the page"), writes=False, roles=LEARNERS, when=COACHING, untrusted=True
)
def get_current_context(call: Call[Record], args: Input) -> Answer[Context]:
    """See what is on the learner's page now: the module and its concepts, the highlighted
    paragraph, the practice question, and its last feedback and hint."""
    desk, record = desk_of(call), call.state
    syllabus, here = desk.syllabus, desk.syllabus.anchors(desk.module)
    pointer = record.pointer.anchor if record.pointer else ""
    context = Context(
        course=syllabus.course.title,
        module=desk.module.slug,
        concepts={
            c.slug: syllabus.link(c.slug) for c in syllabus.concepts.values() if c.anchor in here
        },
        showing=passage(desk, pointer) if pointer in desk.anchors else None,
        question=None,
        last_answer=None,
        hint=None,
    )
    reached = ", ".join(each.slug for each in syllabus.reached(record))
    lines = [
        f"{context.course}. {learner_model.where(desk)}. {learner_model.verdict(desk)}",
        _("Modules that can be read: %(modules)s. Concepts: %(concepts)s.")
        % {"modules": reached, "concepts": ", ".join(context.concepts) or _("none")},
        *([_("Highlighted: #%(anchor)s.") % {"anchor": pointer}] if context.showing else []),
    ]
    if practice := desk.on_show:
        row = desk.serving(practice.serving)
        text, context.question = asked(desk, practice)
        lines.append(text)
        if practice.tries:
            context.last_answer = feedback.feedback(desk, practice, row)
            lines.append(told(context.last_answer))
        if practice.hints:
            context.hint = feedback.hint(desk, practice, row, practice.hints)
            lines.append(hinted(context.hint))
    return Answer("\n".join(lines), context, [ROUTE])


@mastery.action(
    gettext_lazy("What is due"), writes=False, roles=LEARNERS, when=COACHING, text_says_all=True
)
def get_due_reviews(call: Call[Record], args: WhichPage) -> Answer[Reviews]:
    """List the misconceptions that are due for spaced review, and when the others will be, each
    with a link to its paragraph."""
    found = reviews(desk_of(call))
    due = [each for each in found if each.is_due]
    shown, note = page_of([str(each) for each in found], args.page)
    data = Reviews(due=len(due), reviews=[found[n] for n in shown])
    drills = [
        Next(tool="prescribe_drill", arguments={"misconception": each.misconception, "size": 1})
        for each in due[:1]
    ]
    count = _("Reviews due now: %(count)d.") % {"count": len(due)}
    text = "\n".join([count, *map(str, data.reviews), note])
    return Answer(text, data, drills or [ROUTE])


@mastery.action(
    gettext_lazy("Add a note"), writes=True, roles=LEARNERS, when=COACHING, text_says_all=True
)
def log_coaching_note(call: Call[Record], args: NewNote) -> Answer[Kept]:
    """Keep a note on how the learner thinks, for later sessions. The learner and their teacher can
    read it. It may not name or quote a question or an answer."""
    desk = desk_of(call)
    refuse_answers_in(desk, [args.note])
    desk.note(Note.Kind.COACHING, args.note)
    notes = desk.notes(Note.Kind.COACHING)
    notes.filter(pk__in=[each.pk for each in notes.reverse()[NOTES_KEPT:]]).delete()
    text = _("Notes kept: %(count)d (the latest %(most)d stay). The newest: %(note)s")
    text %= {"count": notes.count(), "most": NOTES_KEPT, "note": untrusted(args.note)}
    return Answer(text, Kept(text=args.note), [ROUTE])


@mastery.action(
    gettext_lazy("Set my aim"), writes=True, roles=LEARNERS, when=COACHING, text_says_all=True
)
def set_lesson_aim(call: Call[Record], args: NewAim) -> Answer[Kept]:
    """Record what the learner wants from this module. It shows above the lesson."""
    desk = desk_of(call)
    refuse_answers_in(desk, [args.aim], field="aim")
    desk.notes(Note.Kind.AIM).filter(module=desk.module.pk).delete()
    desk.note(Note.Kind.AIM, args.aim)
    text = _("The aim is now: %(aim)s") % {"aim": untrusted(args.aim)}
    return Answer(text, Kept(text=args.aim), [ROUTE], message=_("Your aim is saved."))


@mastery.action(
    gettext_lazy("Set the focus"), writes=True, roles=LEARNERS, when=COACHING, text_says_all=True
)
def set_focus(call: Call[Record], args: NewFocus) -> Answer[Focus]:
    """Narrow practice to one concept or dimension. With neither, it covers the whole module again.
    A sitting always covers all of it."""
    desk = desk_of(call)
    pool = desk.syllabus.pool(desk.module, "practice")
    if args.concept:
        one_of(args.concept, {each.concept for each in pool} - {""}, "concept")
    focus = Focus(concept=args.concept or None, dimension=args.dimension)
    call.record(FocusSet(focus=focus))
    count = sum(focus.takes(each.concept, each.dimension) for each in pool)
    text = _("Practice now draws on %(count)d of the module's %(total)d questions.")
    text %= {"count": count or len(pool), "total": len(pool)}
    return Answer(text if count else text + " " + _("None fits that focus."), focus, [ROUTE])
