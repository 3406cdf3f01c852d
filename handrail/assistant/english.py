"""Telling a name from the everyday word that is spelt like it: May, Will, Mark, Baker."""

import re


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_DATES = _set(
    """jan january feb mar march apr april may jun june jul july aug august sep oct nov dec
    mon monday tue tuesday wed wednesday thu thursday fri friday sat saturday sun sunday
    spring summer autumn fall winter easter christmas"""
)
EVERYDAY = _DATES | _set(
    """
    admin adviser al an and art baker bar barber barista be bell ben best bill bin black book
    brown butler call can carpenter case chance chase chef child clerk close cook da dawn day de
    dean del demo den der di do doctor dr drew driver du early el eve faith field fine first ford
    frank free front good grace grant gray green guy hall hand he head hill hope hour house in
    invented job joy jr just key king la last late law le lead learner little long low ma major
    man manager mark march mason max me mid miles min more morning mr mrs ms my new night no noon
    nurse of off on one open or page park pass pat per plan porter post power price ray read rest
    rich rose sales say second see senior service short small so staff strong student sue teacher
    team temp test the three time to track two van von ward waiter way week weeks well west white
    will win wood work worker you young
    """
)
"""A name on this list is taken for one only where the sentence uses it as one."""

_DETERMINER = re.compile(r"\b(?:an?|the|one|two|each|every|any|no|another|my|our|\d+)\s+$", re.I)
_TAKES_A_PERSON = re.compile(r"\b(?:give|put|move|swap|assign|ask|tell|schedule)\s+$", re.I)
_SENTENCE_START = re.compile(r"(?:^|[.?!:\n])[\s\"'“‘(*-]*$")
_POSSESSIVE = re.compile(r"['’]s\b", re.I)
_AS_A_SUBJECT = re.compile(
    r"\s*(?:,|$)|[가-힣]|\s+(?:and|is|was|has|had|can|cannot|will|won|would|should|must|does|did"
    r"|isn|hasn|doesn|needs|wants|works|asked|called|said|says|got|gets|only|never|off)\b",
    re.I,
)
_BEFORE_A_DATE = re.compile(
    r"(?:\d(?:st|nd|rd|th)?(?:\s+of)?|\b(?:in|on|next|this|last|until|since|early|late))\s+$", re.I
)
_AFTER_A_DATE = re.compile(r"\s+(?:the\s+)?(?:\d{4}|\d\d?(?:st|nd|rd|th)?)\b(?!\s*(?:h|shift|day))")


def other_name_beside(before: str, after: str) -> tuple[str, str]:
    """The words on each side that look like more of a name: Smith in "Tom Smith". Or blanks."""
    first, last = re.search(r"(\w+) $", before[-40:]), re.match(r" (\w+)", after)
    if first and _SENTENCE_START.search(before.removesuffix(first[0])[-40:]):
        first = None
    return _if_a_name(first), _if_a_name(last)


def _if_a_name(found: re.Match[str] | None) -> str:
    word = found[1] if found else ""
    is_a_name = len(word) > 1 and word.isalpha() and word.istitle()
    return word if is_a_name and word.casefold() not in EVERYDAY else ""


def is_used_as_a_name(word: str, before: str, after: str) -> bool:
    """For one word of somebody's name that stands alone, with the text on each side of it."""
    before, folded = before[-40:], word.casefold()
    if word.islower() and _DETERMINER.search(before):
        return False  # "We need a baker."
    if folded not in EVERYDAY or _POSSESSIVE.match(after):
        return True
    if _TAKES_A_PERSON.search(before):
        return folded not in ("me", "you", "the", "an", "my", "one", "two", "in", "on", "to")
    if folded in _DATES and (_BEFORE_A_DATE.search(before) or _AFTER_A_DATE.match(after)):
        return False
    if _SENTENCE_START.search(before):
        return bool(_AS_A_SUBJECT.match(after)) and folded not in ("no", "so", "well", "you", "he")
    return word.istitle()
