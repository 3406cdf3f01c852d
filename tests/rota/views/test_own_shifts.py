"""A manager who is on the rota sees their own shifts."""

from tests.rota.cast import Cafe


def test_only_a_linked_manager_has_a_tab_with_their_shifts_and_calendar(db):
    cafe = Cafe().published()
    assert "tab=own_shifts" not in cafe.html()
    cafe.row("S3").update(account=cafe.manager.user)
    html = cafe.html(tab="own_shifts")
    assert "<strong>Sat 12 Sep</strong> mid" in html
    assert "Get a calendar address" in html
