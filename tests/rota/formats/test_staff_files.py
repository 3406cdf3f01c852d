"""Staff sheets as managers and other tools write them. All the people are invented.

The three *-headings files follow vendors' help pages, and are not real exports.
"""

import json
from datetime import date
from decimal import Decimal
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

from rota.engine.rules.hours import Hours
from rota.formats.staff import read_staff
from rota.workbench import rota
from tests.rota.cast import MON, Cafe, upload
from tests.support import Agent, person

FILES = Path(__file__).parent / "staff_files"


def read(source):
    data = source.encode() if "\n" in source else (FILES / source).read_bytes()
    return read_staff(data, "staff.csv")


def said(reading):
    return "\n".join(reading.remarks())


@pytest.mark.parametrize(
    "source",
    [
        "empty-print-setting.xlsx",
        "availability-ticks.csv",
        "number-column-as-skill.csv",
        "grid-names-by-days.csv",
        "grid-no-name-heading.csv",
        "Name,Mon 1 Mar,Tue 2 Mar,Hours\nAna Reyes,9-5,,8\nUnassigned,,9-5,8\nBen Okoro,,9-5,8\n",
        "March\n,,1/3,2/3\n,Ana Reyes,E,L\n,Total,1,1\n,Ben Okoro,,E\n",
        "Name,2027-03-01,Send invite,Salaried\nAna Reyes,x,yes,no\nBen Okoro,,no,yes\n",
    ],
)
def test_days_counts_and_settings_are_neither_skills_nor_people(source):
    people = read(source).people
    assert [(each.name, each.skills, each.hours) for each in people] == [
        ("Ana Reyes", None, None),
        ("Ben Okoro", None, None),
    ]


def test_columns_that_are_read_as_skills_or_not_at_all_are_named():
    reading = read("Name,Mon,Forklift,Keyholder\nAna,yes,1,1\nBen,no,0,1\n")
    assert [each.skills for each in reading.people] == [("Forklift", "Keyholder"), ("Keyholder",)]
    assert "Columns read as skills: Forklift, Keyholder.\nColumns not read: Mon." in said(reading)


@pytest.mark.parametrize(
    "source",
    [
        "deputy-headings.csv",
        "Name,Active\nAna Reyes,yes\nBen Okoro,no\n",
        "Name,Status\nAna Reyes,Employed\nBen Okoro,Terminated\n",
        "Name,End date\nAna Reyes,\nBen Okoro,03/04/2022\n",
    ],
)
def test_a_leaver_is_left_out_by_name(source):
    reading = read(source)
    assert [(each.name, each.skills) for each in reading.people] == [("Ana Reyes", None)]
    assert "Ben Okoro has left" in said(reading)


@pytest.mark.parametrize(
    ("cells", "remark"),
    [
        ("soon,,", "leaving date is not kept"),
        (",soon,", "start date is not kept"),
        (",,$40000/yr", "pay is not by the hour"),
    ],
)
def test_a_cell_that_cannot_be_kept_is_named_and_the_person_stays(cells, remark):
    reading = read(f"Name,Leaving date,Start date,Pay\nAna,{cells}\n")
    assert [each.name for each in reading.people] == ["Ana"]
    assert remark in said(reading)


def test_of_two_wages_the_higher_is_kept_and_that_is_said():
    reading = read("homebase-headings.csv")
    assert [(each.pay, each.skills) for each in reading.people] == [
        (15, ("Barista",)),
        (17, ("Cook", "Server")),
    ]
    assert "Ben Okoro has several rates of pay" in said(reading)


@pytest.mark.parametrize(
    ("source", "pay"), [("pay-exponent.csv", "12.50"), ('이름,시급\n가람,"10,030원"\n', "10030")]
)
def test_pay_is_read_as_it_is_written(source, pay):
    assert read(source).people[0].pay == Decimal(pay)


@pytest.fixture
def page(site_db):
    boss = person("boss", "manager")
    return Agent(boss, rota.create(boss, "Bar"), page=True)


def test_pay_tags_and_the_weekly_most_are_imported_and_a_second_import_updates_them(page):
    text = (FILES / "wheniwork-headings.csv").read_text()
    assert read(text).people[0].pay == Decimal("15.50")
    page.ok("import_staff", file=upload(text))
    page.ok("import_staff", file=upload(text.replace(",30,", ",25,")))
    assert page.state.people["S1"].skills == ("Barista", "Cashier", "Keyholder")
    assert [*page.state.rules.values()] == [
        Hours(people=("S1",), max=25),
        Hours(people=("S2",), max=40),
    ]


def test_a_hire_date_becomes_the_start_date(page):
    page.ok("import_staff", file=upload("Name,Hire date\nAna,24/03/2027\n"))
    assert page.state.people["S1"].start_date == date(2027, 3, 24)


def test_the_preview_names_the_encoding_and_takes_another(page):
    file = upload((FILES / "czech-cp1250.csv").read_bytes())
    text = page.ok("preview_staff", file=file).text
    assert "Add Jiří Dvořák" in text
    assert "Windows-1250" in text
    text = page.ok("preview_staff", file=file, encoding="windows-1252").text
    assert "Add Jiøí Dvoøák" in text
    assert "Windows-1252" in text
    assert "no encoding called" in page("preview_staff", file=file, encoding="czech").text
    html = page.client.get(page.document.get_absolute_url(), {"tab": "people"}).text
    assert '<option value="windows-1250">' in html


def test_the_commands_take_an_encoding(capsys):
    path = FILES / "czech-cp1250.csv"
    call_command("import_staff", path, "--dry-run", "--json", "--encoding", "windows-1252")
    assert json.loads(capsys.readouterr().out)["people"][0]["name"] == "Jiøí Dvoøák"
    with pytest.raises(CommandError, match="not valid utf-8"):
        call_command("solve_roster", path, "--encoding", "utf-8")


def test_a_list_of_shifts_says_what_it_did_not_keep(site_db):
    rows = (
        f"date,shift,handle,start,end,till\n{MON},open,S1,6am,2pm,1\n{MON},mid,S2,13:00,19:00,2\n"
    )
    text = Cafe().page.ok("import_shifts", file=upload(rows)).text
    assert "row 3: It keeps its own times: mid usually runs from 12:00 to 19:00." in text
    assert "row 2" not in text
    assert "Columns not read: till." in text
