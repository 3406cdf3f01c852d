"""Time off, swaps, open shifts and availability."""

from datetime import date

import pytest

from rota.engine.check import check
from rota.models import Offer
from rota.services import swapping
from rota.services.drafts import draft_of
from tests.rota.cast import FRI, MON, SAT, SLOTS, THU, TUE, WED, Cafe, slot
from tests.support import at_once, decide, rules


@pytest.fixture
def cafe(site_db):
    return Cafe().published()


def crew(cafe, day, shift):
    roster = cafe.manager.state.publication.roster
    return {each.person for each in roster if (each.day, each.shift) == (day, shift)}


def test_time_off_gets_a_verdict_at_once_and_then_the_managers_answer(site_db):
    cafe = Cafe()
    assert cafe.tom.ok("request_time_off", date=TUE).data["possible"] == "yes"
    asked = cafe.tom.ok("request_time_off", date=FRI).data
    assert asked["possible"] == "no"
    assert {4, 5, 25, 26} < set(asked["blocking_rules"])
    assert len(cafe.manager.state.rules) == 33

    granted = cafe.manager.ok("decide_time_off", request=asked["request"], grant=True)
    assert granted.data["rule_ids"] == [34]
    assert "Fri 11 Sep: granted" in cafe.tom.ok("my_shifts").text
    assert cafe.manager.ok("solve_roster").data["status"] == "infeasible"


def test_nobody_can_withdraw_a_colleagues_request(cafe):
    theirs = cafe.staff("S5").ok("request_time_off", date=TUE).data["request"]
    cafe.tom.ok("request_time_off", date=TUE)
    assert rules(cafe.tom("withdraw_time_off", request=theirs)) == ["unknown_request"]


def test_staff_see_what_is_published_and_not_the_draft(cafe):
    before = cafe.tom.ok("my_shifts").data["shifts"]
    cafe.manager.ok("edit_roster", add=[slot("S2", TUE, "mid")])
    assert cafe.tom.ok("my_shifts").data["shifts"] == before
    assert [each["date"] for each in before] == [MON, THU, FRI, SAT]


def test_33_of_the_378_handovers_are_legal(cafe):
    state = cafe.manager.state
    verdicts = [
        swapping.judge(state, Offer(giver=giver, date=date.fromisoformat(day), shift=shift), taker)
        for giver, day, shift in map(dict.values, SLOTS)
        for taker in state.people.keys() - {giver}
    ]
    assert (len(verdicts), sum(not broken for _, broken in verdicts)) == (378, 33)


def test_possible_with_other_changes_is_not_legal(cafe):
    swap, amara = {"date": FRI, "shift": "close", "to": "S2"}, cafe.staff("S1")
    found = amara.ok("find_swap", **swap)
    assert found.data["legal"] == []
    assert f"Possible with {found.data['other_changes']} other change" in found.text
    assert {"rule 7", "rule 8"} <= set(rules(amara("offer_swap", **swap)))


def test_a_two_way_swap_moves_both_shifts(cafe):
    found = cafe.tom.ok("find_swap", date=SAT, shift="open").data["legal"]
    trade = next(each for each in found if each["take_date"])
    offer = cafe.tom.ok("offer_swap", date=SAT, shift="open", **trade).data["offer"]
    cafe.staff(trade["to"]).ok("accept_swap", offer=offer)

    mine = {(each["date"], each["shift"]) for each in cafe.tom.ok("my_shifts").data["shifts"]}
    assert (trade["take_date"], trade["take_shift"]) in mine
    assert (SAT, "open") not in mine
    state = cafe.manager.state
    assert check(draft_of(state).problem, state.publication.roster).valid
    assert state.draft == state.publication.roster


def test_a_swap_is_checked_again_when_it_is_accepted(cafe):
    offer = cafe.staff("S4").ok("offer_swap", date=TUE, shift="mid", to="S2").data["offer"]
    cafe.manager.ok("set_constraint", rule={"kind": "time_off", "people": ["S2"], "days": [TUE]})
    assert rules(cafe.tom("accept_swap", offer=offer)) == ["rule 34"]
    assert crew(cafe, 1, "mid") == {"S1", "S4"}


def test_of_two_who_accept_at_once_one_gets_it(cafe):
    offer = cafe.staff("S4").ok("offer_swap", date=TUE, shift="mid").data["offer"]
    tom, priya = cafe.tom, cafe.staff("S5")
    for agent in (tom, priya):
        assert agent.ok("list_swaps").data["offers"][0]["can_take"]

    replies = at_once(
        lambda: tom("accept_swap", offer=offer), lambda: priya("accept_swap", offer=offer)
    )
    assert sorted(reply.status for reply in replies) == ["ok", "refused"]
    assert crew(cafe, 1, "mid") == {"S1", "S2" if replies[0].status == "ok" else "S5"}


def test_an_open_shift_goes_to_the_first_claim_and_can_wait_for_the_manager(cafe):
    cafe.manager.ok("set_swap_policy", need_manager=True)
    offer = cafe.manager.ok("post_open_shift", date=TUE, shift="mid").data["offer"]
    assert "rule 27" in rules(cafe.staff("S3")("claim_shift", date=TUE, shift="mid"))
    cafe.tom.ok("claim_shift", date=TUE, shift="mid")
    assert rules(cafe.staff("S5")("claim_shift", date=TUE, shift="mid")) == ["taken"]
    assert crew(cafe, 1, "mid") == {"S1", "S4"}

    assert decide(cafe.manager("decide_swap", offer=offer, allow=True)).status == "ok"
    assert crew(cafe, 1, "mid") == {"S1", "S2", "S4"}


def test_a_shift_that_is_short_of_cover_is_open(cafe):
    more = {"kind": "coverage", "days": [WED], "shifts": ["mid"], "min": 3, "weight": 1}
    cafe.manager.ok("set_constraint", rule=more)
    assert [(o["date"], o["shift"]) for o in cafe.tom.ok("list_swaps").data["offers"]] == [
        (WED, "mid")
    ]
    cafe.tom.ok("claim_shift", date=WED, shift="mid")
    assert cafe.staff("S5").ok("list_swaps").data["offers"] == []


def test_availability_replaces_only_ones_own_rules(cafe):
    cafe.tom.ok("set_availability", cannot=[{"day": "sun", "shifts": ["close"]}])
    cafe.tom.ok("set_availability", cannot=[{"day": "tue", "shifts": ["open", "mid", "close"]}])
    *theirs, own = cafe.manager.state.rules.values()
    assert len(theirs) == 33
    assert (own.people, own.days, own.shifts, own.hard) == (("S2",), ("tue",), (), True)
