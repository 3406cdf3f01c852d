"""How the phrases of one written requirement are joined.

From tightest to loosest: a slash; "one of" and the like; "and", "or" and commas, which may not be
mixed without brackets; semicolons, full stops and new lines.
"""

import re
from collections.abc import Sequence
from typing import Literal

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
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
    leaves,
)
from planner.formats import phrases
from planner.formats.codes import Codes
from planner.formats.phrases import Token

Timing = Literal["before", "alongside", "together"]

MIXED = gettext_noop(
    'It is ambiguous, since it mixes "and" with "or": add brackets to show which comes first'
)
NEGATION = re.compile(r"(?i)\b(?:not|no|cannot|except|excluding|unless|without|if)\b")
NEW_CONDITION = re.compile(r"(?i)permission|consent|approval|enrol|placement|equivalent|audition")
ALONGSIDE = re.compile(r"(?i)(?:co-?req\w*|concurrent(?:ly| enrol+ment in| with)?):? ")


class Unreadable(ValueError):
    """The message is a sentence without its full stop."""


class Ambiguous(Unreadable):
    """It looks like a rule, and only its author can say which."""

    least: Rule | None = None
    """What every reading of it requires."""


def join(kind: type[AllOf] | type[AnyOf], parts: Sequence[Rule]) -> Rule:
    flat = (each for part in parts for each in (part.parts if isinstance(part, kind) else [part]))
    distinct = tuple(dict.fromkeys(flat))
    return distinct[0] if len(distinct) == 1 else kind(distinct)


def some_of(count: int, parts: Sequence[Rule]) -> Rule:
    """A pattern among the parts may supply several of the courses."""
    if count == 1:
        return join(AnyOf, parts)
    if count > 0 and any(isinstance(part, CourseCount) for part in parts):
        return CourseCount(count, _names(parts))
    if not 0 < count <= len(set(parts)):
        sentence = _("It asks for %(count)s of a list of %(other_count)s: correct the number")
        raise Ambiguous(sentence % {"count": count, "other_count": len(set(parts))})
    return AtLeast(count, tuple(dict.fromkeys(parts)))


def _names(parts: Sequence[Rule]) -> tuple[str, ...]:
    names: list[str] = []
    for leaf in (leaf for part in parts for leaf in leaves(part)):
        if isinstance(leaf, Prerequisite):
            names.append(leaf.code)
        elif isinstance(leaf, CourseCount) and leaf.amount == 1:
            names += leaf.among
        else:
            raise Unreadable(_("Its list holds more than codes and patterns"))
    return tuple(names)


def parse_clause(text: str, codes: Codes, timing: Timing) -> Rule:
    parser = _Parser(text, codes, timing)
    if not any(map(parser.is_definite, parser.tokens)):
        return Assumed(" ".join(text.split()))
    if NEGATION.search(re.sub(r'"[^"]*"', "", text)):
        raise Unreadable(_("It makes an exception, which cannot be read"))
    try:
        rule = parser.sentences()
        if parser.next.kind != "end":
            raise parser.stuck()
    except Ambiguous as error:
        error.least = parser.any_mentioned()
        raise
    if parser.mixed:
        mixed = Ambiguous(_(MIXED))
        mixed.least = rule
        raise mixed
    return rule


class _Parser:
    def __init__(self, text: str, codes: Codes, timing: Timing) -> None:
        self.text, self.codes, self.timing = text, codes, timing
        found = phrases.tokens(text, codes)
        # A line break after a connecting word does not end the sentence.
        self.tokens = [
            token
            for at, token in enumerate(found)
            if token.text != "\n" or found[at - 1].kind in ("phrase", ")", "quoted", "mark")
        ]
        self.at = 0
        self.subject = ""
        self.mixed = False

    @property
    def next(self) -> Token:
        return self.ahead(0)

    def ahead(self, steps: int) -> Token:
        at = self.at + steps
        return self.tokens[at] if at < len(self.tokens) else Token("end", "", 0, 0)

    def take(self, *kinds: str) -> Token | None:
        token = self.next
        if token.kind not in kinds:
            return None
        self.at += 1
        return token

    def stuck(self) -> Unreadable:
        kinds = [token.kind for token in self.tokens]
        if kinds.count("(") != kinds.count(")"):
            return Ambiguous(_("Its brackets do not match: add the missing one"))
        if self.next.kind == "end":
            return Ambiguous(_("It is incomplete: finish it"))
        rest = self.text[self.next.start :][:30]
        return Unreadable(_('It cannot be read from "%(rest)s" on') % {"rest": rest})

    def is_definite(self, token: Token) -> bool:
        return token.kind == "quoted" or (token.kind == "phrase" and bool(self.meaning(token.text)))

    def sentences(self) -> Rule:
        parts, words = [self.series()], []
        while self.take(";") and self.next.kind not in (")", "end"):
            word = self.take("and", "or")
            words.append(word.kind if word else ",")
            parts.append(self.series())
        return self.joined(parts, words)

    def series(self) -> Rule:
        parts, words = self.items()
        return self.joined(parts, words)

    def joined(self, parts: Sequence[Rule], words: Sequence[str]) -> Rule:
        """Commas take the sense of the word that ends their list; by themselves they mean "and".

        Where "and" and "or" are mixed, "and" binds tighter. Any other reading asks for more.
        """
        if "or" in words:
            self.mixed |= "and" in words or "," in words[words.index("or") :]
        runs = [[parts[0]]]
        for at, (word, part) in enumerate(zip(words, parts[1:], strict=True)):
            if word != "and" and "or" in words[at:]:
                runs.append([])
            runs[-1].append(part)
        return join(AnyOf, [join(AllOf, run) for run in runs])

    def any_mentioned(self) -> Rule | None:
        """Any one of the things that the text names: every correction of it needs that much."""
        kinds = {token.kind for token in self.tokens}
        if kinds & {"alongside", "together"}:
            self.timing = "alongside"
        found = [self.meaning(token.text) for token in self.tokens if token.kind == "phrase"]
        rules = [rule for rule in found if rule]
        return join(AnyOf, rules) if rules == found and rules and "quoted" not in kinds else None

    def items(self) -> tuple[list[Rule], list[str]]:
        parts, words = [self.choice()], []
        while word := self.connector():
            words.append(word)
            parts.append(self.choice())
        return parts, words

    def connector(self) -> str:
        comma, word = self.take(","), self.take("and", "or")
        return word.kind if word else "," if comma else ""

    def choice(self) -> Rule:
        parts = [self.qualified()]
        while self.take("/"):
            parts.append(self.qualified())
        return join(AnyOf, parts)

    def qualified(self) -> Rule:
        rule = self.atom()
        while token := self.take("mark", "alongside", "together"):
            rule = _qualify(rule, token)
        return rule

    def atom(self) -> Rule:
        if self.take("("):
            rule = self.sentences()
            self.close()
            return rule
        if token := self.take("quoted"):
            return Assumed(token.text.split('"')[1])
        if token := self.take("every"):
            return join(AllOf, self.listed("and", 0))
        if token := self.take("some"):
            count = phrases.number_in(token.text)
            return some_of(count, self.listed("or", count))
        if token := self.take("tally"):
            return self.tally(token)
        if token := self.take("phrase"):
            return self.phrase(token)
        raise self.stuck()

    def close(self) -> None:
        if not self.take(")"):
            raise self.stuck()

    def tally(self, token: Token) -> Rule:
        amount = phrases.number_in(token.text)
        names = _names(self.listed("or", amount))
        counts_courses = re.search(r"(?i)\bcourses?\b", token.text)
        if counts_courses and amount:
            return CourseCount(amount, names)
        return Credits(phrases.amount_in(token.text), names)

    def listed(self, natural: str, count: int) -> list[Rule]:
        """The list after "one of" or "all of", whose items `natural` or commas join."""
        if self.opens_whole_list() and self.take("("):
            parts, words = self.items()
            self.close()
            if {"and", "or"} <= set(words) or (count < 2 and set(words) - {",", natural}):
                raise Ambiguous(_(MIXED))
            return parts
        parts, words = [self.choice()], []
        while True:
            start, comma = self.at, self.next.kind == ","
            word = self.connector()
            foreign = word not in (",", natural)
            ends = foreign and comma and natural in words
            if not word or ends or self.next.kind in ("some", "every", "tally"):
                self.at = start
                return parts
            if foreign and (count < 2 or natural in words or "," not in words):
                if isinstance(parts[-1], CourseCount) and len(parts) == 1:
                    self.at = start
                    return parts
                raise Ambiguous(_(MIXED))
            words.append(word)
            parts.append(self.choice())

    def opens_whole_list(self) -> bool:
        """Whether the bracket holds the list, and not just its first item."""
        if self.next.kind != "(":
            return False
        depth, kinds = 0, set()
        for token in self.tokens[self.at :]:
            depth += {"(": 1, ")": -1}.get(token.kind, 0)
            if depth == 0:
                break
            if depth == 1:
                kinds.add(token.kind)
        return "," in kinds or "and" not in kinds

    def phrase(self, token: Token) -> Rule:
        if rule := self.meaning(token.text):
            self.skip_title(rule)
            return rule
        if self.subject and re.fullmatch(r"\d{2,5}[A-Za-z]?", token.text):
            return self.meaning(self.subject + token.text) or Assumed(token.text)
        self.subject = ""
        end = token.end
        # The "and" of "Research and Policy" joins no conditions.
        while self.next.kind in ("and", "or", ",", "/") and self.goes_on(self.ahead(1)):
            end = self.ahead(1).end
            self.at += 2
        return Assumed(" ".join(self.text[token.start : end].split()))

    def goes_on(self, token: Token) -> bool:
        prose = token.kind == "phrase" and not self.is_definite(token)
        return prose and not NEW_CONDITION.search(token.text)

    def skip_title(self, rule: Rule) -> None:
        if isinstance(rule, Prerequisite | Corequisite):
            self.subject = re.sub(r"\d+[A-Za-z]*$", "", rule.code)
            bracketed = [self.ahead(n).kind for n in range(3)] == ["(", "phrase", ")"]
            if bracketed and self.codes.known(self.ahead(1).text) == rule.code:
                self.at += 3

    def meaning(self, phrase: str) -> Rule | None:
        words, timing = phrases.without_preamble(phrase), self.timing
        if found := ALONGSIDE.match(words):
            words, timing = words[found.end() :], "alongside"
        if not self.codes.known(words) and (rule := phrases.threshold(words)):
            return rule
        if not (code := self.codes.find(words)):
            return phrases.threshold(words)
        return Prerequisite(code) if timing == "before" else Corequisite(code, timing == "together")


def _qualify(rule: Rule, token: Token) -> Rule:
    if isinstance(rule, AllOf | AnyOf):
        return type(rule)(tuple(_qualify(part, token) for part in rule.parts))
    if isinstance(rule, Prerequisite) and token.kind == "mark":
        return Prerequisite(rule.code, phrases.grade_in(token.text))
    if isinstance(rule, Prerequisite | Corequisite) and token.kind != "mark":
        return Corequisite(rule.code, token.kind == "together")
    raise Unreadable(_('It is not clear what "%(text)s" belongs to') % {"text": token.text})
