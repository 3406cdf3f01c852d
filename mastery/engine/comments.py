"""What a bank's author says of the answer that was given, and whether that tells the key."""

import re
from collections.abc import Iterator, Sequence

from mastery.engine import grading, markup
from mastery.engine.formulas import BadFormula, fill
from mastery.engine.presentation import gap_seed, option_id
from mastery.engine.questions import (
    Body,
    Choice,
    Cloze,
    Matching,
    Number,
    Numeric,
    Option,
    Question,
    Short,
)
from mastery.engine.similarity import gives_away, terms

# It may go on to name the key by its letter, or in other words.
_ANNOUNCES_THE_KEY = re.compile(
    r"(?i)\b(?:(?:correct|right) (?:answer|option|choice|response)s?|the answer)(?: is| are| was|:)"
    r"|\b(?:bonne réponse|réponse correcte|respuesta correcta|richtige antwort) ?(?:es|ist|:)"
    r"|(?<!\w)(?:правильный|верный) ответ|정답은|정답 ?:"
)


def comments_on(
    question: Question, seed: str, response: Sequence[str], *, in_full: bool = False
) -> list[str]:
    """After a miss, a right option's comment would name the key, so it comes only `in_full`."""
    answers = [each.strip() for each in response]
    right = grading.grade(question, seed, answers).right
    given = matched(question, seed, answers)
    texts = dict.fromkeys(e.feedback for e in given if in_full or e.right == right)
    try:
        return [fill(text, question.draw(seed)) for text in texts if text]
    except BadFormula:
        return []


def tells_the_key(question: Question, seed: str, text: str) -> bool:
    """Whether it announces the answer, spells it out, or has most words that set it apart.

    A paraphrase gets through.
    """
    plain = markup.plain(text)
    if _ANNOUNCES_THE_KEY.search(plain):
        return True
    keys = [markup.plain(each) for each in grading.key(question, seed)]
    match question.type:
        case "truefalse":
            return gives_away(plain, [f"is {keys[0]}"])
        case "ordering":
            return gives_away(plain, [" ".join(keys)])
        case "cloze":
            keys = [each for key in keys for each in key.split(" / ")]
        case "matching":
            return any(all(gives_away(plain, [e]) for e in key.split(" → ")) for key in keys)
        case "numeric":
            return gives_away(plain, [key.split()[0] for key in keys])
    others = [each.text for each in question.wrong_options() if isinstance(each, Option)]
    shared, said = terms(markup.plain(" ".join([question.stem, *others]))), terms(plain)
    own = (terms(key) - shared for key in keys)
    return gives_away(plain, keys) or any(2 * len(each & said) > len(each) for each in own)


def matched(question: Question, seed: str, response: list[str]) -> Iterator[Option | Number]:
    """The author's answers that a response picked, or equals."""
    if not isinstance(question.body, Cloze):
        yield from _chosen(question, question.body, seed, seed, response)
        return
    for place, gap in enumerate(question.body.gaps):
        yield from _chosen(question, gap, seed, gap_seed(seed, place), response[place : place + 1])


def _chosen(
    question: Question, part: Body, seed: str, own_seed: str, response: list[str]
) -> Sequence[Option | Number]:
    if isinstance(part, Choice | Matching):
        listed = part.options if isinstance(part, Choice) else part.extras
        return [each for each in listed if option_id(own_seed, each.text) in response]
    if not isinstance(part, Short | Numeric):
        return []
    right = _is_right(question, part, seed, response)
    options: Sequence[Option | Number] = part.options
    return [
        each
        for each in options
        if each.right == right and _is_right(question, _only(part, each), seed, response)
    ][:1]


def _only(part: Short | Numeric, option: Option | Number) -> Short | Numeric:
    """As if this option were the one key."""
    return part.model_copy(update={"options": (option.model_copy(update={"right": True}),)})


def _is_right(question: Question, part: Body, seed: str, response: list[str]) -> bool:
    try:
        return grading.grade(question.model_copy(update={"body": part}), seed, response).right
    except grading.BadResponse:
        return False
