"""Who can reach a record, a course's keys and a place in a class."""

import io
from importlib import import_module

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.urls import reverse

from handrail.accounts.models import Invitation
from handrail.history import invitations
from mastery.demo import FOLDERS
from mastery.models import Course, Enrolment
from mastery.services import banks
from tests.mastery.school import Learner, classroom
from tests.mastery.views.test_classes import browser, invite
from tests.support import person

pytestmark = pytest.mark.django_db
upgrade = import_module("mastery.migrations.0003_name_teachers_and_shut_records")


@pytest.mark.parametrize("role", ["learner", "teacher"])
def test_nobody_can_be_invited_into_a_learners_record(role):
    ada = Learner()
    url = reverse("members", args=["mastery", ada.document.pk])
    assert "Invite someone" not in ada.teacher.client.get(url).text
    assert ada.teacher.client.post(url, {"role": role}).status_code == 403
    assert not Invitation.objects.exists()


def test_the_upgrade_puts_a_second_learner_out_of_a_record_and_ends_its_invitations():
    ada = Learner()
    ada.document.members.create(user=person("bo", "student"), role="learner")
    invitations.issue(
        Invitation(created_by=ada.room.teacher, document=ada.document, member_role="learner")
    )
    invite(ada.room, "Cy")
    upgrade.shut_records(apps, None)
    assert {each.user for each in ada.document.members.all()} == {ada.user, ada.room.teacher}
    assert [each.note for each in Invitation.objects.usable()] == ["Cy"]


@pytest.mark.parametrize("command", ["import_course", "import_questions"])
def test_a_course_imported_by_command_is_the_admins_until_a_teacher_is_named(command, tmp_path):
    (bank := tmp_path / "bank.gift").write_text("Capital of Peru? {=Lima ~Quito}")
    source = FOLDERS[1] if command == "import_course" else bank
    mine, other = person("mine", "teacher"), person("other", "teacher")
    with pytest.raises(CommandError, match="no teacher “nobody”"):
        call_command(command, source, "--teacher", "nobody")
    assert not Course.objects.exists()
    call_command(command, source, stdout=(said := io.StringIO()))
    assert "Nobody can edit it" in said.getvalue()
    assert not banks.courses_of(mine)
    assert banks.courses_of(person("root", "admin"))
    call_command(command, source, "--teacher", "mine", stdout=said)
    page = Course.objects.get().get_absolute_url() + "check/"
    assert [browser(each).get(page).status_code for each in (mine, other)] == [200, 404]


def test_the_upgrade_leaves_an_unnamed_course_to_those_who_have_a_class_in_it():
    room = classroom()
    room.course.teachers.clear()
    upgrade.name_teachers(apps, None)
    assert list(room.course.teachers.all()) == [room.teacher]


def test_a_learner_cannot_spend_a_classmates_link():
    ada = Learner()
    (link,) = invite(ada.room, "Bo")
    assert "already in this class" in ada.page.client.post(link, {"is_me": "on"}).text
    assert str(Enrolment.objects.get()) == "ada"
    assert browser(person("bo", "student")).post(link).status_code == 302


def test_an_account_with_another_name_must_say_that_the_link_is_its_own():
    (link,) = invite(classroom(), "Bo Chen")
    cy = browser(person("s1042", "student"))
    assert "This link is for Bo Chen" in cy.post(link).text
    assert not Enrolment.objects.exists()
    cy.post(link, {"is_me": "on"})
    assert str(Enrolment.objects.get()) == "Bo Chen"
