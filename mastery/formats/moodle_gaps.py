"""The gaps that a Moodle cloze question embeds in its text, as {1:TYPE:answers}."""

import html
import re
from collections.abc import Callable
from decimal import Decimal

from handrail.i18n import gettext as _
from mastery.engine.formulas import show
from mastery.engine.questions import Gap, Number, Option
from mastery.formats import richtext
from mastery.formats.entries import Entry, choice, decimal, earns_all, first_match, typed_answers

_EMBEDDED = re.compile(r"(?s)\{\d*:([A-Z_]+):((?:\\.|[^\\}])*)\}")
_FEEDBACK = re.compile(r"(?<![\\&])(?<!&amp;)#")
_TYPED = ("SHORTANSWER", "SA", "MW")
_TYPED_EXACTLY = ("SHORTANSWER_C", "SAC", "MWC")


def take_gaps(text: str, entry: Entry, keep: Callable[[Gap], str]) -> str:
    """The text with what `keep` returns in place of each gap, since a gap holds its key."""
    text = _EMBEDDED.sub(lambda found: keep(_gap(found[1], found[2], entry)), text)
    if broken := re.search(r"\{\d*:[A-Za-z_]+", text):
        raise ValueError(_("The gap that starts “%(text)s” is not complete.") % {"text": broken[0]})
    return text


def _gap(kind: str, source: str, entry: Entry) -> Gap:
    answers = (answer.strip() for answer in re.split(r"(?<!\\)~", source))
    options = [_option(answer, entry) for answer in answers if answer]
    if kind in _TYPED + _TYPED_EXACTLY:
        return typed_answers(options, case_sensitive=kind in _TYPED_EXACTLY)
    if kind in ("NUMERICAL", "NM"):
        return first_match([_number(each, entry) for each in options if each.text != "*"])
    if not kind.startswith(("MULTICHOICE", "MC")):
        raise ValueError(_("A gap of the type %(kind)s has no counterpart here.") % {"kind": kind})
    shown = [o.model_copy(update={"text": richtext.from_either(o.text, entry)}) for o in options]
    return choice(shown, entry, shuffle=kind.endswith("S"))


def _option(answer: str, entry: Entry) -> Option:
    weight = re.match(r"=|%(-?\d+(?:[.,]\d*)?)%", answer)
    percent = Decimal((weight[1] or "100").replace(",", ".") if weight else 0)
    text, *feedback = _FEEDBACK.split(answer[weight.end() if weight else 0 :], maxsplit=1)
    return Option(
        text=_unescape(text),
        right=earns_all(percent, entry),
        feedback=richtext.from_either(_unescape("".join(feedback)), entry),
    )


def _unescape(text: str) -> str:
    return html.unescape(re.sub(r'\\([}#~/"\\])', r"\1", text))


def _number(option: Option, entry: Entry) -> Number:
    """In a gap, a comma is always a decimal mark."""
    value, _colon, margin = option.text.replace(",", ".").partition(":")
    return Number(
        value=show(decimal(value, entry)),
        tolerance=abs(decimal(margin or "0", entry)),
        right=option.right,
        feedback=option.feedback,
    )
