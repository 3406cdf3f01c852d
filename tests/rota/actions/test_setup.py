"""Time zones, and shifts that keep their identity."""

import pytest

from rota.workbench import rota
from tests.rota.actions.test_files import events, feed_of
from tests.rota.cast import MON, TUE, WED, Cafe, slot
from tests.support import Agent, decide, person, rules

MID = {"shift": "mid", "start": "12:00", "end": "19:00"}


@pytest.fixture
def cafe(site_db):
    return Cafe()


def test_the_first_period_needs_a_time_zone_and_later_ones_keep_it(site_db):
    boss = person("boss", "manager")
    manager = Agent(boss, rota.create(boss, "New"))
    assert rules(manager("set_period", start=MON)) == ["time_zone"]
    manager.ok("set_period", start=MON, time_zone="Asia/Seoul")
    manager.ok("set_period", start=TUE)
    assert manager.state.period.time_zone == "Asia/Seoul"


def test_a_week_published_in_the_wrong_zone_can_be_put_right(cafe):
    feed = feed_of(cafe.published().staff("S2", page=True))
    before = events(feed)
    cafe.manager.ok("set_period", start=MON, time_zone="Europe/Paris")
    cafe.manager.ok("edit_roster")
    decide(cafe.manager("publish_roster"))
    after = events(feed)
    assert {(before[uid][0] - after[uid][0]).total_seconds() for uid in before} == {3600}


@pytest.mark.parametrize(
    "given",
    [
        {"shift": "Mid"},
        {"shift": " MID "},
        {"shift": "mid", "new": True},
        {"shift": "open", "rename_to": "Mid"},
    ],
)
def test_no_shift_is_overwritten_by_a_new_one(cafe, given):
    before = cafe.manager.state
    assert rules(cafe.manager("set_shift", start="09:00", end="10:00", **given)) == ["exists"]
    assert cafe.manager.state == before


def test_a_shift_cannot_be_named_like_a_handle(cafe):
    assert rules(cafe.manager("set_shift", **{**MID, "shift": "S1"})) == ["handle"]


@pytest.mark.parametrize("name", ["Mid", "lunch"])
def test_a_renamed_shift_keeps_its_rules_pins_offers_requests_and_calendar_entries(cafe, name):
    cafe.published().manager.ok("pin_shift", **slot("S1", WED, "mid"))
    jonas = cafe.staff("S4", page=True)
    offer = jonas.ok("offer_swap", date=TUE, shift="mid").data["offer"]
    request = cafe.tom.ok("request_time_off", date=WED, shifts=["mid"]).data["request"]
    before = events(feed := feed_of(jonas))

    renamed = cafe.manager.ok("set_shift", **MID, rename_to=name).data
    assert (renamed["published"], renamed["objective"], renamed["broken"]) == (True, 28.42, [])
    assert "'mid'" not in str(cafe.manager.state.model_dump(mode="json", exclude={"shift_keys"}))
    assert events(feed) == before
    assert rules(cafe.manager("edit_roster", remove=[slot("S1", WED, name)])) == ["pin"]
    cafe.tom.ok("accept_swap", offer=offer)
    assert f"for {name}" in cafe.manager.ok("decide_time_off", request=request, grant=True).text


def test_a_new_shift_with_a_renamed_ones_old_name_is_another_shift(cafe):
    cafe.manager.ok("set_shift", **MID, rename_to="lunch")
    cafe.manager.ok("set_shift", **MID)
    state = cafe.manager.state
    assert state.shift_key("lunch") == "mid" != state.shift_key("mid")


def test_a_rename_that_staff_have_not_seen_can_be_undone(cafe):
    before = cafe.drafted().manager.state
    version = cafe.manager.ok("set_shift", **MID, rename_to="lunch").version
    cafe.manager.ok("undo_to", version=version - 1)
    assert cafe.manager.state == before


def test_renaming_a_published_shift_says_why_it_cannot_be_undone(db):
    cafe = Cafe().published()
    cafe.manager.ok("set_shift", shift="mid", rename_to="lunch", start="11:00", end="19:00")
    assert "Staff have seen it, so this cannot be undone." in cafe.html()
