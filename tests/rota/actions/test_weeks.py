"""A rota's weeks, and the periods around the one being planned, through its tools."""

from datetime import date, timedelta

import pytest

from rota.workbench import rota
from tests.rota.cast import slot
from tests.support import Agent, decide, person


@pytest.fixture
def manager(site_db):
    boss = person("boss", "manager")
    agent = Agent(boss, rota.create(boss, "Shop"), page=True)
    agent.ok("set_shift", shift="day", start="09:00", end="17:00")
    agent.ok("edit_staff_details", name="Ana")
    return agent


def plan(manager, start, days, worked, **more):
    """The hard rules that are broken by working on these days of the period."""
    manager.ok("set_period", start=start, days=days, time_zone="Europe/London", **more)
    dates = [str(date.fromisoformat(start) + timedelta(day)) for day in worked]
    return manager.ok("edit_roster", add=[slot("S1", each, "day") for each in dates]).data["broken"]


def publish(manager):
    assert decide(manager("publish_roster")).status == "ok"


def test_months_share_the_week_between_them_in_both_directions(manager):
    manager.ok("add_rule_pack", pack="uk_under_18")
    assert plan(manager, "2038-03-01", 31, [30]) == []
    publish(manager)
    assert plan(manager, "2038-04-01", 30, [0, 1, 2, 3]) == []
    publish(manager)
    assert "48 hours from Mon 29 Mar to Sun 4 Apr" in plan(manager, "2038-03-01", 31, [28])[0]


def test_the_first_published_week_fixes_the_weekday_until_the_manager_changes_it(manager):
    manager.ok("set_constraint", rule={"kind": "max_shifts", "count": 2})
    assert plan(manager, "2038-03-03", 7, [5, 6]) == []
    publish(manager)
    assert plan(manager, "2038-03-10", 3, [0]) == []
    (text,) = plan(manager, "2038-03-10", 3, [1], week_start="mon")
    assert "4 shifts from Mon 8 Mar to Sun 14 Mar" in text


def test_a_start_date_binds_and_the_page_can_clear_it(manager):
    manager.ok("set_person", person="S1", start_date="2038-03-03")
    assert "does not start until Wed 3 Mar" in plan(manager, "2038-03-01", 7, [0])[0]
    assert manager.ok("set_person", person="S1", skills=["bar"]).data["broken"]
    assert manager.ok("edit_staff_details", person="S1", name="Ana").data["broken"] == []
