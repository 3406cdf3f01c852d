"""What staff are told about their time off stays true."""

import pytest
from django.core import mail

from rota.engine import what_if
from tests.rota.cast import FRI, SUN, TUE, WED, Cafe
from tests.support import rules


@pytest.fixture
def cafe(site_db):
    cafe = Cafe()
    cafe.row("S2").update(email="tom@example.org")
    return cafe


def grant(cafe, **days):
    request = cafe.tom.ok("request_time_off", **days).data["request"]
    granted = cafe.manager.ok("decide_time_off", request=request, grant=True)
    mail.outbox.clear()
    return granted


def standing(cafe):
    return cafe.tom.ok("my_shifts").data["time_off"][0].partition(": ")[2]


ONLY_TUESDAY = {"kind": "time_off", "people": ["S2"], "days": [TUE]}


@pytest.mark.parametrize(
    ("tool", "arguments", "now"),
    [
        ("relax_constraint", {"id": 34, "how": "remove"}, "taken back"),
        ("relax_constraint", {"id": 34, "how": "soften"}, "taken back"),
        ("set_constraint", {"id": 34, "rule": {**ONLY_TUESDAY, "people": ["S3"]}}, "taken back"),
        ("set_constraint", {"id": 34, "rule": ONLY_TUESDAY}, "taken back for Wed 9 Sep"),
        ("undo_to", {"version": 1}, "waiting"),
    ],
)
def test_a_grant_ends_with_its_rule_and_both_sides_are_told(cafe, tool, arguments, now):
    grant(cafe, date=TUE, until=WED)
    reply = cafe.manager.ok(tool, **arguments)
    assert f"is now {now}." in reply.text
    assert standing(cafe) == f"{now}."
    assert [(each.to, f"is {now}." in each.body) for each in mail.outbox] == [
        (["tom@example.org"], True)
    ]


def test_the_smallest_relaxation_takes_a_grant_back_and_undo_restores_it(cafe):
    grant(cafe, date=FRI)
    version = cafe.manager.ok("solve_roster").version
    cafe.manager.ok("explain_conflict")
    cafe.manager.ok("relax_constraint", id=34, how="smallest")
    assert standing(cafe) == "taken back."
    cafe.manager.ok("undo_to", version=version)
    assert (standing(cafe), len(mail.outbox)) == ("granted.", 2)


def test_relaxing_another_rule_tells_nobody(cafe):
    grant(cafe, date=TUE, shifts=["open"])
    cafe.manager.ok("relax_constraint", id=26, how="remove")
    assert (standing(cafe), mail.outbox) == ("granted.", [])


def test_time_off_from_a_shift_that_is_gone_cannot_be_granted(cafe):
    cafe.manager.ok("set_shift", shift="night", start="22:00", end="06:00")
    request = cafe.tom.ok("request_time_off", date=TUE, shifts=["night"]).data["request"]
    cafe.manager.ok("remove_shift", shift="night")
    assert rules(cafe.manager("decide_time_off", request=request, grant=True)) == ["unknown_shift"]


def test_a_number_of_changes_is_given_only_when_it_is_the_fewest(cafe, monkeypatch):
    amara = cafe.published().staff("S1")
    assert "with 1 change to published" in amara.ok("request_time_off", date=SUN).text

    real = what_if.try_rule
    unproved = {"fewest": False}
    monkeypatch.setattr(
        what_if, "try_rule", lambda *a, **k: real(*a, **k).model_copy(update=unproved)
    )
    text = amara.ok("request_time_off", date=TUE).text
    assert text.startswith("Possible: a roster can allow it.\nTime ran out")
