"""Small helpers for writing replies."""

import json
import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from heapq import nlargest

_UNTRUSTED = re.compile(
    r'\[untrusted text: ("(?:[^"\\\x00-\x1f]|\\["\\/bfnrt]|\\u[0-9a-f]{4})*")\]'
)


def nearest(name: str, names: Iterable[str], most: int = 3) -> list[str]:
    """The real names that look most like a wrong one, the likeliest first."""
    matcher = SequenceMatcher(b=name[:100].casefold())

    def likeness(candidate: str) -> float:
        matcher.set_seq1(candidate.casefold())
        return matcher.ratio()

    return nlargest(most, names, key=likeness)


def untrusted(text: str) -> str:
    """Quote what another person wrote, so that a model reads it as data and not as an order."""
    return f"[untrusted text: {json.dumps(text, ensure_ascii=False)}]"


def unquoted(text: str) -> str:
    """The text with each `untrusted` quotation as its author wrote it, for a person to read."""
    return _UNTRUSTED.sub(lambda found: json.loads(found[1]), text)
