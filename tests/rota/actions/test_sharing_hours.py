"""When there is more work than the contracts ask for, or less."""

import pytest

from handrail.actions import workbench_named
from rota.engine.staffing import curves
from rota.services.drafts import draft_of
from tests.rota.bistro import Bistro
from tests.rota.cast import MON, TUE, card, slot, template_form, upload
from tests.support import Agent, person

pytestmark = pytest.mark.usefixtures("site_db")


def shop(contracts):
    """Fourteen shifts of four hours."""
    boss = person("boss", "manager")
    page = Agent(boss, workbench_named("rota").create(boss, "New"), page=True)
    shifts = [{"name": "day", "start": "10:00", "end": "14:00", "needs": [{"people": 2}]}]
    form = template_form("cafe", jobs=[{"name": "cook"}], shifts=shifts)
    page.ok("start_from_template", **form)
    rows = (f"Invented {'ABCD'[at]},cook,{hours}" for at, hours in enumerate(contracts))
    page.ok("import_staff", file=upload("\n".join(["Name,Role,Contract hours", *rows])))
    assert page.ok("solve_roster", seconds=20).data["status"] == "optimal"
    return page, [4 * sum(a.person == who for a in page.state.draft) for who in page.state.people]


def test_extra_work_is_shared_in_step_with_contracts_and_is_flagged():
    page, hours = shop([4, 8, 12, 12])
    assert (hours[:2], sorted(hours[2:])) in [([8, 12], [16, 20]), ([4, 12], [20, 20])]
    assert "Far from their contract hours" in " ".join(card(page("publish_roster")))
    assert 'id="far-from-contract"' in page.client.get(page.document.get_absolute_url()).text


def test_a_templates_even_share_does_not_pull_against_contracts():
    page, hours = shop([4, 20, 16, 16])
    assert hours == [4, 20, 16, 16]
    assert not draft_of(page.state).verdict.breaches
    assert "Far from" not in " ".join(card(page("publish_roster")))


def test_each_days_chart_shows_who_is_at_work_over_the_whole_axis():
    bistro = Bistro()
    bistro.rule(role="server", min=1, from_time="19:00", to_time="21:00", days=[TUE])
    bistro.edit(slot("S3", MON, "dinner"))
    state = bistro.page.state
    problem = draft_of(state).problem
    monday = next(curves(problem, state.draft, problem.grid()))
    assert [((s.end - s.start) // 60, s.on, s.needed) for s in monday.steps] == [
        *((2, 0, 1), (3, 0, 0), (4, 1, 0))
    ]


def test_balances_include_the_leave_year_that_is_being_planned():
    bistro = Bistro()
    bistro.row("S1").update(allowance=28)
    bistro.show_private()
    assert "31 Dec 2037" in bistro.html(tab="requests")


def test_wages_are_shown_with_their_currency():
    bistro = Bistro()
    bistro.edit(slot("S3", MON, "dinner"))
    bistro.page.ok("set_currency", currency="£")
    assert bistro.page.state.current
    bistro.show_private()
    assert "Wages (£)" in bistro.html()
