"""Finding the way between periods."""

from datetime import timedelta

import pytest

from tests.rota.cast import today
from tests.rota.shop import Shop, day

pytestmark = pytest.mark.usefixtures("site_db")


def test_the_page_turns_between_published_periods():
    shop = Shop().week("S1", "S2").week("S1", "S2")
    assert ("Earlier" in shop.html(), "Later ›" in shop.html()) == (True, False)
    shop.page.ok("set_period", start=day(0))
    html = shop.html()
    assert "Later ›" in html
    assert "Start the next period</button>" not in html
    assert 'id="passed"' not in html


def test_a_rota_that_was_left_for_a_month_leads_back_to_today():
    shop = Shop(start=today() - timedelta(days=28)).week("S1", "S2")
    assert "no published roster: 7" in shop.page.client.get("/").text
    assert str(today()) in shop.html().partition('id="passed"')[2].partition("Go to today")[0]
