"""From rules to a published week, through the manager's tools."""

import pytest
from django.core import mail

from handrail.approvals.models import Approval
from rota.models import Notice
from tests.rota.cast import FRI, MON, THU, TUE, Cafe, slot
from tests.support import decide, rules


@pytest.fixture
def cafe(site_db):
    return Cafe()


def test_the_cafe_is_solved_and_tools_appear_as_they_can_be_used(cafe):
    later = {"inspect_schedule", "publish_roster", "explain_conflict", "start_next_week"}
    assert not later & set(cafe.manager.tools())

    data = cafe.manager.ok("solve_roster").data
    assert (data["status"], data["objective"], data["assignments"]) == ("optimal", 28.42, 42)
    assert later & set(cafe.manager.tools()) == {"inspect_schedule", "publish_roster"}

    cafe.manager.ok("set_constraint", rule={"kind": "max_weekends", "count": 1})
    assert rules(cafe.manager("publish_roster")) == ["absent"]


def test_a_clash_is_explained_and_the_chosen_rule_gives_way(cafe):
    manager = cafe.impossible().manager
    before = manager.state
    reply = manager.ok("explain_conflict")

    clashing = reply.data["rules"]
    assert (len(clashing), reply.data["minimal"]) == (6, True)
    assert [each["rule"] for each in clashing if each["enough_alone"]] == [4, 5, 25, 26, 34]
    assert reply.text.count("- Rule ") == 6
    assert manager.state == before

    manager.ok("relax_constraint", id=26, how="smallest")
    assert "explain_conflict" not in manager.tools()
    assert manager.ok("solve_roster").data["status"] == "optimal"


def test_a_declined_publication_changes_nothing(cafe):
    cafe.row("S2").update(email="tom@example.org")
    before = cafe.drafted().manager.state
    assert decide(cafe.manager("publish_roster"), approve=False).status == "declined"
    assert (cafe.manager.state, mail.outbox, Notice.objects.count()) == (before, [], 0)
    assert cafe.tom.ok("my_shifts").data["shifts"] == []


def test_an_edit_while_the_card_is_open_voids_it(cafe):
    parked = cafe.drafted().manager("publish_roster")
    cafe.manager.ok("edit_roster", add=[slot("S2", TUE, "mid")])
    assert decide(parked).status != "ok"
    assert cafe.manager.state.published == []


def test_a_hand_edit_that_breaks_a_rule_is_kept_but_cannot_be_published(cafe):
    reply = cafe.drafted().manager.ok("edit_roster", add=[slot("S3", MON, "open")])
    assert any("[rule 27]" in line for line in reply.data["broken"])
    assert "publish_roster" not in cafe.manager.tools()


def test_a_repair_changes_one_shift_and_only_those_two_are_told(cafe):
    for number in range(1, 11):
        cafe.row(f"S{number}").update(email=f"s{number}@example.org")
    cafe.published()
    assert len(mail.outbox) == 10
    mail.outbox.clear()

    reply = cafe.manager.ok("repair_roster", person="S4", date=TUE)
    assert reply.data["changed"] == 1
    assert reply.data["changes"][0].startswith("Tue 8 Sep, mid: S4 off, ")
    parked = cafe.manager("publish_roster")
    warning, *changes = Approval.objects.get(call=parked.data["call"]).card.changes
    assert warning.startswith("Far from their contract hours: ")
    assert changes == reply.data["changes"]

    decide(parked)
    bodies = {message.to[0]: message.body for message in mail.outbox}
    assert len(bodies) == 2
    assert "No longer yours:\n  Tue 8 Sep: mid, 12:00–19:00" in bodies["s4@example.org"]


def test_mail_that_fails_is_kept_and_can_be_sent_again(cafe, monkeypatch):
    def refuse(self):
        raise OSError

    cafe.row("S2").update(email="tom@example.org")
    with monkeypatch.context() as patch:
        patch.setattr(mail.EmailMessage, "send", refuse)
        cafe.published()
    assert "were not sent: 1" in cafe.page.client.get(cafe.document.get_absolute_url()).text

    cafe.page.ok("resend_mail")
    assert ([message.to for message in mail.outbox], Notice.objects.count()) == (
        [["tom@example.org"]],
        0,
    )


def test_why_not_names_the_blocking_rule_or_the_price(cafe):
    manager = cafe.drafted().manager
    blocked = manager.ok("why_not", **slot("S3", FRI, "close"))
    assert blocked.data["possible"] == "no"
    assert "Rule 27" in blocked.text
    priced = manager.ok("why_not", **slot("S1", MON, "close"))
    assert (priced.data["possible"], priced.data["least_extra_cost"]) == ("yes", 2)


def test_a_pin_binds_edits_and_lifting_it_needs_an_approval(cafe):
    manager, pinned = cafe.manager, slot("S8", THU, "open")
    number = manager.ok("pin_shift", **pinned).data["rule_ids"][0]
    assert rules(manager("edit_roster", remove=[pinned])) == ["pin"]
    for tool, arguments in {
        "pin_shift": {**pinned, "release": True},
        "relax_constraint": {"id": number},
        "remove_person": {"person": "S8"},
        "undo_to": {"version": 1},
    }.items():
        assert decide(manager(tool, **arguments), approve=False).status == "declined"


def test_rest_and_recurring_rules_carry_into_the_next_week(cafe):
    cafe.manager.ok("set_constraint", rule={"kind": "time_off", "people": ["S3"], "days": [THU]})
    assert cafe.published().manager.ok("start_next_week").data["start"] == "2037-09-14"
    assert cafe.manager.ok("list_constraints").data["total"] == 33

    cafe.manager.ok("solve_roster")
    cafe.manager.ok("pin_shift", **slot("S1", "2037-09-14", "open"))
    assert cafe.manager.ok("solve_roster").data["status"] == "infeasible"
    assert 8 in [each["rule"] for each in cafe.manager.ok("explain_conflict").data["rules"]]


def test_an_edit_on_the_last_day_of_a_wednesday_week_is_kept(cafe):
    cafe.manager.ok("set_period", start="2037-09-09")
    cafe.manager.ok("edit_roster", add=[slot("S1", "2037-09-15", "open")])
    (kept,) = cafe.manager.ok("inspect_schedule").data["assignments"]
    assert (kept["day"], kept["date"]) == (6, "2037-09-15")


def test_the_week_after_the_53rd_is_the_first_of_the_next_year(cafe):
    assert "2026-W53" in cafe.manager.ok("set_period", start="2026-12-28").text
    cafe.manager.ok("solve_roster")
    decide(cafe.manager("publish_roster"))
    assert "2027-W01, from 2027-01-04" in cafe.manager.ok("start_next_week").text


def test_a_period_cannot_overlap_a_published_one(cafe):
    assert rules(cafe.published().manager("set_period", start="2037-09-03")) == ["published"]


def test_a_draft_that_is_reopened_loses_whoever_left_meanwhile(cafe):
    cafe.drafted().manager.ok("set_period", start="2037-09-14")
    cafe.manager.ok("remove_person", person="S3")
    assert cafe.manager.ok("set_period", start=MON).data["assignments"] == 40
