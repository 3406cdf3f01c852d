"""The share of a mark that a partly right answer earns, in an exam that gives part credit."""

from collections import Counter
from collections.abc import Sequence
from fractions import Fraction

from mastery.engine import grading
from mastery.engine.presentation import option_id, option_texts, prompt_order
from mastery.engine.questions import Choice, Cloze, Matching, Ordering, Question


def share(question: Question, seed: str, response: Sequence[str]) -> Fraction:
    """For a response that `grading.grade` accepts."""
    body = question.body
    texts = {option_id(seed, text): text for text in option_texts(body)}
    picked = [texts.get(each.strip(), "") for each in response]
    match body:
        case Choice(type="multi"):
            return _ticks(body, picked)
        case Matching():
            key = Counter((pair.prompt, pair.match) for pair in body.pairs)
            chosen = Counter(zip(prompt_order(body, seed), picked, strict=True))
            return Fraction((key & chosen).total(), len(body.pairs))
        case Ordering():
            placed = sum(a == b for a, b in zip(picked, body.steps, strict=True))
            return Fraction(placed, len(body.steps))
        case Cloze():
            gaps = grading.grade_gaps(body, seed, question.draw(seed), [*map(str.strip, response)])
            return Fraction(sum(each.right for each in gaps), len(gaps))
    return Fraction(grading.grade(question, seed, response).right)


def _ticks(body: Choice, picked: list[str]) -> Fraction:
    """Wrong ticks cancel right ones, so ticking everything earns nothing."""

    def ticked(*, right: bool) -> Fraction:
        options = [each.text for each in body.options if each.right == right]
        return Fraction(sum(each in picked for each in options), len(options) or 1)

    return max(Fraction(0), ticked(right=True) - ticked(right=False))
