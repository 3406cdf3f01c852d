"""Telling a new skill from a misspelt one. A misspelling would silently take someone off cover."""

import re
from collections import Counter
from collections.abc import Collection, Iterable
from difflib import get_close_matches

from handrail.files import BadValue
from handrail.i18n import gettext as _

COMMON = (
    *("barista", "bartender", "cashier", "cleaner", "first aid", "food safety", "keyholder"),
    *("kitchen", "manager", "nurse", "reception", "security", "supervisor", "trainee"),
)
SHORTEST_TO_SUSPECT = 6


def skill_key(skill: str) -> str:
    """The same for "Key holder", "key_holder" and "keyholder"."""
    return re.sub(r"[\s_-]", "", skill.casefold())


class Skills:
    """The skills that a file may use.

    Where some are declared, only those. Otherwise any, but for a near miss of one that is common,
    or that the file uses more often or earlier.
    """

    def __init__(self, used: Iterable[str], declared: Collection[str]) -> None:
        self._declared = bool(declared)
        self._spelling = {skill_key(skill): skill for skill in declared}
        self._meant: dict[str, str] = {}
        if not declared:
            self._learn(list(used))

    def _learn(self, used: list[str]) -> None:
        first = {skill_key(skill): skill for skill in reversed(used)}
        for key, _count in Counter(map(skill_key, used)).most_common():
            likely = [*COMMON, *self._spelling.values()]
            near = [skill for skill in likely if _one_slip_apart(first[key], skill)]
            if near and key not in map(skill_key, COMMON):
                self._meant[key] = near[0]
            else:
                self._spelling[key] = first[key]

    @property
    def known(self) -> list[str]:
        return list(self._spelling.values())

    def read(self, skill: str) -> str:
        key = skill_key(skill)
        if key in self._spelling:
            return self._spelling[key]
        near = get_close_matches(skill, list(self._spelling.values()), n=1)
        meant = self._meant.get(key) or next(iter(near), "")
        sentences = (
            _('"%(skill)s" is not a known skill.') % {"skill": skill},
            meant and _('Did you mean "%(skill)s"?') % {"skill": meant},
            _("Correct it, or declare it as a skill."),
        )
        raise BadValue(" ".join(filter(None, sentences)))


def _one_slip_apart(first: str, second: str) -> bool:
    """One letter is missing, extra, wrong or swapped. "Band 5" and "Band 6" are not a slip."""
    short, long = sorted(map(skill_key, (first, second)), key=len)
    graded = re.search(r"\d|[\s_-](\w|[ivx]+)$", first, re.IGNORECASE)
    if len(long) < SHORTEST_TO_SUSPECT or short == long or graded:
        return False
    at = next((i for i, (a, b) in enumerate(zip(short, long, strict=False)) if a != b), len(short))
    swapped = short[:at] + short[at : at + 2][::-1] + short[at + 2 :]
    return (
        short[at:] == long[at + 1 :] or short[at + 1 :] == long[at + 1 :] != "" or swapped == long
    )
