"""Prerequisites as people write them, to rules and back.

Nothing is guessed. What cannot be read, or can be read in two ways, becomes an assumption in its
original words, and with a warning for the registrar. What every reading requires is still enforced.
"""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass

from handrail.files import is_blank, plain
from handrail.i18n import gettext as _
from planner.engine.rules import (
    AllOf,
    AnyOf,
    Assumed,
    AtLeast,
    Corequisite,
    CourseCount,
    Credits,
    Prerequisite,
    Rule,
    Year,
    describe,
    leaves,
)
from planner.formats import nus
from planner.formats.codes import Codes
from planner.formats.grammar import Ambiguous, Timing, Unreadable, join, parse_clause

MAX_LENGTH = 5_000
_PRE = r"pre[- ]?re?q[a-z]*|prequisites?|pre(?= ?:)"
_CO = r"co[- ]?(?:re)?req[a-z]*"
LABEL = re.compile(
    rf"(?:^|(?<=[.;\n])) *(?:(?P<co>(?:(?:{_PRE}|pre-?) ?(?:or|/) ?)?(?:{_CO}))|{_PRE})"
    r"(?:\(s\))?(?: ?:| |$)"
    rf"|\b(?:(?P<co2>{_CO})|{_PRE}) ?:"
    r"|(?P<other>\b(?:exclu[a-z]+|anti-?req[a-z]*|equivalents?|recommended|notes?) ?:)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class ParsedRule:
    rule: Rule | None
    doubts: tuple[str, ...] = ()
    """Sentences about what was assumed."""
    faults: tuple[str, ...] = ()
    """What its author should fix, such as two readings or broken brackets."""

    @property
    def faulty(self) -> bool:
        return bool(self.faults)


def parse_requisites(
    text: str, codes: Codes | None = None, timing: Timing = "before"
) -> ParsedRule:
    """`timing` is what a code means when nothing in the text says otherwise."""
    text = _tidy(text)
    if is_blank(text) or re.fullmatch(r"(?i)no (pre-?req\w*|requirements?)\.?", text):
        return ParsedRule(None)
    codes = codes or Codes({})
    if len(text) > MAX_LENGTH or text.count("(") + text.count("[") > 100:
        return _assumed(text, _("It is too long to read"), faulty=True)
    if nus.is_nus(text):
        try:
            rule, doubts = nus.parse_nus(text, codes)
        except Unreadable as error:
            return _assumed(text, str(error), faulty=True)
        return ParsedRule(rule, doubts)
    parts = [_clause(clause, codes, when) for clause, when in _clauses(text, timing)]
    rules = [part.rule for part in parts if part.rule]
    return ParsedRule(
        join(AllOf, rules) if rules else None,
        tuple(doubt for part in parts for doubt in part.doubts),
        tuple(fault for part in parts for fault in part.faults),
    )


def _tidy(text: str) -> str:
    text = html.unescape(re.sub(r"(?i)<br\s*/?>|</p>", "\n", text))
    text = re.sub(r"(?i)</?(?:p|b|i|em|strong|span|a)\b[^>]*>", "", text)
    text = text.translate(str.maketrans("“”‐‑–", '""---'))
    return "\n".join(filter(None, map(plain, text.splitlines())))


def _clauses(text: str, timing: Timing) -> Iterator[tuple[str, Timing | None]]:
    """Each labelled part with its timing, or with None if it is no requirement: a note, say."""
    quoted = [range(*found.span()) for found in re.finditer(r'"[^"]*"', text)]
    start = 0
    when: Timing | None = timing
    for label in LABEL.finditer(text):
        if any(label.end() - 1 in span for span in quoted):
            continue
        yield text[start : label.start()], when
        if label["other"]:
            start, when = label.start(), None
        else:
            start, when = label.end(), "alongside" if label["co"] or label["co2"] else "before"
    yield text[start:], when


def _clause(text: str, codes: Codes, timing: Timing | None) -> ParsedRule:
    text = re.sub(r"(?i)\s+and$", "", text.strip(" \n.,;:")).rstrip(",;")
    if is_blank(text):
        return ParsedRule(None)
    if timing is None:
        return _assumed(text, _("It is not a requirement"))
    try:
        rule = parse_clause(text, codes, timing)
    except Ambiguous as error:
        return _assumed(text, str(error), faulty=True, least=error.least)
    except Unreadable as error:
        return _assumed(text, str(error))
    prose = [leaf.text for leaf in leaves(rule) if isinstance(leaf, Assumed)]
    unquoted = [words for words in prose if f'"{words}"' not in text]
    return ParsedRule(
        rule,
        tuple(
            _('"%(words)s" cannot be checked, and is assumed met.') % {"words": w} for w in unquoted
        ),
    )


def _assumed(text: str, why: str, *, faulty: bool = False, least: Rule | None = None) -> ParsedRule:
    text, faults = plain(text), (f"{why}.",) if faulty else ()
    if least is None:
        sentence = _('%(why)s. So "%(text)s" is assumed met.')
        return ParsedRule(Assumed(text), (sentence % {"why": why, "text": text[:300]},), faults)
    rule = describe(least)
    sentence = _('%(why)s. Until then, "%(text)s" requires %(rule)s, and the rest is assumed met.')
    doubt = sentence % {"why": why, "text": text[:300], "rule": rule}
    return ParsedRule(join(AllOf, [least, Assumed(text)]), (doubt,), faults)


def write_requisites(rule: Rule | None, *, nested: bool = False) -> str:
    """Text that `parse_requisites` reads back as the same rule."""
    match rule:
        case None:
            return ""
        case Prerequisite(code, mark):
            return f"{code} with a mark of {mark}" if mark else code
        case Corequisite(code, strict):
            return f"{code} in the same term" + ("" if strict else " or earlier")
        case Credits(amount, among):
            return f"{amount} credits" + (f" from ({', '.join(among)})" if among else "")
        case CourseCount(count, among):
            return f"{count} course{'s' * (count != 1)} from ({', '.join(among)})"
        case Year(year):
            return f"year {year} standing"
        case Assumed(text):
            return '"{}"'.format(re.sub('["“”]', "'", text))
    parts = [write_requisites(part, nested=True) for part in rule.parts]
    if isinstance(rule, AtLeast):
        return f"{rule.count} of ({', '.join(parts)})"
    words = (" or " if isinstance(rule, AnyOf) else " and ").join(parts)
    return f"({words})" if nested and len(parts) > 1 else words
