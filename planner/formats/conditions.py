"""What a phrase that is no course asks for: standing, credits, a permission or a program."""

import re

from planner.engine.rules import (
    AllOf,
    Assumed,
    CourseCount,
    Credits,
    InProgram,
    Permission,
    Rule,
    Year,
)
from planner.formats.codes import Codes
from planner.formats.phrases import (
    AMOUNT,
    BETTER,
    CLASS,
    COUNT,
    CREDITS,
    LEAST,
    ORDINAL,
    SUBJECTS,
    amount_in,
)

YEARS = {
    **dict.fromkeys(("first", "fresh"), 1),
    **dict.fromkeys(("second", "sophomore"), 2),
    **dict.fromkeys(("third", "junior", "upper"), 3),
    **dict.fromkeys(("fourth", "senior"), 4),
    "fifth": 5,
}
DONE = (
    r"(?:(?:students? )?(?:must|need to|are required to) (?:have )?|have )?"
    r"(?:(?:successful|satisfactory|prior)(?:ly)? )?"
    r"(?:completed?|completion of|passed|pass|taken|a pass in|(?:advanced )?credit (?:in|for))"
)
PREAMBLE = re.compile(
    rf"(?i)^(?:{DONE}|requires|required:|needs|(?:students? )?(?:(?:must )?have|must earn|must be)"
    r"|(?:under|post)?graduate (?:semester |quarter )?level(?= [^\W\d]+ ?\d))(?::? |:?$)"
)
CLOSING = re.compile(
    r"(?i)(?:^| )(?:(?:is |are )?(?:also )?(?:required|needed)|(?:is an?|are) pre-?requisites?"
    r"|must be completed)$"
)
NEGATION = re.compile(
    r"(?i)\b(?:not|no|cannot|never|except|excluding|unless|without|if|other than)\b"
)
LIMITED_TO = (
    r"(?:(?:enrol+ment|registration|this course) (?:is )?)?"
    r"(?:restricted|limited|(?:only )?open|reserved)(?: only)? (?:to|for)\b"
)
RESTRICTION = re.compile(LIMITED_TO, re.IGNORECASE)
EQUIVALENT = re.compile(r"(?i)(?:an? |the |its |their )?(?:approved )?equiv(?:alents?|\.)?\b")
PERMISSION = re.compile(r"(?i)\b(?:permission|consent|approval|authori[sz]ation)\b|허가|승인")
_PROGRAM = re.compile(
    rf"(?i)^{LIMITED_TO}|\b(?:majors?|students) only$|\bmajors?$|\bstanding\b.* in\b"
    r"|^(?:(?:students? )?(?:must )?be )?(?:currently )?"
    r"(?:enrol+ment|enrol+ed|admission|admitted|acceptance) (?:in|to|into)\b"
)
_NAMES = re.compile(
    rf"(?i)(?:(?:{LIMITED_TO}|(?:must be )?enrol+(?:ment|ed) in) )?"
    r"(?:for |only )?(?:students (?:enrolled )?(?:with)?in )?(?:the |an? )?"
    r"(?:(?:program|major)s?(?: codes?| in)?:? )?"
    r"(?P<names>(?!(?:for|majors?)\b).+?)(?: (?:majors?|students|programs?|major codes))?(?: only)?"
)
_WHICH = rf"(?:{ORDINAL}(?:[ -]year|-)?|{CLASS})"
_OTHERS = rf"(?:(?:,? ?or |,? and |, |/)(?:{_WHICH}|graduate)){{0,3}}"
STANDING = re.compile(
    rf"(?i)\b(?:{LEAST} )?(?:(?:{_WHICH}{_OTHERS}|upper[ -]division)(?:{BETTER},?)?"
    r" (?:class |level )?(?:standing|status|classification)|year [1-6](?: standing)?"
    rf"|class standing [1-6]|{ORDINAL}-?{_OTHERS}(?:[ -]year|(?<=year))"
    rf"(?=(?: \w+)? students| ?$|{BETTER}$)"
    rf"|(?:{CLASS}){_OTHERS}(?=(?: students)?(?: only)?$))(?:{BETTER})?"
)
_ANYONE = re.compile(
    rf"(?i)(?:{LIMITED_TO})? ?(?:all )?(?:students?)? ?(?:with|in|of|who have)? ?"
    r"(?:an? |their )?~ ?(?:students)? ?(?:only|in any (?:degree )?(?:program|faculty|major))?"
)
_SOME = re.compile(rf"(?i)(?:{LIMITED_TO}.*|.*\bstudents? with )~.*|~ (?:students )?in .+")
_LEVEL = (
    rf"(?:\d00-?(?: ?level)?(?:(?:,? ?or |, |/)\d00-?(?: ?level)?){{0,3}}|{ORDINAL}[ -]year)"
    rf"(?:{BETTER})?"
)
_OF_SUBJECTS = re.compile(
    rf"(?i)(?:{LEAST} |any )?(?:(?P<credits>{AMOUNT}) ?{CREDITS}|(?P<count>{COUNT}) courses?) "
    rf"(?:of|in|from) (?:(?P<level>{_LEVEL}) )?(?P<subjects>{SUBJECTS})(?: courses?| coursework)?"
    rf"(?: (?:at(?: the)?|numbered) (?P<level_after>{_LEVEL}))?"
)
_TOTAL = re.compile(
    rf"(?i)(?:{LEAST} |a total of )?({AMOUNT}) ?{CREDITS}(?:{BETTER})?"
    r"(?: (?:overall|completed|earned|in total|이상))?"
)


def bare(phrase: str) -> str:
    """Without "completion of" before it, or "is required" after it."""
    return CLOSING.sub("", PREAMBLE.sub("", phrase))


def checkable(phrase: str, codes: Codes) -> Rule | None:
    """Standing or a number of credits, if the phrase says nothing else."""
    words = bare(phrase)
    if found := re.fullmatch(rf"(?i){DONE} (?:the )?({ORDINAL}[ -]year|year [1-5])", phrase):
        return Year(_year(found[1]) + 1)
    if re.fullmatch(r"(?i)not open to (?:first[ -]year students|freshmen)", words):
        return Year(2)
    if (found := STANDING.search(words)) and _ANYONE.fullmatch(STANDING.sub("~", words)):
        return Year(_year(found[0]))
    if found := _TOTAL.fullmatch(words):
        return Credits(amount_in(found[1]))
    return _of_subjects(words, codes)


def read_prose(text: str) -> Rule:
    """A condition, and what can be checked of it: the year of "third-year standing in Science"."""
    words = bare(text)
    total = re.match(rf"(?i){DONE} (?:{LEAST} )?({AMOUNT}) ?{CREDITS} (?:in|of|from) ", text)
    if total and " or " not in text and not NEGATION.search(text):
        return AllOf((Credits(amount_in(total[1])), condition(text)))
    found = STANDING.findall(words)
    if len(found) == 1 and not NEGATION.search(words) and _SOME.fullmatch(STANDING.sub("~", words)):
        return AllOf((Year(_year(found[0])), condition(text)))
    return condition(text)


def condition(text: str) -> Assumed:
    """Words that a plan cannot settle, as the kind of condition that they are."""
    if PERMISSION.search(text) or EQUIVALENT.match(text):
        return Permission(text)
    if _PROGRAM.search(text) and not NEGATION.search(text):
        return InProgram(text, _programs(text))
    return Assumed(text)


def _programs(text: str) -> tuple[str, ...]:
    """The codes or names in "Limited to A, B and C majors"; none if it says more than that."""
    found = _NAMES.fullmatch(text)
    names = re.split(r",? (?:or|and) |, ?|/", found["names"]) if found else []
    proper = all(re.fullmatch(r"[A-Z\d][\w.-]*(?: [A-Z\d][\w.-]*){0,4}", name) for name in names)
    # "Science and Technology" may be one name or two.
    is_clear = " and " not in text or all(name.isupper() or name.isdigit() for name in names)
    return tuple(names) if proper and is_clear else ()


def _year(words: str) -> int:
    """The earliest that is named."""
    named = (year for word, year in YEARS.items() if word in words.casefold())
    return min([*named, *map(int, re.findall(r"\d", words))])


def _of_subjects(words: str, codes: Codes) -> Rule | None:
    """From "6 credits of MATH or STAT at the 300-level or above"."""
    one = rf"(?i)(?:any|an?|one) ((?:{_LEVEL} )?{SUBJECTS} course)"
    words = re.sub(rf"{one}(?!s)", r"1 course in \1", words)
    if not (found := _OF_SUBJECTS.fullmatch(words)):
        return None
    subjects = re.findall(r"[A-Z]{2,}", re.sub(r" (?:OR|AND) ", " ", found["subjects"]))
    if not codes.subjects.issuperset(map(str.casefold, subjects)):
        return None
    levels: list[object] = [""]
    if level := found["level"] or found["level_after"]:
        named = list(map(int, re.findall(r"(\d)00", level))) or [_year(level)]
        levels = [*(range(min(named), 10) if re.search(BETTER, level) else named)]
    elif any(other[:-1].startswith(s.casefold()) for s in subjects for other in codes.subjects):
        levels = [*range(10)]  # BA* would also match BAAC 101.
    among = tuple(f"{subject}{digit}*" for subject in subjects for digit in levels)
    used = tuple(name for name in among if codes.any_starts(name[:-1]))
    if not used:
        return None
    if found["count"]:
        return CourseCount(int(amount_in(found["count"])) or 1, used)
    return Credits(amount_in(found["credits"]), used)
