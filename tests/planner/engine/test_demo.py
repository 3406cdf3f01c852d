import pytest

from planner.demo.catalogue import CATALOGUE, FIRST_PLAN
from planner.engine.answers import Status
from planner.engine.cache import SearchCache
from planner.engine.check import faults_of_adding, violations
from planner.engine.closes import what_closes
from planner.engine.plan import Goal, Plan
from planner.engine.search import Search

PLAN = Plan.on(CATALOGUE, FIRST_PLAN)


def statuses(search, plan=PLAN):
    return {verdict.status for verdict in search.tracks(plan).values()}


def test_the_first_plan_is_legal_with_room_for_one_course_and_every_track_open():
    assert violations(CATALOGUE, PLAN) == {}
    assert [PLAN.room(CATALOGUE, term) for term in (1, 2, 3)] == [0, 0, 6]
    assert statuses(Search(CATALOGUE)) == {Status.OPEN}


@pytest.mark.parametrize(
    ("pick", "track", "blocking"),
    [
        ("NUM-201", "Graphics and Animation", "GEOM-201"),
        ("GEOM-201", "Data and Machine Learning", "NUM-201"),
    ],
)
def test_each_side_of_the_fork_closes_the_other(pick, track, blocking):
    assert faults_of_adding(CATALOGUE, PLAN, pick, 3) == []
    [closed] = what_closes(Search(CATALOGUE), PLAN, pick, 3).closed
    assert (closed.cause, closed.blocking) == ("no_room", (blocking,))
    assert closed.reason.startswith(f"{track} needs {blocking} in term 3")


def test_a_track_that_loses_an_elective_is_narrowed():
    [narrowed] = what_closes(Search(CATALOGUE), PLAN, "NUM-201", 3).narrowed
    assert (narrowed.track, narrowed.lost) == ("SOFTWARE", ("GAME-301",))


def test_taking_a_needed_course_too_late_is_named_as_the_cause():
    [closed] = what_closes(Search(CATALOGUE), PLAN, "GEOM-201", 5).closed
    assert (closed.track, closed.cause) == ("GRAPHICS", "wrong_term")


def test_tracks_that_are_open_alone_may_be_closed_together():
    both = Goal((CATALOGUE.tracks["GRAPHICS"], CATALOGUE.tracks["DATA"]))
    assert Search(CATALOGUE).reach(PLAN, both).status is Status.CLOSED


@pytest.mark.parametrize("stop", [{"seconds": 0}, {"cancelled": lambda: True}])
def test_a_stopped_search_says_unknown_and_is_not_remembered(stop):
    cache = SearchCache()
    found = what_closes(Search(CATALOGUE, cache=cache, **stop), PLAN, "NUM-201", 3)
    assert (found.closed, found.unknown, found.complete) == ((), tuple(CATALOGUE.tracks), False)
    assert statuses(Search(CATALOGUE, cache=cache)) == {Status.OPEN}
