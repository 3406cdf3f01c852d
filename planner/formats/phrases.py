"""The words of a written requirement: its tokens, and what one phrase between them means."""

import re
from dataclasses import dataclass

from planner.engine.credits import exact
from planner.engine.rules import CourseCount, Credits, Rule, Year
from planner.formats.codes import Codes, pattern

NUMBERS = ("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
YEARS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "sophomore": 2, "junior": 3, "senior": 4}

_N = rf"(?:\d{{1,2}}|{'|'.join(NUMBERS)})"
_CREDITS = r"(?:credit (?:points?|hours?)|credits?|units? of credits?|units?|uoc|ects|cp|학점)"
_AMOUNT = r"\d+(?:\.\d+|,(?:5|25|75))?"
_DONE = r"(?:(?:students )?must have )?(?:successful(?:ly)? )?(?:completed?|completion of|passed)"
_LEAST = r"(?:at least|an? minimum(?: of)?|minimum(?: of)?|min\.?)"
_GRADE = r"(?:\d{2,3}\b|[A-Z]{1,2}(?![\w])[+-]?)"
_BETTER = r" or (?:better|higher|above|more)"
_MARK = (
    rf"(?:with )?(?:an? )?(?:(?:min\.?|minimum) )?(?:mark|grade)(?: of|:)? (?:at least )?{_GRADE}%?"
    rf"(?:{_BETTER})?|with (?:an? )?{_GRADE}{_BETTER}"
)
_ALONGSIDE = (
    r"in the same term or earlier|(?:may|can) be taken (?:concurrently|alongside|together)"
    r"|or concurrent(?:ly| enrol+ment(?! in))?(?! \w+ in)"
)
TOKENS = {
    "quoted": r'"[^"]*"(?: \(assumed\))?',
    "mark": rf"\((?:{_MARK}|(?:min\.?|minimum) {_GRADE}|{_GRADE}{_BETTER})\)|\b(?:{_MARK})",
    "alongside": rf"\((?:{_ALONGSIDE}|concurrent(?:ly)?|co-?req\w*)\)|\b(?:{_ALONGSIDE})\b",
    "together": r"\((?:in the )?same term\)|\bin the same term\b",
    "tally": rf"\b(?:{_DONE} )?(?:{_LEAST} |any )?(?:{_AMOUNT} ?{_CREDITS}|{_N} courses?) "
    r"(?:from|of|in|matching)(?: the following)?:?(?= ?[(\[]| [^ ]*[\d*%]| \w+ \d)",
    "some": rf"\b(?:{_DONE} )?(?:(?:at least |any )?{_N}(?: or more)?|any) (?:of|from)\b"
    r"(?: the following| these)?(?: courses)?(?: ?[:-])?|\beither\b(?: of\b)?",
    "every": r"\b(?:(?:all|both) of(?: the following)?|both)\b:?",
    "or": r"\band ?/ ?or\b|\bor\b|\|\|?|또는",
    "and": r"\b(?:and|plus|including)\b|&&?|\+(?= ?[^\W\d])(?! ?(?:wam|gpa))|및",
    "(": r"[(\[{]",
    ")": r"[)\]}]",
    "/": r"/",
    ",": rf"(?<!\d),|,(?!(?:5|25|75) ?{_CREDITS})",
    ";": r";|\n|\.(?= |\n|$)",
}
_KINDS = list(TOKENS)
_TOKEN = "|".join(f"({expression})" for expression in TOKENS.values())


@dataclass(frozen=True)
class Token:
    kind: str
    """A key of TOKENS, "phrase" for the words between them, or "end"."""
    text: str
    start: int
    end: int


def tokens(text: str, codes: Codes) -> list[Token]:
    whole = [re.escape(code) for code in sorted(codes.with_separators, key=len, reverse=True)]
    scanner = re.compile("|".join([*(rf"\b{c}(?!\w)" for c in whole), _TOKEN]), re.IGNORECASE)
    found, at = [], 0
    for match in scanner.finditer(text):
        if match.lastindex:
            found.append(Token("phrase", text[at : match.start()].strip(), at, match.start()))
            found.append(Token(_KINDS[match.lastindex - 1], match[0], *match.span()))
            at = match.end()
    found.append(Token("phrase", text[at:].strip(), at, len(text)))
    return [token for token in found if token.text]


def number_in(words: str) -> int:
    """How many "two of" or "24 credits from" asks for. "Either" and "any of" ask for one."""
    found = re.search(rf"\d+|\b(?:{'|'.join(NUMBERS)})\b", words.casefold())
    if not found:
        return 1
    return int(found[0]) if found[0].isdigit() else NUMBERS.index(found[0]) + 1


def amount_in(words: str) -> float:
    """The credits of "7.5 credits from", which may have a decimal comma."""
    return exact(float(re.findall(_AMOUNT, words)[0].replace(",", ".")))


def grade_in(words: str) -> int | str:
    rest = re.sub(rf"(?i){_BETTER}|[()%]", "", words).split()[-1]
    return int(rest) if rest.isdigit() else rest.upper()


def without_preamble(phrase: str) -> str:
    return re.sub(rf"(?i)^(?:{_DONE}|a pass in|requires|needs) ", "", phrase)


def threshold(phrase: str) -> Rule | None:
    """A total of credits, a year of study, or any one course of a pattern."""
    words = without_preamble(phrase).casefold()
    total = (
        rf"(?:{_LEAST} )?({_AMOUNT}) ?{_CREDITS}(?: (?:overall|completed|earned|in total|이상))?"
    )
    if found := re.fullmatch(total, words):
        return Credits(amount_in(found[1]))
    if found := re.fullmatch(
        r"year ([1-9])(?: standing)?|([1-9])\w\w[ -]year(?: standing)?", words
    ):
        return Year(int(found[1] or found[2]))
    if found := re.fullmatch(
        rf"({'|'.join(YEARS)})(?:[ -]year| standing|[ -]year standing)", words
    ):
        return Year(YEARS[found[1]])
    return CourseCount(1, (among,)) if (among := pattern(words)) else None
