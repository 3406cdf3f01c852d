"""A ward on which leave takes away all but one of those who can be in charge."""

import pytest

from handrail.actions import workbench_named
from rota.engine.search.threads import SearchResult
from rota.engine.solve import solve
from rota.services.drafts import draft_of
from tests.rota.bistro import Bistro
from tests.rota.cast import MON, TUE, WED, slot, template_form, upload
from tests.support import Agent, person

pytestmark = pytest.mark.usefixtures("site_db")
SHORT = "On Wed 9 Sep, cover for long day and night (nurse in charge) needs 2 people, and 1 can"


def test_counting_heads_warns_at_booking_and_needs_no_search(monkeypatch):
    boss = person("boss", "manager")
    page = Agent(boss, workbench_named("rota").create(boss, "Ward"), page=True)
    page.ok("start_from_template", **template_form("ward", days=14))
    jobs = ["nurse in charge"] * 3 + ["nurse", "healthcare assistant"] * 4
    rows = (f"Invented {at},{job}" for at, job in enumerate(jobs))
    page.ok("import_staff", file=upload("\n".join(["Name,Role", *rows])))
    assert "can work" not in page.ok("book_leave", person="S1", date=TUE, until=WED).text
    assert SHORT in page.ok("book_leave", person="S2", date=WED).text
    assert SHORT in page.client.get(page.document.get_absolute_url()).text
    monkeypatch.setattr("rota.engine.solve.warm_up", lambda *_args: None)
    monkeypatch.setattr("rota.engine.solve.search", lambda *_args: SearchResult())
    assert page.state.period.days == 14
    assert solve(draft_of(page.state).problem).status == "infeasible"


def test_the_fewest_gaps_are_offered_after_a_solve_that_found_nothing(monkeypatch):
    bistro = Bistro()
    with monkeypatch.context() as patch:
        patch.setattr("rota.engine.solve.search", lambda *_args: SearchResult())
        assert bistro.page.ok("solve_roster").data["status"] == "timeout"
    assert "(timeout)" not in bistro.html().partition('id="headline"')[2].partition("</p>")[0]
    assert bistro.page.ok("solve_with_gaps").text.startswith("There is no gap")


def test_changes_are_listed_in_the_days_order_and_say_what_a_role_was():
    bistro = Bistro()
    cook, server = (slot("S2", MON, "dinner") | {"role": role} for role in ("cook", "server"))
    bistro.edit(cook, slot("S3", MON, "lunch"))
    added = server, slot("S1", MON, "dinner"), slot("S4", MON, "lunch")
    text = bistro.edit(*added, remove=[cook, slot("S3", MON, "lunch")]).text
    assert (
        "Mon 7 Sep, lunch: S3 (server) off, S4 (server) on.\n"
        "Mon 7 Sep, dinner: S1 (cook) on; S2 now server, was cook."
    ) in text
