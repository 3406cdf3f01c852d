"""Contracts, leave, birthdays, gaps and long conflicts, through the tools and the page."""

import json
from datetime import date, timedelta

import pytest

from handrail.actions.worker import work
from rota.engine import explain
from rota.engine.search.threads import SearchResult
from rota.models import BirthDate, Explanation
from rota.services import explaining
from rota.services.drafts import draft_of
from tests.rota.cast import FRI, MON, MONDAY, SUN, THU, TUE, WED, Cafe, card, slot, upload
from tests.support import decide, rules


@pytest.fixture
def cafe(site_db):
    return Cafe()


def kinds(cafe):
    return [rule.kind for rule in cafe.manager.state.rules.values()]


def details(cafe, who, **fields):
    name, skills = cafe.row(who).get().name, cafe.manager.state.people[who].skills
    return cafe.page.ok(
        "edit_staff_details", person=who, name=name, skills=",".join(skills), **fields
    )


def export(cafe, name):
    return cafe.page.client.get(f"{cafe.document.get_absolute_url()}export/{name}").content


def test_a_stored_rota_is_offered_the_rule_and_a_new_contract_adds_it_once(cafe):
    assert "Aim at contract hours" in cafe.html()
    (step,) = (s for s in cafe.manager.ok("describe_roster").next if s.tool == "set_constraint")
    assert step.arguments == {"rule": {"kind": "contract_hours", "people": [], "tolerance": 1}}
    cafe.manager.ok("set_person", person="S1", contract_hours=40, skills=["keyholder"])
    assert "contract_hours" not in kinds(cafe)
    assert "soft, weight 1" in cafe.manager.ok("set_person", person="S7", contract_hours=16).text
    cafe.manager.ok("set_person", person="S8", contract_hours=8)
    assert kinds(cafe).count("contract_hours") == 1
    assert "Aim at contract hours" not in cafe.html()


def test_the_grid_shows_hours_against_the_contract_less_leave(cafe):
    assert '<span class="handle"> / 16</span>' in cafe.drafted().html()
    cafe.manager.ok("book_leave", person="S3", date=MON)
    assert '<span class="handle"> / 12.8</span>' in cafe.html()


def test_a_last_day_cannot_be_before_the_start_and_ends_access(cafe):
    refused = cafe.manager("set_person", person="S2", start_date=TUE, end_date=MON)
    assert rules(refused) == ["date"]
    cafe.manager.ok("set_person", person="S2", end_date="2020-01-31")
    assert cafe.tom("my_shifts").status == "refused"


def left(cafe):
    return cafe.tom.ok("my_shifts").data["allowance"][-1].partition(": ")[2]


def test_annual_leave_draws_on_the_allowance_and_comes_back(cafe):
    details(cafe, "S2", contract_hours=40, allowance=4)
    request = cafe.tom.ok("request_time_off", date=MON, until=THU).data["request"]
    assert left(cafe) == "4 of 4 days left. Days asked for and not yet answered: 4."
    cafe.manager.ok("decide_time_off", request=request, grant=True)
    assert left(cafe) == "0 of 4 days left."
    assert "Days left" in cafe.html(cafe.staff("S2", page=True))
    assert "beyond the allowance: 1." in cafe.manager.ok("book_leave", person="S2", date=FRI).text
    before = cafe.manager.ok("book_leave", person="S2", date=TUE, until=WED, kind="sick").version
    assert left(cafe) == "1 of 4 days left."
    cafe.manager.ok("undo_to", version=before - 2)
    assert left(cafe) == "0 of 4 days left."
    assert cafe.manager.ok("list_requests").data["time_off"] == []


def test_a_day_off_uses_nothing_and_leave_with_no_kind_is_named(cafe):
    details(cafe, "S2", contract_hours=40, allowance=28, start_date="2037-07-02")
    cafe.manager.ok("book_leave", person="S2", date=MON, kind="day_off")
    cafe.manager.ok("set_constraint", rule={"kind": "time_off", "people": ["S2"], "days": [WED]})
    assert left(cafe).startswith("14.5 of 14.5 days left. Days of leave with no kind")
    assert draft_of(cafe.manager.state).problem.grid().leave["S2"] == {2}
    cafe.manager.ok("set_leave_year", starts="2030-07-02")
    assert left(cafe).startswith("28 of 28")


def test_the_kind_of_leave_is_on_the_page_only_on_request(cafe):
    asked = cafe.tom.ok("request_time_off", date=TUE, kind="sick")
    replies = [asked, cafe.manager.ok("list_requests"), cafe.tom.ok("my_shifts")]
    replies.append(cafe.manager.ok("decide_time_off", request=asked.data["request"], grant=True))
    replies.append(cafe.manager.ok("book_leave", person="S4", date=WED, kind="sick"))
    stored = [list(rows.values()) for rows in (cafe.document.events, cafe.document.calls)]
    assert "sick" not in json.dumps([replies, stored], default=str).lower()
    assert "data-private>Sick leave" not in cafe.html(tab="requests")
    cafe.show_private()
    assert "data-private>Sick leave" in cafe.html(tab="requests")


@pytest.mark.parametrize("pack_first", [True, False])
def test_an_under_18s_rules_end_on_a_birthday_that_no_tool_gives(cafe, pack_first):
    def pack():
        cafe.manager.ok("add_rule_pack", pack="uk_under_18", people=["S5", "S7"])

    def born():
        return details(cafe, "S5", date_of_birth="2019-09-10")  # 18 on the Thursday.

    if pack_first:
        pack(), born()
    else:
        assert "Under 18, with no rules for young workers: S5." in born().text
        pack()

    def late(who, day):
        text = cafe.manager.ok(
            "edit_roster", add=[{"person": who, "date": day, "shift": "close"}]
        ).text
        broken = draft_of(cafe.manager.state).verdict.broken
        assert "2019" not in text
        where = (who,), ((date.fromisoformat(day) - MONDAY).days,)
        return any((b.people, b.days) == where and "kept free" in b.text for b in broken)

    assert (late("S5", TUE), late("S5", SUN), late("S7", SUN)) == (True, False, True)
    listed = cafe.manager.ok("list_constraints", person="S5")
    assert "It ends when they turn 18." in listed.text
    events = json.dumps(list(cafe.document.events.values_list("payload")))
    assert "09-10" not in events + listed.model_dump_json()
    assert "2019-09-10" not in cafe.html(tab="people")
    cafe.show_private()
    assert "2019-09-10" in cafe.html(tab="people")
    cafe.manager.ok("set_period", start=str(MONDAY + timedelta(days=7)))
    assert "turn 18" not in cafe.manager.ok("list_constraints", person="S5").text


def test_erasing_a_person_erases_their_date_of_birth(cafe):
    details(cafe, "S5", date_of_birth="2019-09-10")
    cafe.manager.ok("remove_person", person="S5")
    decide(cafe.page("erase_person", person="S5"))
    assert not BirthDate.objects.exists()


def test_a_staff_file_gives_contracts_and_leave_and_its_export_reads_back(cafe):
    file = upload(
        "Name,Contracted hours,Days per week,DOB,Leaving date,Holiday allowance,Leave,Days off\n"
        f"Ana Reyes,30,4,24/03/2019,31/12/2037,22.4,{MON};{TUE},{SUN}\n"
        "Bo Lin,,9,soon,,224,,\n"
    )
    preview = cafe.page.ok("preview_staff", file=file).text
    assert ("2019" in preview, preview.count("is not kept")) == (False, 3)
    assert "contract hours" in cafe.page.ok("import_staff", file=file).text
    ana = cafe.manager.state.people["S11"]
    assert (ana.days_a_week, ana.end_date) == (4, date(2037, 12, 31))
    assert draft_of(cafe.manager.state).problem.grid().leave["S11"] == {0, 1}
    exported, version = export(cafe, "staff.csv"), cafe.manager.ok("describe_roster").version
    assert b"2019-03-24" in exported
    assert cafe.page.ok("import_staff", file=upload(exported)).version == version


def test_many_rules_are_saved_together_or_not_at_all(cafe):
    good = [{"kind": "max_weekends", "count": 1}, {"kind": "min_days_off", "count": 2}]
    bad = [
        {"kind": "must_work", "people": ["S99"]},
        {"kind": "coverage", "min": 1, "shifts": ["x"]},
    ]
    refused = cafe.manager("set_constraints", rules=[*good, *bad], remove=[1])
    assert rules(refused) == ["unknown_person", "unknown_shift"]
    assert "`rules.2.people`" in refused.text
    saved = cafe.manager.ok("set_constraints", rules=good, remove=[1])
    assert (saved.data["rule_ids"], saved.version) == ([34, 35], refused.version + 1)
    assert 1 not in cafe.manager.state.rules


def test_a_week_that_cannot_be_covered_is_published_with_its_gap(cafe):
    assert "fewest gaps" in cafe.impossible().html()
    found = cafe.manager.ok("solve_with_gaps")
    (gap,) = found.data["gaps"]
    assert found.data["fewest"]
    assert gap.startswith("Fri 11 Sep")
    assert gap.endswith("1 person with the skill keyholder")
    assert cafe.manager("publish_roster").status == "refused"
    assert export(cafe, "gaps.csv").decode().splitlines()[1].startswith(FRI)
    cafe.manager.ok("accept_gaps")
    parked = cafe.manager("publish_roster")
    assert any(gap in line for line in card(parked))
    assert decide(parked).status == "ok"
    assert cafe.manager.ok("list_gaps").data["total"] == 1
    assert gap in cafe.html()


def test_an_illness_over_two_published_weeks_is_repaired_with_gaps(cafe):
    cafe.published().manager.ok("start_next_week")
    cafe.published()
    fridays = [FRI, str(MONDAY + timedelta(days=11))]
    cafe.manager.ok("set_constraint", rule={"kind": "time_off", "people": ["S2"], "days": fridays})
    assert cafe.manager.ok("repair_roster").data["status"] == "infeasible"
    listed = cafe.manager.ok("solve_with_gaps").data["gaps"]
    assert [each[:10] for each in listed] == ["Fri 11 Sep", "Fri 18 Sep"]
    assert decide(cafe.manager("publish_roster")).status == "ok"
    assert cafe.manager.ok("list_broken_shifts").data["total"] == 0
    assert cafe.manager.ok("list_gaps").data["total"] == 2


def test_staff_can_claim_an_accepted_gap_which_then_leaves_the_list(cafe):
    cafe.drafted().manager.ok("edit_roster", remove=[slot("S8", MON, "mid")])
    cafe.manager.ok("accept_gaps")
    decide(cafe.manager("publish_roster"))
    cafe.staff("S8").ok("claim_shift", date=MON, shift="mid")
    assert cafe.manager("list_gaps").status == "refused"


def test_gaps_do_not_help_when_other_rules_clash(cafe):
    cafe.manager.ok("set_constraint", rule={"kind": "must_work", "people": ["S6"], "days": [FRI]})
    cafe.manager.ok("solve_roster")
    assert rules(cafe.manager("solve_with_gaps")) == ["infeasible"]


def test_a_change_that_is_larger_than_needed_is_not_offered_while_the_search_goes_on(
    cafe, monkeypatch
):
    monkeypatch.setattr(explain, "_least_broken", lambda *_: SearchResult())
    monkeypatch.setattr(type(explaining.settle_conflict), "enqueue", lambda *_: None)
    away = {"kind": "time_off", "people": [f"S{n}" for n in range(1, 10)], "days": [SUN]}
    cover = {"kind": "coverage", "min": 2, "shifts": ["mid"]}
    cafe.manager.ok("set_constraints", rules=[cover, away], remove=list(range(1, 34)))
    cafe.manager.ok("solve_roster")
    assert "Still looking for the least change" in cafe.manager.ok("explain_conflict").text
    assert "Relax just this much" not in cafe.html()
    assert rules(cafe.manager("relax_constraint", id=34, how="smallest")) == ["relaxation"]

    monkeypatch.undo()
    explaining.settle_conflict.enqueue(0)
    work("long")
    way = cafe.manager.ok("explain_conflict").data["rules"][0]["relaxation"]
    assert way["smallest"]
    assert way["text"].count("mid shift") == 1
    assert "Relax just this much" in cafe.html()


def test_a_long_conflict_is_grouped_and_settled_in_the_background(cafe, monkeypatch):
    monkeypatch.setattr(explain, "SMALL_CELLS", 0)
    monkeypatch.setattr(explain, "PROMPT_SECONDS", 0)
    monkeypatch.setattr(type(explaining.settle_conflict), "enqueue", lambda *_: None)
    away = [{"kind": "time_off", "people": [f"S{n}"], "days": [SUN]} for n in range(1, 10)]
    cover = {"kind": "coverage", "min": 2, "shifts": ["mid"]}
    cafe.manager.ok("set_constraints", rules=[cover, *away], remove=list(range(1, 34)))
    cafe.manager.ok("solve_roster")
    first = cafe.manager.ok("explain_conflict")
    assert first.data["settling"]
    assert "- 9 rules of the kind “Time off”" in first.text
    assert "0 of 10 are known" in cafe.html()
    assert explaining.settle_conflict.is_due()

    monkeypatch.undo()
    explaining.settle_conflict.enqueue(0)
    work("long")
    assert not explaining.settle_conflict.is_due()
    assert "Relaxing any one of them is enough." in cafe.html()
    assert "settling" not in cafe.manager.ok("explain_conflict").data
    Explanation.objects.update(queue=[35])
    cafe.manager.ok("relax_constraint", id=35, how="smallest")
    assert not explaining.settle_conflict.is_due()
    assert cafe.manager.ok("solve_roster").data["status"] == "optimal"
