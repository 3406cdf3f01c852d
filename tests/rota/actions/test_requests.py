"""The window for requests, availability that waits, and telling whoever must act."""

from datetime import timedelta

import pytest
from django.core import mail

from handrail.jobs.models import Job
from rota.models import Notice
from tests.rota.cast import today
from tests.rota.shop import Shop, day
from tests.support import rules

NO_SUNDAYS = [{"day": "sun", "shifts": ["early", "late"]}]


@pytest.fixture
def shop(site_db):
    shop = Shop()
    shop.manager.user.email = "boss@example.org"
    shop.manager.user.save()
    for number in (1, 2, 3):
        shop.row(f"S{number}").update(email=f"s{number}@example.org")
    return shop


def home(agent):
    return agent.client.get("/").text


def test_time_off_can_be_asked_for_only_within_the_window(site_db):
    shop = Shop(start=today() + timedelta(days=3))
    shop.manager.ok("set_request_policy", close_days=10, ahead_days=30)
    worker = shop.staff("S1", page=True)
    ahead = {days: str(today() + timedelta(days=days)) for days in (9, 10, 30, 31)}
    for days in (9, 31):
        assert rules(worker("request_time_off", date=ahead[days])) == ["window"]
    for days in (10, 30):
        worker.ok("request_time_off", date=ahead[days])
    worker.ok("request_time_off", date=ahead[9], kind="sick")
    assert "Requests for earlier days have closed." in shop.html(worker)


def test_availability_binds_nothing_until_the_manager_allows_it(shop):
    shop.manager.ok("set_request_policy", availability_needs_manager=True)
    worker = shop.staff("S1", page=True)
    assert worker.ok("set_availability", cannot=NO_SUNDAYS).data["waiting"]
    assert len(shop.manager.state.rules) == 3
    assert "Availability to allow: 1" in home(shop.page)
    assert "S1 is unavailable on Sundays." in shop.html(tab="requests")
    assert "waits for the manager" in shop.html(worker)
    assert shop.manager.ok("list_requests").data["availability"] == ["S1"]

    shop.manager.ok("decide_availability", person="S1", allow=True)
    assert shop.manager.state.rules[4].days == ("sun",)
    assert [each.to for each in mail.outbox] == [["boss@example.org"], ["s1@example.org"]]
    assert "Availability to allow" not in home(shop.page)


def test_a_refusal_or_saving_the_old_availability_keeps_it(shop):
    worker = shop.staff("S1")
    worker.ok("set_availability", cannot=NO_SUNDAYS)
    shop.manager.ok("set_request_policy", availability_needs_manager=True)
    before = shop.manager.state.rules
    worker.ok("set_availability")
    assert not worker.ok("set_availability", cannot=NO_SUNDAYS).data["waiting"]
    assert "decide_availability" not in shop.manager.tools()
    worker.ok("set_availability")
    shop.manager.ok("decide_availability", person="S1", allow=False)
    assert shop.manager.state.rules == before
    assert "The manager said no." in mail.outbox[-1].body


def test_the_manager_is_emailed_once_about_a_request_and_never_its_reason(shop):
    for _ in range(2):
        shop.staff("S1").ok("request_time_off", date=day(2), reason="Dentist")
    [letter] = mail.outbox
    assert letter.to == ["boss@example.org"]
    assert "S1 asks for time off: Wed 9 Sep." in letter.body
    assert "Dentist" not in letter.body


def test_with_no_mail_server_no_letter_to_the_manager_piles_up(shop, settings):
    settings.EMAIL_BACKEND = "django.core.mail.backends.filebased.EmailBackend"
    shop.staff("S1").ok("request_time_off", date=day(2))
    assert not Notice.objects.exists()
    assert "Requests for time off: 1" in home(shop.page)


def test_an_offered_trade_is_told_to_the_colleague_and_then_to_the_manager(shop):
    shop.week("S1", "S2").manager.ok("set_swap_policy", need_manager=True)
    mail.outbox.clear()
    offer = shop.staff("S1").ok("offer_swap", date=day(2), shift="early", to="S3").data["offer"]
    taker = shop.staff("S3", page=True)
    assert "Swaps offered to you: 1" in home(taker)
    assert "Swaps offered to you" not in home(shop.staff("S2", page=True))
    taker.ok("accept_swap", offer=offer)
    assert [each.to for each in mail.outbox] == [["s3@example.org"], ["boss@example.org"]]
    assert "Swaps offered to you" not in home(taker)


def test_a_worker_judges_offers_and_the_page_only_shows_what_it_found(shop):
    shop.week("S1", "S2").staff("S1").ok("offer_swap", date=day(2), shift="early")
    worker = shop.staff("S2", page=True)
    assert "Check which I can take" in shop.html(worker)
    for _ in range(2):
        assert not worker.ok("list_swaps").data["offers"][0]["can_take"]
    assert Job.objects.filter(task="judge_offers").count() == 1
    assert "You cannot take it." in shop.html(worker)

    shop.manager.ok("set_period", start=day(0))
    for number in (2, 3):
        shop.manager.ok("relax_constraint", id=number, how="remove")
    assert "You cannot take it." not in shop.html(worker)
    assert worker.ok("list_swaps").data["offers"][0]["can_take"]
