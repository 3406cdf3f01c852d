"""Importing staff and rosters, the exports, and the calendar feed."""

import io
import json
from datetime import UTC, date, datetime
from decimal import Decimal
from urllib.parse import urlsplit

import openpyxl
import pytest
import vobject
from django.core.management import CommandError, call_command
from django.test import Client

from handrail.history.models import Document
from rota.engine.receipts import model_hash, roster_hash
from rota.formats.roster_file import read_roster_file
from rota.formats.staff import read_staff
from rota.workbench import rota
from tests.rota.cast import MON, Cafe, slot, upload
from tests.support import Agent, decide, person, shared


def read(text, **options):
    return read_staff(text.encode(), "staff.csv", **options)


def test_two_skills_are_read_and_a_misspelt_one_is_refused_with_its_row():
    reading = read("name,skills\nAna,keyholder;barista\nBo,keyhlder\n")
    assert reading.as_json()["people"] == [{"name": "Ana", "skills": ["keyholder", "barista"]}]
    (problem,) = reading.problems
    assert "3" in problem.where
    assert '"keyhlder"' in problem.text


def test_an_ambiguous_date_is_refused_until_its_order_is_declared():
    text = "name,days off\nAna,03/04/2026\n"
    assert read(text).people == []
    assert "03/04/2026" in read(text).problems[0].text
    assert read(text, day_first=True).people[0].days_off == (date(2026, 4, 3),)


def test_it_reads_a_sheet_as_a_manager_keeps_it():
    text = "Staff list;;;;\r\n\r\nFirst name;Surname;Keyholder;Band 5;Pay rate\r\n"
    ana, bo = read(text + "Ana;Reyes;yes;;12,50 €\r\nBo;Li;no;x;13\r\n").people
    assert (ana.name, ana.skills, ana.pay) == ("Ana Reyes", ("Keyholder",), Decimal("12.50"))
    assert bo.skills == ("Band 5",)


def test_the_command_reads_without_a_database(tmp_path, capsys):
    path = tmp_path / "team.csv"
    path.write_text("name,skills\nAna,keyholder\n")
    expected = {"people": [{"name": "Ana", "skills": ["keyholder"]}], "problems": []}
    call_command("import_staff", path, "--dry-run", "--json")
    assert json.loads(capsys.readouterr().out) == expected


def test_the_command_makes_a_rota_for_the_only_manager(site_db, tmp_path):
    path = tmp_path / "team.csv"
    path.write_text("name,skills\nAna,keyholder\n")
    with pytest.raises(CommandError, match="--manager"):
        call_command("import_staff", path)
    boss = person("boss", "manager")
    call_command("import_staff", path)
    assert Agent(boss, Document.objects.get()).state.people["S1"].skills == ("keyholder",)


@pytest.fixture
def cafe(site_db):
    return Cafe()


def export(agent, name):
    return agent.client.get(f"{agent.document.get_absolute_url()}export/{name}")


def test_a_preview_keeps_pay_and_addresses_off_the_page(cafe):
    file = upload("name,pay,email\nAna Reyes,17.35,ana@example.com\n")
    text = cafe.page.ok("preview_staff", file=file).text
    assert "Add Ana Reyes: email (hidden); pay (hidden)" in text


def test_a_preview_saves_nothing(cafe):
    file = upload("name,skills\nTom Reilly,barista\nAna,barista\n")
    text = cafe.page.ok("preview_staff", file=file).text
    assert "Update Tom Reilly" in text
    assert "Add Ana" in text
    assert len(cafe.manager.state.people) == 10
    assert cafe.page.ok("import_staff", file=file).text.startswith("Added 1 and updated 1.")


@pytest.mark.parametrize("kind", ["csv", "xlsx"])
def test_our_own_exports_import_unchanged_and_a_formula_stays_text(cafe, kind):
    cafe.row("S1").update(name="=1+1")
    cafe.manager.ok(
        "set_constraint", rule={"kind": "time_off", "people": ["S3"], "days": ["2038-04-03"]}
    )
    before = cafe.drafted().manager.state
    staff, roster = (export(cafe.page, f"{name}.{kind}").content for name in ("staff", "roster"))

    assert cafe.page.ok("import_staff", file=upload(staff)).data["problems"] == []
    cafe.page.ok("import_shifts", file=upload(roster))
    assert (cafe.manager.state, cafe.row("S1").get().name) == (before, "=1+1")
    for content in (staff, roster):
        if kind == "csv":
            assert b"'=1+1" in content
        else:
            cell = openpyxl.load_workbook(io.BytesIO(content)).active["A2"]
            assert (cell.value, cell.data_type) == ("=1+1", "s")


def test_the_json_export_matches_its_receipt_and_holds_no_name_or_pay(cafe):
    cafe.manager.ok("solve_roster")
    content = export(cafe.page, "roster.json").content
    file = read_roster_file(content)
    assert file.receipt.model_hash == model_hash(file.problem)
    assert file.receipt.roster_hash == roster_hash(file.roster)
    assert b"Reilly" not in content
    assert not any(each.hourly_pay for each in file.problem.people)


def test_only_a_manager_can_export(cafe):
    assert export(cafe.staff("S2", page=True), "staff.csv").status_code == 404
    assert export(cafe.manager, "staff.csv").status_code == 302


def test_a_benchmark_instance_is_shown_on_the_grid(site_db):
    content = shared("rota/nrp/Instance1.txt").read_bytes()
    boss = person("boss", "manager")
    page = Agent(boss, rota.create(boss, "Ward"), page=True)
    page.ok("import_roster", file=upload(content))
    assert page.ok("solve_roster").data["objective"] == 607
    assert page.client.get(page.document.get_absolute_url()).text.count("data-date=") == 8 * 14


def feed_of(page):
    return urlsplit(page.ok("export_calendar").data["url"]).path


def events(path):
    calendar = vobject.readOne(Client().get(path).text)
    return {
        e.uid.value: (e.dtstart.value, e.dtend.value) for e in calendar.contents.get("vevent", [])
    }


def test_the_feed_gives_real_moments_across_a_clock_change(site_db):
    boss = person("boss", "manager")
    page = Agent(boss, rota.create(boss, "Nights, days; 밤"), page=True)
    page.ok("set_period", start="2026-07-18", days=101, time_zone="Europe/London")
    for shift, (start, end) in {"early": ("07:30", "12:00"), "night": ("22:00", "06:00")}.items():
        page.ok("set_shift", shift=shift, start=start, end=end)
    page.ok("edit_staff_details", name="Ana")
    page.ok("link_account", person="S1", member=page.document.members.get().pk)
    worked = [("2026-07-18", "early"), ("2026-10-24", "night"), ("2026-10-26", "early")]
    page.ok("edit_roster", add=[slot("S1", *each) for each in worked])
    decide(page("publish_roster"))

    def at(*moment):
        return datetime(2026, *moment, tzinfo=UTC)

    path = feed_of(page)
    assert list(events(path).values()) == [
        (at(7, 18, 6, 30), at(7, 18, 11)),
        (at(10, 24, 21), at(10, 25, 6)),
        (at(10, 26, 7, 30), at(10, 26, 12)),
    ]
    assert "DTSTART:20260718T063000Z" in Client().get(path).text


def test_the_feed_follows_publications_and_can_be_revoked(cafe):
    tom = cafe.published().staff("S2", page=True)
    first = feed_of(tom)
    before = events(first)
    cafe.manager.ok("repair_roster", person="S2", date=MON)
    assert events(first) == before
    decide(cafe.manager("publish_roster"))
    assert next(iter(before)) not in events(first)
    assert before.keys() & events(first).keys()

    second = feed_of(tom)
    assert Client().get(first).status_code == 404
    tom.ok("revoke_calendar")
    assert Client().get(second).status_code == 404
