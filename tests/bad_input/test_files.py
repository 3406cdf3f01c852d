"""Small files that would cost much are refused, and a cap holds for those not foreseen."""

import re
import zipfile
from functools import partial

import pytest

from handrail.files import TooCostly, UnusableFile, parse_json, read_sheets, read_zip, write_xlsx
from handrail.files.sandbox import sandboxed
from lessonplan.formats.forms.detection import detect_form
from mastery.formats.detect import read_questions
from planner.formats.importing import read_catalogue
from tests.bad_input import seeds
from tests.bad_input.mutations import unzipped, zipped

LAUGHS = '<!DOCTYPE a [<!ENTITY a "ha">{}]>'.format(
    "".join(
        f'<!ENTITY {b} "{f"&{a};" * 10}">' for a, b in zip("abcdefghi", "bcdefghij", strict=True)
    )
)


def workbook(rows, head=""):
    sheet = f'{head}<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">'
    body = f"{sheet}<sheetData>{rows}</sheetData></worksheet>"
    parts = unzipped(write_xlsx({"One": [["x"]]}))
    return zipped(parts | {"xl/worksheets/sheet1.xml": body})


TABLES = {
    "zeros": (lambda: zipped({"xl/workbook.xml": bytes(101 * 2**20)}), "unpacks to more than"),
    "members": (lambda: zipped(dict.fromkeys(map(str, range(5001)), "")), "more than 5000 files"),
    "elements": (lambda: workbook("<row/>" * 1_000_001), "XML elements"),
    "a far row": (lambda: workbook('<row r="999999999999"/>'), "cells"),
    "a far column": (lambda: workbook('<row><c r="XFD1"><v>1</v></c></row>'), "500 columns"),
    "entities": (lambda: workbook("<row><c><v>&j;</v></c></row>", LAUGHS), "damaged"),
    "commas": (lambda: b"," * 3_000_000, "cells"),
    "a long cell": (lambda: b"code,credits\n" + b"x" * 200_000, "131072 characters"),
    "a wide header": (lambda: b"code,credits" + b",x" * 400 + b"\nA" * 6000, "cells"),
}


@pytest.mark.parametrize("kind", TABLES)
def test_a_table_that_expands_is_refused(kind):
    make, words = TABLES[kind]
    with pytest.raises(UnusableFile, match=words):
        read_catalogue({"a.xlsx": make()})


def test_a_workbook_cannot_name_one_long_text_over_and_over():
    parts = unzipped(workbook('<row><c t="s"><v>0</v></c></row>' * 800))
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    parts["xl/sharedStrings.xml"] = f'<sst xmlns="{main}"><si><t>{"x" * 30_000}</t></si></sst>'
    kind = "application/vnd.openxmlformats-officedocument.spreadsheetml.sharedStrings+xml"
    listed = f'<Override PartName="/xl/sharedStrings.xml" ContentType="{kind}"/></Types>'
    parts["[Content_Types].xml"] = parts["[Content_Types].xml"].decode().replace("</Types>", listed)
    with pytest.raises(TooCostly, match="20 MB of text"):
        read_sheets(zipped(parts), "a.xlsx")


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (f"{LAUGHS}<quiz>&j;</quiz>".encode(), "entities"),
        (zipped({"word/document.xml": f"{LAUGHS}<a>&j;</a>"}), "damaged"),
        (b"<quiz>" + b"<a/>" * 1_000_001, "XML elements"),
        (b'{"files":' + b"[" * 100_000, "cannot be read"),
    ],
    ids=["entities", "entities in Word", "elements", "nested JSON"],
)
def test_a_bank_that_expands_is_refused(data, words):
    with pytest.raises(UnusableFile, match=words):
        read_questions(data, "bank")


@pytest.mark.parametrize(("spoiler", "words"), [("<b>" * 5000, "nested"), ("<![ ", "stray")])
def test_a_question_with_impossible_html_costs_no_other(spoiler, words):
    reading = read_questions(seeds.MOODLE.replace("<p>", spoiler, 1).encode(), "bank")
    assert [words in each.text for each in reading.skipped] == [True]
    assert len(reading.entries) == 3


def test_a_hangul_file_that_expands_is_refused():
    with pytest.raises(UnusableFile, match="too large"):
        detect_form(zipped({"Contents/section0.xml": "<a/>" * 1_000_001}))


def test_a_member_that_understates_its_size_is_not_unpacked(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a", bytes(2**20))
        archive.infolist()[0].file_size = 10
    with pytest.raises(UnusableFile, match="damaged"):
        read_zip((tmp_path / "a.zip").read_bytes(), "a.zip")


def test_json_keeps_only_what_a_database_can_store():
    assert parse_json(r'"\ud83d\ude00 \ud83d \u0000 \\u0000"') == "😀 \ufffd \ufffd \\u0000"


def test_a_confined_reader_gives_its_result_or_its_refusal():
    reading = sandboxed(partial(read_catalogue, {"a.csv": seeds.COURSES.encode()}))
    assert reading.as_json() == read_catalogue({"a.csv": seeds.COURSES.encode()}).as_json()
    with pytest.raises(UnusableFile, match="damaged"):
        sandboxed(partial(read_zip, b"PK", "a.zip"))


@pytest.mark.parametrize(
    "endless",
    [partial(bytearray, 2**31), partial(re.match, "(a*)*b", "a" * 99)],
    ids=["memory", "time"],
)
def test_a_confined_reader_is_stopped_at_its_cap(endless):
    with pytest.raises(TooCostly, match="too much time or memory"):
        sandboxed(endless, seconds=1)
