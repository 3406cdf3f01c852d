"""What the connecting words of a sentence connect: courses, facts, brackets and prose.

A code binds only where it stands by itself. Inside prose, as in "a background such as A or B", it
stays part of the prose, and so do the codes that are listed with it.
"""

import re
from collections.abc import Iterator, Sequence

from planner.engine.rules import (
    AnyOf,
    Assumed,
    Corequisite,
    CourseCount,
    Permission,
    Prerequisite,
    Rule,
    join,
)
from planner.formats import conditions
from planner.formats.codes import CODE_IN_TEXT, Codes, pattern
from planner.formats.conditions import EQUIVALENT, NEGATION, PERMISSION, RESTRICTION, STANDING
from planner.formats.phrases import BETTER, Timing, Token, grade_in

LINKS = ("and", "or", ",", "/")
HEADS = ("some", "every", "tally")
BREAKS = (*LINKS, ";", "label")
NEW_CONDITION = re.compile(r"(?i)\b(?:enrol|placement|audition|standing\b|admission|\d+ credits)")
CAVEAT = re.compile(r"(?i)\b(?:for|only|waived?|when|with|may|must|prior|before|after|by)\b")
EXAMPLE = re.compile(r"(?i)\b(?:e\.?g|i\.?e|such as|for example|particularly|especially|like)\b")


def relax(rule: Rule, timing: Timing = "alongside") -> Rule:
    """A course that may share the term. Its minimum grade holds if it was taken earlier."""
    if isinstance(rule, Prerequisite) and rule.min_mark and timing == "alongside":
        return AnyOf((rule, Corequisite(rule.code, strict=True)))
    if isinstance(rule, Prerequisite | Corequisite) and timing != "before":
        return Corequisite(rule.code, timing == "together")
    return rule


def courses_in(tokens: Sequence[Token]) -> Iterator[Token]:
    for token in tokens:
        yield from [token] if token.kind == "course" else courses_in(token.inner)


class Operands:
    """Reads the tokens of one sentence, whose brackets are already groups."""

    def __init__(self, text: str, codes: Codes, timing: Timing) -> None:
        self.text, self.codes, self.timing = text, codes, timing
        self.last_code = ""
        self.timings: dict[int, Timing] = {}
        """By where a course starts in the text."""

    def read(self, tokens: list[Token]) -> list[Token]:
        tokens = self._level(tokens)
        for course in courses_in(tokens):
            if course.rule:
                course.rule = relax(course.rule, self.timings.get(course.start, self.timing))
        return tokens

    def _level(self, tokens: list[Token]) -> list[Token]:
        named = [token for token in tokens if self._identify(token)]
        return self._gather_prose(self._apply_qualifiers(named))

    def _identify(self, token: Token) -> bool:
        """False for words that add nothing, such as "completion of" before a list."""
        if token.kind == "group":
            last, token.inner = self.last_code, self._level(token.inner)
            self.last_code = self.last_code or last
        elif token.kind == "quoted":
            _before, words, after = token.text.split('"')
            kind = Permission if "permission" in after else Assumed
            token.kind, token.rule = "fact", kind(words) if after else conditions.condition(words)
        elif token.kind == "phrase":
            if not (words := conditions.bare(token.text)):
                return False
            token.kind, token.rule = self._meaning(token.text, words)
        return True

    def _meaning(self, phrase: str, words: str) -> tuple[str, Rule | None]:
        last, self.last_code = self.last_code, ""
        if not self.codes.is_code(words) and (rule := conditions.checkable(phrase, self.codes)):
            return "fact", rule
        if among := pattern(words):
            return "course", CourseCount(1, (among,))
        stem = re.sub(rf"(?i){BETTER}$", "", words)
        if code := self.codes.in_sentence(stem, after=last):
            self.last_code = code
            if self.codes.is_foreign(code):
                return "course", Assumed(code)
            higher = [Assumed(phrase)] if stem != words else []
            return "course", join(AnyOf, [Prerequisite(code), *higher])
        if (code := self.codes.known(words)) and (words[0].isupper() or words == self.text):
            return "title", Prerequisite(code)
        return "prose", None

    def _apply_qualifiers(self, tokens: list[Token]) -> list[Token]:
        """Give each grade and each "concurrently" to its courses. One that has none is prose."""
        kept: list[Token] = []
        for at, token in enumerate(tokens):
            if token.kind in ("mark in", "alongside in"):
                courses = self._following(token, tokens[at + 1 :])
                if kept and kept[-1].kind not in (*BREAKS, *HEADS):
                    courses = []
            elif token.kind in ("mark", "alongside", "together"):
                courses = self._preceding(token, kept)
            else:
                kept.append(token)
                continue
            for course in courses:
                if not token.kind.startswith("mark"):
                    together = token.kind == "together"
                    self.timings[course.start] = "together" if together else "alongside"
                elif isinstance(course.rule, Prerequisite):
                    course.rule = Prerequisite(course.rule.code, grade_in(token.text))
                elif isinstance(course.rule, Assumed):
                    grade = grade_in(token.text)
                    course.rule = Assumed(f"{course.rule.text} with a mark of {grade}")
            if not courses:
                token.kind = "prose"
                kept.append(token)
            elif token.kind.endswith(" in") and _is_choice(tokens[at + 1 : at + 4]):
                kept.append(Token("some", "one of", token.start, token.end))
        return kept

    def _following(self, qualifier: Token, tokens: Sequence[Token]) -> list[Token]:
        """Where its reach is in doubt, a grade stops early and "concurrently" goes on."""
        through = {"course", "title", "group", *LINKS}
        if tokens and tokens[0].kind == "label":
            through |= {"label", *HEADS}
        if qualifier.kind == "alongside in":
            through |= {*HEADS}
        run: list[Token] = []
        for token in tokens:
            completed = run and conditions.PREAMBLE.match(token.text)
            if completed or not (token.kind in through or (not run and token.kind in HEADS)):
                break
            run.append(token)
        return _named(run)

    def _preceding(self, qualifier: Token, tokens: Sequence[Token]) -> list[Token]:
        if not tokens or not _named(tokens[-1:]):
            return []
        if re.search(r"(?i)\b(?:all|each|both|grades)\b", qualifier.text):
            return _named(tokens)
        at = len(tokens) - 1
        if qualifier.kind == "mark" and re.match(r"(?i),? ?with", qualifier.text):
            # "A or B with a grade of C" asks it of either.
            while at > 1 and tokens[at - 1].kind in ("or", "/") and _ungraded(tokens[at - 2]):
                at -= 2
        return _named(tokens[at:])

    def _gather_prose(self, tokens: list[Token]) -> list[Token]:
        done: list[Token] = []
        for token in tokens:
            links = _trailing_links(done)
            before = done[-links - 1] if len(done) > links else None
            if token.kind in BREAKS or before is None or before.kind in (";", "label"):
                done.append(token)
            elif not links and token.kind == "group" and before.kind not in HEADS:
                self._attach(before, token)
            elif self._continues(before, done[len(done) - links :], token):
                del done[len(done) - links :]
                self._extend(before, token)
            else:
                done.append(token)
            if done[-1].kind == "prose":
                self._reach_back(done)
        for token in done:
            if token.kind == "prose":
                token.rule = conditions.read_prose(token.text)
            elif token.kind == "title":
                token.kind = "course"
        return done

    def _extend(self, token: Token, last: Token) -> None:
        token.kind, token.end, token.inner = "prose", last.end, []
        token.text = self.text[token.start : token.end]

    def _continues(self, before: Token, links: Sequence[Token], token: Token) -> bool:
        """Whether the token belongs to the prose before it, as in "Research and Policy"."""
        if not links:
            return before.kind not in HEADS
        if before.kind == "title":
            return token.kind == "prose" and not _is_new_condition(token.text)
        if before.kind != "prose":
            return False
        if token.kind == "prose" and (
            PERMISSION.search(token.text) or EQUIVALENT.match(token.text)
        ):
            is_second = PERMISSION.search(before.text) and links[-1].kind == "or"
            return bool(is_second or (before.text.isalpha() and not EQUIVALENT.match(before.text)))
        if NEGATION.search(before.text) or EXAMPLE.search(before.text):
            return True
        if token.kind == "course":
            return self._listed_with(_code_at_end(before.text), token) or (
                bool(RESTRICTION.match(before.text)) and not self.codes.known(token.text)
            )
        if token.kind == "prose" and STANDING.search(before.text):
            return not _is_new_condition(token.text) and bool(re.match("[A-Z]|the ", token.text))
        if token.kind == "prose":
            return not _is_new_condition(token.text) and not EQUIVALENT.match(before.text)
        return token.kind == "title"

    def _listed_with(self, code: str, course: Token) -> bool:
        """A major's code, which the catalogue lacks, draws no real course into its prose."""
        return bool(code) and bool(self.codes.known(code) or not self.codes.known(course.text))

    def _reach_back(self, done: list[Token]) -> None:
        """In "A and B for majors", the words after B may be about A too."""
        while found := CODE_IN_TEXT.match(done[-1].text):
            links = _trailing_links(done[:-1])
            if len(done) < links + 2 or not self.codes.in_sentence(found[0]):
                return
            before = done[-links - 2]
            listed = before.kind == "course" and self._listed_with(found[0], before)
            if not (listed or before.kind in HEADS):
                return
            self._extend(before, done[-1])
            del done[-links - 1 :]

    def _attach(self, before: Token, group: Token) -> None:
        """Brackets that follow something with no connecting word: a gloss, or an alternative."""
        words, whole = group.text[1:-1].strip(), self.text[before.start : group.end]
        first = group.inner[0].kind if group.inner else ""
        caveat = NEGATION.search(words) or CAVEAT.search(words) or CODE_IN_TEXT.search(words)
        doubt = Token("fact", whole, before.start, group.end, Assumed(whole))
        if before.kind in ("course", "title", "group") and first == "or":
            alternatives = [Token(**vars(before)), *group.inner]
        elif before.kind in ("title", "prose") and _lists_courses(before, group):
            # "Calculus (A or B)" may be the courses' name, or a subject that they exemplify.
            alternatives = [Token(**vars(group))]
            if not self.codes.known(before.text):
                alternatives += [Token("or", "", 0, 0), doubt]
        elif before.kind in ("course", "title") and (not caveat or words.startswith("formerly")):
            return
        elif before.kind == "course":
            alternatives = [Token(**vars(before)), Token("or", "", 0, 0), doubt]
        else:
            self._extend(before, group)
            return
        before.kind, before.text, before.end = "group", whole, group.end
        before.rule, before.inner = None, alternatives


def _named(tokens: Sequence[Token]) -> list[Token]:
    return [*courses_in(tokens), *(token for token in tokens if token.kind == "title")]


def _is_choice(tokens: Sequence[Token]) -> bool:
    """The "A or B" after "a grade of C in" belongs together, whatever stands around it."""
    return [token.kind for token in tokens] == ["course", "or", "course"]


def _lists_courses(name: Token, group: Token) -> bool:
    hedged = NEGATION.search(name.text) or EXAMPLE.search(name.text) or "credit" in name.text
    kinds = {token.kind for token in group.inner if not isinstance(token.rule, Permission)}
    return not hedged and "course" in kinds and kinds <= {"course", "and", "or", "/"}


def _ungraded(token: Token) -> bool:
    return isinstance(token.rule, Prerequisite) and not token.rule.min_mark


def _trailing_links(tokens: Sequence[Token]) -> int:
    count = 0
    while count < len(tokens) and tokens[-count - 1].kind in LINKS:
        count += 1
    return count


def _is_new_condition(words: str) -> bool:
    starts = NEW_CONDITION.search(words) or RESTRICTION.match(words)
    return bool(starts or PERMISSION.search(words) or EQUIVALENT.match(words))


def _code_at_end(words: str) -> str:
    """The last code in the words, if at most further numbers of its list follow it."""
    found = list(CODE_IN_TEXT.finditer(words[-200:]))
    rest = words[-200:][found[-1].end() :] if found else "?"
    return found[-1][0] if re.fullmatch(r"(?:[ ,/]|or|and|\d[A-Z]?)*", rest) else ""
