"""Marking a response as right or wrong. Only an exam can give more: see `part_credit`."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fnmatch import fnmatchcase
from itertools import pairwise

from handrail.i18n import gettext as _
from mastery.engine import quantities
from mastery.engine.formulas import evaluate, fill, show
from mastery.engine.presentation import gap_seed, option_id, option_texts, prompt_order
from mastery.engine.questions import (
    Body,
    Choice,
    Cloze,
    Matching,
    Number,
    Numeric,
    Ordering,
    Question,
    Short,
    Values,
)

MAX_ANSWER_LENGTH = 500
_PUNCTUATION = str.maketrans(
    dict.fromkeys("‘’‚‛ʼ′`´", "'")
    | dict.fromkeys("“”„‟″«»", '"')
    | dict.fromkeys("‐‑‒–—−", "-")
    | dict.fromkeys("\u200b\ufeff\xad", "")
)


class BadResponse(ValueError):
    """The response does not fit the question, so it costs no attempt. The message says why.

    Whether it is raised never depends on the key.
    """

    def __init__(self, text: str, message: str = "") -> None:
        super().__init__(text)
        self.message = message or text
        """For a person, where the text names ids."""


@dataclass(frozen=True)
class Grade:
    right: bool
    misconception: str = ""
    """The slug behind a miss, if the author named one."""
    given: tuple[str, ...] = ()
    """The response in words, with each id replaced by its option's text."""


def grade(question: Question, seed: str, response: Sequence[str]) -> Grade:
    """Mark the response to `serve(question, seed)`. It is always a list of strings:

    single, truefalse: one option id.       multi: the ids of all the options ticked.
    short, numeric: the text typed.         ordering: every option id, in order.
    matching: an option id for each prompt, in the order served.
    cloze: for each gap, an option id or the text typed.

    To regrade, call it again with the mended question. That raises BadResponse only if an option
    that was picked has been reworded or removed, or the question's shape has changed.
    """
    marked = _grade(question.body, seed, question.draw(seed), [each.strip() for each in response])
    if marked.right:
        return Grade(True, "", marked.given)
    return Grade(False, marked.misconception or question.misconception, marked.given)


def check(question: Question, seed: str, response: Sequence[str]) -> None:
    """Before a response is kept: raise BadResponse if it is no answer, or could mean two things.

    `grade` takes the second kind at its likelier meaning, so a kept response can always be marked.
    """
    grade(question, seed, response)
    for index, (part, typed) in enumerate(zip(question.parts, response, strict=False)):
        if isinstance(part, Numeric) and (ambiguity := _ambiguity(part, typed)):
            raise BadResponse(_in_gap(index, ambiguity) if question.type == "cloze" else ambiguity)


def check_answerable(question: Question) -> None:
    """Raise ValueError if the wrong numbers that come first leave no right one."""
    for part in question.parts:
        if isinstance(part, Numeric) and _right_number(part, question.draw("check")) is None:
            raise ValueError(_("A wrong answer that is listed first covers its right answer."))


def right_response(question: Question, seed: str) -> list[str]:
    """A response that `grade` marks as right: for previews, tests and simulated learners."""
    return _right_response(question.body, seed, question.draw(seed))


def key(question: Question, seed: str | None = None) -> list[str]:
    """The right answers in words. Without a seed, a template's formulas stay as they are."""
    return _key(question.body, {} if seed is None else question.draw(seed))


def fold(text: str, case_sensitive: bool = False) -> str:
    """Typed text, without the differences that keyboards make."""
    text = " ".join(quantities.spell_out(text.translate(_PUNCTUATION)).split())
    text = re.sub(r"(?<=[^\W\d])\^(?=\d)", "", text)  # m², m^2 and m2 are one. 10² is not 102.
    return text if case_sensitive else text.casefold()


def _grade(body: Body, seed: str, values: Values, response: list[str]) -> Grade:
    match body:
        case Cloze():
            return _grade_cloze(body, seed, values, response)
        case Short():
            return _grade_short(body, values, _typed(response))
        case Numeric():
            return _grade_numeric(body, values, _typed(response))
    picked = _picked(body, seed, values, response)
    given = tuple(fill(text, values) for text in picked)
    match body:
        case Choice():
            return Grade(*_grade_choice(body, picked), given)
        case Matching():
            return _grade_matching(body, seed, values, picked)
        case Ordering():
            if sorted(picked) != sorted(body.steps):
                raise BadResponse(
                    _("Give all %(count)s options in order, each once.")
                    % {"count": len(body.steps)}
                )
            return Grade(tuple(picked) == body.steps, "", given)


def _picked(body: Body, seed: str, values: Values, response: list[str]) -> list[str]:
    texts = {option_id(seed, text): text for text in option_texts(body)}
    if not response or any(each not in texts for each in response):
        ids = {fold(fill(text, values)): each for each, text in texts.items()}
        meant = [each if each in texts else ids.get(fold(each)) for each in response]
        if meant and all(meant) and len(ids) == len(texts):
            remedy = f"Give ids in place of those texts: {json.dumps(meant)}."
        else:
            remedy = f"Choose among this question's options: {', '.join(sorted(texts))}."
        raise BadResponse(remedy, _("Choose among the options shown."))
    return [texts[each] for each in response]


def _typed(response: list[str]) -> str:
    if len(response) != 1 or not 0 < len(response[0]) <= MAX_ANSWER_LENGTH:
        raise BadResponse(
            _("Type one answer, of at most %(limit)s characters.") % {"limit": MAX_ANSWER_LENGTH}
        )
    return response[0]


def _grade_choice(body: Choice, picked: list[str]) -> tuple[bool, str]:
    if body.type != "multi" and len(picked) != 1:
        raise BadResponse(_("Choose exactly one option."))
    faults = [each for each in body.options if each.text in picked and not each.right]
    if body.type == "multi":
        faults += [each for each in body.options if each.right and each.text not in picked]
    return not faults, next((each.misconception for each in faults if each.misconception), "")


def _grade_matching(body: Matching, seed: str, values: Values, picked: list[str]) -> Grade:
    if len(picked) != len(body.pairs):
        raise BadResponse(
            _("Choose an option for each of the %(count)s prompts, in order.")
            % {"count": len(body.pairs)}
        )
    chosen = list(zip(prompt_order(body, seed), picked, strict=True))
    return Grade(
        sorted(chosen) == sorted((pair.prompt, pair.match) for pair in body.pairs),
        next((extra.misconception for extra in body.extras if extra.text in picked), ""),
        tuple(fill(f"{prompt} → {match}", values) for prompt, match in chosen),
    )


def grade_gaps(body: Cloze, seed: str, values: Values, response: list[str]) -> list[Grade]:
    if len(response) != len(body.gaps):
        raise BadResponse(
            _("Give an answer for each of the %(count)s gaps, in order.")
            % {"count": len(body.gaps)}
        )
    marks = []
    for index, gap in enumerate(body.gaps):
        try:
            marks.append(_grade(gap, gap_seed(seed, index), values, [response[index]]))
        except BadResponse as error:
            raise BadResponse(_in_gap(index, str(error)), _in_gap(index, error.message)) from None
    return marks


def _grade_cloze(body: Cloze, seed: str, values: Values, response: list[str]) -> Grade:
    marks = grade_gaps(body, seed, values, response)
    return Grade(
        all(mark.right for mark in marks),
        next((mark.misconception for mark in marks if not mark.right and mark.misconception), ""),
        tuple(mark.given[0] for mark in marks),
    )


def _in_gap(index: int, text: str) -> str:
    return _("Gap %(number)s: %(text)s") % {"number": index + 1, "text": text}


def _grade_short(body: Short, values: Values, typed: str) -> Grade:
    answer = fold(typed, body.case_sensitive)
    for option in body.options:
        wanted = fold(fill(option.text, values), body.case_sensitive)
        if fnmatchcase(answer, _pattern(wanted)) if body.wildcards else answer == wanted:
            return Grade(option.right, option.misconception, (typed,))
    return Grade(False, "", (typed,))


def _pattern(text: str) -> str:
    return re.sub(r"\\\*|[?[]", lambda special: f"[{special[0][-1]}]", text)


def _grade_numeric(body: Numeric, values: Values, typed: str) -> Grade:
    number = _in_own_unit(body, *_quantity(body, typed))
    near = [] if number is None else _matching_numbers(body, values, number)
    misconception = next((each.misconception for each in near if each.misconception), "")
    return Grade(any(each.right for each in near), misconception, (typed,))


def _quantity(body: Numeric, typed: str) -> tuple[Decimal, str]:
    """A unit may also stand before the number, as in "Rs 5"."""
    quantity = quantities.read_quantity(typed)
    if not quantity and (found := re.fullmatch(r"([^\W\d]+[.$]?)\s*([-\d].*)", typed.strip())):
        quantity = quantities.read_quantity(f"{found[2]} {found[1]}") if body.unit else None
    if not quantity:
        raise BadResponse(_("Type a number such as -1.5, 3/4 or 2e3, and then its unit if any."))
    return quantity


def _ambiguity(body: Numeric, typed: str) -> str:
    """What to ask of a learner whose number could be taken in a way that they did not mean."""
    unit = _quantity(body, typed)[1]
    # Asking only when one of the two is right would tell the learner so, in the middle of a test.
    if quantities.read_quantity(typed) != quantities.read_quantity(typed, decimal_comma=True):
        text = _("That comma could be read in two ways. Type %(decimal)s or %(whole)s.")
        return text % {"decimal": typed.replace(",", "."), "whole": typed.replace(",", "")}
    if not unit or unit in (body.unit, *body.other_units):
        return ""
    if not body.unit and unit == "%":
        return _("Leave out the per cent sign: type 0.25 for a share, or 25 for a percentage.")
    if not body.unit:
        return "" if _is_currency(unit) else _("Type the number alone, with nothing after it.")
    # A hidden unit of the author's own is part of the key, so a wrong guess at it must count.
    hidden = body.unit_required and not quantities.is_unit(body.unit)
    if hidden or quantities.is_unit(unit) or _is_currency(unit):
        return ""
    if quantities.convert(Decimal(1), unit, body.unit) is not None:
        return ""
    return _("The unit “%(unit)s” is not known. Check its spelling.") % {"unit": unit[:40]}


def _is_currency(unit: str) -> bool:
    return unit in set(quantities.CURRENCIES)


def _in_own_unit(body: Numeric, number: Decimal, unit: str) -> Decimal | None:
    if not unit or (not body.unit and _is_currency(unit)):
        return None if body.unit_required else number
    if unit in body.other_units:
        return number / body.other_units[unit]
    if unit == "%" and not body.unit:
        return number / 100
    return quantities.convert(number, unit, body.unit)


def _matching_numbers(body: Numeric, values: Values, number: Decimal) -> list[Number]:
    spans = ((option, *_span(option, values)) for option in body.options)
    near = [option for option, value, margin in spans if abs(number - value) <= margin]
    return near[:1] if body.first_match else near


def _span(option: Number, values: Values) -> tuple[Decimal, Decimal]:
    """Its value, and how far from that an answer may be."""
    value = evaluate(option.value, values)
    return value, abs(value) * option.tolerance / 100 if option.percent else option.tolerance


def _right_number(body: Numeric, values: Values) -> Decimal | None:
    """The key itself if that is right. Otherwise, a right number lies at or between two edges."""
    spans = [_span(option, values) for option in body.options]
    keys = [
        value for option, (value, _margin) in zip(body.options, spans, strict=True) if option.right
    ]
    edges = sorted(value + sign * margin for value, margin in spans for sign in (-1, 1))
    for number in (*keys, *edges, *((low + high) / 2 for low, high in pairwise(edges))):
        if any(option.right for option in _matching_numbers(body, values, number)):
            return number
    return None


def _right_response(body: Body, seed: str, values: Values) -> list[str]:
    match body:
        case Cloze():
            gaps = enumerate(body.gaps)
            return [_right_response(gap, gap_seed(seed, n), values)[0] for n, gap in gaps]
        case Short():
            text = _key(body, values)[0]
            return [re.sub(r"\\(\*)|\*", r"\1", text) if body.wildcards else text]
        case Numeric():
            value = _right_number(body, values) or Decimal(0)
            return [f"{show(value)} {body.unit * body.unit_required}".strip()]
        case Choice():
            texts = [option.text for option in body.options if option.right]
            texts = texts if body.type == "multi" else texts[:1]
        case Matching():
            order = prompt_order(body, seed)
            texts = [pair.match for pair in sorted(body.pairs, key=lambda p: order.index(p.prompt))]
        case Ordering():
            texts = list(body.steps)
    return [option_id(seed, text) for text in texts]


def _key(body: Body, values: Values) -> list[str]:
    match body:
        case Cloze():
            return [" / ".join(_key(gap, values)) for gap in body.gaps]
        case Numeric():
            return _numeric_key(body, values)
        case Choice() | Short():
            texts = [option.text for option in body.options if option.right]
        case Matching():
            texts = [f"{pair.prompt} → {pair.match}" for pair in body.pairs]
        case Ordering():
            texts = list(body.steps)
    return [fill(text, values) for text in texts]


def _numeric_key(body: Numeric, values: Values) -> list[str]:
    keys, exceptions = [], list[str]()
    for option in body.options:
        text = _number(option, body.unit, values)
        if option.right and exceptions:
            text = _("%(key)s but not %(others)s") % {"key": text, "others": ", ".join(exceptions)}
        if option.right:
            keys.append(text)
        elif body.first_match:
            exceptions.append(text)
    return keys


def _number(option: Number, unit: str, values: Values) -> str:
    value = show(Decimal(f"{evaluate(option.value, values):.6g}")) if values else option.value
    margin = f" ± {show(option.tolerance)}{'%' * option.percent}" if option.tolerance else ""
    if unit == "%" and option.percent and margin:
        return _("%(key)s of that") % {"key": f"{value}%{margin}"}
    return f"{value}{margin} {unit}".strip()
