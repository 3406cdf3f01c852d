"""One sentence of a requirement, read as a rule or reported as ambiguous."""

from collections.abc import Sequence

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
from planner.engine.rules import (
    AllOf,
    AnyOf,
    Assumed,
    Permission,
    Rule,
    join,
)
from planner.formats import phrases
from planner.formats.codes import Codes
from planner.formats.connectives import COURSES, Parser
from planner.formats.operands import HEADS, LINKS, Operands, courses_in
from planner.formats.phrases import Timing, Token
from planner.formats.unreadable import Ambiguous

MAX_DEPTH = 20
MAX_TOKENS = 600
MIXED = gettext_noop(
    'It is ambiguous, since it mixes "and" with "or": add brackets to show which comes first'
)


def parse_sentence(text: str, codes: Codes, timing: Timing) -> Rule:
    found = phrases.tokens(text, codes)
    if len(found) > MAX_TOKENS:
        raise Ambiguous(_("It is too long to read"))
    grouped = _grouped(found, text)
    flat = [token for token in found if token.kind not in ("(", ")")]
    tokens = Operands(text, codes, timing).read(flat if grouped is None else grouped)
    operands = [token for token in tokens if token.kind not in (*LINKS, *HEADS, ";", "label")]
    unread = (t.kind == "prose" and not isinstance(t.rule, AllOf | Permission) for t in operands)
    if len(tokens) != 1 and all(unread):
        return Assumed(text)
    parser = Parser()
    try:
        if grouped is None:
            raise Ambiguous(_("Its brackets do not match: add the missing one"))
        rule = parser.clauses(tokens)
    except Ambiguous as error:
        if all(token.kind in COURSES for token in operands):
            named = [token.rule for token in courses_in(tokens) if token.rule]
            error.least = join(AnyOf, named) if named else None
        raise
    if parser.mixed:
        mixed = Ambiguous(_(MIXED))
        mixed.least = rule
        raise mixed
    return rule


def _grouped(tokens: Sequence[Token], text: str) -> list[Token] | None:
    """With each pair of brackets as one token. None if they do not pair."""
    open_groups = [Token("group", "", 0, 0)]
    for token in tokens:
        if token.kind == "(":
            open_groups.append(Token("group", "", token.start, token.end))
            if len(open_groups) > MAX_DEPTH:
                raise Ambiguous(_("It is too long to read"))
            continue
        if token.kind == ")":
            if len(open_groups) == 1:
                return None
            end, token = token.end, open_groups.pop()
            token.text, token.end = text[token.start : end], end
        open_groups[-1].inner.append(token)
    return open_groups[0].inner if len(open_groups) == 1 else None
