"""A restaurant's own sheet, with its own words, beside a template's shifts and roles."""

from datetime import timedelta

import pytest

from handrail.actions import workbench_named
from rota.formats.jobs import Jobs
from rota.models import Employee
from tests.rota.cast import MONDAY, template_form, upload
from tests.support import Agent, person

DAYS = ",".join(f"{MONDAY + timedelta(days=day):%a %d/%m/%Y}" for day in range(3))
SHEET = f"""Name,Roles,Hourly pay,Contract hours,DOB,Email,Pay,{DAYS}
Ada One,Cook,£18.50,40,14/03/1984,ada@example.org,185,L/D,OFF,D
Bo Two,Server / Bar,12.80,35,25/11/1992,not known,51,L,,
"""
ANSWERS = "L = lunch\nD = dinner\nBar = bartender"
ROLES = ("cook", "server", "bartender", "nurse", "nurse in charge", "healthcare assistant")


@pytest.fixture
def page(site_db):
    boss = person("boss", "manager")
    page = Agent(boss, workbench_named("rota").create(boss, "New"), page=True)
    page.ok("start_from_template", **template_form("restaurant"))
    return page


def test_the_preview_suggests_a_meaning_for_each_code_and_job(page):
    assert page.ok("preview_grid", file=upload(SHEET)).data["unknown"] == {
        **{"L/D": "lunch, dinner", "D": "dinner", "L": "lunch", "Bar": "bartender"}
    }


@pytest.mark.parametrize(
    "means", ["", "lunch, dinner", "lunch + dinner", "L/D", "11:00-15:00, 17:00-23:00"]
)
def test_one_cell_may_hold_two_shifts(page, means):
    page.ok("import_grid", file=upload(SHEET), codes=f"{ANSWERS}\nL/D = {means}")
    monday = {(a.shift, a.times) for a in page.state.draft if (a.person, a.day) == ("S1", 0)}
    assert monday == {("lunch", None), ("dinner", None)}


def test_two_codes_that_overlap_are_not_a_split_shift(page):
    reply = page.ok("preview_grid", file=upload(SHEET), codes="L = 13:00-21:00\nD = 07:00-15:00")
    assert "L/D" in reply.data["unknown"]


@pytest.mark.parametrize(("tool", "field"), [("import_grid", "codes"), ("import_staff", "jobs")])
@pytest.mark.parametrize("bar", ["bartender", "Bar"])
def test_a_job_that_may_be_a_role_is_asked(page, tool, field, bar):
    file, codes = upload(SHEET.replace("not known", "")), "L = lunch\nD = dinner"
    assert "rota's bartender?" in page(tool, file=file, **{field: codes}).text
    assert not page.state.people
    page.ok(tool, file=file, **{field: f"{codes}\nBar = {bar}"})
    assert [each.skills for each in page.state.people.values()] == [("cook",), ("server", bar)]
    assert set(page.state.roles) == {"cook", "server", "bartender", bar}


@pytest.mark.parametrize(
    ("cell", "jobs", "asked"),
    [
        ("Cook & Server", ["cook", "server"], []),
        ("Server/Host", ["server", "Host"], []),
        ("Health & Safety; Band 5/6; A&E", ["Health & Safety", "Band 5/6", "A&E"], []),
        ("Head chef, HCA", ["Head chef", "HCA"], ["cook", "healthcare assistant"]),
        ("NIC; Staff nurse", ["NIC", "Staff nurse"], ["nurse in charge", "nurse"]),
    ],
)
def test_jobs_are_split_and_matched(cell, jobs, asked):
    reader = Jobs(ROLES, (), {})
    assert (reader.read(cell), [*reader.unknown.values()]) == (jobs, asked)


def test_one_import_fills_in_details_and_overwrites_none(page):
    page.ok("edit_staff_details", name="Ada One", skills="cook", hourly_pay=20)
    text = page.ok("import_grid", file=upload(SHEET), codes=ANSWERS).text
    row = Employee.objects.get(document=page.document, handle="S1")
    assert (row.pay, row.email) == (20, "ada@example.org")
    assert page.state.people["S1"].contract_hours == 40
    assert "S1" in page.state.birth_dates
    assert "contract_hours" in [each.kind for each in page.state.rules.values()]
    assert "Columns not read: Pay." in text
    assert "row 3: Its shifts are kept, and its other details are not." in text
    again = page.ok("import_grid", file=upload(SHEET), codes=ANSWERS)
    assert again.text.startswith("Nothing changed")


def test_the_pay_export_counts_imported_history(page):
    page.ok("import_grid", file=upload(SHEET), codes=ANSWERS, use_as="history")
    dates = {"from": MONDAY, "until": MONDAY + timedelta(days=2)}
    text = page.client.get(f"{page.document.get_absolute_url()}export/pay.csv", dates).text
    assert "Ada One,S1,cook,3,16.0,0.0,0.0,0.0,18.50,296.00" in text
    assert "from imported history" in text
    assert "not counted" not in text
