"""Prerequisites as people write them, to rules and back.

Nothing is guessed. What cannot be read, or can be read in two ways, becomes a condition in its
original words, with a warning for the registrar. What every reading requires is still enforced.
"""

import re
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
    Leaf,
    Permission,
    Prerequisite,
    Requisite,
    Rule,
    Year,
    describe,
    join,
    leaves,
    named_codes,
    rewrite,
)
from planner.formats import nus
from planner.formats.codes import Codes
from planner.formats.conditions import PERMISSION, condition
from planner.formats.grammar import parse_sentence
from planner.formats.operands import relax
from planner.formats.phrases import Timing
from planner.formats.sentences import ADVICE, CONCURRENCY, NOTE, Sentence, sentences, tidy
from planner.formats.unreadable import Ambiguous, Unreadable

MAX_LENGTH = 5_000


@dataclass(frozen=True)
class ParsedRule:
    rule: Rule | None
    doubts: tuple[str, ...] = ()
    """Sentences about what was not read."""
    faults: tuple[str, ...] = ()
    """What its author should fix, such as two readings or broken brackets."""
    excludes: tuple[str, ...] = ()
    """The courses that the text says cannot earn credit beside this one."""

    @property
    def faulty(self) -> bool:
        return bool(self.faults)


def parse_requisites(
    text: str, codes: Codes | None = None, timing: Timing = "before", course: str = ""
) -> ParsedRule:
    """`timing` is what a code means when the text does not say. `course` is whose rule it is."""
    text = tidy(text)
    if is_blank(text) or re.fullmatch(r"(?i)no (pre-?req\w*|requirements?)\.?", text):
        return ParsedRule(None)
    reader = _Reader(codes or Codes({}), course)
    if len(text) > MAX_LENGTH or text.count("(") + text.count("[") > 100:
        reader.rule = reader.unread(text, Ambiguous(_("It is too long to read")))
    elif nus.is_nus(text):
        try:
            return ParsedRule(*nus.parse_nus(text, reader.codes))
        except Unreadable as error:
            reader.rule = reader.unread(text, Ambiguous(str(error)))
    else:
        for sentence in sentences(text, reader.codes, timing, course):
            reader.read(sentence)
    excludes = (code for code in reader.excludes if code not in named_codes(reader.rule))
    return ParsedRule(reader.rule, tuple(reader.doubts), tuple(reader.faults), tuple(excludes))


class _Reader:
    """Builds a rule sentence by sentence, since a later one may change an earlier one."""

    def __init__(self, codes: Codes, course: str) -> None:
        self.codes, self.course = codes, course
        self.rule: Rule | None = None
        self.doubts: list[str] = []
        self.faults: list[str] = []
        self.excludes: list[str] = []

    def read(self, sentence: Sentence) -> None:
        text = sentence.text
        if sentence.purpose == "advice":
            self.advice(text)
        elif sentence.purpose == "exclusion":
            self.exclusion(text)
        elif sentence.purpose == "way round" and self.rule:
            self.add(AnyOf, Permission(text))
        elif sentence.purpose != "concurrency" or not self.concurrency(text):
            link = re.match(r"(?i)(?:(or|alternatively|otherwise)|and|plus|also),? ", text)
            rule = self.parsed(text[link.end() :] if link else text, sentence.timing)
            self.add(AnyOf if link and link[1] else AllOf, rule)

    def add(self, kind: type[AllOf] | type[AnyOf], rule: Rule) -> None:
        self.rule = join(kind, [self.rule, rule]) if self.rule else rule

    def parsed(self, text: str, timing: Timing) -> Rule:
        if not re.search('["*%@]', text) and (code := self.codes.known(text)):
            rule = relax(Prerequisite(code), timing)
        else:
            try:
                rule = parse_sentence(text, self.codes, timing)
            except Unreadable as error:
                return self.unread(text, error)
        rule = self.without_itself(rule)
        for leaf in leaves(rule):
            if type(leaf) is Assumed and f'"{leaf.text}"' not in text:
                sentence = _('"%(words)s" cannot be checked. A plan shows it as a condition.')
                self.doubts.append(sentence % {"words": leaf.text})
        return rule

    def without_itself(self, rule: Rule) -> Rule:
        """A course that names itself means another campus's, or an earlier take."""
        own = self.course
        changed = rewrite(
            rule, lambda x: Assumed(own) if isinstance(x, Requisite) and x.code == own else x
        )
        return changed or rule

    def unread(self, text: str, error: Unreadable) -> Rule:
        text = plain(text)
        least = error.least if isinstance(error, Ambiguous) else None
        self.faults += [f"{error}."] * isinstance(error, Ambiguous)
        words = {"why": error, "text": text[:300]}
        if least is None:
            self.doubts.append(_('%(why)s. A plan shows "%(text)s" as a condition.') % words)
            return Assumed(text)
        least = self.without_itself(least)
        sentence = _('%(why)s. Until then, "%(text)s" requires %(rule)s, and is a condition too.')
        self.doubts.append(sentence % (words | {"rule": describe(least)}))
        return join(AllOf, [least, Assumed(text)])

    def advice(self, text: str) -> None:
        """Advice binds nobody. But an opening "A, B recommended" may require A."""
        is_list = re.search(r"(?i)^(?:for|one of|any of)\b|\bare\b|,.* or |, and (?!.* is )", text)
        may_require = "," in text and not (self.rule or is_list or ADVICE.match(text))
        does_require = re.search(r"(?i)(?<!not )\b(?:required|must)\b", text)
        if (may_require or does_require) and not NOTE.match(text):
            why = Unreadable(_("It is not clear how much of it is only advice"))
            self.add(AllOf, self.unread(text, why))

    def exclusion(self, text: str) -> None:
        """Applied where it sets single courses against this one, and not pairs of them."""
        named = self.codes.mentioned(text)
        others = [code for code in named if code != self.course]
        pairs = len(named) > 2 and re.search(r"(?i)\b(?:together|both|either)\b", text)
        about_others = self.course not in named and re.search(r"(?i)only one|both", text)
        if others and not pairs and (not about_others or "this course" in text.casefold()):
            self.excludes += others
        else:
            sentence = _('An exclusion is in prose, and is not applied: "%(prose)s"')
            self.doubts.append(sentence % {"prose": text})

    def concurrency(self, text: str) -> bool:
        """Apply "B may be taken concurrently" to the rule so far, if that names B."""
        found, so_far = CONCURRENCY.search(text), named_codes(self.rule)
        if not found or not self.rule:
            return False
        subject, rest = found["courses"] or found["named"] or "", found["rest"] or found["after"]
        is_all = re.fullmatch(
            r"(?i)(?:all |the )?(?:(?:pre|co)-?req\w*|both|these|either)?", subject
        )
        named = so_far if is_all else self.codes.mentioned(subject)
        if not named or not set(named) <= set(so_far):
            return False

        def alongside(leaf: Leaf) -> Rule:
            if not isinstance(leaf, Prerequisite) or leaf.code not in named:
                return leaf
            if PERMISSION.search(rest or ""):
                return AnyOf((leaf, AllOf((Corequisite(leaf.code), Permission(text)))))
            return relax(leaf)

        self.rule = rewrite(self.rule, alongside)
        return True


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
            kind = " (by permission)" if isinstance(rule, Permission) else " (assumed)"
            return '"{}"'.format(re.sub('["“”]', "'", text)) + kind * (condition(text) != rule)
    parts = [write_requisites(part, nested=True) for part in rule.parts]
    if isinstance(rule, AtLeast):
        return f"{rule.count} of ({', '.join(parts)})"
    words = (" or " if isinstance(rule, AnyOf) else " and ").join(parts)
    return f"({words})" if nested and len(parts) > 1 else words
