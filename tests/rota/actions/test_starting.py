"""From an empty rota to a published week, by a template or by last month's spreadsheet."""

from datetime import timedelta

import pytest

from handrail.actions import workbench_named
from rota.formats.staff import read_staff
from rota.models import Employee
from rota.services.drafts import draft_of
from tests.rota.cast import MON, MONDAY, card, template_form, upload
from tests.support import Agent, decide, person

pytestmark = pytest.mark.usefixtures("site_db")

LAST_WEEK = ",".join(f"{MONDAY - timedelta(days=7 - day):%d/%m/%Y}" for day in range(7))
SHEET = f"""Invented ward
,,Mon,Tue,Wed,Thu,Fri,Sat,Sun,
Name,Role,{LAST_WEEK},Hours
Ada One,nurse,E,E,OFF,AL,AL,N,N,39
Bo Two,porter,9-5,"10-2, 5-10",17:00-23:00 bar,,sick,9-5,,31
Total,,2,2,1,0,0,2,1,70
Key: E = Early 07:00-15:00
"""


@pytest.fixture
def page(site_db):
    boss = person("boss", "manager")
    return Agent(boss, workbench_named("rota").create(boss, "New"), page=True)


def html(page, **query):
    return page.client.get(page.document.get_absolute_url(), query).text


def sheet(**more):
    return {"file": upload(SHEET), "time_zone": "Europe/London", "codes": "N = 21:00-07:30"} | more


@pytest.mark.parametrize("name", ["cafe", "restaurant", "shop", "ward"])
def test_a_template_leads_to_a_published_week(page, name):
    assert f"?template={name}" in html(page)
    assert "start_from_template" in html(page, template=name)
    page.ok("start_from_template", **(form := template_form(name)))
    assert "Add or import your people" in html(page)
    rows = [
        f"Invented {at}-{number},{job['name'].title()}"
        for at, job in enumerate(form["jobs"])
        for number in range(2 * sum(each["needs"][at]["people"] for each in form["shifts"]) + 1)
    ]
    page.ok("import_staff", file=upload("\n".join(["Name,Role", *rows])))
    assert "press Solve" in html(page)
    page.ok("solve_roster", seconds=2)
    assert "press Publish" in html(page)
    assert decide(page("publish_roster")).status == "ok"
    roster = page.state.publication.roster
    for shift in form["shifts"]:
        for job, need in zip(form["jobs"], shift["needs"], strict=True):
            days = [a.day for a in roster if (a.shift, a.role) == (shift["name"], job["name"])]
            assert all(days.count(day) >= need["people"] for day in range(7))
    assert 'id="guide"' not in html(page)


def test_an_unknown_code_is_asked_and_nothing_is_imported_without_it(page):
    preview = page.ok("preview_grid", **sheet(codes=""))
    assert preview.data["unknown"] == {"N": ""}
    assert "9-5 = 09:00–17:00" in preview.text
    assert page("import_grid", **sheet(codes="")).status == "invalid"
    assert not page.state.people


def test_an_imported_night_counts_toward_rest_in_the_next_week(page):
    page.ok("import_grid", **sheet(use_as="history"))
    assert str(page.state.period.start) == MON
    page.ok("set_constraint", rule={"kind": "min_rest", "hours": 11})
    assert not page.ok("edit_roster", add=[{"person": "S2", "date": MON, "shift": "E"}]).data[
        "broken"
    ]
    assert page.ok("edit_roster", add=[{"person": "S1", "date": MON, "shift": "E"}]).data["broken"]
    assert len(draft_of(page.state).problem.history.worked) == 9
    assert "17:00–23:00 bar" in html(page, tab="files")


@pytest.mark.parametrize("use_as", ["history", "draft"])
def test_importing_twice_changes_nothing(page, use_as):
    first = page.ok("import_grid", **sheet(use_as=use_as))
    again = page.ok("import_grid", **sheet(use_as=use_as))
    assert again.version == first.version
    assert again.text.startswith("Nothing changed")


def test_a_draft_keeps_roles_split_shifts_and_leave(page):
    page.ok("import_grid", **sheet())
    state = page.state
    assert [(a.day, a.role) for a in state.draft if a.person == "S2"] == [
        *((0, "porter"), (1, "porter"), (1, "porter"), (2, "bar"), (5, "porter"))
    ]
    assert [(len(r.days), r.as_leave) for r in state.rules.values()] == [(2, True), (1, True)]
    assert draft_of(state).verdict.valid


def test_one_labelled_shift_does_not_put_someone_in_that_role_all_week(page):
    text = f"Name,{LAST_WEEK}\nBo Two,9-5,17:00-23:00 bar"
    assert "skills and not roles" in page.ok("import_grid", **sheet(file=upload(text))).text
    assert [each.role for each in page.state.draft] == [None, None]


@pytest.mark.parametrize(
    "table",
    [
        "Name,Roles,Pay,Server rate\nAda One,cook; server,14.50,£12",
        "Name,Roles,Pay (cook),Pay (server)\nAda One,cook; server,14.50,12",
        'Name,Roles,Pay\nAda One,cook; server,"Cook: £14.50, Server: £12/hr"',
        "Name,Roles,Pay,Pay by role\nAda One,cook; server,14.5,12 (server)",
    ],
)
def test_the_staff_import_reads_pay_by_role(page, table):
    assert "12" not in page.ok("preview_staff", file=upload(table)).text
    page.ok("import_staff", file=upload(table))
    row = Employee.objects.get(document=page.document)
    assert (str(row.pay), row.role_pay["server"]) == ("14.50", "12.00")
    assert set(page.state.roles) == {"cook", "server"}
    exported = page.client.get(f"{page.document.get_absolute_url()}export/staff.csv").getvalue()
    assert "server: 12.00" in str(read_staff(exported, "staff.csv").people[0])


def test_cover_by_one_role_names_whoever_would_be_forced_into_it(page):
    page.ok("set_period", start=MON, days=1, time_zone="Europe/London")
    page.ok("set_shift", shift="day", start="09:00", end="17:00")
    page.ok("set_person", skills=["cook", "server", "keyholder"])
    warning = "server is not a role"
    reply = page.ok("set_constraint", rule={"kind": "coverage", "role": "cook", "min": 1})
    assert warning in reply.text
    assert "keyholder is not" not in reply.text
    page.ok("edit_roster", add=[{"person": "S1", "date": MON, "shift": "day"}])
    assert warning in " ".join(card(page("publish_roster")))
    assert 'id="forced-server"' in html(page)
    page.ok("set_role", role="server")
    assert 'id="forced-server"' not in html(page)


def test_a_job_that_a_template_lacks_becomes_a_role_on_import(page):
    page.ok("start_from_template", **template_form("cafe"))
    page.ok("import_staff", file=upload("Name,Roles\nAda One,Barista; porter; keyholder"))
    assert list(page.state.roles) == ["barista", "cook", "porter"]


def test_history_adds_no_shift_beside_a_templates(page):
    page.ok("start_from_template", **template_form("cafe"))
    page.ok("import_grid", **sheet(use_as="history", codes="N = 21:00-07:30\nbar = barista"))
    assert [each.id for each in page.state.shifts] == ["early", "late"]
    assert len(draft_of(page.state).problem.history.worked) == 9
