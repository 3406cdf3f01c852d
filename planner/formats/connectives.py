"""How the parts of one sentence are joined.

From tightest to loosest: a slash; "one of" and the like; "and" and "or"; commas; a closing "or
permission"; the items of a lettered list; semicolons. Where a sentence has several readings, the
one that asks for least is built, and the sentence is reported as ambiguous.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from handrail.i18n import gettext as _
from planner.engine.rules import (
    AllOf,
    AnyOf,
    Assumed,
    CourseCount,
    Credits,
    Permission,
    Prerequisite,
    Rule,
    join,
)
from planner.formats import phrases
from planner.formats.conditions import EQUIVALENT
from planner.formats.counting import names_in, some_of
from planner.formats.operands import HEADS, LINKS
from planner.formats.phrases import FIRST_LABELS, Token
from planner.formats.unreadable import Ambiguous, Unreadable

COURSES = ("course", "group")


def _node(rule: Rule, kind: str = "list") -> Token:
    return Token(kind, "", 0, 0, rule)


def _split(tokens: Sequence[Token], mark: str) -> tuple[list[list[Token]], list[str]]:
    """The parts between the marks, and for each mark the "and" or "or" after it, or else ""."""
    parts: list[list[Token]] = [[]]
    words: list[str] = []
    for token in tokens:
        if token.kind == mark:
            if parts[-1]:
                parts.append([])
                words.append("")
        elif words and not parts[-1] and token.kind in ("and", "or"):
            words[-1] = token.kind
        else:
            parts[-1].append(token)
    return (parts[:-1], words[:-1]) if words and not parts[-1] and not words[-1] else (parts, words)


def _is_way_round(tokens: Sequence[Token]) -> bool:
    """Whether it is a permission or an equivalent, which stands in for all that came before."""
    return len(tokens) == 1 and isinstance(tokens[0].rule, Permission)


def _has(tokens: Sequence[Token], kind: str) -> bool:
    return any(token.kind == kind for token in tokens)


class Parser:
    def __init__(self) -> None:
        self.mixed = False

    def clauses(self, tokens: Sequence[Token]) -> Rule:
        parts, words = _split(self.without_labels(list(tokens)), ";")
        ways: list[Rule] = []
        while words and words[-1] == "or" and _is_way_round(parts[-1]):
            words.pop()
            ways.insert(0, self.operand(parts.pop()[0]))
        senses = [next(filter(None, words[at:]), "and") for at in range(len(words))]
        return join(AnyOf, [self.joined(list(map(self.series, parts)), senses), *ways])

    def joined(self, parts: Sequence[Rule], words: Sequence[str]) -> Rule:
        """Where "and" and "or" are mixed, "and" binds tighter. Any other reading asks for more."""
        self.mixed |= len(set(words)) > 1
        runs = [[parts[0]]]
        for word, part in zip(words, parts[1:], strict=True):
            if word == "or":
                runs.append([])
            runs[-1].append(part)
        return join(AnyOf, [join(AllOf, run) for run in runs])

    def operand(self, token: Token) -> Rule:
        if token.kind == "group":
            return self.clauses(token.inner)
        if token.rule is None:
            raise Ambiguous(_("It is incomplete: finish it"))
        return token.rule

    def without_labels(self, tokens: list[Token]) -> list[Token]:
        """Each "either (a) … or (b) …" as one token. Its last item runs to a semicolon."""
        while labels := [at for at, token in enumerate(tokens) if token.kind == "label"]:
            again = (at for at in labels[1:] if tokens[at].text.strip("()") in FIRST_LABELS)
            limit = next(again, len(tokens))
            labels = [at for at in labels if at < limit]
            end = next((at for at in range(labels[-1], limit) if tokens[at].kind == ";"), limit)
            items: list[Token] = []
            for start, stop in pairwise([*labels, end]):
                end = stop
                while end > start + 1 and tokens[end - 1].kind in (*LINKS, *HEADS, ";"):
                    end -= 1
                items.append(_node(self.item(tokens[start + 1 : end]), "course"))
                items += tokens[end:stop] if stop in labels else []
            start = labels[0]
            head = tokens[start - 1] if start and tokens[start - 1].kind in HEADS else None
            tokens[start - bool(head) : end] = [_node(self.lettered(head, items))]
        return tokens

    def item(self, tokens: Sequence[Token]) -> Rule:
        """Among lettered choices, a bare "A, B" may mean both or either."""
        if {token.kind for token in tokens} == {"course", ","}:
            self.mixed = True
            return join(AnyOf, [token.rule for token in tokens if token.rule])
        return self.clauses(tokens)

    def lettered(self, head: Token | None, items: Sequence[Token]) -> Rule:
        parts = [token.rule for token in items if token.rule]
        words = {token.kind for token in items} & {"and", "or", *HEADS}
        if len(words) > 1:
            return self.clauses(items)
        if head and head.kind != "every":
            return self.counted(head, parts)
        return join(AnyOf if words == {"or"} else AllOf, parts)

    def series(self, tokens: Sequence[Token]) -> Rule:
        tokens = self.without_slashes(tokens)
        for at in reversed(range(len(tokens))):
            if tokens[at].kind in HEADS:
                rule, length = self.listed(tokens[at], tokens[at + 1 :])
                tokens[at : at + 1 + length] = [_node(rule)]
        ways: list[Rule] = []
        while len(tokens) > 2 and tokens[-2].kind == "or" and _is_way_round(tokens[-1:]):
            ways.insert(0, self.operand(tokens[-1]))
            del tokens[-3 if tokens[-3].kind == "," else -2 :]
        return join(AnyOf, [self.commas(tokens, ends_in_or=bool(ways)), *ways])

    def without_slashes(self, tokens: Sequence[Token]) -> list[Token]:
        """Each "A/B", and each "A or equivalent" that more follows, as one token."""
        done: list[Token] = []
        for at, token in enumerate(tokens):
            link = done[-1].kind if len(done) > 1 else ""
            goes_on = at + 1 < len(tokens) and not _is_way_round(tokens[at + 2 :])
            if link == "/":
                other = self.operand(token)
            elif link == "or" and done[-2].kind == "course" and goes_on and _is_equivalent(token):
                other = Permission(f"{token.text} ({done[-2].text})")
            else:
                done.append(token)
                continue
            done[-2:] = [_node(join(AnyOf, [self.operand(done[-2]), other]), "course")]
        return done

    def commas(self, tokens: Sequence[Token], *, ends_in_or: bool) -> Rule:
        """Bare commas take the sense of the word that ends their list, or else mean "and"."""
        parts, words = _split(tokens, ",")
        runs, between = [[parts[0]]], []
        closings = [""]
        for word, part in zip(words, parts[1:], strict=True):
            if word and (len(runs[-1]) == 1 or closings[-1]):
                runs.append([])
                closings.append("")
                between.append(word)
            elif word:
                closings[-1] = word
            elif closings[-1]:
                self.mixed |= closings[-1] == "or" and part[0].kind in COURSES
                runs.append([])
                closings.append("")
                between.append(closings[-2] if part[0].kind in COURSES else "and")
            runs[-1].append(part)
        rules = [
            self.comma_list(run, closing, ends_in_or and run is runs[-1])
            for run, closing in zip(runs, closings, strict=True)
        ]
        return self.joined(rules, between)

    def comma_list(self, parts: Sequence[list[Token]], closing: str, ends_in_or: bool) -> Rule:
        rules = list(map(self.plain, parts))
        if closing == "or":
            # "A or B, C, or D" and "junior standing, A, or B" may each be two requirements.
            self.mixed |= any(_has(p, "or") or p[0].kind in ("fact", "list") for p in parts[:-1])
            return join(AnyOf, rules)
        choices = [[rules[0]]]
        for at, (left, right) in enumerate(pairwise(parts), 1):
            is_choice = False
            if right[0].kind in COURSES and closing:
                ahead = any(_has(part, "or") for part in parts[at:-1])
                is_choice = len(left) == 1 and left[0].kind in COURSES and ahead
                self.mixed |= is_choice
            elif right[0].kind in COURSES and left[-1].kind == "list":
                is_choice = isinstance(left[-1].rule, AnyOf)
                self.mixed |= is_choice
            elif right[0].kind in COURSES and left[-1].kind in COURSES:
                last = parts[-1]
                is_choice = any(_has(part, "or") for part in parts)
                is_plain = all(len(part) == 1 for part in parts[:-1]) and not _has(last, "and")
                is_open = ends_in_or and not is_choice and not _has(last, "and")
                self.mixed |= is_open or (is_choice and not is_plain)
                is_choice |= is_open
            elif len(left) == 1 and left[0].kind in COURSES and right[0].kind == "prose":
                # In "A, a placement test or B", the prose is an item of the list.
                is_choice = not closing and _has(parts[-1], "or")
                self.mixed |= is_choice
            if not is_choice:
                choices.append([])
            choices[-1].append(rules[at])
        return join(AllOf, [join(AnyOf, choice) for choice in choices])

    def plain(self, tokens: Sequence[Token]) -> Rule:
        words = [token.kind for token in tokens[1::2]]
        if len(tokens) % 2 == 0 or not {"and", "or"}.issuperset(words):
            raise Ambiguous(_("It is incomplete: finish it"))
        return self.joined(list(map(self.operand, tokens[::2])), words)

    def listed(self, head: Token, tokens: Sequence[Token]) -> tuple[Rule, int]:
        """What "one of" or "all of" asks, and how many of the tokens its list takes."""
        if not tokens:
            raise Ambiguous(_("It is incomplete: finish it"))
        first = tokens[0]
        if first.kind == "group" and (_has(first.inner, ",") or not _has(first.inner, "and")):
            inner = self.without_slashes(first.inner)
            if not any(token.kind in (*HEADS, ";", "label") for token in inner):
                kinds = {token.kind for token in inner}
                is_counted = head.kind == "tally" or phrases.amount_in(head.text) > 1
                foreign = "or" if head.kind == "every" else "and"
                self.mixed |= foreign in kinds and ({"and", "or"} <= kinds or not is_counted)
                parts = [self.operand(token) for token in inner if token.kind not in LINKS]
                if parts and (is_counted or "," in kinds):
                    return self.counted(head, parts), 1
        walk = self.every if head.kind == "every" else self.some
        parts, length = walk(head, tokens)
        return self.counted(head, parts), length

    def counted(self, head: Token, parts: Sequence[Rule]) -> Rule:
        amount = phrases.amount_in(head.text)
        if head.kind == "every":
            return join(AllOf, parts)
        if head.kind == "some":
            return some_of(int(amount), parts)
        unknown = [part for part in parts if isinstance(part, Assumed)]
        names = names_in([part for part in parts if part not in unknown])
        if not names or not amount:
            raise Unreadable(_("Its list holds more than codes and patterns"))
        counts_courses = re.match(
            r"(?i).*\bcourses? (?:selected|chosen|from|of|in|match)", head.text
        )
        tally = CourseCount(int(amount), names) if counts_courses else Credits(amount, names)
        return join(AnyOf, [tally, *unknown])

    def some(self, head: Token, tokens: Sequence[Token]) -> tuple[list[Rule], int]:
        several = head.kind == "tally" or phrases.amount_in(head.text) > 1
        is_either = head.text.casefold().startswith("either")
        parts, at, closed = [self.operand(tokens[0])], 1, False
        while step := _step(tokens, at):
            comma, word, item, after = step
            is_course = item.kind in COURSES
            if word == "or":
                goes_on = (
                    is_course or (is_either and not closed) or (several and item.kind == "prose")
                )
            elif word == "and":
                lone_pattern = len(parts) == 1 and isinstance(parts[0], CourseCount)
                is_new = lone_pattern or (closed and comma) or _mark(item.rule) != _mark(parts[-1])
                goes_on = is_course and not is_new
                self.mixed |= goes_on and (closed or not (several or "following" in head.text))
            else:
                in_list = item.kind == "prose" and type(item.rule) is Assumed
                goes_on = (
                    is_course or in_list or _has(tokens[after:], "or")
                ) and item.kind != "list"
                self.mixed |= goes_on and closed and several
                goes_on &= several or not closed
            if not goes_on or (several and isinstance(item.rule, Permission)):
                break
            parts.append(self.operand(item))
            at, closed = after, closed or bool(word)
        return parts, at

    def every(self, head: Token, tokens: Sequence[Token]) -> tuple[list[Rule], int]:
        """In "all of A or B, C", each item between commas may be a choice."""
        parts, at, has_choice = [self.operand(tokens[0])], 1, False
        while (step := _step(tokens, at)) and step[2].kind in COURSES:
            comma, word, item, after = step
            if word != "or":
                parts.append(self.operand(item))
            elif not comma and (
                has_choice or _has(tokens[after:], ",") or _has(tokens[after:], "and")
            ):
                parts[-1], has_choice = join(AnyOf, [parts[-1], self.operand(item)]), True
            else:
                self.mixed |= not comma and len(parts) > 1
                break
            at = after
        return parts, at


def _step(tokens: Sequence[Token], at: int) -> tuple[bool, str, Token, int] | None:
    """The next item of a list: whether a comma leads to it, which word does, it, and its end."""
    start = at
    comma = at < len(tokens) and tokens[at].kind == ","
    at += comma
    word = tokens[at].kind if at < len(tokens) and tokens[at].kind in ("and", "or") else ""
    at += bool(word)
    return (comma, word, tokens[at], at + 1) if start < at < len(tokens) else None


def _mark(rule: Rule | None) -> object:
    return rule.min_mark if isinstance(rule, Prerequisite) else None


def _is_equivalent(token: Token) -> bool:
    return token.kind == "prose" and bool(EQUIVALENT.match(token.text))
