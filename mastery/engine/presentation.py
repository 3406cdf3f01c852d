"""A variant of a question: what one learner sees of it, with no key.

A variant is a function of the question and a seed, so only the seed need be stored. An option's id
and place come from the seed and the option's own text, and from nothing else. So they are fresh
in each variant, and say nothing of the key or of the order in which the author wrote them.
The exception is a choice whose author keeps its options in order.
"""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Collection, Iterable
from fractions import Fraction

from pydantic import Field

from mastery.engine.formulas import fill
from mastery.engine.questions import (
    Body,
    Choice,
    Cloze,
    Matching,
    Numeric,
    Ordering,
    Part,
    Question,
    Values,
)

OPTION_ID = re.compile(r"o[0-9a-f]{9}")
_REFERS_TO_OTHERS = re.compile(
    r"(?i)\W*((all|none|both|neither|any) of (the above|these|them|the (other|previous))"
    r"|(todas|ninguna) (de )?las (respuestas )?anteriores|aucune de ces|все (выше)?перечисленн)"
)


class VariantOption(Part):
    id: str
    text: str
    letter: str = Field(default="", exclude_if=lambda letter: not letter)
    """Given only where options refer to each other by letter."""


class VariantGap(Part):
    type: str
    """`single` or `truefalse` (pick one of `options`), or `short` or `numeric` (type it)."""
    options: tuple[VariantOption, ...] = ()
    unit: str = ""


class Variant(Part):
    """Safe to show. `grading.grade` says what the response to each type is."""

    type: str
    """single, multi, truefalse, short, numeric, matching, ordering or cloze."""
    stem: str
    """Markdown. In a cloze question, [[1]] is the place of `gaps[0]`."""
    options: tuple[VariantOption, ...] = ()
    """What is picked, matched to the prompts or put in order."""
    prompts: tuple[str, ...] = ()
    gaps: tuple[VariantGap, ...] = ()
    unit: str = ""
    """The unit in which a bare number is taken."""


def serve(question: Question, seed: str) -> Variant:
    """Use a new random seed each time, and keep it for `grade`."""
    values = question.draw(seed)
    body = question.body
    prompts = prompt_order(body, seed) if isinstance(body, Matching) else []
    gaps = body.gaps if isinstance(body, Cloze) else ()
    return Variant(
        type=body.type,
        stem=fill(question.stem, values),
        options=_options(body, seed, values),
        prompts=tuple(fill(prompt, values) for prompt in prompts),
        gaps=tuple(
            VariantGap(
                type=gap.type, options=_options(gap, gap_seed(seed, n), values), unit=_unit(gap)
            )
            for n, gap in enumerate(gaps)
        ),
        unit=_unit(body),
    )


def hints(question: Question, seed: str) -> list[str]:
    """The author's hints, with this variant's numbers."""
    values = question.draw(seed)
    return [fill(hint, values) for hint in question.hints]


def explanation(question: Question, seed: str) -> str:
    """The worked answer, with this variant's numbers. It holds the key."""
    return fill(question.explanation, question.draw(seed))


def guess_chance(question: Question) -> Fraction:
    """The chance that a blind guess is right.

    The guesser picks uniformly: one option, one non-empty set of options, one order, or a match
    for each prompt (with no repeats, unless the key has some). A typed answer is never guessed.
    """
    return math.prod((_chance(part) for part in question.parts), start=Fraction(1))


def _chance(body: Body) -> Fraction:
    match body:
        case Choice(type="multi"):
            return Fraction(1, 2 ** len(body.options) - 1)
        case Choice():
            return Fraction(sum(option.right for option in body.options), len(body.options))
        case Ordering():
            return Fraction(1, math.factorial(len(body.steps)))
        case Matching():
            options, prompts = len(body.matches), len(body.pairs)
            repeats = len({pair.match for pair in body.pairs}) < prompts
            ways = _orders(pair.prompt for pair in body.pairs) // _orders(body.pairs)
            return Fraction(ways, options**prompts if repeats else math.perm(options, prompts))
    return Fraction(0)


def _orders(things: Iterable[object]) -> int:
    """The ways to swap equal things among themselves."""
    return math.prod(map(math.factorial, Counter(things).values()))


def option_id(seed: str, text: str) -> str:
    return "o" + hashlib.sha256(f"{seed}\0{text}".encode()).hexdigest()[:9]


def gap_seed(seed: str, index: int) -> str:
    return f"{seed}\0gap {index}"


def prompt_order(body: Matching, seed: str) -> list[str]:
    return _shuffled((pair.prompt for pair in body.pairs), f"{seed}\0prompts")


def option_texts(body: Body) -> list[str]:
    """What a learner picks from, as the author wrote it. A typed answer has nothing."""
    match body:
        case Choice():
            return [option.text for option in body.options]
        case Matching():
            return body.matches
        case Ordering():
            return list(body.steps)
    return []


def _options(body: Body, seed: str, values: Values) -> tuple[VariantOption, ...]:
    order = option_texts(body)
    if not (isinstance(body, Choice) and body.in_order):
        order = _shuffled(order, seed, pinned(body))
    lettered = isinstance(body, Choice) and body.lettered
    return tuple(
        VariantOption(
            id=option_id(seed, text), text=fill(text, values), letter=chr(ord("A") + n) * lettered
        )
        for n, text in enumerate(order)
    )


def pinned(body: Body) -> set[str]:
    options = body.options if isinstance(body, Choice) else ()
    return {each.text for each in options if each.pinned or _REFERS_TO_OTHERS.match(each.text)}


def _shuffled(texts: Iterable[str], seed: str, last: Collection[str] = ()) -> list[str]:
    # Pinned options go by their text, which puts "All of the above" before "None of the above".
    return sorted(texts, key=lambda text: (1, text) if text in last else (0, option_id(seed, text)))


def _unit(body: Body) -> str:
    return body.unit if isinstance(body, Numeric) and not body.unit_required else ""
