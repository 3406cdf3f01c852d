import json
import random
from fnmatch import fnmatchcase

import pytest

from handrail.files import write_csv
from planner.engine.rules import Assumed, leaves, to_json
from planner.formats.codes import Codes
from planner.formats.importing import read_catalogue
from planner.formats.requisites import parse_requisites, write_requisites
from tests.support import shared

CODES = Codes({c: c for c in ("A", "B", "C", "D", "CIS/WRD 110")} | {"MATH-101": "Calculus"})

READINGS = {
    "(a OR b)and[c or d]": "(A or B) and (C or D)",
    "A, B, C": "A and B and C",
    "A, B, or C.": "A or B or C",
    "A & B/C": "A and (B or C)",
    "A or B; C": "(A or B) and C",
    "A and B; or C": "(A and B) or C",
    "A or\nB": "A or B",
    "A and one of B, C, D": "A and (B or C or D)",
    "One of the following: A, B and one of (C, D)": "(A or B) and (C or D)",
    "one of A, B or C, and D": "(A or B or C) and D",
    "either A or B, or both C and D": "A or B or (C and D)",
    "either (A and B) or C": "(A and B) or C",
    "any two of A, B and C": "2 of (A, B, C)",
    "math 101 (Calculus) or 102": "MATH-101 or MATH-102",
    "cis/wrd 110 and ＭＡＴＨ１０１": "CIS/WRD 110 and MATH-101",
    "Pre-req: A. Corequisite: B or C": (
        "A and (B in the same term or earlier or C in the same term or earlier)"
    ),
    "A (may be taken concurrently) and B (same term)": (
        "A in the same term or earlier and B in the same term"
    ),
    "A with a grade of C+ or better, B (min 65)": "A with a mark of C+ and B with a mark of 65",
    "Completion of 48 UOC including A": "48 credits and A",
    "12 credits from MATH2* and junior standing": "12 credits from (MATH2*) and year 3 standing",
    "3 of JS*": "3 courses from (JS*)",
    "three courses from (JS%, A)": "3 courses from (JS*, A)",
    "A or permission of the instructor": 'A or "permission of the instructor"',
    "A and enrolment in Law or Arts": 'A and "enrolment in Law or Arts"',
    "A; Exclusion: B": "A",
    "Prerequisites: None": "",
}


@pytest.mark.parametrize(("text", "meaning"), READINGS.items())
def test_it_reads_what_people_write_and_its_own_writing(text, meaning):
    rule = parse_requisites(text, CODES).rule
    assert write_requisites(rule) == meaning
    assert parse_requisites(meaning, CODES).rule == rule


@pytest.mark.parametrize(
    "text",
    [
        "A or B and C",
        "A and B or C",
        "A or B, C",
        "one of A, B and C",
        "D and (A or B and C)",
        "(A or B",
        "A or",
        "three of A, B",
        "A and consent or placement test",
    ],
)
def test_two_readings_are_flagged_and_not_guessed(text):
    parsed = parse_requisites(text, CODES)
    assert parsed.faulty
    assert Assumed(text) in leaves(parsed.rule)
    assert text in parsed.doubts[0]


def test_an_exception_is_never_read_as_a_requirement():
    assert parse_requisites("must not have A or B", CODES).rule == Assumed("must not have A or B")


def through_a_table(texts):
    rows = [[f"ZZ{n}", "T", 6, "T1", text] for n, text in enumerate(texts)]
    table = write_csv([["code", "title", "credits", "terms", "requires"], *rows])
    return [
        to_json(c.requires) for c in read_catalogue({"t.csv": table}).catalogue.courses.values()
    ]


def holds(tree, taken):
    """Our JSON or NUSMods', by courses alone: None where it says nothing about them."""
    if isinstance(tree, str):
        return holds({"nOf": [1, [tree]]}, taken) if tree else None
    match tree:
        case {"course": code}:
            return code in taken
        case {"then": rest}:
            return holds(rest, taken)
        case {"nOf": [count, names]} | {"courses": count, "from": names}:
            patterns = [name.partition(":")[0].replace("%", "*") for name in names]
            return sum(any(fnmatchcase(c, p) for p in patterns) for c in taken) >= count
        case {"at_least": count, "of": parts}:
            return sum(holds(part, taken) for part in parts) >= count
        case {"all": parts} | {"and": parts} | {"any": parts} | {"or": parts}:
            known = [v for part in parts if (v := holds(part, taken)) is not None]
            return (all if tree.keys() & {"all", "and"} else any)(known) if known else None
    return None


def names(tree):
    if isinstance(tree, str):
        return [tree]
    parts = tree.values() if isinstance(tree, dict) else tree if isinstance(tree, list) else []
    return [name for part in parts for name in names(part)]


def test_the_378_safe_unsw_strings_agree_by_truth_table():
    cases = json.loads(shared("planner/prereq_strings/unsw.json").read_text())
    cases = [case for case in cases if case.get("plain_agrees")]
    assert len(cases) == 378
    for case, ours in zip(cases, through_a_table(c["text"] for c in cases), strict=True):
        codes = sorted(set(names(case["tree"])))
        assert sorted(set(names(ours))) == codes, case["text"]
        for bits in range(2 ** len(codes) if ours != case["tree"] else 0):
            taken = {code for n, code in enumerate(codes) if bits >> n & 1}
            assert holds(ours, taken) == holds(case["tree"], taken), case["text"]


def test_the_35_nus_strings_ask_for_the_same_courses():
    cases = json.loads(shared("planner/prereq_strings/nus.json").read_text())
    assert len(cases) == 35
    chance = random.Random(0)
    for case, ours in zip(cases, through_a_table(c["text"] for c in cases), strict=True):
        stems = sorted({name.partition(":")[0] for name in names(case["tree"])})
        pool = sorted({stem.replace("%", str(n)) for stem in stems for n in range(8)})
        for _ in range(60):
            most = chance.choice([min(3, len(pool)), min(16, len(pool)), len(pool)])
            taken = set(chance.sample(pool, chance.randint(0, most)))
            assert holds(ours, taken) == holds(case["tree"], taken), case["text"]


def test_a_nus_rule_keeps_its_units_grades_and_cohort():
    text = "COHORT_YEARS IF_IN S:2022 THEN (UNITS (80) AND COURSES (1) CS1010:B)"
    assert to_json(parse_requisites(text).rule) == {
        "all": [
            {"assumed": "COHORT_YEARS IF_IN S:2022"},
            {"credits": 80},
            {"course": "CS1010", "min_mark": "B"},
        ]
    }
