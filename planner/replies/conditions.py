"""Naming, in an answer's first sentence, what it relies on and the site cannot check."""

import re
from collections.abc import Iterable
from textwrap import shorten

from django.utils.translation import gettext as _

from planner.replies.wording import short_list

MAX_CONDITION_CHARACTERS = 110
MAX_LIST_CHARACTERS = 340
SENTENCE_END = re.compile(r"\.(\s+(?=[A-Z]).*)?$")


def only_if(claim: str, conditions: Iterable[str], *, unproved: bool = False) -> str:
    """`claim` is one sentence, such as "Physics is open." With no conditions it stays as it is."""
    if unproved:
        sentence = _(
            "%(claim)s if this holds: %(conditions)s. Time ran out, so fewer conditions may do."
        )
        return _joined(sentence, claim, conditions)
    return _joined(_("%(claim)s only if this holds: %(conditions)s."), claim, conditions)


def provided(fact: str, conditions: Iterable[str]) -> str:
    """The same for something that was done, such as "Added A to term 1."."""
    return _joined(
        _("%(claim)s, which stands only if this holds: %(conditions)s."), fact, conditions
    )


def _joined(sentence: str, claim: str, conditions: Iterable[str]) -> str:
    brief = [
        shorten(SENTENCE_END.sub("", text), MAX_CONDITION_CHARACTERS, placeholder="…")
        for text in dict.fromkeys(conditions)
    ]
    words = {"claim": claim.removesuffix("."), "conditions": short_list(brief, MAX_LIST_CHARACTERS)}
    return sentence % words if brief else claim
