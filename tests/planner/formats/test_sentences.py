"""Registrars' sentences bind the courses that they require, and no others."""

import random
from functools import cache

import pytest

from benchmarks.planner_rules import figures
from planner.engine.rules import Assumed, InProgram, Permission, Prerequisite, leaves, named_codes
from planner.formats.codes import Codes
from planner.formats.importing import read_catalogue
from planner.formats.parsed import read_paths
from planner.formats.requisites import parse_requisites, write_requisites
from tests.planner.small import DATA, add, plan_from
from tests.support import rules, shared

CODES = Codes(
    {f"{subject} {n}": "A course" for subject in ("GEO", "BIO") for n in (101, 102, 103, 104, 301)}
    | {f"GEO 120{letter}": "A sequence" for letter in "ABC"}
    | {"GEO 110": "Rocks and Soils", "GEO 400": "This course"}
)


def short(rule):
    """`101~` may share the term, `101=` must, and `101@C` has a minimum grade."""
    text = write_requisites(rule).replace("GEO ", "").replace(" with a mark of ", "@")
    return text.replace(" in the same term or earlier", "~").replace(" in the same term", "=")


def parse(text):
    return parse_requisites(text, CODES, course="GEO 400")


@cache
def table(name):
    return read_catalogue(read_paths([DATA / "wording" / f"{name}.csv"])).catalogue


@pytest.mark.parametrize(
    ("name", "number", "meaning"),
    [
        ("concurrent", 201, "101 and 102~"),
        ("concurrent", 202, "101 or 102~"),
        ("concurrent", 203, "101~ or 102~"),
        ("concurrent", 204, "101~ and 102~"),
        ("recommended", 201, "101"),
        ("recommended", 202, "101"),
        ("major-codes", 201, '101 and "Limited to GE21, GE22, GE23, and GE24 majors"'),
        ("small-misreads", 201, "year 3 standing"),
        ("small-misreads", 202, "101"),
        ("small-misreads", 203, "101 and (102 or 103) and 104 and (105 or 201)"),
        ("small-misreads", 204, '"Some background in field work and statistics"'),
        ("small-misreads", 205, "101"),
        ("never-binds", 201, "year 2 standing"),
        ("never-binds", 202, '101 or "consent of instructor"'),
        ("never-binds", 203, '101 or "equivalent"'),
        ("never-binds", 204, "101 and 102 and year 2 standing"),
        ("never-binds", 205, "101 or (102 and 103)"),
        ("never-binds", 206, "101@70"),
        ("banner", 201, "101@C"),
        ("banner", 202, "(101@C or 102@C) and 103@D"),
        ("banner", 203, "101@C or 101="),
        ("banner", 204, "101@D"),
        ("banner", 205, "101@C-"),
    ],
)
def test_a_tables_sentence_gives_its_rule(name, number, meaning):
    assert short(table(name).courses[f"GEO {number}"].requires) == meaning


@pytest.mark.parametrize("code", ["GEO 202", "GEO 203"])
def test_a_way_round_a_course_is_not_taken_for_granted(site_db, code):
    plan = plan_from([DATA / "wording" / "never-binds.csv"])
    assert rules(plan("add_course", course=code, term=2)) == ["prerequisite"]
    add(plan, **{"GEO 101": 1, code: 2})


READINGS = {
    # Lists
    "GEO 101; GEO 102 or 103; or consent": '(101 and (102 or 103)) or "consent"',
    "GEO 101 or 102, GEO 103 or 104, and GEO 301.": "(101 or 102) and (103 or 104) and 301",
    "All of GEO 101 or GEO 102, GEO 103.": "(101 or 102) and 103",
    "Either (a) GEO 101 or (b) GEO 102 and one of GEO 103, 104; and GEO 301.": (
        "(101 or (102 and (103 or 104))) and 301"
    ),
    "All of a) GEO 101; b) GEO 102, 103 or 104.": "101 and (102 or 103 or 104)",
    "GEO 120A-B-C": "120A and 120B and 120C",
    "GEO 120A or B": "120A or 120B",
    "GEO/BIO 101 and GEO 102 (or 103)": "(101 or BIO 101) and (102 or 103)",
    "GEO 110 Rocks and Soils and GEO 101": "110 and 101",
    "Rocks and Soils (GEO 110)": "110",
    "One of CHEM 12, GEO 101.": '"CHEM 12" or 101',
    '"Rocks and Soils"': '"Rocks and Soils"',
    # Grades
    "Junior standing and a grade of C or better in GEO 101 or 102.": (
        "year 3 standing and (101@C or 102@C)"
    ),
    "GEO 101 and GEO 102 with grades of C– or better.": "101@C- and 102@C-",
    "A score of 68% or higher in one of GEO 101, GEO 102 and one of GEO 103, GEO 104.": (
        "(101@68 or 102@68) and (103 or 104)"
    ),
    "GEO 101 [Min Grade: B] or SAT Mathematics 600": '101@B or "SAT Mathematics 600"',
    "Course or Test: GEO 101 Minimum Grade of C May not be taken concurrently.": "101@C",
    # Concurrency
    "Concurrent enrollment in GEO 101 and completion of GEO 102.": "101~ and 102",
    "GEO 101 must be taken prior to or at the same time as GEO 400.": "101~",
    "Prerequisite(s): GEO 101; Corequisite(s): GEO 102.": "101 and 102~",
    "GEO 101. May be taken concurrently with consent.": (
        '101 or (101~ and "May be taken concurrently with consent")'
    ),
    # Later sentences
    "GEO 101. Or third-year standing or higher.": "101 or year 3 standing",
    "GEO 101. Others may enroll with consent.": '101 or "Others may enroll with consent"',
    "GEO 101 required, GEO 102 recommended.": "101",
    "GEO 101 and GEO 102 (recommended)": "101",
    "GEO 101; GEO 102 is helpful but not required.": "101",
    "GEO 101. Recommended": "",
    "Corequisite: GEO 101. Corequisites can be taken either alongside or prior to GEO 400.": "101~",
    "GEO 101. GEO 400 can be taken at the same time as GEO 102.": "101",
    "All of GEO 101, GEO 102 for students in GE, or senior standing": (
        '(101 and 102 and "enrolled in GE") or year 4 standing'
    ),
    "A score more than 85% in GEO 101": "101@86",
    "All of GEO 101, GEO 102 GEO 103, GEO 104": "101 and 102 and 103 and 104",
    "GEO 101, GEO 102 or equivalent is recommended": "",
    # Standing and credits
    "Open to third-year BA students": 'year 3 standing and "Open to third-year BA students"',
    "BIO 200 and 3rd-year class standing": "BIO 200 and year 3 standing",
    "Open to juniors and seniors.": "year 3 standing",
    "6 credits of GEO or BIO at the 300-level or above": "6 credits from (GEO3*, GEO4*, BIO3*)",
    "Any 100-level BIO course.": "1 course from (BIO1*)",
    "(GEO 101 or GEO 102) and completion of 96 UOC": "(101 or 102) and 96 credits",
    "GEO 101 and no more than 18 credits left": '101 and "no more than 18 credits left"',
}


@pytest.mark.parametrize(("text", "meaning"), READINGS.items())
def test_a_sentence_is_read_and_can_be_written_back(text, meaning):
    parsed = parse(text)
    assert (short(parsed.rule), parsed.faults) == (meaning, ())
    assert parse(write_requisites(parsed.rule)).rule == parsed.rule


@pytest.mark.parametrize(
    "text",
    [
        "Knowledge of rocks such as GEO 101 and GEO 102.",
        "Not open to students who have completed GEO 101 or GEO 102.",
        "GEO 101 and GEO 102 for students in Engineering.",
        "A combined average of 70% or higher in GEO 101 and GEO 102.",
        "If GEO 101 was taken abroad, GEO 102 and GEO 103.",
        "GEO 101, GEO 102 recommended.",
        "GEO 400.",
    ],
)
def test_a_code_that_may_not_be_required_is_a_condition_and_binds_nobody(text):
    parsed = parse(text)
    assert parsed.rule == Assumed(text.rstrip("."))
    assert parsed.doubts


@pytest.mark.parametrize(
    "text",
    [
        "GEO 101, GEO 102, or consent of instructor",
        "One of GEO 101, GEO 102 and GEO 103",
        "GEO 101, GEO 102 or GEO 103, and GEO 104",
        "Either (a) GEO 101, GEO 102 or (b) GEO 103",
    ],
)
def test_an_ambiguous_sentence_is_flagged_and_the_others_still_bind(text):
    parsed = parse(f"GEO 301. {text}.")
    assert parsed.faulty
    assert {Prerequisite("GEO 301"), Assumed(text)} < set(parsed.rule.parts)
    assert Prerequisite("GEO 101") not in parsed.rule.parts


@pytest.mark.parametrize(
    ("text", "excludes"),
    [
        ("Credit is not given for both GEO 400 and BIO 301.", ("BIO 301",)),
        ("Credit will be granted for only one of GEO 301, 400 or BIO 301.", ("GEO 301", "BIO 301")),
        ("Antirequisite: BIO 301", ("BIO 301",)),
        ("Credit is not given for both GEO 301 and BIO 301.", ()),
        ("GEO 400 and 301 together are credit-excluded with BIO 301.", ()),
    ],
)
def test_an_exclusion_is_applied_or_reported_and_never_required(text, excludes):
    parsed = parse(f"GEO 101. {text}")
    assert (short(parsed.rule), parsed.excludes) == ("101", excludes)
    assert bool(parsed.doubts) != bool(excludes)


def test_permissions_and_limits_to_programs_are_told_apart():
    rule = parse("Department approval. Restricted to GE21, GE22 majors only.").rule
    assert rule.parts == (
        Permission("Department approval"),
        InProgram("Restricted to GE21, GE22 majors only", ("GE21", "GE22")),
    )


def test_a_campus_suffix_is_dropped_only_for_the_tables_own_campus():
    text = b'code,credits,requires\nGEO 101,3,\nGEO 201,3,"GEO_V 101, GEO_V 101 or GEO_O 101"\n'
    rule = read_catalogue({"c.csv": text}).catalogue.courses["GEO 201"].requires
    assert named_codes(rule) == ["GEO 101", "GEO_O 101"]


def test_a_sections_letter_is_dropped_where_no_code_has_one():
    assert parse_requisites("GEO 101A", Codes({"GEO 101": "Rocks"})).rule == Prerequisite("GEO 101")
    assert parse("GEO 101A").rule == Prerequisite("GEO 101A")


@pytest.mark.parametrize("text", ["GEO 101/" * 400, "(" * 30 + "GEO 101/102" + ")" * 30], ids=len)
def test_a_sentence_past_the_limits_is_flagged(text):
    assert parse(text).faults == ("It is too long to read.",)


def test_no_jumble_of_words_crashes_or_invents_a_course():
    dice = random.Random(0)
    words = " ".join(READINGS).replace("GEO ", "GEO-").split() + list('()[];,/"')
    for _ in range(1500):
        text = " ".join(dice.choices(words, k=dice.randint(1, 12)))
        for leaf in leaves(parse(text).rule):
            assert not isinstance(leaf, Prerequisite) or leaf.code[-3:-1] in text, text


def test_ubc_imports_as_it_is_and_its_rules_bind():
    catalogue = read_catalogue(read_paths([shared("planner/ubc")])).catalogue
    found = figures(catalogue)
    assert len(catalogue.courses) == 9489
    assert len(found.unbound) <= 0.05 * len(found.naming)
    assert len(found.wrongly_free) < 0.02 * len(found.naming)
