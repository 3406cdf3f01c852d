import csv
import re
from pathlib import Path

import pytest

from handrail.files import UnusableFile, write_xlsx
from planner.engine.catalogue import Group, Maximum, Meeting
from planner.engine.health import findings
from planner.formats.importing import read_catalogue
from planner.formats.parsed import read_paths
from tests.support import shared

CLEAN = """code,title,credits,terms,requires
M-1,Álgebra,7.5,Spring;Fall,
M-2,Calculus,6,Spring,M-1
"""


def read(text, base=None, **more):
    files = {"c.csv": text} | more
    return read_catalogue(
        {n: t.encode() if isinstance(t, str) else t for n, t in files.items()}, base
    )


@pytest.mark.parametrize(
    "messy",
    [
        "Handbook\n\nCourse Code;NAME;ECTS;Offered;Prerequisites\nM-1;Álgebra;7,5;Spring, Fall;none"
        "\n;;;;\nM-2;Calculus;6,0;spring;m 1\n".encode("cp1252"),
        write_xlsx({"A": [["x"]], "B": list(csv.reader(CLEAN.splitlines()))}),
    ],
    ids=["csv", "xlsx"],
)
def test_an_ordinary_table_gives_the_clean_result(messy):
    clean = read(CLEAN)
    assert read(messy).as_json() == clean.as_json()
    assert (clean.catalogue.calendar, clean.problems) == (("Fall", "Spring"), ())
    assert clean.as_json()["courses"][0]["credits"] == 7.5


def test_every_bad_row_is_named_and_nothing_is_read():
    with pytest.raises(UnusableFile) as error:
        read(CLEAN + "M-3,X,six,Fall,\n,Y,6,Fall,\nm 1,Z,6,Fall,\nM-4,W,-6,Fall,\n")
    assert [p.where for p in error.value.problems] == [f"c.csv, row {n}" for n in (4, 5, 6, 7)]


def test_a_doubt_is_listed_by_its_row():
    problems = read(CLEAN + "M-3,X,6,,M-9\nM-4,Y,6,Fall,M-1 or M-2 and M-3\n").problems
    assert [(p.where[-1], word in p.text) for p, word in zip(
        problems, ["brackets", "M-9", "never offered"], strict=True
    )] == [("5", True), ("4", True), ("4", True)]  # fmt: skip


def test_a_later_table_keeps_what_it_has_no_column_for():
    first = read("code,credits,terms,excludes,meetings\nA1,6,T1 T3,B1,Mon/Wed 9-10:30\n").catalogue
    course = read("code,credits\na 1,12\n", first).catalogue.courses["A1"]
    assert (course.credits, course.terms, course.excludes) == (12, ("T1", "T3"), ("B1",))
    assert course.meetings == (Meeting(0, 540, 630), Meeting(2, 540, 630))
    assert first.calendar == ("T1", "T2", "T3")


def test_tracks_and_degrees_come_from_a_second_table():
    tracks = """track,name,kind,group,credits,courses,maximum,allows
MA,Maths,minor,Core,,m1; M-2 or M-3,,
,,,More,12,m*,,
BSC,Science,degree,,180,,,ma
,,,Level 1,,M-1,6,
"""
    catalogue = read(CLEAN, t=tracks).catalogue
    assert catalogue.tracks["MA"].groups == (
        Group("Core", 0, (("M-1",), ("M-2", "M-3")), 2),
        Group("More", 12, (("M*",),)),
    )
    degree = catalogue.degrees["BSC"]
    assert (degree.credits, degree.tracks) == (180, ("MA",))
    assert degree.maximums == (Maximum("Level 1", 6, ("M-1",)),)


def test_the_published_metrics_hold_for_all_339_courses():
    checked = 0
    for path in shared("planner/curricula/plain").iterdir():
        published = shared(f"planner/curricula/with_metrics/{path.stem}_w_metrics.csv")
        rows = [r for r in csv.reader(published.read_text().splitlines()) if r and r[0].isdigit()]
        courses = read_catalogue(read_paths([path])).as_json()["courses"]
        for ours, row in zip(courses, rows, strict=True):
            measures = [ours[key] for key in ("complexity", "blocking", "delay", "centrality")]
            assert measures == list(map(float, row[10:14])), (path.name, row)
            checked += 1
    assert checked == 339


def test_the_unsatisfiable_curriculum_is_explained():
    path = shared("planner/curricula/agpl/big_unsatisfiable_curric.csv")
    texts = [problem.text for problem in read_catalogue(read_paths([path])).problems]
    assert texts[0].endswith(
        "CHEE 301A (ID 40) must come before CHEE 301B (ID 44); CHEE 301B (ID 44) must share a term "
        "with CHEE 305 (ID 42); CHEE 305 (ID 42) must come no later than CHEE 301A (ID 40)."
    )
    assert "Chemical Engineering is impossible" in texts[-1]


def test_a_degree_plans_additional_courses_are_not_required():
    reading = read_catalogue(read_paths([shared("planner/curricula/agpl/degree_plan.csv")]))
    [track] = reading.catalogue.tracks.values()
    assert (len(reading.catalogue.courses), len(track.courses), reading.problems) == (16, 12, ())


@pytest.mark.parametrize(
    ("rules", "verdict"),
    [
        (("B1", "A1"), "impossible to satisfy"),
        (("B1 or C1", "A1"), "Each can still be taken"),
        (("coreq B1", "coreq A1"), "Each can still be taken"),
        (("B1 or X9", "A1"), "Not all can be taken"),
    ],
)
def test_a_cycle_is_judged_by_whether_it_has_a_way_in(rules, verdict):
    catalogue = read("code,credits,requires\nA1,6,{}\nB1,6,{}\nC1,6,\n".format(*rules)).catalogue
    [cycle] = [finding for finding in findings(catalogue) if finding.kind == "cycle"]
    assert verdict in cycle.text


def test_the_tables_in_the_manual_read_as_it_says():
    manual = (Path(__file__).parents[3] / "docs/registrars/catalogues.md").read_text()
    courses, tracks = re.findall(r"```csv\n(.*?)```", manual, re.DOTALL)
    reading = read_catalogue({"courses.csv": courses.encode(), "tracks.csv": tracks.encode()})
    core, mathematics = reading.catalogue.tracks["CS"].groups
    assert (core.slots, core.count) == ((("CS-201",), ("CS-101", "CS-110")), 2)
    assert (mathematics.credits, reading.problems) == (6, ())
