"""A transcript, as a table or as text pasted from a student portal. Terms stay as written."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import takewhile

from handrail.files import (
    BadValue,
    Column,
    Problem,
    Row,
    Sheet,
    UnusableFile,
    decode,
    find_table,
    has_table,
    is_blank,
    is_zip,
    plain,
    read_sheets,
    read_zip,
)
from handrail.i18n import gettext as _
from planner.engine.catalogue import RETAKE, Catalogue
from planner.engine.grades import WITHDRAWALS, Scale
from planner.formats.codes import Codes, squash
from planner.formats.term_names import TRANSFER, YEAR, is_term_heading

MAX_BYTES = 1_000_000
MAX_UNPACKED = 8 * 2**20
MAX_ENTRIES = 400
MAX_LINES = 5_000
CODE_WORDS = 3

TRANSFER_GRADES = {"T", "TR", "TA", "TC", "AP"}
PENDING_GRADES = {"I", "IP", "INC", "NR", "CIP"}
RESULT_WORDS = {"pass", "passed", "fail", "failed", "withdrawn", "withdrew", "dropped"}
NUMBER = re.compile(r"[0-9]{1,3}(?:[.,][0-9]{1,3})?%?")
GRADE_LIKE = re.compile(r"[A-Z]{1,3}[-+*]?")
TRANSFER_HEADING = re.compile(r"(transfer|advanced placement|test) credits?\b", re.IGNORECASE)
OWN_HEADING = re.compile(
    r"institution(al)? credit|courses? in progress|beginning of", re.IGNORECASE
)

CODE = ("course code", "course id", "unit code", "module code", "학수번호", "과목코드", "코드")
COLUMNS = (
    Column("code", *CODE, "course", "course number", "catalog number", "catalog nbr", "number"),
    Column("subject", "subj", "subject code", "dept", "department", "prefix"),
    Column("number", "course number", "catalog number", "catalog nbr", "no"),
    Column("term", "semester", "session", "quarter", "period", "teaching period", "학기"),
    Column("season"),
    Column("year", "academic year", "년도", "연도"),
    Column("grade", "final grade", "letter grade", "letter", "성적", "등급"),
    Column("mark", "final mark", "score", "percent", "percentage", "점수"),
    Column("status", "result", "outcome", "상태"),
    Column("credits", "credit hours", "credit", "units", "hours", "attempted", "ects", "학점"),
)


@dataclass(frozen=True)
class Entry:
    where: str
    course: str
    term: str
    grade: str = ""
    status: str = ""
    credits: float | None = None


@dataclass
class Transcript:
    entries: list[Entry] = field(default_factory=list)
    left: list[Problem] = field(default_factory=list)
    """What looked like part of the record, and could not be read."""
    other_columns: Sequence[str] = ()
    other_lines: int = 0
    """The lines of a text that hold neither a term nor a course."""
    encoding: str = ""


def read_transcript(
    data: bytes, name: str, catalogue: Catalogue, *, encoding: str | None = None
) -> Transcript:
    if len(data) > MAX_BYTES:
        raise UnusableFile(_("A transcript may have at most %d MB.") % (MAX_BYTES // 10**6))
    if data.startswith(b"%PDF"):
        raise UnusableFile(_("A PDF cannot be read: copy its text, and paste that."))
    if is_zip(data):
        read_zip(data, name, max_bytes=MAX_UNPACKED)
    sheets = read_sheets(data, name, encoding=encoding)
    codes = Codes({code: course.title for code, course in catalogue.courses.items()})
    if is_zip(data) or _is_table(sheets):
        transcript = _from_table(sheets, catalogue.scale, codes)
    else:
        text = decode(data, name, encoding=sheets[0].encoding)
        transcript = _from_text(text, catalogue, codes)
        transcript.encoding = sheets[0].encoding
    if len(transcript.entries) + len(transcript.left) > MAX_ENTRIES:
        raise UnusableFile(_("A transcript may list at most %d courses.") % MAX_ENTRIES)
    if not (transcript.entries or transcript.left):
        raise UnusableFile(
            _(
                "No course was found. Give a table with the columns term, code and grade, or "
                "text with each course on a line that begins with its code."
            )
        )
    return transcript


def _required(*names: str) -> list[Column]:
    return [Column(*column.keys, required=column.name in names) for column in COLUMNS]


def _is_table(sheets: Sequence[Sheet]) -> bool:
    """A portal's text has column headings too, but its terms stand on lines of their own."""
    return has_table(sheets, _required("code", "term"))


def _from_table(sheets: Sequence[Sheet], scale: Scale, codes: Codes) -> Transcript:
    table = find_table(sheets, _required("code", "term"), skip_faulty=True)
    transcript = Transcript(
        left=[*table.faulty, *table.skipped], other_columns=table.others, encoding=table.encoding
    )
    term = year = ""
    for row in table.rows:
        # A term is often written once, above or beside the first of its courses.
        term, year = row["term"] or term, row["year"] or year
        course = _course(row, codes)
        try:
            grade, credits = _grade(scale, row["grade"], row["mark"]), row.number("credits")
        except BadValue as error:
            transcript.left.append(Problem(row.where, str(error)))
            continue
        if course or grade or credits:
            when = row["season"] if YEAR.search(row["season"]) else plain(f"{term} {year}")
            transcript.entries.append(Entry(row.where, course, when, grade, row["status"], credits))
    return transcript


def _course(row: Row, codes: Codes) -> str:
    """Its code may be whole, split over two columns, or followed by its title."""
    spellings = [row["subject"] + " " + row["number"], row["subject"] + " " + row["code"]]
    for text in (*(spellings if row["subject"] else ()), row["code"]):
        if (found := _leading_code(plain(text).split(), codes)) and found[0] in codes.titles:
            return found[0]
    return codes.known(row["code"].removesuffix(RETAKE)) or plain(
        f"{row['subject']} {row['number'] or row['code']}"
    )


def _grade(scale: Scale, letter: str, mark: str) -> str:
    """Of a letter and a mark, the mark says more, unless only the letter has grade points."""
    letter, mark = ("" if is_blank(text) else plain(text) for text in (letter, mark))
    if not (letter and mark):
        return letter or mark
    band = scale.band(scale.read(letter) or "")
    if band is None:
        return letter if letter.upper() in WITHDRAWALS | TRANSFER_GRADES | PENDING_GRADES else mark
    exact = scale.read(mark) or ""
    agrees = band == scale.band(exact) or (
        band.points is None and band.passes == scale.passes(exact)
    )
    return mark if exact and agrees else letter


def _from_text(text: str, catalogue: Catalogue, codes: Codes) -> Transcript:
    lines = text.splitlines()
    if len(lines) > MAX_LINES:
        raise UnusableFile(_("A transcript may have at most %d lines.") % MAX_LINES)
    transcript, term, transferring = Transcript(), "", False
    for number, line in enumerate(lines, 1):
        where = _("Line %d") % number
        words = re.sub(r'[|;"]|,(?![0-9])|(?<![0-9]),|^[-*•] ', " ", plain(line)).split()
        own_term, found = _course_line(words, catalogue, codes)
        if found:
            course, rest = found
            try:
                grade, credits = _tail(rest, course, catalogue)
            except BadValue as error:
                transcript.left.append(Problem(where, f"{course}: {error}"))
                continue
            when = own_term or (TRANSFER if transferring else term)
            transcript.entries.append(Entry(where, course, when, grade, credits=credits))
        elif TRANSFER_HEADING.match(heading := " ".join(words)):
            transferring = True
        elif OWN_HEADING.match(heading):
            transferring = False
        elif is_term_heading(catalogue, heading):
            # A transfer's heading often names its college too, as in "Fall 2026: Hill College".
            term, transferring = heading, transferring and bool(re.search(r"[0-9] ?:", heading))
        else:
            transcript.other_lines += bool(words)
    return transcript


def _course_line(
    words: list[str], catalogue: Catalogue, codes: Codes
) -> tuple[str, tuple[str, list[str]] | None]:
    """The term that begins the line, if one does; and the course that follows, with the rest."""
    for start in range(min(len(words), 4)):
        term = " ".join(words[:start])
        found = _leading_code(words[start:], codes)
        known = found is not None and found[0] in codes.titles
        if known and (not term or is_term_heading(catalogue, term)):
            return term, found
    for start in (0, 2):
        term, found = " ".join(words[:start]), _leading_code(words[start:], codes)
        begins = is_term_heading(catalogue, " ".join(words[start : start + 2]))
        if found and not begins and (not term or is_term_heading(catalogue, term)):
            # Codes are in capitals, which tells an unknown course from "Page 2" or "Total 12".
            return term, found if words[start].isupper() else None
    return "", None


def _leading_code(words: list[str], codes: Codes) -> tuple[str, list[str]] | None:
    starts = [(" ".join(words[:n]), words[n:]) for n in range(1, CODE_WORDS + 1)]
    for text, rest in reversed(starts[: len(words)]):
        if (code := codes.known(text)) and squash(code) == squash(text):
            return code, rest
    return next(((code, rest) for text, rest in starts[:2] if (code := codes.find(text))), None)


def _tail(words: list[str], code: str, catalogue: Catalogue) -> tuple[str, float | None]:
    """The grade and the credits, out of the figures and letters that end a course's line."""
    scale, course = catalogue.scale, catalogue.courses.get(code)
    tail = _figures(words, course.title if course else "", scale)
    numbers = [float(w.rstrip("%").replace(",", ".")) for w in tail if NUMBER.fullmatch(w)]
    sizes = {catalogue.credits(size) for size in catalogue.sizes(code)} if course else set()
    credits = next((n for n in numbers if n in sizes or not course), None)
    letters = [word for word in tail if not NUMBER.fullmatch(word)]
    named = [w for w in letters if scale.read(w) or w in WITHDRAWALS | TRANSFER_GRADES]
    if len(set(named)) > 1:
        raise BadValue(_("It is not clear which of its words is the grade."))
    letter = (named or letters or [""])[-1]
    before = tail[: tail.index(letter)] if letter else tail
    marks = [
        word
        for word in before
        if re.fullmatch(r"[0-9]+%?|[0-9]+\.[0-9]%?", word) and scale.read(word)
        if float(word.rstrip("%")) not in sizes and not scale.may_be_points(word)
        if float(word.rstrip("%")) or not named
    ]
    unexplained = [n for n in numbers if n and n not in sizes]
    if course and not letter and (marks[1:] or (unexplained and not marks)):
        raise BadValue(_("It is not clear which of its numbers is the grade."))
    return _grade(scale, letter, marks[-1] if marks else ""), credits


def _figures(words: list[str], title: str, scale: Scale) -> list[str]:
    """The numbers and grades that follow the title or, if it is spelt otherwise, end the line."""

    def is_figure(word: str) -> bool:
        looks = NUMBER.fullmatch(word) or GRADE_LIKE.fullmatch(word)
        return bool(looks or scale.read(word) or word.casefold() in RESULT_WORDS)

    if (rest := _after_title(words, title)) is not None:
        return list(filter(is_figure, rest))
    tail = list(takewhile(is_figure, reversed(words)))[::-1]
    head = words[: len(words) - len(tail)]
    if head and title and (last := title.split()[-1]) in tail:
        cut = tail.index(last) + 1  # The title may end as "Physics A" does.
        head, tail = head + tail[:cut], tail[cut:]
    if any(word.isupper() and scale.read(word) for word in head[1:]) and not any(
        scale.read(word) or word in WITHDRAWALS for word in tail if not NUMBER.fullmatch(word)
    ):
        raise BadValue(_("It is not clear which of its words is the grade."))
    return tail


def _after_title(words: list[str], title: str) -> list[str] | None:
    for start in range(3):  # A level or a campus may stand before it.
        for end in range(start + 1, min(len(words), start + len(title.split()) + 2) + 1):
            if title and squash("".join(words[start:end])) == squash(title):
                return words[end:]
    return None
