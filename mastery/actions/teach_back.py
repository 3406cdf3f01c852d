"""The teach-back: the learner types it on the page, and their agent scores it."""

from dataclasses import asdict
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Fault, Input, Refusal
from mastery.actions.arguments import ROUTE, refuse_answers_in, shown_texts
from mastery.actions.conditions import COACHING, learner_action, when
from mastery.engine import gate, interview, markup
from mastery.engine.gate import Line
from mastery.engine.questions import DIMENSIONS, Dimension
from mastery.engine.record import Interview, Record
from mastery.events import Interviewed
from mastery.models import Note
from mastery.replies import learner_model
from mastery.services.context import RecordContext

MAX_WORDS_LENGTH = 600

OUTCOMES = {
    "confirmed": gettext_lazy("The interview confirms the gate."),
    "held": gettext_lazy("The interview holds the gate, and the teacher has been called."),
    "noted": gettext_lazy(
        "The interview is noted. It changes nothing: an interview can never open a gate."
    ),
}

Words = Annotated[str, Field(max_length=MAX_WORDS_LENGTH, description="In the learner's words.")]


class Explanation(Input):
    recall: Words
    connections: Words
    application: Words
    transfer: Words


class Typed(BaseModel):
    words: dict[Dimension, str]


class Score(Input):
    dimension: Annotated[Dimension, Field(description="Give each of the four once.")]
    score: Annotated[int, Field(ge=0, le=4, description=interview.SCALE)]
    learner_words: Annotated[
        str,
        Field(max_length=MAX_WORDS_LENGTH, description="If given, a quote of what they typed."),
    ] = ""
    lesson_quote: Annotated[
        str, Field(max_length=400, description="The lesson's words that you judged it against.")
    ]


class Rubric(Input):
    scores: Annotated[list[Score], Field(max_length=4, description="One for each dimension.")]


class Judged(Interview):
    gate: gate.Status
    ledger: list[Line]


HAS_LESSON = when(lambda context: context.has_lesson, gettext_lazy("A teach-back needs a lesson."))


@learner_action(
    gettext_lazy("Save my teach-back"),
    writes=True,
    when=[*COACHING, HAS_LESSON],
    private=True,
    withheld=gettext_lazy("A teach-back is evidence only if the words are the learner's own."),
)
def write_teach_back(call: Call[Record], args: Explanation) -> Answer[Typed]:
    """Explain the lesson in your own words, for your coach to score."""
    context = RecordContext(call)
    typed: dict[Dimension, str] = {each: getattr(args, each) for each in DIMENSIONS}
    for dimension, words in typed.items():
        refuse_answers_in(context, [words], interview.COPIED, field=dimension)
    if flaws := list(interview.flaws_in_words(typed, _lesson(context))):
        raise Refusal(*(Fault(**asdict(each)) for each in flaws))
    context.delete_notes(Note.Kind.EXPLAINED, module=context.module.pk)
    for dimension, words in typed.items():
        context.add_note(Note.Kind.EXPLAINED, words, about=dimension)
    return Answer(_("Your teach-back is saved. Ask your coach to score it."), Typed(words=typed))


@learner_action(gettext_lazy("Score a teach-back"), writes=True)
def score_rubric(call: Call[Record], args: Rubric) -> Answer[Judged]:
    """Score the teach-back that the learner typed on the page, in all four dimensions, each with a
    verbatim quote from the lesson. Scores are clamped to the graded record. It can confirm an open
    gate, or hold it for the teacher. It can never open one."""
    context = RecordContext(call)
    module = context.module
    if context.gate == "held":
        reason = _("An interview is already holding this gate.")
        remedy = _("Only the teacher can release it.")
        raise Refusal.of("held", reason, remedy)
    typed = {note.about: note.text for note in context.notes(Note.Kind.EXPLAINED, module)}
    flaws = interview.flaws(
        [interview.Evidence(e.dimension, e.learner_words, e.lesson_quote) for e in args.scores],
        typed,
        _lesson(context),
        call.cached(shown_texts),
    )
    if faults := [Fault(**asdict(each)) for each in flaws]:
        raise Refusal(*faults)
    given = {each.dimension: each.score for each in args.scores}
    judged = interview.judge(call.state, module.pk, given, call.now)
    call.record(Interviewed(module=module.pk, interview=judged))
    for kind in (Note.Kind.EXPLAINED, Note.Kind.TEACH_BACK):
        context.delete_notes(kind, module=module.pk)
    for each in args.scores:
        words, quote = typed[each.dimension], each.lesson_quote
        context.add_note(Note.Kind.TEACH_BACK, words, about=each.dimension, quote=quote)
    lines = [str(OUTCOMES[judged.outcome]), _kept(judged), *learner_model.gate_lines(context)]
    data = Judged(**dict(judged), gate=context.gate, ledger=gate.ledger(call.state, module.pk))
    return Answer("\n".join(lines), data, [ROUTE])


def _lesson(context: RecordContext) -> list[str]:
    """Its paragraphs as they are shown and as they were written."""
    syllabus = context.syllabus
    sources = [syllabus.paragraphs[anchor][1].text for anchor in syllabus.anchors(context.module)]
    return [*map(markup.plain, sources), *sources]


def _kept(judged: Interview) -> str:
    scores = [
        f"{name} {kept}"
        if kept == judged.given[name]
        else _("%(name)s %(kept)d (clamped from %(given)d)")
        % {"name": name, "kept": kept, "given": judged.given[name]}
        for name, kept in judged.kept.items()
    ]
    return _("Kept: %(scores)s.") % {"scores": ", ".join(scores)}
