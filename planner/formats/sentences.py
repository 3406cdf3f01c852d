"""Splitting a requirement into sentences, and telling what each is for."""

import html
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from handrail.files import is_blank, plain
from planner.formats.codes import CODE_IN_TEXT, Codes
from planner.formats.conditions import PERMISSION, RESTRICTION
from planner.formats.phrases import AT_ONCE, Timing

Purpose = Literal["rule", "advice", "exclusion", "concurrency", "way round"]

_PRE = r"pre[- ]?re?q[a-z]*|prequisites?|pre(?= ?:)"
_CO = r"co[- ]?(?:re)?req[a-z]*"
_EITHER = rf"(?:(?:{_PRE}|pre-?)(?:\(s\))? ?(?:or|/|and/or) ?)?(?:{_CO})"
_AT_ONCE = rf"{_EITHER}|(?:{_PRE})(?:\(s\))? (?:or concurrent|with concurrency)[a-z ]{{0,14}}(?=:)"
LABEL = re.compile(
    rf"(?i)(?:(?:enforced|required|course) )?(?:(?P<co>{_AT_ONCE})|{_PRE})(?:\(s\))?"
    r"(?: ?:| (?!(?:may|can|are|is|must|will|of)\b)|$)"
)
_TOPIC = r"exclu[a-z]+|anti-?req[a-z]*|equivalents?|notes?|restrictions?"
_OPENER = (
    r"(?-i:(?:Credit|Permission|Consent|Restricted|Students|Recommended|A minimum|Not|Or|And)\b)"
)
BOUNDARY = re.compile(
    # A full stop, unless it is that of "B.Sc." or "e.g.".
    r"(?<!\.[A-Z])(?<!\.[A-Z][a-z])(?<!\.[A-Z][a-z]{2})(?<!\be\.g)(?<!\bi\.e)(?<!\bmin)"
    rf"(?<!\bdept)(?<!\bequiv)\.(?: |$)|\. (?={_OPENER})|\n"
    rf"|(?<=[\d\]]) (?={_OPENER})(?!or |and )"
    rf"|(?<!recommended)(?<!suggested)(?<! or)(?<!enforced)(?<!required)(?<!course) "
    rf"(?=(?:{_AT_ONCE}|{_PRE}|{_TOPIC}|recommended)(?:\(s\))? ?:)",
    re.IGNORECASE,
)
ADVICE = re.compile(
    r"(?i)\b(?:recommend(?:ed|s)?|suggested|encouraged|advised|advisable|helpful|desirable"
    r"|preferred|beneficial|useful|an asset|welcome)\b|권장"
)
NOTE = re.compile(
    r"(?i)(?:consult|see|contact|preference|priority|pass/fail|graded|letter grade|same as"
    r"|cross-?listed|formerly|may be (?:repeated|taken for credit|coscheduled)|offered"
    r"|additional fees|all other students|students may register)\b"
    r"|notes? ?:|equivalents? ?:|[^=]{1,20} = "
)
EXCLUSION = re.compile(
    r"(?i)^(?:exclu[a-z]+|anti-?req[a-z]*) ?:|\bcredit[ -]exclu(?:ded|sive)|\bexcludes?\b.* credit"
    r"|\bmutually exclusive\b|\bcredit\b.{0,40}\b(?:only one|both|granted for either)\b"
    r"|\b(?:not|cannot) (?:also )?(?:receive|earn|get|obtain) (?:\w+ )?credit"
)
CONCURRENCY = re.compile(
    rf"(?i)(?P<courses>.{{0,200}}?) ?\b(?:may|can) (?:also )?be taken {AT_ONCE}(?P<rest>.*)"
    r"|concurrent (?:enrol+ment|registration)(?: (?:in|with) (?P<named>.{1,200}?))? (?:is )?"
    r"(?:allowed|permitted|acceptable)(?P<after>.*)"
)
WAY_ROUND = re.compile(
    r"(?i)\bmay be waived\b|\bis also (?:acceptable|accepted|sufficient)\b"
    r"|\bmay (?:also )?(?:be (?:admitted|allowed|permitted)|enrol+|register|take)\b"
)
CONTACT_HOURS = re.compile(r"\[[\d.*]+(?: ?[-;,] ?[\d.*]+)+\];?")
_ADVISED_COURSE = re.compile(
    r"(?i)(?:,? and |,? or |, )[A-Z]{2,8} ?\d{1,5}[A-Z]? \((?:\w+ly )?(?:recommended|suggested)\)"
)
_ITSELF = rf"(this course|{CODE_IN_TEXT.pattern})"
_WITH_ITSELF = re.compile(rf"(?i)({AT_ONCE}) (?:as |with )?{_ITSELF}")
_OF_ITSELF = re.compile(rf"(?i){_ITSELF} (?:may|can) be taken {AT_ONCE}")
_MISSING_COMMA = re.compile(r"(\d, [A-Z]{2,8} \d{3,5})(?= [A-Z]{2,8} \d{3,5},)")
_SEQUENCE = re.compile(r"\b([A-Za-z]{2,8}) ?(\d{1,3})([A-Z](?:-\d{0,3}[A-Z])+)\b")
_CROSS_LISTED = re.compile(r"\b([A-Z]{2,8}(?:/[A-Z]{2,8}){1,5}) (\d{2,5}[A-Z]?)\b")


class Sentence(NamedTuple):
    text: str
    timing: Timing
    purpose: Purpose


def tidy(text: str) -> str:
    text = html.unescape(re.sub(r"(?i)<br\s*/?>|</p>", "\n", text))
    text = re.sub(r"(?i)</?(?:p|b|i|em|strong|span|a)\b[^>]*>", "", text)
    text = text.translate(str.maketrans("“”‐‑–−’", '""----\''))
    return "\n".join(filter(None, map(plain, text.splitlines())))


def sentences(text: str, codes: Codes, timing: Timing, course: str) -> Iterator[Sentence]:
    """A label such as "Corequisite:" sets the timing until the next one."""
    text = _WITH_ITSELF.sub(lambda m: m[1] if m[2] in ("this course", course) else m[0], text)
    text = _OF_ITSELF.sub(lambda m: "Note: " * (m[1] in ("This course", course)) + m[0], text)
    for whole in _pieces(_spelled_out(text, codes)):
        if label := LABEL.match(whole):
            whole, timing = whole[label.end() :], "alongside" if label["co"] else "before"
        for part in _by_purpose(whole):
            part = re.sub(r"(?i)[ ,;]+and$", "", part.strip(" ,;:?")).removesuffix(".")
            if not is_blank(part):
                yield Sentence(part, timing, purpose_of(part))


def purpose_of(text: str) -> Purpose:
    text = _masked(text)
    if NOTE.match(text) or ADVICE.search(text):
        return "advice"
    if EXCLUSION.search(text) and not re.search(r"(?i)concurrent|^credit (?:in|for)", text):
        return "exclusion"
    if (found := CONCURRENCY.fullmatch(text)) and not re.match(
        r"(?i),? (?:and|or) ", found["rest"] or ""
    ):
        return "concurrency"
    if WAY_ROUND.search(text) and (PERMISSION.search(text) or "waived" in text):
        return "way round"
    return "rule"


def _masked(text: str) -> str:
    """With blanks of the same length for what is inside quotes and brackets."""
    text = re.sub(r'"[^"]*"', lambda found: "_" * len(found[0]), text)
    inner = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
    while (outer := inner.sub(lambda found: "_" * (len(found[0]) - 1) + "]", text)) != text:
        text = outer.replace("]", "\0")
    return text.replace("\0", "]")


def _cut(text: str, boundary: re.Pattern[str]) -> list[str]:
    edges = [0, *(at for found in boundary.finditer(_masked(text)) for at in found.span())]
    return [text[a:b].strip() for a, b in zip(edges[::2], [*edges[1::2], None], strict=True)]


def _pieces(text: str) -> list[str]:
    # A line that ends in a connecting word goes on, and so does a lettered list.
    text = re.sub(r"(?i)(\b(?:and|or|of)|[,:;(&|/])\n", r"\1 ", text)
    text = re.sub(r"[.\n] ?(?=[;,]? ?(?:(?:or|and) )?\([b-h]\))", " ", text)
    text = re.sub(r"(?i)\. (?:\w+ly )?recommended\.?$", " recommended", text)
    return _cut(text, BOUNDARY)


def _by_purpose(text: str) -> Iterator[str]:
    """Advice, an exclusion or a limit after a semicolon is a sentence of its own."""
    aside = r" ?\([^()]{1,200}\)"
    text = re.sub(aside, _without_advice, text)
    if ADVICE.match(text) or EXCLUSION.match(text):
        yield text
        return
    rule: list[str] = []
    for clause in _cut(text, re.compile(";")):
        parts = [clause]
        if ADVICE.search(clause):
            parts = _cut(
                clause,
                re.compile(
                    r"(?i)(?<=required),? (?:and |but )?|,? but (?!not )|(?<=\d),? with(?= \w+ \d)"
                ),
            )
        for part in parts:
            if purpose_of(part) == "rule" and not RESTRICTION.match(part):
                rule.append(part)
                continue
            yield "; ".join(rule)
            yield part
            rule = []
    yield "; ".join(rule)


def _without_advice(aside: re.Match[str]) -> str:
    """Drop "(B recommended)". In "A (recommended)", the advice is about what comes before."""
    words = aside[0].strip(" ()")
    if '"' in aside.string or not ADVICE.search(words):
        return aside[0]
    return f" {words}" if re.fullmatch(r"(?:\w+ly )?\w+", words) else ""


def _spelled_out(text: str, codes: Codes) -> str:
    """Without contact hours and titles, and with "MATH 20A-B" and "CS/ECE 374" as whole codes."""

    def sequence(found: re.Match[str]) -> str:
        ends = (end if end[0].isdigit() else found[2] + end for end in found[3].split("-"))
        whole = " and ".join(f"{found[1]} {end}" for end in ends)
        return found[0] if codes.known(found[0]) else f"({whole})"

    def cross_listed(found: re.Match[str]) -> str:
        whole = "/".join(f"{subject} {found[2]}" for subject in found[1].split("/"))
        return found[0] if codes.known(found[0]) else whole

    parts = re.split(r'("[^"]*")', text)
    for at in range(0, len(parts), 2):
        part = CONTACT_HOURS.sub("\n", parts[at])
        part = re.sub(
            r"(?i)course or test:| may not be taken concurrently|(?<=site)\(s\)", "", part
        )
        part = _MISSING_COMMA.sub(r"\1,", _ADVISED_COURSE.sub("", part))
        # In "A for students in X, or B", the first way needs both the course and the program.
        part = re.sub(
            r"(?<=\d) for students (?:enrolled )?in(?= \w+, or )", " and enrolled in", part
        )
        part = _CROSS_LISTED.sub(cross_listed, _SEQUENCE.sub(sequence, part))
        parts[at] = codes.without_titles(re.sub(r"(?i),? unless\b", "; or unless", part))
    return "".join(parts)
