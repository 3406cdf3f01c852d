"""Classical item analysis: how hard each question was, and how well it told learners apart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from statistics import StatisticsError, correlation

from handrail.i18n import gettext as _
from mastery.engine.comments import matched
from mastery.engine.presentation import gap_seed, option_id, option_texts, prompt_order
from mastery.engine.questions import (
    Choice,
    Cloze,
    Matching,
    Number,
    Numeric,
    Option,
    Question,
    Short,
)

MIN_LEARNERS = 5
"""With fewer, a correlation is mostly noise."""

Pick = tuple[int, str, str]
"""The part of a question, the prompt if it has any, and the option, as the author wrote them."""


def discriminations(learners: Iterable[Mapping[int, bool]]) -> dict[int, float]:
    """Each question's corrected point-biserial correlation, where it has one.

    A learner is given as whether they got each question right. Learners meet different questions,
    so the correlation is with the share, and not the count, of their other questions that they
    got right.
    """
    rights: defaultdict[int, list[float]] = defaultdict(list)
    rests: defaultdict[int, list[float]] = defaultdict(list)
    for answers in learners:
        total, others = sum(answers.values()), len(answers) - 1
        for question, right in answers.items() if others else ():
            rights[question].append(right)
            rests[question].append((total - right) / others)
    found = {}
    for question, marks in rights.items():
        # Rounding can hide from `correlation` that equal shares do not vary.
        if len(marks) >= MIN_LEARNERS and len(set(rests[question])) > 1:
            try:
                found[question] = correlation(marks, rests[question])
            except StatisticsError:  # Everyone was right, or everyone was wrong.
                continue
    return found


def offered(question: Question) -> dict[Pick, bool]:
    """All that a learner can pick, and whether each is right."""
    if isinstance(question.body, Short | Numeric):
        options: Sequence[Option | Number] = question.body.options
        return {(0, "", _text(each)): each.right for each in options}
    found: dict[Pick, bool] = {}
    for place, part in enumerate(question.parts):
        if isinstance(part, Choice):
            found |= {(place, "", each.text): each.right for each in part.options}
        elif isinstance(part, Matching):
            found |= {(place, each.prompt, each.match): True for each in part.pairs}
    return found


def picks(question: Question, seed: str, response: Sequence[str]) -> Iterator[Pick]:
    """What a stored response picked. An order, or a typed gap, picks nothing.

    A typed answer picks the author's answer that it equals, so no learner's words are listed.
    """
    if isinstance(question.body, Short | Numeric):
        found = next(matched(question, seed, [each.strip() for each in response]), None)
        yield 0, "", _text(found) if found else _("Another answer")
        return
    gapped = isinstance(question.body, Cloze)
    for place, part in enumerate(question.parts):
        own, given = (gap_seed(seed, place), [response[place]]) if gapped else (seed, response)
        texts = {option_id(own, text): text for text in option_texts(part)}
        if isinstance(part, Choice):
            yield from {(place, "", texts[each.strip()]) for each in given}
        elif isinstance(part, Matching):
            pairs = zip(prompt_order(part, own), given, strict=True)
            yield from ((place, prompt, texts[each.strip()]) for prompt, each in pairs)


def _text(answer: Option | Number) -> str:
    return answer.value if isinstance(answer, Number) else answer.text
