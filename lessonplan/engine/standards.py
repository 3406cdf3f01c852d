"""Reading the codes of achievement standards, and grades, as teachers type them.

A band is a code's first number: 2, 4 and 6 are primary school, 9 is middle school, and 10 and 12
are high school's common and elective courses.
"""

import re
import unicodedata

from lessonplan.engine.text import fold

_DASH = r"\s*[-‐‑‒–—―−－_.·⋅ㆍ･~]\s*"
_CODE = re.compile(
    rf"""\s*[\[(<【［〔]?\s*
    (?P<head>\d{{1,2}}\s*(?!학년|학기|차시|단원)[가-힣]{{1,6}}(?:\s*\(?\s*(?:지리|일사)\s*\)?)?)
    \s*(?:(?P<part>[12]|[ⅠⅡⅰⅱ]|[Ii]{{1,2}})(?:{_DASH}|\s+|(?<!\d)|(?=\d{{4}})))??
    (?:(?P<area>\d{{1,2}})(?:{_DASH}|\s+)(?P<number>\d{{1,2}})|(?P<both>\d{{4}}))
    (?!\d|(?:{_DASH}|\s)\d\d(?:\s|$|\]))
    \s*[\])>】］〕]?""",
    re.VERBOSE,
)
_BRACKETED = re.compile(r"\s*[\[【［]([^\]】］\n]{2,40})[\]】］]")
_ROMAN = re.compile(r"(?<![a-z])i{1,3}(?![a-z])")
_GRADE = re.compile(
    r"(?P<school>초|중|고)?(?:등학교|학교|등)?(?P<year>\d{1,2})?(?:[-~]\d)?(?P<unit>학년군?)?"
)
_BANDS = {"초": (2, 2, 4, 4, 6, 6), "중": (9, 9, 9), "고": (10, 12, 12)}
_BAND_OF_YEAR = (*_BANDS["초"], *_BANDS["중"], *_BANDS["고"])


def key(text: str) -> str:
    """The text folded for comparison, with Ⅰ, I and 1 treated as the same."""
    plain = unicodedata.normalize("NFKC", text).casefold()
    return fold(_ROMAN.sub(lambda numeral: str(len(numeral[0])), plain))


def split_code(text: str) -> tuple[str, str]:
    """The code that a line starts with, if it does, and the rest."""
    if match := _CODE.match(text):
        both = match["both"]
        area, number = (both[:2], both[2:]) if both else (match["area"], match["number"])
        part = f"{match['part']}-" if match["part"] else ""
        head = "".join(match["head"].split())
        return f"{head}{part}{int(area):02}-{int(number):02}", text[match.end() :].strip()
    if (match := _BRACKETED.match(text)) and re.search(r"\d", match[1]):
        return match[1].strip(), text[match.end() :].strip()  # A school's own scheme.
    return "", text.strip()


def band_of(code: str) -> int | None:
    match = re.match(r"(2|4|6|9|10|12)(?!\d)", key(code))
    return int(match[1]) if match else None


def bands_of(grade: str) -> frozenset[int]:
    """The bands that "4", "초4", "중학교 2학년", "고" or "3~4학년군" means; none if unreadable."""
    text = "".join(unicodedata.normalize("NFKC", grade).split())
    if text in ("고(공통)", "고(선택)"):
        return frozenset([10 if "공통" in text else 12])
    named = re.search(r"(초등|중|고등)학교.*", text)  # After a school's name.
    match = _GRADE.match(named[0] if named else text)
    if not match or not (match["school"] or match["year"]):
        return frozenset()
    bands = _BANDS.get(match["school"], _BAND_OF_YEAR)
    year = int(match["year"] or 0)
    return frozenset(bands[year - 1 : year] if match["year"] else bands)


def names_a_grade(word: str) -> bool:
    """Whether a word among others is surely a grade: "4학년" and "중2" are, "4" and "중" not."""
    match = _GRADE.fullmatch(word)
    sure = match and (match["unit"] or (match["school"] and len(word) > 1))
    return bool(sure and bands_of(word))


def usual_period(grade: str, code: str) -> int:
    """One period's minutes at that kind of school."""
    band = band_of(code) or min(bands_of(grade), default=2)
    return 40 if band <= 6 else 45 if band == 9 else 50
