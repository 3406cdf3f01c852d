"""Reading a table of achievement standards, with English or Korean headings."""

import re
from dataclasses import dataclass, field

from pydantic import BaseModel

from handrail.files import Column, Problem, Row, UnusableFile, read_table
from lessonplan.engine.standards import key, split_code
from lessonplan.engine.text import clean

COLUMNS = [
    Column("code", "성취기준 코드", "코드", "성취기준 번호"),
    Column("text", "standard", "성취기준 내용", "성취기준", "내용", required=True),
    Column("subject", "교과", "교과군"),
    Column("course", "과목", "과목명"),
    Column("area", "영역", "내용 영역"),
    Column("grade_band", "grade", "학년군", "학년"),
    Column("edition", "curriculum", "교육과정"),
    Column("check"),
]
MAX_LENGTHS = {
    "code": 60,
    "text": 2000,
    "subject": 100,
    "course": 100,
    "area": 200,
    "grade_band": 40,
    "edition": 40,
}
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\ufffd]")


class ListedStandard(BaseModel):
    code: str
    text: str
    subject: str
    course: str
    area: str
    grade_band: str
    edition: str
    doubtful: bool


@dataclass
class StandardsTable:
    standards: list[ListedStandard] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    encoding: str = ""
    """What the text was read as. A workbook has none."""


def read_standards(
    data: bytes, name: str, edition: str, encoding: str | None = None
) -> StandardsTable:
    """All of the table or none of it. A code may stand before its text, in the same cell."""
    table = read_table(data, name, COLUMNS, encoding=encoding)
    found, faults = StandardsTable(problems=list(table.skipped), encoding=table.encoding), []
    seen: dict[tuple[str, str, str], tuple[Row, ListedStandard]] = {}
    for row in table.rows:
        standard = _standard(row, edition)
        identity = (key(standard.code), standard.course, standard.edition)
        first, earlier = seen.setdefault(identity, (row, standard))
        if fault := _fault(standard):
            faults.append(Problem(row.where, fault))
        elif first is row:
            found.standards.append(standard)
        elif earlier.text == standard.text:
            found.problems.append(Problem(row.where, f"Left out: it repeats row {first.line}."))
        else:
            text = f"{standard.code} has another text in row {first.line}."
            faults.append(Problem(row.where, f"{text} Keep one, or give each its course."))
    if faults:
        raise UnusableFile.because(faults)
    return found


def _standard(row: Row, edition: str) -> ListedStandard:
    cells = {name: " ".join(clean(row[name]).split()) for name in MAX_LENGTHS}
    code, (leading, rest) = cells["code"].strip("[] "), split_code(cells["text"])
    if leading and key(code) in ("", key(leading)):
        cells["text"] = rest
    cells["code"] = code or leading
    cells["course"] = cells["course"] or cells["subject"]
    cells["edition"] = cells["edition"] or edition
    doubtful = row["check"].casefold() == "review" or bool(_PRIVATE_USE.search(cells["text"]))
    return ListedStandard(**cells, doubtful=doubtful)


def _fault(standard: ListedStandard) -> str:
    if not key(standard.code):
        return "There is no code. Put it in a column headed code, or in brackets before the text."
    if not standard.text:
        return f"{standard.code} has no text. Fill it in, or remove the row."
    for name, most in MAX_LENGTHS.items():
        if len(getattr(standard, name)) > most:
            return f"The column {name} holds more than {most} characters. Shorten it."
    return ""
