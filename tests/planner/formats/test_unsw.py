import json

import pytest

from handrail.files import UnusableFile
from planner.engine.rules import Assumed, Prerequisite, describe, leaves, to_json
from tests.planner.small import read_unsw
from tests.support import shared

COURSE = {"title": "One", "UOC": 6, "terms": ["Term 2"], "raw_requirements": "Ask us"}


@pytest.fixture(scope="module")
def reading():
    return read_unsw([shared("planner/unsw2022")])


def write(folder, name, content):
    (folder / name).write_text(content if isinstance(content, str) else json.dumps(content))
    return folder / name


def test_the_tracks_are_those_that_were_solved(reading):
    solved = json.loads(shared("planner/unsw2022/tracks_as_solved.json").read_text())
    assert {
        code: sorted((g.credits, sorted(map(sorted, g.slots))) for g in track.groups)
        for code, track in reading.catalogue.tracks.items()
    } == {
        code: sorted((g["credits"], sorted(map(sorted, g["slots"]))) for g in track["groups"])
        for code, track in solved.items()
    }


def test_a_glob_in_any_order_reads_as_the_folder_does(reading):
    files = sorted(shared("planner/unsw2022").iterdir(), reverse=True)
    result = read_unsw(files).as_json()
    assert result == reading.as_json()
    assert (len(result["courses"]), len(result["tracks"])) == (2925, 109)


def test_a_rule_that_was_not_understood_is_assumed_in_its_own_words(reading):
    text = "Prerequisite: ACCT2542, and, FINS1613 or COMM1180 or (COMM1140 AND ECON1102)"
    [problem] = [p for p in reading.problems if text in p.text]
    assert Assumed(text) in leaves(reading.catalogue.courses[problem.where].requires)


def test_the_readable_half_of_an_unparsed_rule_is_asked_for(reading):
    course = reading.catalogue.courses["COMP4920"]
    (read, published), rest = course.requires.parts[0].parts, course.requires.parts[1]
    assert rest == Assumed("completion of 96 UOC in Computer Science")
    assert describe(read) == "(COMP2511 or COMP2911) and 96 credits"
    assert published == Assumed(course.requires_text)


def test_what_is_left_out_of_a_track_is_reported(reading):
    assert "SENGAH, Free Elective" in {problem.where for problem in reading.problems}
    assert reading.catalogue.tracks["SENGAH"].assumed == ("Free Elective: 6 credits of any course",)


def test_courses_alone_are_read_with_their_rules_assumed(tmp_path):
    result = read_unsw([write(tmp_path, "courses.json", {"ABCD1000": COURSE})])
    course = result.catalogue.courses["ABCD1000"]
    assert (course.terms, to_json(course.requires)) == (("T2",), {"assumed": "Ask us"})
    assert {"conditions.json", "specialisations.json"} < {p.where for p in result.problems}


def test_renamed_files_are_known_by_their_content(tmp_path):
    write(tmp_path, "a.json", {"ABCD1000": {"original": "X", "tree": {"course": "ABCD0001"}}})
    write(tmp_path, "b.json", {"ABCD1000": COURSE})
    result = read_unsw([tmp_path])
    assert result.catalogue.courses["ABCD1000"].requires == Prerequisite("ABCD0001")
    assert "names ABCD0001, which the catalogue does not have" in result.problems[-1].text


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "not valid JSON"),
        ('{"ABCD1000": {', "not valid JSON"),
        ([], "an entry per code"),
        ({}, "an entry per code"),
        ({"ABCD1000": COURSE | {"UOC": "six"}}, "at ABCD1000.UOC"),
        ({"ABCD1000": COURSE | {"UOC": -6}}, "at ABCD1000.UOC"),
        ({"ABCD1000": None}, "at ABCD1000"),
    ],
)
def test_an_unusable_file_names_the_cause(tmp_path, content, cause):
    with pytest.raises(UnusableFile, match=cause):
        read_unsw([write(tmp_path, "courses.json", content)])


def test_a_wrong_path_and_a_folder_without_courses_are_named(tmp_path):
    with pytest.raises(UnusableFile, match="cannot be read"):
        read_unsw([tmp_path / "courses.json"])
    with pytest.raises(UnusableFile, match="No list of courses"):
        read_unsw([tmp_path])


def test_two_different_course_lists_are_not_guessed_between(tmp_path):
    write(tmp_path, "courses.json", {"ABCD1000": COURSE})
    write(tmp_path, "older.json", {"ABCD2000": COURSE})
    with pytest.raises(UnusableFile, match="Give only one"):
        read_unsw([tmp_path])


def test_a_title_becomes_one_clean_line(tmp_path):
    write(tmp_path, "courses.json", {"ABCD1000": COURSE | {"title": "Law\xa0&amp;\nOrder\0"}})
    assert read_unsw([tmp_path]).catalogue.courses["ABCD1000"].title == "Law & Order\ufffd"
