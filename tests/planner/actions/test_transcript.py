"""A transcript is read as people hold it, shown before it is saved, and never refused by a rule."""

import csv
from base64 import b64encode

import pytest

from handrail.files import write_xlsx
from planner.engine.catalogue import Catalogue, Course, Group, Track
from planner.engine.resolve import resolve
from planner.engine.rules import Prerequisite
from planner.formats.term_names import read_term
from planner.formats.transcript import read_transcript
from planner.services import catalogues
from planner.services.record import attempts
from planner.workbench import planner
from tests.planner.small import DATA
from tests.support import Agent, person

ALWAYS = ("Fall", "Spring", "Summer")
COURSES = [
    Course("ENGL 101", "Composition", 3, ALWAYS),
    Course("MATH 101", "Calculus I", 4, ALWAYS),
    Course("MATH 201", "Calculus II", 4, ALWAYS, Prerequisite("MATH 101", "C")),
    Course("CS 101", "Programming in C", 4, ("Spring",), Prerequisite("MATH 201")),
    Course("PHYS 101", "Physics A", 4, ALWAYS),
    Course("RES 290", "Résumé Research", 1, ALWAYS, max_credits=3),
]
TRACK = Track("M", "Mathematics", (Group("Core", 4, (("MATH 201",),)),))
COLLEGE = Catalogue(
    "College", {c.code: c for c in COURSES}, {"M": TRACK}, ALWAYS[:2], 6, 2, summer="Summer"
)
TABLE = (DATA / "transcript.csv").read_text(encoding="utf-8")
TEXT = (DATA / "transcript.txt").read_text(encoding="utf-8")
RECORD = [
    (0, "ENGL 101", "completed", "", False),
    (1, "CS 101", "completed", "A-", False),
    (1, "MATH 101", "completed", "D", False),
    (2, "MATH 101", "completed", "B+", True),
    (2, "PHYS 101", "withdrawn", "", False),
    (3, "RES 290#2cr", "completed", "P", False),
    (4, "MATH 201", "planned", "", False),
]


@pytest.fixture
def plan(site_db):
    catalogues.store(COLLEGE)
    owner = person("owner", "student")
    return Agent(owner, planner.create(owner, "Plan"))


def upload(data):
    return {"file": b64encode(data).decode()}


@pytest.mark.parametrize(
    "given",
    [
        {"text": TABLE},
        {"text": TEXT},
        upload(TEXT.encode("utf-16")),
        upload(write_xlsx({"Grades": list(csv.reader(TABLE.splitlines()))})),
    ],
    ids=["table", "text", "text file", "workbook"],
)
def test_every_form_gives_the_same_record_whatever_rules_it_broke(plan, given):
    preview = plan.ok("preview_transcript", **given).data
    assert (plan.state.courses, preview["left"]) == ({}, [])
    summary = plan.ok("import_transcript", **given).data
    assert (attempts(plan.state), plan.state.transfer_credits) == (RECORD, 2.5)
    names = [term["name"] for term in summary["terms"]]
    assert names == ["Fall 2187", "Spring 2188", "Summer 2188", "Fall 2188"]
    assert plan.ok("show_record").data == preview["record"]
    assert preview["record"]["gpa"] == 3.5  # (4 × 3.7 + 4 × 3.3) / 8


def test_importing_again_changes_nothing_and_a_later_transcript_adds_what_is_new(plan):
    version = plan.ok("import_transcript", text=TABLE).version
    assert plan.ok("import_transcript", text=TEXT).version == version
    plan.ok("import_transcript", text=TABLE.rstrip() + "A\n")
    plan.ok("import_transcript", text=TABLE)
    assert attempts(plan.state) == [*RECORD[:-1], (4, "MATH 201", "completed", "A", False)]


def test_it_says_what_it_took_out_and_closed_even_if_that_was_protected(plan):
    plan.ok("add_course", course="MATH 101", term=1)
    plan.ok("add_course", course="MATH 201", term=2)
    plan.ok("protect_track", track="M")
    text = plan.ok("import_transcript", text="Fall 2187\nMATH 101 F").text
    assert "MATH 201 leaves term 2" in text
    assert "This closed: Mathematics." in text


def test_what_cannot_be_read_is_listed_and_the_rest_is_kept(plan):
    text = (
        "term,code,grade\nFall 2187,ART 1,A\n,CS 101,Q\n,PHYS 101,3.7\n,MATH 101,B\n,MATH 101,C\n"
    )
    left = plan.ok("preview_transcript", text=text + "Winter 2188,MATH 201,A").data["left"]
    causes = ["Winter 2188", "no such course", "“Q” is not", "“3.7” is not", "listed twice"]
    assert all(cause in line for cause, line in zip(causes, left, strict=True))
    assert "Left out: 4." in plan.ok("import_transcript", text=text).text
    assert plan.state.grades == {"MATH 101": ("B",)}


def test_the_call_log_does_not_keep_the_transcript(plan):
    plan.ok("preview_transcript", text=TEXT)
    plan.ok("import_transcript", text=TEXT)
    assert not [c for c in plan.document.calls.all() if "invented" in c.arguments + c.reply]


def test_a_plans_own_download_imports_into_another(plan, client):
    plan.ok("import_transcript", text=TABLE)
    client.force_login(plan.user)
    data = client.get(f"/planner/{plan.document.pk}/plan.csv").content
    other = Agent(plan.user, planner.create(plan.user, "Other"))
    other.ok("import_transcript", **upload(data))
    assert (attempts(other.state), other.state.transfer_credits) == (RECORD, 2.5)


def test_what_is_no_transcript_gets_a_reason(plan):
    for given, reason in [
        ({}, "Either paste"),
        ({"text": "Dear student"}, "No course was found"),
        ({"file": "?"}, "base64"),
        (upload(b"%PDF-1.7"), "A PDF cannot be read"),
        ({"text": "Fall 2187\n" + "CS 101 A\n" * 401}, "at most 400"),
        ({"text": "CS 101 A"}, "No course of it could be read"),
    ]:
        assert reason in plan("import_transcript", **given).text
    assert plan.state.courses == {}


@pytest.mark.parametrize(
    ("line", "grade"),
    [
        ("CS 101 Programming in C 4.00", ""),
        ("CS101 INTRO TO C 4.00", None),
        ("CS101 INTRO TO C 4.00 B", "B"),
        ("MATH 101 Calculus I B 4.00 S", None),
        ("cs-101 Prog in C 4.00 4.00 B 12.000", "B"),
        ("PHYS 101 Physics A A", "A"),
        ("PHYS 101 A", "A"),
        ("PHYS 101 4.0 A", "A"),
        ("MATH 101: b+", "b+"),
        ("MATH 101 Calc 1 4 B 12", "B"),
        ("MATH 101 Calculus I 4.00 4.00 85 HD", "85"),
        ("MATH 101 Calculus I 4 72", "72"),
        ("Fall 2187, MATH 101, B−", "B−"),
        ("MATH 101 Calculus I 4.00 3.70", None),
        ("MATH 101 Calculus I B Repeated", "B"),
        ("MATH 101 Calculus I Withdrawn", "Withdrawn"),
        ("MATH 101 Calc B Repeated", None),
    ],
)
def test_a_line_gives_its_grade_or_is_listed_as_unclear(line, grade):
    read = read_transcript(line.encode(), "Text", resolve(COLLEGE), encoding="utf-8")
    assert [entry.grade for entry in read.entries] == ([] if grade is None else [grade])
    assert len(read.left) == (grade is None)


@pytest.mark.parametrize(
    ("text", "term"),
    [
        ("2027 Fall Semester", ("Fall", 2027)),
        ("Autumn '27", ("Fall", 2027)),
        ("SP28", ("Spring", 2028)),
        ("Spring 2027-28", ("Spring", 2028)),
        ("Term 3", 3),
        ("Fall", None),
        ("S 2028", None),
        ("Fall 2027 to Spring 2028", None),
    ],
)
def test_terms_are_read_as_transcripts_name_them(text, term):
    assert read_term(COLLEGE, text) == term
