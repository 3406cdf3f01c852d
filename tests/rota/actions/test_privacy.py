"""A token in every private field, and no tool of either role may give one back."""

import json
import re
from datetime import timedelta

import pytest
from django.utils import timezone

from rota.formats import wording
from rota.models import Budget, Employee, TimeOff
from rota.views.private import SHOWN_SECONDS
from rota.workbench import rota
from tests.rota.cast import FRI, MON, SAT, SUN, TUE, WED, Cafe, slot
from tests.support import Agent, decide

# Every private text starts with "zq", and every sum of money is 7,7xx.xx or 7,777,777.77.
TOKEN = re.compile(r"(?i)zq(name|note|mail|reason)|(?<![\w.])7,?7\d\d\.\d\d|7,?777,?777")

# The order matters: a tool comes after those that make it exist, and before those that end it.
CALLS = [
    ("manager", "describe_roster", {}),
    ("manager", "describe_rule", {"kind": "coverage"}),
    ("manager", "list_constraints", {"page": 2}),
    ("manager", "find_person", {"name": "zqname2"}),
    ("manager", "set_swap_policy", {"need_manager": True}),
    ("manager", "solve_roster", {}),
    ("manager", "explain_conflict", {}),
    ("manager", "inspect_schedule", {"person": "S2"}),
    ("manager", "why_not", slot("S3", FRI, "close")),
    ("tom", "request_time_off", {"date": SUN, "reason": "zqreason-own"}),
    ("tom", "my_shifts", {}),
    ("manager", "list_requests", {}),
    ("tom", "withdraw_time_off", {"request": "own"}),
    ("manager", "decide_time_off", {"request": "asked", "grant": False}),
    ("tom", "find_swap", {"date": SAT, "shift": "open"}),
    ("tom", "offer_swap", {"date": SAT, "shift": "open"}),
    ("tom", "list_swaps", {}),
    ("tom", "accept_swap", {"offer": "offered"}),
    ("manager", "decide_swap", {"offer": "offered", "allow": True}),
    ("manager", "post_open_shift", {"date": WED, "shift": "mid"}),
    ("tom", "claim_shift", {"date": WED, "shift": "mid"}),
    ("tom", "withdraw_swap", {"offer": 1}),
    ("manager", "set_request_policy", {"availability_needs_manager": True}),
    ("tom", "set_availability", {"rather_not": [{"day": "sat", "shifts": ["mid"]}]}),
    ("manager", "decide_availability", {"person": "S5", "allow": True}),
    ("manager", "repair_roster", {"person": "S4", "date": MON}),
    ("manager", "list_broken_shifts", {}),
    ("manager", "publish_roster", {}),
    ("manager", "solve_with_gaps", {}),
    ("manager", "list_gaps", {}),
    ("manager", "accept_gaps", {}),
    ("manager", "edit_roster", {"add": [slot("S3", MON, "open")]}),
    ("manager", "pin_shift", slot("S1", FRI, "close")),
    ("manager", "set_constraint", {"rule": {"kind": "max_shifts", "people": ["S1"], "count": 6}}),
    ("manager", "set_constraints", {"rules": [{"kind": "max_weekends", "count": 1}]}),
    ("manager", "book_leave", {"person": "S7", "date": SUN, "kind": "sick"}),
    ("manager", "set_leave_year", {"starts": MON}),
    ("manager", "relax_constraint", {"id": 34}),
    ("manager", "add_rule_pack", {"pack": "eu", "people": ["S1"]}),
    ("manager", "set_shift", {"shift": "night", "start": "22:00", "end": "06:00"}),
    ("manager", "remove_shift", {"shift": "night"}),
    ("manager", "set_person", {"person": "S3", "skills": ["barista"]}),
    ("manager", "set_role", {"role": "barista"}),
    ("manager", "remove_person", {"person": "S8"}),
    ("manager", "start_next_week", {}),
    ("manager", "set_period", {"start": MON}),
    ("manager", "list_actions", {}),
    ("manager", "undo_to", {"version": 1}),
    ("manager", "check_call", {"call": "private"}),
    ("manager", "cancel_call", {"call": "private"}),
]


def tainted_cafe(*, feasible):
    cafe = Cafe().published()
    for number, row in enumerate(Employee.objects.filter(document=cafe.document).order_by("pk"), 1):
        row.name, row.note = f"zqname{number}", f"zqnote{number}"
        row.email, row.pay = f"zqmail{number}@example.org", 7700.13 + number
        row.save()
    cafe.page.ok("set_wage_budget", amount=7_777_777.77)
    cafe.page.ok("edit_staff_details", name="zqname11", note="zqnote11", hourly_pay=7711.13)
    private = cafe.document.calls.latest("pk").pk
    cafe.manager.ok("remove_person", person="S11")
    asked = cafe.staff("S5").ok("request_time_off", date=TUE, reason="zqreason5")
    cafe.manager.ok("set_request_policy", availability_needs_manager=True)
    cafe.staff("S5").ok("set_availability", rather_not=[{"day": "sun", "shifts": ["mid"]}])
    offered = cafe.staff("S4").ok("offer_swap", date=TUE, shift="mid")
    if not feasible:
        cafe.manager.ok(
            "set_constraint", rule={"kind": "time_off", "people": ["S2"], "days": [FRI]}
        )
    request = asked.data["request"]
    ids = {"asked": request, "own": request + 1, "offered": offered.data["offer"]}
    return cafe, ids | {"private": private}


def spoilt(arguments):
    """Bad arguments of each sort: unknown, missing, of the wrong type, and naming nothing."""
    yield {**arguments, "unknown": 1}
    yield from [{}] if arguments else []
    for name, value in arguments.items():
        if isinstance(value, str):
            yield {**arguments, name: "2031-01-01" if value[:1].isdigit() else "nobody"}
        else:
            yield {**arguments, name: 999_999}


def heard(cafe, ids, calls):
    """All that agents are told: each reply whole, and the schemas of the tools."""
    for role, tool, arguments in calls:
        agent = getattr(cafe, role)
        arguments = {k: ids.get(v, v) if isinstance(v, str) else v for k, v in arguments.items()}
        for given in [arguments, *spoilt(arguments)]:
            reply = agent(tool, **given)
            yield tool, reply.status, reply.model_dump_json()
            if reply.status == "awaiting_approval":
                decide(reply, approve=given is arguments)
                yield tool, (reply := agent.follow(reply)).status, reply.model_dump_json()
        other = cafe.tom if agent is cafe.manager else cafe.manager
        yield tool, "other role", other(tool, **arguments).model_dump_json()
    for agent in (cafe.manager, cafe.tom):
        yield "tools", "ok", agent.client.get(f"{agent.base}/tools").text
        for action in rota.actions.values():
            if action.withheld:
                yield action.name, "withheld", agent(action.name).model_dump_json()


def leaks(replies):
    return {(tool, found[0]) for tool, _, text in replies if (found := TOKEN.search(text))}


def test_every_tool_is_tried():
    tools = {name for name, action in rota.actions.items() if not action.withheld}
    assert {tool for _, tool, _ in CALLS} == tools


@pytest.mark.parametrize("feasible", [True, False])
def test_no_tool_gives_a_private_field(site_db, feasible):
    cafe, ids = tainted_cafe(feasible=feasible)
    replies = list(heard(cafe, ids, CALLS))

    assert leaks(replies) == set()
    assert not [tool for tool, _, text in replies if "server_error" in text]
    worked = {tool for tool, status, _ in replies if status == "ok"}
    assert ("explain_conflict" in worked) is not feasible
    assert ("publish_roster" in worked) is feasible
    gap_tools = {"solve_with_gaps", "list_gaps", "accept_gaps"}
    assert (gap_tools <= worked) is not feasible
    assert len(worked | gap_tools) >= len(CALLS) - 6, {tool for _, tool, _ in CALLS} - worked
    stored = [*cafe.document.events.values_list("payload"), *cafe.document.jobs.values_list()]
    assert not TOKEN.search(json.dumps(stored, default=str))


def test_a_planted_leak_fails_the_same_check(site_db, monkeypatch):
    cafe, ids = tainted_cafe(feasible=True)
    fields = cafe.row("S1").values_list("name", "note", "email", "pay").get()
    for leak in (*fields, TimeOff.objects.get().reason, Budget.objects.get().amount):
        monkeypatch.setattr(wording, "person", lambda each, leak=leak: f"{each.id} {leak}")
        found = leaks(heard(cafe, ids, CALLS[:1]))
        assert {tool for tool, _ in found} == {"describe_roster"}, leak


def test_pay_changes_no_reply_so_no_total_can_give_it_away(site_db):
    cafe = Cafe().drafted()

    def replies():
        tools = ("solve_roster", "describe_roster", "inspect_schedule", "list_constraints")
        return [(r.text, r.data) for r in map(cafe.manager.ok, tools)]

    replies()
    before = replies()
    cafe.row("S1").update(pay=999)
    assert replies() == before


def test_whether_a_roster_fits_the_budget_is_told_only_to_the_manager(site_db):
    cafe = Cafe()
    cafe.page.ok("set_wage_budget", amount=1)
    parked = cafe.manager("solve_roster")
    assert parked.status == "awaiting_approval"
    assert "nfeasible" not in parked.model_dump_json()
    assert "nfeasible" not in decide(parked, approve=False).model_dump_json()
    assert "explain_conflict" not in cafe.manager.tools()


def pages(cafe, agent):
    tabs = ("roster", "rules", "people", "pay", "shifts", "requests", "files")
    return "".join(cafe.html(agent, tab=tab) for tab in tabs)


def found_in(html):
    return {found[0] for found in TOKEN.finditer(html)}


def test_private_fields_are_in_no_page_until_asked_for_and_hide_again(site_db, monkeypatch):
    cafe, _ = tainted_cafe(feasible=True)
    before = pages(cafe, cafe.page)
    assert (found_in(before), "Wages</" in before) == ({"zqname"}, False)

    cafe.show_private()
    shown = pages(cafe, cafe.page)
    for token in ("zqnote3", "zqmail3", "7703.13", "zqreason5", "7777777.77", "Wages</"):
        assert token in shown
    elsewhere = Agent(cafe.page.user, cafe.document, page=True)
    assert found_in(pages(cafe, elsewhere)) == {"zqname"}

    later = timezone.now() + timedelta(seconds=SHOWN_SECONDS)
    monkeypatch.setattr(timezone, "now", lambda: later)
    assert found_in(pages(cafe, cafe.page)) == {"zqname"}


def test_once_an_agent_has_called_private_fields_and_files_need_the_password(site_db):
    cafe, _ = tainted_cafe(feasible=True)
    cafe.page.user.set_password("correct horse")
    cafe.page.user.save()
    cafe.page.client.force_login(cafe.page.user)
    cafe.show_private()
    cafe.page.post("describe_roster", handrail_origin="webmcp")

    asking = cafe.show_private().url
    assert found_in(pages(cafe, cafe.page)) == {"zqname"}
    exports = f"{cafe.document.get_absolute_url()}export/"
    for name in ("staff.csv", "staff.xlsx", "roster.json"):
        assert cafe.page.client.get(exports + name).url.startswith("/accounts/confirm/")

    cafe.page.client.post(asking, {"password": "correct horse"})
    assert "zqnote3" in pages(cafe, cafe.page)
    assert "7703.13" in cafe.page.client.get(f"{exports}staff.csv").text


def test_hiding_names_leaves_nothing_personal(site_db):
    cafe, _ = tainted_cafe(feasible=True)
    cafe.show_private()
    cafe.page.ok("hide_private_fields", hide=True)
    assert found_in(pages(cafe, cafe.page)) == set()
    exports = f"{cafe.document.get_absolute_url()}export/"
    assert not TOKEN.search(cafe.page.client.get(f"{exports}roster.csv").text)
    for name in ("staff.csv", "staff.xlsx", "roster.json"):
        assert cafe.page.client.get(exports + name).status_code == 403


def test_mending_a_name_while_private_fields_are_hidden_keeps_them(site_db):
    cafe = Cafe()
    assert '"keep_private": true' in cafe.html(tab="people")
    cafe.page.ok("edit_staff_details", person="S3", name="May Tanaka", keep_private=True)
    row = cafe.row("S3").get()
    assert (row.name, str(row.pay), row.note) == ("May Tanaka", "12.90", "At college on weekdays.")


def test_staff_see_names_but_no_colleagues_pay_note_or_reason(site_db):
    cafe, _ = tainted_cafe(feasible=True)
    cafe.show_private(tom := cafe.staff("S2", page=True))
    assert found_in(pages(cafe, tom)) == {"zqname"}


def test_staff_see_their_own_reason_only_when_they_ask(site_db):
    cafe = Cafe()
    (tom := cafe.staff("S2", page=True)).ok("request_time_off", date=TUE, reason="Dentist")
    assert "Dentist" not in cafe.html(tom)
    cafe.show_private(tom)
    assert "Dentist" in cafe.html(tom)


def test_someone_taken_off_the_rota_sees_no_name_or_shift(site_db):
    cafe = Cafe().published()
    tom, version = cafe.staff("S2", page=True), cafe.page.ok("describe_roster").version
    cafe.manager.ok("remove_person", person="S2")
    html = cafe.html(tom)
    assert ("Okafor" in html, 'class="chip' in html) == (False, False)
    assert rota.outline(rota.open(tom.user, cafe.document.pk)) == []
    assert not {"my_shifts", "list_swaps", "find_swap"} & set(cafe.tom.tools())

    cafe.manager.ok("undo_to", version=version)
    assert "Okafor" in cafe.html(tom)


def test_a_name_gives_a_handle_but_cannot_be_spelt_out(site_db):
    manager = Cafe().manager
    assert manager.ok("find_person", name="tom").data == {"handles": ["S2"]}
    assert manager.ok("find_person", name="To").data == {"handles": []}


def test_erasing_leaves_only_the_handle(site_db):
    cafe = Cafe()
    cafe.tom.ok("request_time_off", date=TUE, reason="Dentist")
    cafe.manager.ok("remove_person", person="S2")
    assert decide(cafe.page("erase_person", person="S2")).status == "ok"

    row = cafe.row("S2").get()
    assert (row.name, row.pay, row.account, TimeOff.objects.count()) == ("", None, None, 0)
    assert cafe.tom("my_shifts").http_status == 404
    assert "S11" in cafe.manager.ok("set_person").text
