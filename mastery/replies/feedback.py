"""What a learner is told about a practice question. The page and the tools share it."""

from django.utils.translation import gettext as _
from pydantic import BaseModel

from mastery.engine import grading, labels, markup, presentation
from mastery.engine.comments import comment_on
from mastery.engine.record import TRIES, Practice
from mastery.engine.similarity import gives_away
from mastery.models import Serving
from mastery.services.context import RecordContext
from mastery.services.syllabus import Belief

RUNGS = TRIES + 1


class Hint(BaseModel):
    rung: int
    text: str
    anchor: str | None = None


class Feedback(BaseModel):
    correct: bool
    attempts_used: int
    attempts_left: int
    misconception: Belief | None = None
    paragraph: str | None = None
    """The paragraph that repairs the misconception."""
    explanation: str | None = None
    """It holds the key, so it comes only with a right answer."""
    comment: str | None = None
    """What the bank says of the answer given. After a miss, only if it does not give the key."""


def feedback(context: RecordContext, practice: Practice, row: Serving) -> Feedback:
    last = practice.tries[-1]
    result = Feedback(
        correct=last.right,
        attempts_used=len(practice.tries),
        attempts_left=practice.tries_left,
    )
    comment = comment_on(row.item, row.seed, row.responses[len(practice.tries) - 1])
    result.comment = comment if comment and (last.right or _is_safe(row, comment)) else None
    if last.right:
        result.explanation = presentation.explanation(row.item, row.seed) or None
    elif last.misconception:
        belief = context.syllabus.belief(last.misconception)
        anchor = belief.anchor if belief.anchor in context.anchors else None
        # The contrast is the second hint, so it is not given here.
        result.misconception = Belief(id=belief.id, name=belief.name, anchor=anchor)
        result.paragraph = context.syllabus.paragraphs[anchor][1].text if anchor else None
    return result


def next_rung(practice: Practice) -> int | None:
    """The next hint's level. The first is free, each miss earns one, and a miss skips the first."""
    earned = 1 + len(practice.tries)
    rung = max(practice.hints + 1, min(2, earned))
    return rung if rung <= earned and not practice.solved else None


def hint(context: RecordContext, practice: Practice, row: Serving, rung: int) -> Hint:
    """First the concept; then the contrast and the author's first hint; then the author's rest."""
    if rung == 1:
        return _concept(context, practice, row)
    missed = practice.tries[rung - 2].misconception
    belief = context.syllabus.belief(missed) if missed else Belief(id="", name="")
    authored = presentation.hints(row.item, row.seed)
    offered = [belief.contrast, *(authored[:1] if rung == 2 else authored[1:])]
    safe = [each for each in offered if each and _is_safe(row, each)]
    advice = _("Read the question again, and say why your answer does not fit it.")
    if context.anchors:
        advice = _("Read the lesson again, and say why your answer does not fit it.")
    text = "\n\n".join(safe) or advice
    return Hint(
        rung=rung, text=text, anchor=belief.anchor if belief.anchor in context.anchors else None
    )


def _is_safe(row: Serving, text: str) -> bool:
    """Whether it leaves the key unsaid."""
    keys = [markup.plain(each) for each in grading.key(row.item, row.seed)]
    if row.item.type in ("ordering", "truefalse"):
        keys = [" ".join(keys)] if row.item.type == "ordering" else [f"is {keys[0]}"]
    return not gives_away(markup.plain(text), keys)


def _concept(context: RecordContext, practice: Practice, row: Serving) -> Hint:
    concept = context.syllabus.concepts.get(row.question.concept_id or 0) if row.question else None
    if concept is None:
        text = _("Say in your own words what it asks for.")
        if dimension := context.dimension_of(practice):
            text = _("This tests %(dimension)s.") % {"dimension": dimension} + f" {text}"
        return Hint(rung=1, text=text)
    anchor = concept.anchor if concept.anchor in context.anchors else None
    text = _("This is about: %(topic)s.") % {"topic": labels.topic(concept.name)}
    return Hint(rung=1, text=text, anchor=anchor)
