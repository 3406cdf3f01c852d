"""The years in which a course runs, as a registrar types them."""

import re
from collections.abc import Iterable, Sequence

from planner.engine.catalogue import Years
from planner.formats.codes import squash

_YEAR = r"((?:19|20)\d\d)\b(?![-/]\d)"
LIMITS = {
    "parity": r"\b(odd|even)(?:[ -]numbered)?(?:[ -]years?)?\b|([홀짝])수 ?(?:해|년도?)",
    "first": rf"\b(?:from|starting|beginning|first offered)(?: in)? {_YEAR}",
    "last": rf"\b(?:until|through|to|last offered|discontinued after)(?: in)? {_YEAR}",
}
FILLER = re.compile(r"(?i)\b(?:offered|in|of|only|all|every year|annually|alternate years)\b")
PARITIES = {"홀": "odd", "짝": "even"}


def parse_years(text: str, terms: Sequence[str]) -> tuple[Years, ...] | None:
    """From "Fall (odd years); Spring" or "last offered in 2028". None if it says anything else."""
    spelling = {squash(term): term for term in terms}
    found: list[Years] = []
    unlimited = False
    for item in filter(None, re.split(r"[,;\n](?![^()]*\))", text)):
        limits = {}
        for name, expression in LIMITS.items():
            if match := re.search(expression, item, re.IGNORECASE):
                limits[name], item = match[match.lastindex or 0], item.replace(match[0], "")
        term = squash(FILLER.sub("", item))
        if (term and term not in spelling) or ("alternate" in item.casefold() and not limits):
            return None
        if not limits:
            unlimited |= bool(term)
            continue
        # In "Fall, Spring (odd years)", the note may be about both.
        if unlimited and term and ";" not in text:
            return None
        parity = limits.get("parity", "").casefold()
        first, last = (int(limits[end]) if end in limits else None for end in ("first", "last"))
        found.append(Years(spelling.get(term, ""), PARITIES.get(parity, parity), first, last))
    return tuple(found)


def write_years(limits: Iterable[Years]) -> str:
    """Text that `parse_years` reads back."""

    def words(years: Years) -> list[str]:
        return [
            f"{years.term}:" if years.term else "",
            f"{years.parity} years" if years.parity else "",
            f"from {years.first}" if years.first else "",
            f"until {years.last}" if years.last else "",
        ]

    return "; ".join(" ".join(filter(None, words(years))) for years in limits)
