"""An import keeps what a table means, and names what it cannot keep."""

import io
import json
import random
from itertools import product

import pytest
from django.core.management import call_command

from planner.engine.check import missing
from planner.engine.plan import Plan
from planner.engine.resolve import resolve
from planner.engine.rules import Credits
from planner.formats.codes import Codes
from planner.formats.importing import read_catalogue
from planner.formats.requisites import parse_requisites

CODES = ["A1", "B1", "C1", "D1"]


def read(courses, tracks=""):
    files = {"c.csv": courses, "t.csv": tracks}
    return read_catalogue({name: text.encode() for name, text in files.items() if text})


def allows(text, taken):
    catalogue = read("code,credits\n" + "".join(f"{code},6\n" for code in CODES)).catalogue
    rule = parse_requisites(text, Codes({code: code for code in CODES})).rule
    return missing(catalogue, Plan.on(catalogue, dict.fromkeys(taken, 1)), rule, 2) is None


def readings(values, words):
    """Its truth under each way of bracketing it."""
    if not words:
        yield values[0]
    for at, word in enumerate(words):
        left = readings(values[: at + 1], words[:at])
        for a, b in product(left, readings(values[at + 1 :], words[at + 1 :])):
            yield (a and b) if word == "and" else (a or b)


@pytest.mark.parametrize("words", list(product(["and", "or"], repeat=3)), ids=" ".join)
def test_an_ambiguous_rule_refuses_just_what_every_reading_forbids(words):
    text = " ".join([CODES[0], *(f"{w} {code}" for w, code in zip(words, CODES[1:], strict=True))])
    for held in product([False, True], repeat=4):
        taken = [code for code, has in zip(CODES, held, strict=True) if has]
        assert allows(text, taken) == any(readings(held, words)), taken


@pytest.mark.parametrize("text", ["one of A1, B1 and C1", "(A1 or B1 and C1", "A1 or B1, C1"])
def test_a_rule_that_needs_mending_is_not_met_by_nothing(text):
    assert not allows(text, [])
    assert allows(text, ["A1", "C1"])


@pytest.mark.parametrize("text", ["22.5 credits", "22,5 ECTS"])
def test_a_rule_may_ask_for_half_credits(text):
    assert parse_requisites(text).rule == Credits(22.5)


def test_a_calendar_with_a_stray_name_is_a_problem():
    problems = read("code,credits,terms\nA1,6,Fall\nB1,6,Ask the office\n").problems
    assert any("Fall, Ask the office" in problem.text for problem in problems)


@pytest.mark.parametrize("seed", range(6))
def test_a_pattern_matches_however_the_code_is_spaced(seed):
    dice = random.Random(seed)
    gap, pattern = dice.choice([" ", "-", ""]), dice.choice(["CS3*", "cs 3*", "CS-3*"])
    courses = f"code,credits\nCS{gap}301,6\nCS{gap}201,6\nCSE{gap}301,6\n"
    reading = read(courses, f"track,credits,courses\nT,6,{pattern}\n")
    assert resolve(reading.catalogue).tracks["T"].courses == (f"CS{gap}301",)


def test_columns_that_are_not_read_are_named():
    reading = read(
        "code,title,credits,terms,requires,Min GPA\nA1,T,6,Fall,,3\n",
        "track,courses,Residency\nT,A1,30\n",
    )
    assert [p.text.split(".")[0] for p in reading.problems] == [
        "Not read: Min GPA",
        "Not read: Residency",
    ]


def dry_run(*arguments):
    call_command("import_catalogue", *arguments, "--dry-run", stdout=(out := io.StringIO()))
    return out.getvalue().splitlines()


def test_every_problem_is_printed_and_an_impossible_track_first(tmp_path):
    rows = "".join(f"A{n},T,6,Fall,by audition {n}\n" for n in range(12))
    (tmp_path / "c.csv").write_text(f"code,title,credits,terms,requires\n{rows}")
    (tmp_path / "t.csv").write_text("track,name,credits,courses\nCS,Computer Science,12,A1\n")
    lines = dry_run(tmp_path)
    assert "Computer Science is impossible" in lines[1]
    assert sum("by audition" in line for line in lines) == 12


def test_the_command_reads_in_the_encoding_that_it_is_given(tmp_path):
    (path := tmp_path / "c.csv").write_bytes("code,title,credits\nA1,Řeč,6\n".encode("cp1250"))
    assert (
        "Řeč"
        in json.loads("".join(dry_run(path, "--encoding=cp1250", "--json")))["courses"][0]["title"]
    )
    assert "c.csv was read as cp1250." in dry_run(path, "--encoding=cp1250")
