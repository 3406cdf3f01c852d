"""The words of a written requirement: its connecting words, and the phrases between them."""

import re
from dataclasses import dataclass, field
from typing import Literal

from planner.engine.credits import exact
from planner.engine.rules import Rule
from planner.formats.codes import Codes

Timing = Literal["before", "alongside", "together"]

NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
COUNT = rf"(?:\d{{1,2}}|{'|'.join(NUMBERS)})"
CREDITS = (
    r"(?:(?:semester |quarter )?(?:credit (?:points?|hours?)|credits?|units? of credits?|units?)"
    r"|(?:semester|quarter) hours|uoc|ects|cp|학점)"
)
AMOUNT = rf"(?:\d{{1,4}}(?:\.\d+|,(?:5|25|75))?|{'|'.join(NUMBERS)})"
LEAST = r"(?:at least|an? minimum(?: of)?|minimum(?: of)?|min\.?)"
BETTER = r",? (?:or|and) (?:better|higher|above|more|greater|beyond)\b"
ORDINAL = r"(?:first|second|third|fourth|fifth|1st|2nd|3rd|[45]th)"
CLASS = r"(?:freshman|freshmen|sophomores?|juniors?|seniors?)"

_LETTER = r"(?-i:[A-D][+-]?)(?![\w+-])"
_GRADE = r"['\"]?(?:\d{2,3}\b ?%?|\d\.\d\b|(?!of|in|or|at|is)[A-Z]{1,2}(?!\w)[+-]?)['\"]?"
_SCORE = (
    r"(?:(?:an? )?(?:(?:minimum|min\.?|final|passing|letter) ){0,2}"
    r"(?:marks?|grades?|score|standing)(?: requirement)?(?: of|:)? "
    rf"(?:{LEAST} |more than )?(?:an? )?{_GRADE}(?:{BETTER})?"
    rf"|(?:{LEAST} )?(?:an? )?(?:{_LETTER}|\d\d ?%)(?: grade)?{BETTER}(?: grade)?"
    rf"|{LEAST} (?:an? )?(?:{_LETTER}(?: grade)?|\d\d ?%))"
)
_ENROLMENT = r"(?:enrol+ment|registration|enrol+ed|registered)"
_COREQ = r"co-? ?req(?:uisite)?s?"
AT_ONCE = (
    r"(?:either )?(?:(?:previously|prior(?: to)?|before),? or )?"
    r"(?:concurrently|concurrent|simultaneously|alongside|together|at the same time"
    rf"|in the same (?:term|semester|quarter)|as an? {_COREQ})(?: or (?:prior to|before|earlier))?"
)
_ALONGSIDE = (
    rf"in the same term or earlier|(?:which )?(?:may|can|must) be (?:taken )?{AT_ONCE}"
    rf"|(?:or )?(?:taken )?concurrently|or concurrent(?: {_ENROLMENT})?(?! ?\w* (?:in|with)\b)"
    rf"|as an? (?:pre-?(?:req\w*)? or )?{_COREQ}"
)
_LINK = r"(?:,? ?or |,? and |, |/)"
_SUBJECT = r"(?-i:[A-Z]{2,8})"
SUBJECTS = rf"{_SUBJECT}(?:(?:/|,? or |,? and |, ){_SUBJECT}(?! ?\d)\b){{0,9}}"
TOKENS = {
    "quoted": r'"[^"]*"(?: \((?:assumed|by permission)\))?',
    # These hold a connecting word that connects nothing.
    "": rf"\b(?:{ORDINAL}(?:[ -]year|-)?|{CLASS})"
    rf"(?:{_LINK}(?:{ORDINAL}|{CLASS}|graduate(?= standing| students))\b-?){{1,3}}"
    rf"|\b\d00-?(?: ?level)?(?:{_LINK}\d00(?=-| level)-?){{1,3}}"
    rf"|{BETTER}(?:,(?= standing))?|\b(?<=credits (?:of|in) ){SUBJECTS}\b(?! ?[\d*%])"
    rf"|\b(?<=credits from ){SUBJECTS}\b(?! ?[\d*%])",
    "mark in": rf"\b(?:with )?(?:{_SCORE}|\d\d ?%) (?:is required )?(?:in|for)\b"
    r"(?: each(?: of)?\b)?:?",
    "mark": rf"[(\[](?:(?:with )?{_SCORE}|{LEAST} {_GRADE}|[A-D][+-])[)\]]"
    rf"|(?:, )?\b(?:(?:all|each|both) )?(?:completed |passed )?with (?:{_SCORE}|an? {_LETTER})"
    rf"|\b{_SCORE}",
    "alongside in": r"\b(?:(?:(?:credit|completion|prior|previous)(?: credit| completion)?"
    r"(?: in| for| of)?,? or )?(?:concurrent(?:ly)?|current|simultaneous) "
    rf"(?:{_ENROLMENT} (?:in|with|for)|with)|(?:credit|completion)(?: in| for| of)? or "
    rf"{_ENROLMENT} in|co-?{_ENROLMENT} (?:in|with)|(?:an? )?{_COREQ}(?: of)?"
    r"|(?:must|may) be taken concurrently with|concurrent(?:ly)?(?=:? \w+ ?\d))\b:?",
    "alongside": rf"[(\[](?:{_ALONGSIDE}|concurrent(?: {_ENROLMENT})?"
    rf"(?: (?:is )?(?:allowed|permitted|acceptable|ok))?|{_COREQ})[)\]]"
    rf"|(?:, )?\b(?:{_ALONGSIDE})\b",
    "together": r"\((?:in the )?same term\)|\bin the same term\b",
    "tally": rf"\b(?:{LEAST} |any )?(?:{AMOUNT} ?{CREDITS}|{COUNT} courses?) (?:selected |chosen )?"
    r"(?:from|of|in|matching)(?: (?:any|one) of)?(?: the following(?: courses)?)?:?"
    r"(?= ?[(\[]| [^ ]*[*%@]| [^\W\d]+[ -]?\d+(?![\d-]| level))",
    "some": rf"\b(?:(?:at least |any )?{COUNT}(?: or more)?|any) (?:of|from)\b(?: either\b)?"
    r"(?: the following| these)?(?: courses)?(?: ?[:-])?|\beither\b(?: of\b)?:?",
    "every": r"\b(?:(?:all|both|each) of(?: the following(?: courses)?)?|both)\b:?",
    "or": r"\band ?/ ?or\b|\bor\b|\|\|?|또는",
    "and": r"\b(?:and|plus|including|as well as)\b|&&?|\+(?= ?[^\W\d])(?! ?(?:wam|gpa))|및",
    "(": r"[(\[{]",
    ")": r"[)\]}]",
    "/": r"/",
    ",": rf"(?<!\d),|,(?!(?:5|25|75) ?{CREDITS})",
    ";": r";",
}
_KINDS = ["label", *TOKENS]
_TOKEN = "|".join(f"({expression})" for expression in TOKENS.values())
_NAME = r"(?-i:[a-h]|i{1,3}|iv|v|[1-9])"
FIRST_LABELS = ("a", "i", "1")


@dataclass
class Token:
    kind: str
    """A key of TOKENS, "label" for "(a)", or "phrase" for the words between them.

    `operands` turns each phrase into a "course", a "fact" or "prose", and brackets into a "group".
    """
    text: str
    start: int
    end: int
    rule: Rule | None = None
    inner: list["Token"] = field(default_factory=list)


def tokens(text: str, codes: Codes) -> list[Token]:
    present = (code for code in codes.with_separators if code.casefold() in text.casefold())
    whole = [rf"\b{re.escape(code)}(?!\w)" for code in present]
    scanner = re.compile("|".join([*whole, f"({_labels(text)})", _TOKEN]), re.IGNORECASE)
    found, at = [], 0
    for match in scanner.finditer(text):
        if match.lastindex and (kind := _KINDS[match.lastindex - 1]):
            found += [_phrase(text, at, match.start()), Token(kind, match[0], *match.span())]
            at = match.end()
    return [token for token in (*found, _phrase(text, at, len(text))) if token.text]


def _phrase(text: str, start: int, end: int) -> Token:
    words = text[start:end].strip()
    start = text.index(words, start)
    return Token("phrase", words, start, start + len(words))


def _labels(text: str) -> str:
    """The expression for "(a)" or "a)", if the text has a lettered or numbered list."""
    opening = r"(?:\(|(?<![\w(]))" if text.count(")") > text.count("(") else r"\("
    names = set(re.findall(rf"{opening}({_NAME})\)", text))
    is_list = any({*pair} <= names for pair in zip(FIRST_LABELS, ("b", "ii", "2"), strict=True))
    return rf"{opening}{_NAME}\)" if is_list else "(?!)"


def amount_in(words: str) -> float:
    """The number in "two of" or "7,5 credits from". "Either" and "any of" ask for one."""
    found = re.search(rf"\b{AMOUNT}(?:\b|(?<=\d))", words.casefold())
    if not found:
        return 1
    if found[0] in NUMBERS:
        return NUMBERS.index(found[0]) + 1
    return exact(float(found[0].replace(",", ".")))


def grade_in(words: str) -> int | str:
    after = r"(?: grade)?(?: is required)?(?: (?:in|for)(?: each(?: of)?)?:?)?$"
    rest = re.sub(rf"(?i){after}", "", re.sub(rf"(?i){BETTER}|[][()%'\"]", "", words)).split()[-1]
    return int(rest) + ("more than" in words) if rest.isdecimal() else rest.upper()
