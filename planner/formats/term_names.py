"""Reading a term as a transcript names it: "Fall 2027", "FA27", "2027-28 Spring" or "Term 3"."""

import re
from typing import NamedTuple

from handrail.files import plain
from planner.engine.catalogue import Catalogue
from planner.engine.plan import FIRST_YEAR, LAST_YEAR
from planner.formats.codes import squash

TRANSFER = "transfer"
HEADING_WORDS = 9
YEAR = re.compile(r"(?<![0-9])([0-9]{4})(?: ?[-/–] ?((?:[0-9]{2}){1,2}))?(?![0-9])")
SHORT = re.compile(r"([A-Za-z]{2,6})[ '’-]{0,2}([0-9]{2})")
NUMBERED = re.compile(r"(?:term |semester )?([0-9]{1,2})(?:\.0+)?", re.IGNORECASE)
SEASONS = ("fall", "autumn", "winter", "spring", "summer")
SYNONYMS = {"autumn": "fall"}


class NamedTerm(NamedTuple):
    season: str
    year: int


def read_term(catalogue: Catalogue, text: str) -> NamedTerm | int | None:
    """A term of the calendar in some year, or the number of a plan's term, or else None."""
    text = plain(text)
    if text.casefold().startswith(TRANSFER):
        return 0
    if numbered := NUMBERED.fullmatch(text):
        return int(numbered[1])
    if short := SHORT.fullmatch(text):
        text = f"{short[1]} 20{short[2]}"
    found = YEAR.search(text)
    if not found or not FIRST_YEAR <= (year := int(found[1])) <= LAST_YEAR:
        return None
    if (season := _season(catalogue, YEAR.sub(" ", text))) is None:
        return None
    return NamedTerm(season, year + catalogue.years_ahead[season] * bool(found[2]))


def is_term_heading(catalogue: Catalogue, text: str) -> bool:
    """Also for a term that the calendar lacks, so that its courses do not join the one before."""
    words = re.findall(r"[^\W\d_]+", text.casefold())
    if len(text.split()) > HEADING_WORDS or not words:
        return False
    like_a_term = {*SEASONS, "term", "semester", "session", "quarter", "intersession"} & set(words)
    return read_term(catalogue, text) is not None or bool(like_a_term and YEAR.search(text))


def _season(catalogue: Catalogue, text: str) -> str | None:
    names = {_key(name): name for name in catalogue.years_ahead}
    if exact := names.get(_key(text)):
        return exact
    words = [_key(word) for word in re.findall(r"\w+", text)]
    runs = {"".join(words[i : i + n]) for n in (1, 2, 3) for i in range(len(words))}
    found = [key for key in names if key in runs]
    if not found and len(words) == 1 and len(words[0]) > 1:
        found = [key for key in names if key.startswith(words[0])]
    if not found and (numbered := re.search(r"(term|semester|trimester) ?([0-9])\b", text, re.I)):
        initial, number = numbered[1][0].casefold(), numbered[2]
        found = [key for key in names if key.startswith(initial) and key.endswith(number)]
    if not found and len(words) == 1 and words[0].isdigit():
        found = [key for key in names if re.findall("[0-9]+", key) == words]
    longest = [key for key in found if not any(key != other and key in other for other in found)]
    return names[longest[0]] if len(longest) == 1 else None


def _key(name: str) -> str:
    return SYNONYMS.get(key := squash(name), key)
