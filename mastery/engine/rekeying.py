"""A question as it was served, with the key that the bank gives it today."""

from collections.abc import Mapping, Sequence

from mastery.engine import identity
from mastery.engine.formulas import BadFormula
from mastery.engine.questions import GAP, Body, Choice, Cloze, Matching, Ordering, Question


class Changed(ValueError):
    """The question has changed so much that today's key says nothing of an earlier answer."""


def rekeyed(served: Question, today: Question, seed: str) -> Question:
    """Its options keep their served wording, so the stored response still names them."""
    if served == today:
        return served
    same_gaps = isinstance(served.body, Cloze) == isinstance(today.body, Cloze)
    if not same_gaps or GAP.findall(served.stem) != GAP.findall(today.stem):
        raise Changed
    lists = identity.successors(served, today)
    parts = [
        _rekeyed(old, new, lists[place], lists[-1])
        for place, (old, new) in enumerate(zip(served.parts, today.parts, strict=True))
    ]
    body = (
        served.body.model_copy(update={"gaps": tuple(parts)})
        if isinstance(served.body, Cloze)
        else parts[0]
    )
    question = served.model_copy(update={"body": body, "misconception": today.misconception})
    try:
        if question.draw(seed) == served.draw(seed):
            return question
    except BadFormula:
        pass
    raise Changed


def _rekeyed(old: Body, new: Body, options: Mapping[str, str], prompts: Mapping[str, str]) -> Body:
    match old, new:
        case Choice(), Choice():
            return _choice(old, new, options)
        case Ordering(), Ordering():
            was = _as_served(old.steps, new.steps, options)
            return old.model_copy(update={"steps": tuple(was[step] for step in new.steps)})
        case Matching(), Matching():
            return _matching(old, new, options, prompts)
    if old.type != new.type:
        raise Changed
    return new


def _choice(old: Choice, new: Choice, options: Mapping[str, str]) -> Choice:
    """A removed option keeps the mark it had. A key that the learner never saw cannot count."""
    today = {each.text: each for each in new.options}
    unseen = sum(each.right for each in new.options if each.text not in options.values())
    if unseen > sum(each.right for each in old.options if each.text not in options):
        raise Changed
    keyed = [
        today[options[each.text]].model_copy(update={"text": each.text})
        if each.text in options
        else each
        for each in old.options
    ]
    return old.model_copy(update={"options": tuple(keyed)})


def _matching(
    old: Matching, new: Matching, options: Mapping[str, str], prompts: Mapping[str, str]
) -> Matching:
    asked = _as_served([p.prompt for p in old.pairs], [p.prompt for p in new.pairs], prompts)
    was = _as_served(old.matches, new.matches, options)
    pairs = [
        pair.model_copy(update={"prompt": asked[pair.prompt], "match": was[pair.match]})
        for pair in new.pairs
    ]
    if sorted(pair.prompt for pair in pairs) != sorted(pair.prompt for pair in old.pairs):
        raise Changed
    extras = [each.model_copy(update={"text": was[each.text]}) for each in new.extras]
    return old.model_copy(update={"pairs": tuple(pairs), "extras": tuple(extras)})


def _as_served(old: Sequence[str], new: Sequence[str], pairs: Mapping[str, str]) -> dict[str, str]:
    """Each of today's wordings with its served one. None may have come or gone."""
    if set(old) != set(pairs) or set(new) != set(pairs.values()):
        raise Changed
    return {today: served for served, today in pairs.items()}
