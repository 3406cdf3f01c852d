"""What is published, what the draft says and what people are told agree."""

import pytest
from django.core import mail

from rota.models import Notice
from tests.rota.cast import TUE, Cafe, card, slot
from tests.support import decide, rules


@pytest.fixture
def cafe(site_db):
    return Cafe()


def test_with_no_mail_server_nothing_counts_as_sent(cafe, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    cafe.row("S2").update(email="tom@example.org")
    parked = cafe.drafted().manager("publish_roster")
    assert "no mail server" in card(parked)[0]
    assert "no mail server" in decide(parked).text
    assert "were not sent: 1" in cafe.html()

    cafe.page.ok("discard_mail")
    assert Notice.objects.count() == 0


def test_the_card_names_those_who_have_no_address(cafe):
    for number in range(1, 9):
        cafe.row(f"S{number}").update(email=f"s{number}@example.org")
    assert "no email address for S9, S10." in card(cafe.drafted().manager("publish_roster"))[0]


def test_mail_names_colleagues(cafe):
    cafe.row("S2").update(email="tom@example.org")
    cafe.published().manager.ok("set_swap_policy", need_manager=True)
    offer = cafe.staff("S4").ok("offer_swap", date=TUE, shift="mid").data["offer"]
    cafe.tom.ok("accept_swap", offer=offer)
    cafe.manager.ok("decide_swap", offer=offer, allow=False)
    assert "Jonas Berg offers mid on Tue 8 Sep. Taken by Tom Reilly." in mail.outbox[-1].body


def swap_tuesdays_mid(cafe):
    offer = cafe.staff("S4").ok("offer_swap", date=TUE, shift="mid").data["offer"]
    cafe.tom.ok("accept_swap", offer=offer)


def test_a_swap_reaches_a_draft_that_was_being_edited(cafe):
    edit = {"remove": [slot("S4", TUE, "mid")], "add": [slot("S5", TUE, "mid")]}
    cafe.published().manager.ok("edit_roster", **edit)
    swap_tuesdays_mid(cafe)
    state = cafe.manager.state
    assert set(state.publication.roster) < set(state.draft)
    assert {each.person for each in set(state.draft) - set(state.publication.roster)} == {"S5"}


def test_a_card_that_would_reverse_a_swap_says_so(cafe):
    swap_tuesdays_mid(cafe.published())
    cafe.manager.ok("edit_roster", remove=[slot("S2", TUE, "mid")], add=[slot("S4", TUE, "mid")])
    assert any("reverses a swap" in line for line in card(cafe.manager("publish_roster")))


def test_new_availability_spares_published_shifts_and_binds_the_next_week(cafe):
    cannot = [{"day": day, "shifts": ["close"]} for day in ("mon", "tue")]
    reply = cafe.published().tom.ok("set_availability", cannot=cannot)
    assert "To be free on Mon 7 Sep, ask" in reply.text
    assert cafe.manager.ok("describe_roster").data["broken"] == []
    assert "Breaks rules" not in cafe.html()

    cafe.manager.ok("start_next_week")
    cafe.manager.ok("edit_roster", add=[slot("S2", "2037-09-14", "close")])
    lines = cafe.manager.ok("inspect_schedule", person="S2").data["breaches"]
    assert any("[rule 34]" in line for line in lines)


def test_wages_say_whom_they_leave_out(cafe):
    cafe.drafted().show_private()
    assert "in part" not in cafe.html()
    cafe.row("S3").update(pay=None)
    cafe.row("S4").update(pay=0)
    html = cafe.html()
    assert "Wages, in part" in html
    assert "no pay on record: Mei Tanaka." in html


def test_a_budget_is_not_called_kept_while_someone_has_no_pay(cafe):
    cafe.row("S3").update(pay=None)
    cafe.page.ok("set_wage_budget", amount=9000)
    assert rules(cafe.manager("solve_roster")) == ["pay"]
    assert any(
        "cannot be checked" in line for line in card(cafe.drafted().manager("publish_roster"))
    )


def test_the_proof_is_not_put_as_one_about_wages(cafe):
    cafe.manager.ok("solve_roster")
    html = cafe.html()
    assert "28.42 in penalty points (not wages)" in html
    assert "costs less" not in html.partition('id="headline"')[2].partition("</p>")[0]
