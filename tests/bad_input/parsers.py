"""Each parser that we wrote, with its seeds and the errors that count as a clear refusal."""

import base64
import json
import zlib
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from handrail import files
from lessonplan.formats import standards
from lessonplan.formats.forms.detection import detect_form
from lessonplan.formats.forms.fill import fill
from lessonplan.formats.forms.importing import read_plans
from lessonplan.formats.hwpx_writer import write_hwpx
from lessonplan.formats.preview import draw
from mastery.engine import formulas, markup, quantities
from mastery.formats.detect import read_questions
from mastery.formats.folder import files_in, read_course
from planner.formats import link
from planner.formats.importing import read_catalogue
from planner.formats.requisites import parse_requisites, write_requisites
from planner.services.link_steps import sentence
from rota.demo.cafe import cafe
from rota.formats.roster_file import read_roster_file, write_roster_file
from rota.formats.shift_list import read_shift_list
from rota.formats.staff import read_staff
from tests.bad_input import seeds
from tests.bad_input.mutations import unzipped, zipped
from tests.lessonplan.formats.plans import water
from tests.lessonplan.formats.school_forms import school_form


@dataclass(frozen=True)
class Parser:
    read: Callable[[bytes], object]
    seeds: list[bytes]
    refusal: type[Exception] | tuple = files.UnusableFile
    cost: int = 1
    """A slow parser gets one case in this many."""


def _text(read):
    return lambda data: read(data.decode(errors="replace"))


def _bytes(*texts):
    return [text.encode() for text in texts]


def _workbook(table):
    return files.write_xlsx({"One": [line.split(",") for line in table.splitlines()]})


def _values(text):
    for parse in (files.parse_date, files.parse_number, files.parse_yes_no, files.split_list):
        with suppress(files.BadValue):
            parse(text)


def _catalogue(data):
    return json.dumps(read_catalogue(unzipped(data) or {"a.csv": data}).as_json()).encode()


def _questions(name):
    return lambda data: json.dumps(
        read_questions(data, name).as_json(), ensure_ascii=False
    ).encode()


def _markup(text):
    return markup.render(text), markup.plain(text), markup.paragraphs(text, "p")


def _quantity(text):
    if found := quantities.read_quantity(text):
        quantities.convert(*found, "N*m")


def _school_form(data):
    kept, mapping = detect_form(data)
    return draw(kept, "form"), fill(kept, mapping, water())


def _link(data):
    """What is spoilt is the JSON inside, since a spoilt outside only fails its checksum."""
    link_text = "1." + base64.urlsafe_b64encode(zlib.compress(data)).decode()
    return [sentence(step) for step in link.decode(link_text).steps]


@cache
def parsers():
    problem = cafe()
    unsw = zipped({name: json.dumps(content) for name, content in seeds.UNSW.items()})
    tables = zipped({"courses.csv": seeds.COURSES, "tracks.csv": seeds.TRACKS})
    shared = (
        b'{"title": "P", "catalogue": "C", "steps": [["add_course", {"course": "A", "term": 1}]]}'
    )
    staff = [seeds.STAFF.encode(each) for each in ("utf-8", "utf-16", "gb18030")]
    return {
        "values": Parser(
            _text(_values), _bytes("1 234,5", "4 March 2027", "2027년 3월 4일", "a;b")
        ),
        "staff": Parser(lambda data: read_staff(data, "a.csv"), staff),
        "workbook": Parser(
            lambda data: read_staff(data, "a.xlsx"),
            [_workbook("name,hours,days off\nZoë,7.5,2026-09-07")],
            cost=5,
        ),
        "shift list": Parser(
            lambda data: read_shift_list(data, "a.csv", problem, {"S2": "Tom"}),
            _bytes(seeds.SHIFT_LIST),
        ),
        "roster": Parser(read_roster_file, _bytes(write_roster_file(problem))),
        "benchmark": Parser(read_roster_file, _bytes(seeds.BENCHMARK)),
        "requisites": Parser(
            _text(lambda text: write_requisites(parse_requisites(text).rule)),
            _bytes(*seeds.REQUISITES),
        ),
        "course tables": Parser(_catalogue, [tables], cost=2),
        "analytics": Parser(_catalogue, _bytes(seeds.ANALYTICS), cost=2),
        "handbook": Parser(_catalogue, [unsw]),
        "share link": Parser(_link, [shared]),
        "gift": Parser(_questions("a.gift"), _bytes(seeds.GIFT), cost=2),
        "aiken": Parser(_questions("a.txt"), _bytes(seeds.AIKEN)),
        "word": Parser(_questions("a.docx"), [zipped({"word/document.xml": seeds.WORD})]),
        "question table": Parser(_questions("a.csv"), _bytes(seeds.QUESTION_TABLE), cost=2),
        "moodle": Parser(_questions("a.xml"), _bytes(seeds.MOODLE), cost=2),
        "qti": Parser(_questions("a.xml"), _bytes(seeds.QTI1, seeds.QTI2)),
        "oatutor": Parser(_questions("a.json"), _bytes(seeds.OATUTOR)),
        "markdown": Parser(_questions("a.md"), _bytes(seeds.MARKDOWN), cost=2),
        "course folder": Parser(
            lambda data: read_course(files_in(data, "a.zip")), [zipped(seeds.COURSE)], cost=2
        ),
        "markup": Parser(_text(_markup), _bytes(seeds.LESSON)),
        "formula": Parser(
            _text(lambda text: formulas.show(formulas.evaluate(text, {"a": Decimal(2)}))),
            _bytes("round(sind(30) * a^2 / max(1, -a), 2) % 7", "1.5e3"),
            formulas.BadFormula,
        ),
        "quantity": Parser(_text(_quantity), _bytes("−1 234,5 × 10³ kN·m", "3/4 N m")),
        "standards": Parser(
            lambda data: standards.read_standards(data, "a.csv", "2022"), _bytes(seeds.STANDARDS)
        ),
        "school form": Parser(
            _school_form,
            [school_form("teacher and students"), school_form("headings and lines")],
            cost=25,
        ),
        "filled plan": Parser(
            read_plans, [write_hwpx(water()), school_form("one table", "hwp")], cost=15
        ),
    }
