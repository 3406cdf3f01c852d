import csv
import io
from datetime import date, timedelta

import pytest

from handrail.actions import workbench_named
from rota.engine.solve import verify
from rota.formats.roster_file import read_roster_file
from tests.rota.bistro import Bistro
from tests.rota.cast import MON, TUE, WED, slot, upload
from tests.support import Agent, decide

pytestmark = pytest.mark.usefixtures("site_db")

USUAL = [
    slot(who, day, shift)
    for day in (MON, TUE)
    for who, shift in (("S1", "dinner"), ("S3", "lunch"))
]


def held(roster):
    return {(each.person, each.day, each.shift): each.role for each in roster}


def table(response):
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def test_a_solve_gives_roles_and_the_schedule_gives_hours_and_cover():
    bistro = Bistro()
    bistro.rule(role="cook", min=2, shifts=["dinner"], days=[MON])
    assert bistro.manager.ok("solve_roster").data["status"] == "optimal"
    reply = bistro.manager.ok("inspect_schedule")
    assert "dinner S1 (cook), S2 (cook)" in reply.text
    assert "Cover (on/needed), Mon 7 Sep, cook: dinner 2/2." in reply.text
    assert "Cover (on/needed), Tue 8 Sep, server: 12:00–14:00 1/1." in reply.text
    assert sum(each["hours"] for each in reply.data["hours"]) == 3 * 6 + 2 * 5
    assert {each["role"] for each in reply.data["assignments"]} == {"cook", "server"}


def test_a_shift_given_with_no_role_takes_the_one_that_is_short():
    bistro = Bistro()
    bistro.edit(slot("S2", MON, "lunch"), slot("S2", TUE, "dinner"))
    assert list(held(bistro.manager.state.draft).values()) == ["server", "cook"]
    twice = [slot("S2", MON, "dinner") | {"role": role} for role in ("cook", "server")]
    assert "only one role" in bistro.manager("edit_roster", add=twice).text


def test_edited_times_and_the_role_reach_cover_mail_the_feed_and_the_export(mailoutbox):
    bistro = Bistro()
    bistro.edit(*USUAL)
    short = bistro.edit(slot("S3", MON, "lunch") | {"end": "13:00"})
    assert "Mon 7 Sep, 13:00–14:00 has 0 people working as server" in short.data["broken"][0]
    assert 'class="demand-gap" d="M' in bistro.html()
    bistro.edit(slot("S3", MON, "lunch") | {"end": "14:30", "break_minutes": 15})
    bistro.publish()
    assert "lunch as server, 10:00–14:30" in next(e.body for e in mailoutbox if "p3@" in e.to[0])
    own = bistro.staff("S3", page=True)
    feed = own.client.get(own.ok("export_calendar").data["url"]).text
    assert "SUMMARY:lunch as server" in feed
    assert "DTEND:20370907T133000Z" in feed
    export, before = bistro.download("roster.csv"), bistro.manager.state.draft
    assert [table(export)[0][key] for key in ("Role", "End", "Hours")] == [
        "server",
        "14:30",
        "4.25",
    ]
    bistro.edit(remove=USUAL)
    bistro.page.ok("import_shifts", file=upload(export.content))
    assert bistro.manager.state.draft == before


def test_times_that_leave_nothing_to_work_are_refused():
    refused = Bistro().manager("edit_roster", add=[slot("S3", MON, "lunch") | {"end": "10:00"}])
    assert "no time to work" in refused.text


def test_a_pin_keeps_its_role_and_times_through_a_solve_and_an_edit():
    bistro = Bistro()
    mine = slot("S2", MON, "lunch")
    bistro.edit(mine | {"start": "11:30"})
    (pinned,) = bistro.manager.state.draft
    bistro.manager.ok("pin_shift", **mine)
    bistro.manager.ok("solve_roster")
    assert pinned in bistro.manager.state.draft
    assert "Release the pin" in bistro.manager("edit_roster", add=[mine | {"role": "cook"}]).text
    assert decide(bistro.manager("pin_shift", **mine, release=True)).status == "ok"


def test_a_swap_hands_over_the_role_and_only_to_someone_who_can_fill_it():
    bistro = Bistro()
    bistro.edit(*USUAL, slot("S1", MON, "dinner") | {"end": "22:00"})
    bistro.publish()
    cook, both = bistro.staff("S1"), bistro.staff("S2")
    assert "S4 cannot work as cook" in cook("offer_swap", date=MON, shift="dinner", to="S4").text
    offer = cook.ok("offer_swap", date=MON, shift="dinner", to="S2").data["offer"]
    both.ok("accept_swap", offer=offer)
    (taken,) = (e for e in bistro.manager.state.publication.roster if e.person == "S2")
    assert (taken.role, f"{taken.times.end}") == ("cook", "22:00:00")


def test_a_gap_and_a_posted_shift_are_open_only_in_their_role():
    bistro = Bistro()
    bistro.rule(role="server", min=1, from_time="18:00", to_time="20:00", days=[MON], weight=1)
    bistro.edit(*USUAL)
    bistro.publish()
    bistro.manager.ok("post_open_shift", date=TUE, shift="lunch", role="cook")
    listed = bistro.staff("S4").ok("list_swaps").data["offers"]
    assert [each["text"] for each in listed] == [
        "Open: dinner as server on Mon 7 Sep. You can take it."
    ]
    bistro.staff("S2").ok("claim_shift", date=MON, shift="dinner")
    assert held(bistro.manager.state.publication.roster)["S2", 0, "dinner"] == "server"


def test_why_not_and_a_higher_band():
    bistro = Bistro()
    bistro.edit(*USUAL)
    wanted = slot("S1", MON, "lunch") | {"role": "server"}
    assert "S1 cannot work as server" in bistro.manager.ok("why_not", **wanted).text
    assert "S1, S2" in bistro.manager.ok("set_role", role="server", covered_by=["cook"]).text
    assert bistro.manager.ok("why_not", **wanted).data["possible"] == "yes"
    assert "ask for that role: 2" in bistro.manager("set_role", role="server", remove=True).text


def paid_by_role(**period):
    bistro = Bistro(**period)
    rates = [{"role": "cook", "hourly_pay": 14.25}]
    bistro.page.ok("set_pay_rates", person="S2", hourly_pay=12, roles=rates)
    return bistro


def test_the_least_wages_wait_for_approval_and_show_an_agent_no_sum():
    bistro = paid_by_role()
    bistro.page.ok("set_least_wages", wanted=True)
    reply = decide(bistro.manager("solve_roster"))
    state = bistro.manager.state
    assert {(e.person, e.role) for e in state.draft} == {("S2", "cook"), ("S3", "server")}
    assert (reply.data["objective"], reply.data["bound"]) == (0, None)
    assert {point[1:] for point in state.outcome.trace} == {(0, None)}
    assert not bistro.document.events.filter(payload__contains="14.25").exists()
    assert "14.25" not in bistro.html(tab="pay")
    bistro.show_private()
    assert "14.25" in bistro.html(tab="pay")
    assert "281.00" in bistro.html()
    export = bistro.download("roster.json").content
    file = read_roster_file(export)
    assert verify(file.problem, file.roster, file.receipt).verified
    copy = Agent(
        bistro.page.user, workbench_named("rota").create(bistro.page.user, "Copy"), page=True
    )
    copy.ok("import_roster", file=upload(export))
    assert decide(copy("solve_roster")).data["receipt"]["roster_hash"] == file.receipt.roster_hash
    bistro.page.ok("set_pay_rates", person="S2", hourly_pay=12)
    assert bistro.manager.ok("describe_roster").data["status"] == "out_of_date"


def test_pay_exports_for_any_dates_with_overtime_across_periods():
    bistro = paid_by_role(start="2037-08-31")  # A bank holiday in England.
    premiums = {"overtime_after": 10, "overtime_percent": 50, "night_percent": 20}
    bistro.page.ok("set_premiums", **premiums, holiday_percent=100, holiday_region="GB-ENG")
    for days in (("2037-08-31", "2037-09-01"), ("2037-09-02", "2037-09-03")):
        bistro.edit(*(slot(w, d, s) for d in days for w, s in (("S2", "dinner"), ("S3", "lunch"))))
        bistro.publish()
        bistro.manager.ok("start_next_week")
    bistro.manager.ok("remove_person", person="S3")
    cook, server, _total = table(
        bistro.download("pay.csv", **{"from": "2037-08-31", "until": "2037-09-02"})
    )
    hours = [float(cook[f"{key}ours"]) for key in ("H", "Night h", "Holiday h", "Overtime h")]
    assert hours == [18, 3, 6, 8]
    assert float(cook["Total pay"]) == pytest.approx(14.25 * (18 + 3 * 0.2 + 6 + 8 * 0.5))
    assert (server["Role"], float(server["Total pay"])) == ("server", 11 * (15 + 5 + 5 * 0.5))
    cook, _server, _total, gap = table(
        bistro.download("pay.csv", **{"from": "2037-09-03", "until": WED})
    )
    assert float(cook["Overtime hours"]) == 6
    assert (gap["From"], gap["Until"]) == ("2037-09-04", WED)
    assert bistro.download("pay.csv", **{"from": WED, "until": MON}).status_code == 400


def test_each_row_of_the_pay_export_can_be_worked_out_from_its_own_hours_and_rate():
    bistro = Bistro(days=3)
    roles = [{"role": "cook", "hourly_pay": 13.75}]
    bistro.page.ok("set_pay_rates", person="S2", hourly_pay=12.8, roles=roles)
    bistro.page.ok("set_premiums", overtime_after=14, overtime_percent=50, night_percent=10)
    days = {MON: "server", "2037-09-08": "cook", WED: "cook"}
    bistro.edit(*(slot("S2", day, "dinner") | {"role": role} for day, role in days.items()))
    rows = table(bistro.download("pay.csv", **{"from": MON, "until": WED}))
    columns = "Overtime hours", "Overtime premium", "Night premium", "Total pay"
    assert [[row[each] for each in (*columns, "Total for the person")] for row in rows[:3]] == [
        ["0.0", "0.00", "2.75", "167.75", ""],
        ["4.0", "25.60", "1.28", "103.68", "271.43"],
        ["4.0", "25.60", "4.03", "271.43", ""],
    ]
    assert bistro.download("pay.xlsx", **{"from": MON, "until": WED}).status_code == 200


def test_pay_exports_for_a_period_that_the_state_has_forgotten():
    bistro, first = Bistro(start="2024-01-01", days=1), date(2024, 1, 1)
    for day in map(str, (first, first + timedelta(300), first + timedelta(600))):
        bistro.manager.ok("set_period", start=day, days=1)
        bistro.edit(slot("S1", day, "dinner"), slot("S3", day, "lunch"))
        bistro.publish()
    assert len(bistro.manager.state.published) == 1
    rows = table(bistro.download("pay.csv", **{"from": "2024-01-01", "until": "2025-12-01"}))
    assert (rows[0]["Shifts"], rows[0]["Total pay"]) == ("3", "270.00")
