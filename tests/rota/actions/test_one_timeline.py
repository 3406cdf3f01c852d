"""Illness, leave, a leaver and a changed rule reach every published week that they touch."""

from datetime import timedelta

import pytest
from django.core import mail

from rota.engine.solve import verify
from rota.formats.roster_file import read_roster_file
from tests.rota.cast import card, slot, today
from tests.rota.shop import Shop, day
from tests.support import decide


@pytest.fixture
def shop(site_db):
    """Two weeks are published, and the third is being planned."""
    return Shop().week("S1", "S2").week("S3", "S2")


def changed(before, after):
    assert before.keys() == after.keys()
    return {place: who for place, who in after.items() if before[place] != who}


def never_late(who):
    return {"kind": "unavailable", "people": [who], "shifts": ["late"], "from_date": day(0)}


def test_a_day_off_granted_in_an_earlier_week_leaves_the_roster_and_the_feed(shop):
    worker, before = shop.staff("S1", page=True), shop.on_duty()
    feed = worker.ok("export_calendar").data["url"]
    request = worker.ok("request_time_off", date=day(2)).data["request"]
    granted = shop.manager.ok("decide_time_off", request=request, grant=True)
    assert "Mon 7 Sep to Sun 13 Sep 2037 breaks hard rules in 1 place" in granted.text
    assert shop.broken() == [(day(2), "early", "S1")]
    row = shop.html().partition("<strong>Wed 9 Sep, early</strong>")[2].partition("</li>")[0]
    assert "S1 has time off on Wed 9 Sep." in row
    assert "Published shifts that no longer hold: 1" in shop.page.client.get("/").text
    assert "20370909T" in worker.client.get(feed).text

    assert shop.manager.ok(granted.next[0].tool).data["changed"] == 1
    assert "Publish the repair" in shop.html()
    assert shop.on_duty() == before
    shop.publish()
    assert changed(before, shop.on_duty()) == {(2, "early"): "S3"}
    assert "20370909T" not in worker.client.get(feed).text
    assert 'id="outdated"' not in shop.html()
    assert str(shop.manager.state.period.start) == day(14)


def test_an_illness_from_sunday_to_monday_has_one_repair_one_card_and_one_email(shop):
    shop.row("S2").update(email="ill@example.org")
    before = shop.on_duty()
    repair = shop.manager.ok("repair_roster", person="S2", date=day(6), until=day(7))
    assert (repair.data["status"], repair.data["changed"]) == ("optimal", 3)
    assert repair.data["periods"] == [day(0), day(7)]

    parked = shop.manager("publish_roster")
    assert "Mon 14 Sep, late: S2 off, S1 on." in card(parked)
    decide(parked)
    # S3 on Sunday's late would be one change fewer, with 7 hours before Monday's early.
    moves = {(6, "early"): "S3", (6, "late"): "S1", (7, "late"): "S1"}
    assert changed(before, shop.on_duty()) == moves
    [letter] = mail.outbox
    assert "No longer yours:\n  Sun 13 Sep: late, 15:00–23:00\n  Mon 14 Sep: late" in letter.body


def test_a_repair_moves_mondays_shift_if_nothing_else_leaves_enough_rest(shop):
    shop.manager.ok("set_constraint", rule=never_late("S1"))
    before = shop.on_duty()
    assert shop.manager.ok("repair_roster", person="S2", date=day(6)).data["changed"] == 2
    shop.publish()
    assert changed(before, shop.on_duty()) == {(6, "late"): "S3", (7, "early"): "S1"}


def test_a_repair_of_one_week_keeps_its_receipt(shop):
    assert shop.manager.ok("repair_roster", person="S1", date=day(2)).data["receipt"]
    export = shop.page.client.get(f"{shop.document.get_absolute_url()}export/roster.json")
    file = read_roster_file(export.content)
    assert verify(file.problem, file.roster, file.receipt).verified


def test_an_infeasible_repair_of_several_weeks_is_explained_and_can_be_relaxed(shop):
    blocker = shop.manager.ok("set_constraint", rule=never_late("S1")).data["rule_ids"][0]
    away = {"kind": "time_off", "people": ["S2", "S3"], "days": [day(7)], "shifts": ["late"]}
    shop.manager.ok("set_constraint", rule=away)
    repair = shop.manager.ok("repair_roster")
    assert (repair.data["status"], repair.data["changed"]) == ("infeasible", None)
    assert "publish_roster" not in shop.manager.tools()
    conflict = shop.manager.ok("explain_conflict").data
    assert [each["rule"] for each in conflict["rules"]] == [1, blocker, blocker + 1]
    assert "Choose which rule gives way" in shop.html()

    shop.manager.ok("relax_constraint", id=blocker, how="smallest")
    assert shop.manager.ok("repair_roster").data["changes"] == ["Mon 14 Sep, late: S2 off, S1 on."]


def test_a_leavers_shifts_in_every_week_are_listed_and_filled(shop):
    shop.manager.ok("remove_person", person="S2")
    listed = shop.manager.ok("list_broken_shifts").data
    assert listed["total"] == 14
    # The two who are left work every day, so neither can turn from lates to earlies on Monday.
    assert shop.manager.ok("repair_roster").data["changed"] == 14 + 7
    shop.publish()
    assert len(shop.on_duty()) == 28
    assert "S2" not in shop.on_duty().values()
    assert shop.broken() == []


def test_a_rule_added_while_planning_ahead_leaves_published_weeks_alone(shop):
    three = {"kind": "max_shifts", "count": 3}
    reply = shop.manager.ok("set_constraint", rule=three)
    assert "This applies from Mon 21 Sep." in reply.text
    assert shop.manager.ok("set_constraint", rule=three).data["rule_ids"] == reply.data["rule_ids"]
    assert shop.broken() == []
    assert shop.manager.ok("solve_roster").data["status"] == "infeasible"
    assert shop.manager.ok("repair_roster", person="S1", date=day(2)).data["changed"] == 1
    assert "at most 3 shifts" in shop.manager.ok("list_constraints").text


def test_a_rule_dated_into_published_weeks_is_repaired_in_all_of_them(shop):
    six = {"kind": "max_shifts", "count": 6, "per": "period", "from_date": day(0)}
    shop.manager.ok("set_constraint", rule=six)
    assert len(shop.broken()) == 4
    assert shop.manager.ok("repair_roster").data["changed"] == 4
    shop.publish()
    weeks = [(number // 7, who) for (number, _shift), who in shop.on_duty().items()]
    assert max(map(weeks.count, weeks)) == 6


def test_hours_lowered_for_some_dates_come_back_after_them(shop):
    hours = {"kind": "hours", "people": ["S1"], "min": 40}
    [number] = shop.manager.ok("set_constraint", rule=hours).data["rule_ids"]
    fewer = hours | {"min": 8, "from_date": day(14), "until_date": day(20)}
    shop.manager.ok("set_constraint", id=number, rule=fewer)
    shop.manager.ok("set_constraint", rule={"kind": "preference", "people": ["S1"], "wants": False})
    for start, shifts in ((14, 1), (21, 5)):
        shop.manager.ok("set_period", start=day(start))
        shop.manager.ok("solve_roster")
        assert sum(each.person == "S1" for each in shop.manager.state.draft) == shifts


def test_a_rule_removed_while_planning_ahead_still_holds_in_published_weeks(shop):
    assert "until Sun 20 Sep" in shop.manager.ok("relax_constraint", id=1, how="remove").text
    assert shop.manager.ok("solve_roster").data["assignments"] == 0
    assert shop.manager.ok("repair_roster", person="S1", date=day(2)).data["changes"] == [
        "Wed 9 Sep, early: S1 off, S3 on."
    ]
    shop.manager.ok("relax_constraint", id=1, how="remove")
    assert 1 not in shop.manager.state.rules


def test_new_times_for_next_week_are_not_published_by_this_weeks_repair(shop):
    shop.manager.ok("set_shift", shift="early", start="07:00", end="14:00")
    shop.manager.ok("repair_roster", person="S1", date=day(2))
    shop.publish()
    assert [each.shifts[0].start.hour for each in shop.manager.state.published] == [6, 6]
    assert shop.on_duty()[2, "early"] == "S3"


def test_a_repair_is_not_published_after_a_rule_or_an_edit_has_broken_it(shop):
    shop.manager.ok("repair_roster", person="S2", date=day(6), until=day(7))
    shop.manager.ok("edit_roster", remove=[slot("S1", day(6), "late")])
    assert "publish_roster" not in shop.manager.tools()
    shop.manager.ok("repair_roster")
    shop.manager.ok("set_period", start=day(7))
    assert "publish_roster" in shop.manager.tools()
    shop.manager.ok("set_constraint", rule=never_late("S1"))
    assert "publish_roster" not in shop.manager.tools()


def test_an_illness_on_no_shift_needs_no_repair(shop):
    shop.manager.ok("set_constraint", rule={"kind": "time_off", "people": ["S3"], "days": [day(2)]})
    reply = shop.manager.ok("repair_roster")
    assert (reply.data["changed"], reply.data["periods"]) == (0, [])
    assert "publish_roster" not in shop.manager.tools()


def test_publishing_far_ahead_keeps_this_week(site_db):
    shop = Shop(start=today()).week("S1", "S2")
    shop.manager.ok("set_period", start=str(today() + timedelta(days=210)))
    assert len(shop.week("S1", "S2").manager.state.published) == 2
