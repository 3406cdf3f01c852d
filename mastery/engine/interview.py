"""The teach-back. An agent judges it, so it can confirm a gate or hold one, and never open one."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from handrail.i18n import gettext as _
from mastery.engine import gate, labels
from mastery.engine.gate_rule import STANDARD
from mastery.engine.questions import DIMENSIONS, Dimension
from mastery.engine.record import Interview, Outcome, Record, Scores
from mastery.engine.similarity import quotes, terms, words

SHORTEST = 20
COPIED = 30
"""Longer than for a note, since a learner who explains will echo a question's phrases."""

SHARED_TERMS = 2
SHARED_PART = 1 / 4
PLENTY_OF_TERMS = 8
SCALE = "0 nothing, 1 fragments, 2 partly right, 3 right, 4 right and says why"


@dataclass(frozen=True)
class Evidence:
    dimension: Dimension
    words: str
    """The passage of what the learner typed that the agent judged, or "" for all of it."""
    quote: str


@dataclass(frozen=True)
class Flaw:
    rule: str
    reason: str
    remedy: str
    field: str = ""


def prompts() -> dict[Dimension, str]:
    return {
        "recall": _("State the main ideas from memory."),
        "connections": _("Explain how two of them depend on each other, or differ."),
        "application": _("Work through a case like those in the lesson."),
        "transfer": _("Use an idea in a setting that the lesson never mentions."),
    }


def flaws_in_words(typed: Mapping[Dimension, str], paragraphs: Sequence[str]) -> Iterator[Flaw]:
    """Reasons to refuse what the learner typed. Whether it is right is for the agent to judge."""
    lesson, said = " ".join(paragraphs), [words(each) for each in typed.values()]
    taught = terms(lesson)
    for dimension, text in typed.items():
        own, used = words(text), terms(text)
        if len(own) < SHORTEST or said.count(own) > 1 or quotes(own, lesson):
            reason = _("These words are too few, repeated, or the lesson's own.")
            yield Flaw("learner_words", reason, _("Explain it in your own words."), dimension)
        elif len(used & taught) < min(PLENTY_OF_TERMS, max(SHARED_TERMS, SHARED_PART * len(used))):
            reason = _("These words have too little of the lesson in them.")
            remedy = _("Name the lesson's ideas as you explain them.")
            yield Flaw("off_topic", reason, remedy, dimension)


def flaws(
    evidence: Sequence[Evidence],
    typed: Mapping[str, str],
    paragraphs: Sequence[str],
    questions: Sequence[str],
) -> Iterator[Flaw]:
    """All that is wrong with the evidence. `questions` is the text that the learner was served."""
    if sorted(each.dimension for each in evidence) != sorted(DIMENSIONS):
        remedy = _("Score each of these once: %(names)s.") % {"names": ", ".join(DIMENSIONS)}
        yield Flaw("dimensions", _("A dimension is missing or repeated."), remedy)
    if not typed:
        reason = _("The learner has typed no teach-back since the last was scored.")
        remedy = _("Ask them to type it on the page, and read it with get_learner_state.")
        yield Flaw("learner_words", reason, remedy)
    lesson = " ".join(paragraphs)
    for each in evidence:
        name = {"dimension": labels.dimensions()[each.dimension]}
        long_enough = len(words(each.quote)) >= SHORTEST
        if not long_enough or not quotes(each.quote, lesson):
            reason = _("The quote for %(dimension)s is not a passage of the lesson.")
            if long_enough and any(quotes(each.quote, text) for text in questions):
                reason = _("The quote for %(dimension)s is from a question.")
            remedy = _("Copy at least %(letters)d letters, word for word, from get_lesson_brief.")
            yield Flaw("quote", reason % name, remedy % {"letters": SHORTEST})
        if typed and not quotes(each.words, typed[each.dimension]):
            reason = _("The words for %(dimension)s are not what the learner typed.") % name
            yield Flaw("learner_words", reason, _("Quote them exactly, or leave them out."))


def judge(record: Record, module: int, given: Scores, at: datetime) -> Interview:
    """Clamp each score to the deciding sitting's, and decide what the interview means."""
    sitting = gate.deciding_sitting(record, module)
    graded = gate.levels(sitting) if sitting else {}
    kept = {each: min(given[each], graded.get(each, 0)) for each in DIMENSIONS}
    settled = record.decisions(module).opened_by_teacher or module in record.completed
    outcome: Outcome = "noted"
    if gate.status(record, module) == "open" and not settled:
        outcome = "confirmed" if STANDARD.passes(kept) else "held"
    return Interview(at=at, given=given, kept=kept, outcome=outcome)
