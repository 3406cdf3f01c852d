"""Finding the hints that spell out their question's key."""

import re
from collections.abc import Iterator

from handrail.i18n import gettext as _
from mastery.engine import grading, markup, presentation
from mastery.engine.questions import Choice, Numeric, Question

SEED = "check"


def hints_with_the_key(question: Question) -> Iterator[str]:
    """A sentence for each."""
    if not question.hints:
        return
    keys, decoys = _key_words(question)
    for number, hint in enumerate(presentation.hints(question, SEED), 1):
        text = _words(hint)
        found = next((key for key in keys if _mentions(text, key)), None)
        # A hint that goes through all the options singles none out.
        if found and not (decoys and all(_mentions(text, decoy) for decoy in decoys)):
            yield _("Hint %(number)s contains the key, “%(found)s”. Reword it.") % {
                "number": number,
                "found": found,
            }


def _key_words(question: Question) -> tuple[list[str], list[str]]:
    """The words that would give the key away, and those of the wrong options."""
    if question.type in ("truefalse", "ordering"):
        return [], []
    body = question.body
    keys = grading.key(question, SEED)
    if isinstance(body, Numeric):
        stem = _words(presentation.serve(question, SEED).stem)
        return [key for key in (k.split()[0] for k in keys) if not _mentions(stem, key)], []
    decoys = [o.text for o in body.options if not o.right] if isinstance(body, Choice) else []
    return [*filter(None, (_words(key).strip("*") for key in keys))], [*map(_words, decoys)]


def _words(text: str) -> str:
    return grading.fold(re.sub(r"\$|\\[()\[\]]", "", markup.plain(text))).rstrip(".")


def _mentions(text: str, words: str) -> bool:
    return bool(re.search(rf"(?<![\w.-]){re.escape(words)}(?!\w|\.\d)", text))
