"""What a learner is told about a practice question. The page and the tools share it."""

from operator import not_

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from mastery.engine import labels, presentation
from mastery.engine.comments import comments_on, tells_the_key
from mastery.engine.practice import TRIES, Practice
from mastery.models import Serving
from mastery.services.context import RecordContext
from mastery.services.syllabus import Belief

RUNGS = TRIES + 1


class Hint(BaseModel):
    rung: int
    """0 where the bank has no hint to give."""
    text: str
    anchor: str | None = None


class Feedback(BaseModel):
    correct: bool
    attempts_used: int
    attempts_left: int
    misconception: Belief | None = None
    """Only one that the bank names."""
    topic: Belief | None = Field(default=None, exclude_if=not_)
    """Where a miss that names no misconception is filed for review."""
    paragraph: str | None = None
    """The paragraph that repairs the misconception, or teaches the topic."""
    explanation: str | None = None
    """It holds the key. It follows a right answer, or a last miss that names no misconception."""
    comment: str | None = Field(default=None, exclude_if=not_)
    """What the bank says of the answer given. While a try is left, none in the key's words."""

    @property
    def filed_under(self) -> Belief | None:
        return self.misconception or self.topic


def feedback(context: RecordContext, practice: Practice, row: Serving) -> Feedback:
    last, tries = practice.tries[-1], len(practice.tries)
    is_spent = not last.right and tries >= TRIES
    result = Feedback(correct=last.right, attempts_used=tries, attempts_left=practice.tries_left)
    result.comment = "\n\n".join(_comments(practice, row)) or None
    if last.misconception and not last.right:
        belief = context.syllabus.belief(last.misconception)
        anchor = belief.anchor if belief.anchor in context.anchors else None
        # The contrast is the second hint, so it is not given here.
        shown = Belief(id=belief.id, name=belief.name, anchor=anchor)
        result.topic, result.misconception = (shown, None) if belief.is_topic else (None, shown)
        result.paragraph = context.syllabus.paragraphs[anchor][1].text if anchor else None
    if last.right or (is_spent and not result.misconception):
        result.explanation = presentation.explanation(row.item, row.seed) or None
    return result


def _comments(practice: Practice, row: Serving) -> list[str]:
    *earlier, last = row.responses[: len(practice.tries)]
    if practice.solved:
        return comments_on(row.item, row.seed, last)
    if len(practice.tries) < TRIES:
        return [each for each in comments_on(row.item, row.seed, last) if _is_safe(row, each)]
    said = [e for given in earlier for e in comments_on(row.item, row.seed, given)]
    comments = comments_on(row.item, row.seed, last, in_full=True)
    held_back = [each for each in said if each not in comments and not _is_safe(row, each)]
    return [*comments, _("On your first answer:"), *held_back] if held_back else comments


def earned_rungs(practice: Practice) -> range:
    """Those still to give. The first is free, each miss earns one, and a miss skips the first."""
    earned = 0 if practice.solved else 1 + len(practice.tries)
    return range(max(practice.hints + 1, min(2, earned)), earned + 1)


def next_hint(context: RecordContext, practice: Practice, row: Serving) -> Hint | None:
    found = (hint(context, practice, row, rung) for rung in earned_rungs(practice))
    return next(filter(None, found), None)


def hint(context: RecordContext, practice: Practice, row: Serving, rung: int) -> Hint | None:
    """First where to read; then the contrast and the author's first hint; then the rest."""
    if rung == 1:
        return _concept(context, practice, row)
    missed = practice.tries[rung - 2].misconception
    belief = context.syllabus.belief(missed) if missed else Belief(id="", name="")
    authored = presentation.hints(row.item, row.seed)
    offered = [belief.contrast, *(authored[:1] if rung == 2 else authored[1:])]
    safe = [each for each in offered if each and _is_safe(row, each)]
    anchor = belief.anchor if belief.anchor in context.anchors else None
    return Hint(rung=rung, text="\n\n".join(safe), anchor=anchor) if safe else None


def _is_safe(row: Serving, text: str) -> bool:
    return not tells_the_key(row.item, row.seed, text)


def _concept(context: RecordContext, practice: Practice, row: Serving) -> Hint | None:
    """It comes before any answer, so neither it nor its absence may depend on the key."""
    concept = context.syllabus.concepts.get(row.question.concept_id or 0) if row.question else None
    if concept and concept.anchor in context.anchors:
        text = _("The lesson has a paragraph on this: %(topic)s.")
        text %= {"topic": labels.topic(concept.name)}
        return Hint(rung=1, text=text, anchor=concept.anchor)
    if dimension := context.dimension_of(practice):
        text = _("This tests %(dimension)s.") % {"dimension": dimension}
        return Hint(rung=1, text=f"{text} {_('Say in your own words what it asks for.')}")
    return None
