"""A change that breaks another published period is shown until that period is repaired."""

import pytest

from tests.rota.cast import SAT, Cafe

WARNING = "The published roster for Mon 7 Sep to Sun 13 Sep 2037 breaks hard rules"


@pytest.fixture
def cafe(db):
    cafe = Cafe().published()
    assert WARNING not in cafe.manager.ok("start_next_week").text
    return cafe


def test_time_off_on_a_published_shift_is_shown_to_the_manager_and_the_person(cafe):
    rule = {"kind": "time_off", "people": ["S2"], "days": [SAT]}
    cafe.manager.ok("set_period", start="2037-09-07")
    cafe.manager.ok("set_constraint", rule=rule)
    assert WARNING in cafe.manager.ok("start_next_week").text
    assert WARNING in cafe.manager.ok("describe_roster").text
    assert "Tom Reilly works open on Sat 12 Sep." in cafe.html()
    assert cafe.html(cafe.staff("S2", page=True)).count("On your day off") == 1


def test_the_manager_is_told_of_a_leavers_published_shifts_before_and_after(cafe):
    assert "still to come (2) will be short of cover" in cafe.html(tab="people")
    assert WARNING in cafe.manager.ok("remove_person", person="S3").text
