"""Rosters, assistants, marks for other gradebooks, and reminders."""

import csv
import re
from datetime import UTC, datetime, timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from icalendar import Calendar

from mastery.formats.roster import Listed, read_roster
from mastery.services import enrolling, mail, roll
from tests.mastery.school import Learner, classroom
from tests.mastery.views.test_classes import browser
from tests.support import Agent, person, rules

pytestmark = pytest.mark.django_db

CANVAS = """Student,ID,SIS User ID,SIS Login ID,Section,Quiz 1 (77)
    Points Possible,,,,,10
"Byron, Ada",11,007,abyron,A,9
"Kim, Bo",12,008,bkim,B,
"Kim, Bo",13,009,bkim2,B,
"Student, Test",99,,8f2c,A,
"""
MOODLE = "First name,Last name,ID number,Email address,Groups\nAda,Byron,007,ada@example.org,C\n"


def preview(room, text):
    upload = SimpleUploadedFile("list.csv", text.encode())
    return browser(room.teacher).post(f"{room.get_absolute_url()}people/roster/", {"file": upload})


def imported(room, text):
    people = preview(room, text).context["listed"]
    url = f"{room.get_absolute_url()}people/roster/"
    return re.findall(
        r"/mastery/join/[\w-]+/", browser(room.teacher).post(url, {"people": people}).text
    )


def sheet(room, layout):
    response = browser(room.teacher).get(f"{room.get_absolute_url()}marks-{layout}.csv")
    return list(csv.reader(response.content.decode("utf-8-sig").splitlines()))


def test_a_roster_is_previewed_and_importing_it_again_updates_people():
    room = classroom()
    page = preview(room, CANVAS)
    assert (len(page.context["steps"]), len(page.context["found"].problems)) == (3, 2)
    assert "Columns that are not used: ID, Quiz 1 (77)." in page.text
    assert not room.seats.exists()
    browser(person("ada")).post(imported(room, CANVAS)[0], {"is_me": "on"})
    assert imported(room, CANVAS) == imported(room, MOODLE) == []
    hers = room.enrolments.get()
    assert list(hers.details.values()) == ["007", "abyron", "ada@example.org", "C"]
    assert [each.student_id for each in roll.expected(room)] == ["007", "008", "009"]
    clash = preview(room, "name,student id,email\nEve,666,ada@example.org\n")
    assert [each.outcome for each in clash.context["steps"]] == ["clash"]


def test_faulty_rows_are_named_and_a_table_without_names_is_refused():
    text = "name;id;email\nAda;1;ada@example.org\nBo;1;\nCy;2.1E+09;\nDi;4;di at home\n;5;\n"
    found = read_roster(text.encode(), "list.csv")
    assert found.people == [Listed("Ada", "1", email="ada@example.org")]
    assert [each.where[-1] for each in found.problems] == list("3456")
    assert preview(classroom(), "id,email\n1,a@example.org\n").status_code == 422


def test_the_import_counts_and_names_every_row_that_was_left_out():
    room = classroom()
    imported(room, "name,id,email\nAda,1,ada@example.org\n")
    page = preview(room, "name,id,email\nBo,2,\nGia,3,gia@college\nBo,2,\nEve,4,ada@example.org\n")
    form = {"people": page.context["listed"], "unread": page.context["unread"]}
    done = browser(room.teacher).post(page.request["PATH_INFO"], form)
    assert "Invited: 1. Updated: 0. Unchanged: 0. Left out: 3." in done.text
    gia, bo, eve = done.context["left_out"]
    assert gia.startswith("list.csv, row 3: Gia: ")
    assert bo == "list.csv, row 4: Bo: Row 2 has the same student ID."
    assert eve == "Eve: Left out: it partly matches Ada"
    assert "row 3: Gia" in done.text


def test_a_section_is_one_whatever_its_case_and_spacing():
    ada = Learner()
    room = ada.room
    text = "name,section\nBo,lab a\nCy,Lab A\nDi,Lab A\nEd,LabA\nFay,1 12\nGus,11 2\n"
    assert preview(room, text).context["sections"] == [("1 12", 1), ("11 2", 1), ("Lab A", 4)]
    imported(room, text)
    imported(room, "name,section\nHal,LAB A\n")
    teacher = Agent(room.teacher, room.document, page=True)
    teacher.ok("edit_learner", learner=ada.document.enrolment.handle, name="Ada", section="lab  a")
    teacher.ok("set_module_dates", module="part-1", section="lab a", due="2090-01-01")
    assert roll.sections(room) == ["1 12", "11 2", "Lab A"]
    assert room.enrolments.get().section == room.dates.get().section == "Lab A"


def test_learners_of_one_name_are_told_apart():
    room = classroom()
    enrolling.enrol(room, person("kim1"), "Min Kim", student_id="1204")
    enrolling.enrol(room, person("kim2"), "Min Kim")
    enrolling.invite(room, "Min Kim", email="mk@example.org")
    enrolling.invite(room, "Bo", student_id="7")
    labels = ["Min Kim (1204)", "Min Kim (kim2)", "Bo", "Min Kim (mk@example.org)"]
    assert [each.label for each in roll.expected(room)] == labels
    assert "Min Kim (1204)" in browser(room.teacher).get(room.get_absolute_url()).text


def test_the_marks_have_one_row_for_each_learner_in_each_layout():
    room = classroom(modules=2)
    ada = Learner(room)
    enrolling.enrol(room, ada.user, "Ada", student_id="007", email="ada@example.org", section="A")
    enrolling.invite(room, "Bo", login="bkim")
    ada.sit(recall=2)
    titles = ["Part 1 (best sitting)", "Part 2 (best sitting)"]
    assert sheet(room, "canvas") == [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", *titles],
        ["Points Possible", "", "", "", "", "100", "100"],
        ["Ada", "", "007", "ada@example.org", "A", "87.5", ""],
        ["Bo", "", "", "bkim", "", "", ""],
    ]
    assert sheet(room, "moodle") == [
        ["Full name", "ID number", "Username", "Email address", "Group", *titles],
        ["Ada", "007", "missing", "ada@example.org", "A", "87.5", "-"],
        ["Bo", "missing", "bkim", "missing", "", "-", "-"],
    ]


def test_moodles_sheet_has_no_column_that_nobody_fills_and_no_two_of_one_title():
    room = classroom(modules=2)
    room.course.modules.update(title="Quiz")
    enrolling.invite(room, "Bo", email="bo@example.org")
    titles = ["1. Quiz (best sitting)", "2. Quiz (best sitting)"]
    assert sheet(room, "moodle")[0] == ["Full name", "Email address", "Group", *titles]


def test_an_assistant_is_invited_once_reads_everyone_and_changes_little():
    ada = Learner()
    room, url = ada.room, ada.room.get_absolute_url()
    ada.answer(False)
    link = enrolling.invite(room, "tam", assistant=True)
    assert "already in this class" in browser(ada.user).post(link, {"is_me": "on"}).text
    tam = browser(user := person("tam"))
    assert "Who is stuck" in tam.post(link, follow=True).text
    assert url in tam.get(f"/mastery/{room.document_id}/").url
    assert "Form 4" in tam.get("/").text
    later = Learner(room, "bo").document.enrolment
    for path in ("questions/", "modules/", "people/", f"people/{later.pk}/", "marks-canvas.csv"):
        assert tam.get(url + path).status_code == 200
    for path in ("regrade/", "people/", "people/roster/", f"people/{later.pk}/remove/"):
        assert tam.post(url + path).status_code == 404
    agent = Agent(user, room.document)
    agent.ok("set_extra_time", learner=later.handle, percent=25)
    assert rules(agent("set_module_dates", module="part-1", due="2090-01-01")) == ["role"]
    assert "cannot be a learner" in tam.post(enrolling.invite(room, "tam")).text
    member = room.document.members.get(user=user).pk
    Agent(room.teacher, room.document, page=True).ok("remove_assistant", member=member)
    assert tam.get(url).status_code == 404


def test_an_emailed_invitation_works_and_is_sent_once(site_db, mailoutbox):
    room = classroom()
    imported(room, MOODLE)
    for _ in range(2):
        browser(room.teacher).post(f"{room.get_absolute_url()}people/email/")
    (letter,) = mailoutbox
    assert letter.to == ["ada@example.org"]
    assert Client().get(letter.body.split()[-1]).status_code == 200


@pytest.fixture
def ada(clock):
    """She has a review due, and a module due in three days."""
    clock.time = datetime(2031, 3, 1, 12, tzinfo=UTC)
    ada = Learner()
    enrolling.enrol(ada.room, ada.user, email="ada@example.org")
    Agent(ada.room.teacher, ada.room.document).ok(
        "set_module_dates", module="part-1", due="2031-03-04"
    )
    ada.answer(False)
    return ada


def days(clock, count):
    for _ in range(count):
        clock.move(timedelta(days=1))
        if mail.send_reminders.is_due():
            mail.send_reminders.work(0, lambda: False)
        assert not mail.send_reminders.is_due()


def test_each_review_and_due_date_is_mailed_once(ada, clock, mailoutbox):
    days(clock, 6)
    first, second = (each.body for each in mailoutbox)
    assert first.startswith("Reviews due: 1\n")
    assert "“Part 1” is due at 2031-03-04 23:59 UTC." in second


def test_a_review_is_mailed_after_a_month_with_the_site_down(ada, clock, mailoutbox):
    clock.move(timedelta(days=30))
    days(clock, 1)
    assert [each.body.splitlines()[0] for each in mailoutbox] == ["Reviews due: 1"]


def test_the_link_in_a_reminder_stops_them_with_no_sign_in(ada, clock, mailoutbox):
    days(clock, 1)
    link = mailoutbox[0].body.split()[-1]
    assert Client().post(link[:-2] + "/").status_code == 404
    assert "Stop the mail" in Client().get(link).text
    assert "Reminders are off." in Client().post(link).text
    days(clock, 1)
    ada.page.ok("set_mail_reminders", on=True)
    Agent(ada.room.teacher, ada.room.document).ok("edit_class", reminds=False)
    days(clock, 1)
    assert len(mailoutbox) == 1


def test_the_calendar_has_dates_and_reviews_until_it_is_turned_off(ada):
    url = ada.page.ok("set_calendar_feed", on=True).data["url"]
    events = Calendar.from_ical(Client().get(url).content).walk("vevent")
    assert [(str(each["summary"]), str(each["dtstart"].dt)) for each in events] == [
        ("Due: Part 1 · Tides", "2031-03-04 23:59:00+00:00"),
        ("Reviews due: 1 · Tides", "2031-03-02"),
    ]
    ada.page.ok("set_calendar_feed", on=False)
    assert Client().get(url).status_code == 404
