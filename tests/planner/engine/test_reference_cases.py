"""Verdicts on the UNSW catalogue, against those of separately written solvers."""

import json

import pytest

from planner.engine.answers import Status
from planner.engine.cache import SearchCache
from planner.engine.closes import what_closes
from planner.engine.plan import Plan
from planner.engine.search import Search
from tests.planner.small import read_unsw
from tests.support import shared


@pytest.fixture(scope="module")
def unsw():
    return read_unsw([shared("planner/unsw2022")]).catalogue


def cases(name):
    return json.loads(shared(f"planner/unsw2022/{name}.json").read_text())


def plan_of(case):
    """The cases count terms from 0, and let filler into past terms."""
    courses = {code: term + 1 for code, term in case["plan"].items()}
    first = case["first_open_term"] + 1
    return Plan(courses, case["terms"], case["cap"], first, fill_past_terms=True)


def test_all_1753_verdicts_agree(unsw):
    search, count = Search(unsw, seconds=600), 0
    for case in cases("reach_cases"):
        expected = dict.fromkeys(case["open"], "open") | dict.fromkeys(case["closed"], "closed")
        verdicts = search.statuses(plan_of(case), expected)
        found = {c: v.status.replace("impossible", "closed") for c, v in verdicts.items()}
        assert found == expected
        count += len(found)
    assert count == 1753


def test_all_102_picks_agree(unsw):
    cache, picks = SearchCache(), cases("closes_cases")
    for case in picks:
        search = Search(unsw, seconds=600, cache=cache)
        tracks = case["closes"] + case["still_open"]
        found = what_closes(search, plan_of(case), case["take"], case["term"] + 1, tracks)
        assert [closed.track for closed in found.closed] == case["closes"]
        assert list(found.still_open) == case["still_open"]
        assert found.complete
    assert len(picks) == 102


def test_a_four_year_track_is_told_from_one_that_the_catalogue_breaks(unsw):
    found = Search(unsw, seconds=600).tracks(Plan.on(unsw), ["SENGAH", "MGMTJ1", "CHEMA1"])
    assert {code: (v.status, v.terms_needed) for code, v in found.items()} == {
        "SENGAH": ("impossible", 12),
        "MGMTJ1": ("impossible", None),
        "CHEMA1": ("open", None),
    }


def test_a_parsed_rule_that_is_another_courses_is_reported():
    problems = read_unsw([shared("planner/unsw2022")]).problems
    reported = [each.where for each in problems if "another course" in each.text]
    assert reported == ["OPTM6411", "PATH2201", "PATH3210"]


def test_what_an_empty_plan_cannot_reach_is_never_closed_by_the_student(unsw):
    found = what_closes(
        Search(unsw, seconds=600), Plan.on(unsw), "CHEM1811", 1, ["MGMTJ1", "CHEMA1"]
    )
    assert found.after["MGMTJ1"].status is Status.IMPOSSIBLE
    assert [(closed.track, closed.cause) for closed in found.closed] == [("CHEMA1", "excluded")]
