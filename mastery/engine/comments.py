"""What a bank's author says of the answer that was given."""

from collections.abc import Sequence

from mastery.engine import grading
from mastery.engine.formulas import BadFormula, fill
from mastery.engine.presentation import option_id
from mastery.engine.questions import Choice, Number, Numeric, Option, Question, Short


def comment_on(question: Question, seed: str, response: Sequence[str]) -> str:
    """After a miss, only the comments on wrong options: a right option's would name the key."""
    body, right = question.body, grading.grade(question, seed, response).right
    comments = []
    if isinstance(body, Choice):
        picked = [each for each in body.options if option_id(seed, each.text) in response]
        comments = [each.feedback for each in picked if each.right == right]
    elif isinstance(body, Short | Numeric):
        options: Sequence[Option | Number] = body.options
        comments = [
            each.feedback
            for place, each in enumerate(options)
            if each.right == right and _matches(question, body, place, seed, response)
        ][:1]
    try:
        return fill("\n\n".join(filter(None, comments)), question.draw(seed))
    except BadFormula:
        return ""


def _matches(
    question: Question, body: Short | Numeric, place: int, seed: str, response: Sequence[str]
) -> bool:
    """Whether the typed answer would be right if this option were the only key."""
    only = body.options[place].model_copy(update={"right": True})
    alone = question.model_copy(update={"body": body.model_copy(update={"options": (only,)})})
    try:
        return grading.grade(alone, seed, response).right
    except grading.BadResponse:
        return False
