"""Names-by-days sheets, as managers keep them."""

from datetime import date

import pytest

from handrail.files import BadValue, UnusableFile, write_xlsx
from rota.formats.grid_cells import Cells
from rota.formats.grid_plan import plan_grid
from rota.formats.grid_sheet import WhichDates, read_grid

TODAY = date(2026, 12, 31)
ROW = "Ada One,9-5,OFF,9-5"


def planned(content, name="rota.csv", answers=None, **options):
    data = content.encode() if isinstance(content, str) else content
    sheet = read_grid(data, name, TODAY, **options)
    return plan_grid(sheet, shifts=(), skills=(), names=(), answers=answers or {})


def duties(plan):
    return [
        f"{each.name} {d.on} {(d.times or d.shift).start:%H:%M}-{(d.times or d.shift).end:%H:%M}"
        for each in plan.members
        for d in each.duties
    ]


@pytest.mark.parametrize(
    ("cell", "times"),
    [
        ("9-5", "09:00-17:00"),
        ("9.30 – 5.30", "09:30-17:30"),
        ("5-11", "17:00-23:00"),
        ("12-8", "12:00-20:00"),
        ("6-2", "06:00-14:00"),
        ("7-7:30", "07:00-19:30"),
        ("4-12", "16:00-00:00"),
        ("9pm-7am", "21:00-07:00"),
        ("6-11pm", "18:00-23:00"),
        ("22-6", "22:00-06:00"),
        ("17-11", "17:00-23:00"),
        ("5-23", "17:00-23:00"),
        ("0700-1930", "07:00-19:30"),
        ("06:00-11:00", "06:00-11:00"),
        ("10:00-11:00", "10:00-11:00"),
        ("10:00-11:30", "10:00-11:30"),
        ("10-2, 5-10", "10:00-14:00 17:00-22:00"),
        ("10-2/6-11", "10:00-14:00 18:00-23:00"),
        ("10-2 5-10", "10:00-14:00 17:00-22:00"),
    ],
)
def test_times_are_read_as_people_mean_them(cell, times):
    found = Cells((), {}, "").read(cell)
    assert " ".join(f"{each.start:%H:%M}-{each.end:%H:%M}" for each in found) == times


@pytest.mark.parametrize("cell", ["6-11", "5-close", "LD", "2026-09-05", "25-30", "9-5 sick", "x"])
def test_what_is_unclear_is_asked(cell):
    cells = Cells((), {}, "")
    cells.read(cell)
    assert list(cells.unknown) == [cell]


def test_an_answer_that_means_nothing_is_refused():
    with pytest.raises(BadValue, match="does not say what E means"):
        Cells((), {"E": "soon"}, "").read("E")


@pytest.mark.parametrize(
    "header",
    [
        "Name,2026-11-02,2026-11-03,2026-11-04",
        "Name,02/11/2026,03/11/2026,04/11/2026",
        "Name,46328,46329,46330",
        "Name,11/2/26,11/3/26,11/4/26",
        ",Mon 2/11,Tue 3/11,Wed 4/11",
        ",2-Nov,3-Nov,4-Nov",
        ",Monday 2nd November,Tuesday 3rd November,Wednesday 4th November",
        "Rota for November 2026\n,M,T,W\nName,2,3,4",
        ",November\nStaff,2,3,4\n,Mon,Tue,Wed",
        "Printed 5 October 2026\nNovember 2026\nName,2,3,4",
        "Week commencing 2 Nov 2026\n\n,Mon,Tue,Wed",
        "w/c 02/11/2026,Mon,Tue,Wed",
        "2026년 11월\n이름,2일,3일,4일\n,월,화,수",
    ],
)
def test_headings_give_the_same_dates(header):
    assert duties(planned(f"{header}\n{ROW}")) == [
        *("Ada One 2026-11-02 09:00-17:00", "Ada One 2026-11-04 09:00-17:00")
    ]


@pytest.mark.parametrize("header", [",Mon,Tue,Wed", "Name,2,3,4", "May 2026\n,Mon,Tue,Wed"])
def test_dates_that_the_sheet_does_not_give_are_asked(header):
    with pytest.raises(WhichDates, match="first day"):
        planned(f"{header}\n{ROW}")
    assert min(planned(f"{header}\n{ROW}", first_day=date(2026, 11, 2)).sheet.dates).day == 2


def test_a_week_that_crosses_the_year_keeps_its_order():
    dates = planned(f",Dec 2025,,Jan 2026\nName,30,31,1\n{ROW}").sheet.dates
    assert (min(dates), max(dates)) == (date(2025, 12, 30), date(2026, 1, 1))


def test_weeks_may_stand_one_under_another():
    week = f"Name,Mon,Tue,Wed\n{ROW}\nBo Two,9-5,10-5,11-5\nTotal,2,1,2\n"
    plan = planned(f"w/c 2 Nov 2026\n{week}\nw/c 16 Nov 2026\n{week}{week}")
    assert [each.on.day for each in plan.members[0].duties] == [2, 4, 16, 18, 23, 25]
    assert [each.name for each in plan.members] == ["Ada One", "Bo Two"]


def test_a_day_may_have_a_start_and_a_finish():
    text = ",2 Nov,,3 Nov,,4 Nov,,Hours\nName,In,Out,In,Out,In,Out\nAda One,09:00,17:00,OFF,,,,8"
    assert duties(planned(text)) == ["Ada One 2026-11-02 09:00-17:00"]


def test_a_workbook_with_sections_totals_and_a_key():
    rows = [
        ["No", "Name", *(date(2026, 11, day) for day in (2, 3, 4)), "Hours"],
        ["", "NURSES"],
        [1, "Ada One", "LD", "A/L", "N", 24],
        ["", "On duty", 1, 0, 1],
        ["", "LD", "07:00-19:30"],
        ["N = Night (19:00-07:30)"],
    ]
    plan = planned(write_xlsx({"Rota": rows}), "rota.xlsx")
    assert duties(plan) == ["Ada One 2026-11-02 07:00-19:30", "Ada One 2026-11-04 19:00-07:30"]
    assert plan.members[0].leave == [date(2026, 11, 3)]
    assert len(plan.sheet.left_out) + len(plan.remarks) == 4
    assert plan.sheet.unused == ["No", "Hours"]


def test_shifts_that_look_like_dates_are_not_a_second_header():
    assert len(duties(planned("w/c 2 Nov 2026\nName,Mon,Tue,Wed\nAda One,9-5,10-5,11-5"))) == 3


def test_words_beside_times_are_a_shift_or_a_job():
    plan = planned(',2 Nov,3 Nov,4 Nov\nAda One,Early 7-3,"5-11\nbar",')
    assert [(e.shift.id, e.job) for e in plan.duties] == [("Early", ""), ("evening", "bar")]


def test_a_colleagues_name_never_becomes_a_skill():
    plan = planned(f",2 Nov,3 Nov,4 Nov\n{ROW}\nBo Two,,9-5 (for Ada),")
    assert (plan.members[1].skills, plan.unread_labels) == ([], {"for Ada"})


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Name,Skills\nAda One,cook", "no row of days"),
        (",2 Nov,3 Nov,4 Nov\nTotal,1,2,1", "no row with a name"),
        (f",2 Nov,3 Nov,4 Nov\n{ROW}\nAda One,5-11,,", "another row"),
    ],
)
def test_a_sheet_that_cannot_be_used_says_why(text, cause):
    with pytest.raises(UnusableFile, match=cause):
        planned(text)
