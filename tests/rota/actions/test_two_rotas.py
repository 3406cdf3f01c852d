"""Someone on two rotas is never booked twice, and neither manager learns more than "busy"."""

import pytest

from tests.rota.cast import card, slot
from tests.rota.shop import Shop, day
from tests.support import at_once, decide, rules


@pytest.fixture
def shops(site_db):
    """S1 of each is the same person."""
    both = Shop("ann", "Bakery", ("oven", "counter")), Shop("bob")
    for each in both:
        each.staff("S1")
    return both


def draft(shop, early, late):
    crew = list(zip((early, late), shop.shifts, strict=True))
    slots = [slot(who, day(number), shift) for number in range(7) for who, shift in crew]
    return shop.manager.ok("edit_roster", add=slots)


def test_the_same_hour_cannot_be_published_twice_and_a_solve_avoids_it(shops):
    bakery, shop = shops
    assert draft(shop, "S1", "S2").data["broken"] == []
    bakery.week("S1", "S2")
    assert "publish_roster" not in shop.manager.tools()
    read = shop.manager.ok("inspect_schedule").text
    assert "S1 is busy elsewhere during early on Mon 7 Sep." in read

    shop.manager.ok("set_constraint", rule={"kind": "preference", "people": ["S1"], "wants": True})
    assert shop.manager.ok("solve_roster").data["status"] == "optimal"
    assert {each.person for each in shop.manager.state.draft} == {"S2", "S3"}


def test_nothing_but_the_times_reaches_the_other_manager(shops):
    bakery, shop = shops
    bakery.week("S1", "S2")
    export = f"{shop.document.get_absolute_url()}export/roster.json"
    seen = [draft(shop, "S1", "S2").text, shop.html(), shop.page.client.get(export).text]
    assert all("busy" in text for text in seen)
    assert not any(word in text for text in seen for word in ("Bakery", "oven", "counter"))


def test_a_claim_that_leaves_too_little_rest_is_refused(shops):
    bakery, shop = shops
    bakery.week("S2", "S1")
    shop.week("S2", "S3")
    offer = shop.staff("S2").ok("offer_swap", date=day(1), shift="early").data["offer"]
    refused = shop.staff("S1")("accept_swap", offer=offer)
    assert set(rules(refused)) == {"rule 2"}
    assert "7 hours of rest next to early on Tue 8 Sep" in refused.text


def test_a_clash_found_when_accounts_are_linked_is_shown_to_both_until_one_repairs(shops):
    bakery, shop = (each.week("S2", "S3") for each in shops)
    for each in shops:
        each.staff("S2")
    assert all((day(0), each.shifts[0], "S2") in each.broken() for each in shops)
    shop.manager.ok("repair_roster")
    shop.publish()
    assert bakery.broken() == shop.broken() == []


def test_a_proof_is_withdrawn_when_the_other_rota_changes(shops):
    bakery, shop = shops
    assert shop.manager.ok("solve_roster").data["status"] == "optimal"
    bakery.week("S1", "S2")
    assert shop.manager.ok("describe_roster").data["status"] == "edited"


def test_of_two_managers_who_approve_at_once_one_publishes(shops):
    for each in shops:
        draft(each, "S1", "S2")
    cards = [each.manager("publish_roster") for each in shops]
    replies = at_once(*(lambda card=card: decide(card) for card in cards))
    assert sum(reply.status == "ok" for reply in replies) == 1
    assert sum(len(each.manager.state.published) for each in shops) == 1


@pytest.mark.parametrize(("second_boss", "matched"), [("ann", True), ("bob", False)])
def test_a_name_and_address_are_one_person_only_under_one_manager(site_db, second_boss, matched):
    first, second = Shop("ann"), Shop(second_boss)
    first.row("S1").update(name="Ida Moss", email="ida@example.org")
    second.row("S3").update(name="Ida Moss", email="Ida@example.org")
    first.week("S1", "S2")
    assert bool(draft(second, "S3", "S2").data["broken"]) == matched


@pytest.mark.parametrize(
    ("second_boss", "here_only", "warned"),
    [("ann", False, True), ("bob", False, False), ("ann", True, False)],
)
def test_hours_that_would_break_the_other_rota(site_db, second_boss, here_only, warned):
    bakery, shop = Shop("ann", "Bakery"), Shop(second_boss)
    for each in (bakery, shop):
        each.staff("S1")
    draft(bakery, "S2", "S3")
    bakery.manager.ok(
        "edit_roster", add=[slot("S1", day(0), "early")], remove=[slot("S2", day(0), "early")]
    )
    bakery.publish()
    cap = {"kind": "hours", "people": ["S1"], "max": 10, "here_only": here_only}
    bakery.manager.ok("set_constraint", rule=cap)
    draft(shop, "S2", "S3")
    shop.manager.ok(
        "edit_roster", add=[slot("S1", day(3), "early")], remove=[slot("S2", day(3), "early")]
    )
    parked = shop.manager("publish_roster")
    assert ("Bakery" in " ".join(card(parked))) == warned
    assert "Bakery" not in parked.text + str(parked.data) + decide(parked).text
    assert ("hours elsewhere" in bakery.manager.ok("list_broken_shifts").text) != here_only
