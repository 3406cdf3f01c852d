"""What has been worked stays as it was published."""

from datetime import timedelta

import pytest

from rota.demo.cafe import cafe as cafe_problem
from rota.engine.problem import Baseline
from rota.engine.solve import solve, verify
from rota.formats.roster_file import read_roster_file
from tests.rota.cast import Cafe, card, slot, today
from tests.support import decide, rules


def open_week(start):
    """Published with S1 on every day's open, which no solve would choose."""
    cafe = Cafe(start)
    for number in cafe.manager.state.rules:
        cafe.manager.ok("relax_constraint", id=number, how="remove")
    cafe.manager.ok("set_constraint", rule={"kind": "coverage", "shifts": ["open"], "min": 1})
    days = [str(start + timedelta(days=day)) for day in range(7)]
    cafe.manager.ok("edit_roster", add=[slot("S1", day, "open") for day in days])
    assert decide(cafe.manager("publish_roster")).status == "ok"
    dislike = {"kind": "preference", "people": ["S1"], "wants": False}
    cafe.manager.ok("set_constraint", rule=dislike)
    return cafe


@pytest.fixture
def under_way(site_db):
    return open_week(today() - timedelta(days=3))


def test_a_solve_keeps_the_days_worked_and_improves_the_rest(under_way):
    assert under_way.manager.ok("solve_roster").data["status"] == "optimal"
    days = {each.day for each in under_way.manager.state.draft if each.person == "S1"}
    assert days - {3} == {0, 1, 2}  # Day 3 is today, whose open may have begun.

    export = under_way.page.client.get(f"{under_way.document.get_absolute_url()}export/roster.json")
    file = read_roster_file(export.content)
    assert verify(file.problem, file.roster, file.receipt).verified


@pytest.mark.parametrize("tool", ["solve_roster", "repair_roster"])
def test_days_worked_that_break_a_newer_rule_do_not_stop_the_rest(under_way, tool):
    manager = under_way.manager
    manager.ok("set_constraint", rule={"kind": "max_shifts", "people": ["S1"], "count": 1})
    manager.ok("set_constraint", rule={"kind": "coverage", "shifts": ["mid"], "min": 1})
    reply = manager.ok(tool)
    assert reply.data["status"] == "optimal"
    assert "Days that have passed break hard rules" in reply.text
    assert {each.day for each in manager.state.draft if each.person == "S1"} - {3} == {0, 1, 2}
    assert {each.day for each in manager.state.draft if each.shift == "mid"} - {3} == {4, 5, 6}
    assert decide(manager("publish_roster")).status == "ok"


@pytest.mark.parametrize("tool", ["solve_roster", "repair_roster"])
def test_days_that_a_leaver_worked_stay_on_the_record(under_way, tool):
    manager = under_way.manager
    manager.ok("remove_person", person="S1")
    assert manager.ok(tool).data["status"] == "optimal"
    export = under_way.page.client.get(f"{under_way.document.get_absolute_url()}export/roster.json")
    file = read_roster_file(export.content)
    assert verify(file.problem, file.roster, file.receipt).verified
    assert decide(manager("publish_roster")).status == "ok"
    roster = manager.state.publication.roster
    assert {each.day for each in roster if each.person == "S1"} - {3} == {0, 1, 2}
    assert len(roster) == 7
    assert "Optimal" in under_way.html()


def test_a_shift_that_has_begun_today_is_kept_and_a_later_one_is_free():
    problem = cafe_problem()
    best = solve(problem).roster
    spare = min({p.id for p in problem.people} - {each.person for each in best if each.day == 0})
    extra = [
        best[0].model_copy(update={"person": spare, "day": 0, "shift": s})
        for s in ("open", "close")
    ]
    only_cover = problem.with_rules(without=set(problem.rules) - {1, 2, 3})
    baseline = Baseline(roster=(*best, *extra), begun=("open",), stay_close=False)
    roster = solve(only_cover.model_copy(update={"baseline": baseline})).roster
    opening = {each for each in baseline.roster if (each.day, each.shift) == (0, "open")}
    assert {each for each in roster if (each.day, each.shift) == (0, "open")} == opening
    assert (len(opening), len(roster)) == (3, 43)


def test_a_solve_that_days_have_overtaken_cannot_be_published(site_db, monkeypatch):
    cafe = open_week(today() + timedelta(days=1))
    cafe.manager.ok("solve_roster")
    monkeypatch.setattr(
        "rota.services.drafts.first_open_day", lambda state, now: today() + timedelta(days=3)
    )
    assert rules(cafe.manager("publish_roster")) == ["past"]


def test_correcting_a_past_day_by_hand_is_named_on_the_card(under_way):
    under_way.manager.ok("edit_roster", add=[slot("S2", str(today() - timedelta(days=1)), "mid")])
    assert any(
        "days that have passed" in line for line in card(under_way.manager("publish_roster"))
    )


def test_opening_a_past_week_does_not_make_its_shifts_upcoming(site_db):
    start = today() - timedelta(days=21)
    cafe = open_week(start)
    amara = cafe.staff("S1")
    assert amara.ok("my_shifts").data["shifts"] == []
    assert rules(amara("offer_swap", date=str(start), shift="open")) == ["past"]
    assert 'class="chip' not in cafe.html(cafe.staff("S1", page=True))
