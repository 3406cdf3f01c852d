"""Archiving, restoring, deleting and leaving, in every workbench."""

from importlib import import_module

import pytest
from django.db import models
from django.test import Client

from handrail.accounts.models import Invitation
from handrail.actions import workbench_named, workbenches
from handrail.actions.run import outcome
from handrail.agents.models import Level
from handrail.approvals.models import Approval, Batch
from handrail.history.models import Document
from handrail.jobs.models import Job
from mastery.models import Classroom, Course, Enrolment, Serving
from mastery.services import enrolling
from rota.models import Employee
from tests.mastery.school import Learner, classroom
from tests.notebook.actions import notebook
from tests.rota.cast import Cafe
from tests.support import Agent, decide, person, rules

pytestmark = pytest.mark.usefixtures("site_db")


class Home:
    def __init__(self, user):
        self.client = Client()
        self.client.force_login(user)

    def do(self, what, *things):
        form = {"do": what, "item": [*map(key, things)]}
        return self.client.post("/documents/", form, follow=True)

    def delete(self, *things):
        return self.client.post("/documents/delete/", {"item": [*map(key, things)]}, follow=True)

    def titles(self, part="current"):
        shelves = self.client.get("/").context["shelves"]
        return sorted(item.title for shelf in shelves for item in shelf[part])


def key(thing):
    return f"{'mastery-class' if isinstance(thing, Classroom) else thing.workbench}-{thing.pk}"


def member_of(document, role, name="bo"):
    return document.members.create(user=person(name), role=role).user


@pytest.mark.parametrize("app", ["planner", "rota", "mastery", "lessonplan"])
def test_many_documents_are_archived_restored_and_deleted_together(app):
    workbench = workbench_named(app)
    owner = person("ada", *workbench.creators)
    kept, *twelve = (workbench.create(owner, f"No. {n:02}") for n in range(13))
    home = Home(owner)
    assert "Archived: No. 01, No. 02, No. 03 and 9 more." in home.do("archive", *twelve).text
    assert (home.titles(), len(home.titles("archived"))) == ([kept.title], 12)
    home.do("restore", *twelve)
    assert len(home.titles()) == 13
    assert "To be deleted for everyone: 12." in home.do("delete", *twelve).text
    assert Document.objects.count() == 13
    home.delete(*twelve)
    assert Document.objects.get() == kept


@pytest.mark.parametrize(
    ("app", "tool"),
    [
        ("planner", "add_course"),
        ("rota", "edit_roster"),
        ("mastery", "submit_answer"),
        ("lessonplan", "update_section"),
    ],
)
def test_an_archived_document_opens_and_refuses_writes_until_it_is_restored(app, tool):
    sample = getattr(import_module(f"tests.{app}.samples"), tool)()
    document, workbench = sample.document, workbench_named(app)
    owner = Home(document.members.filter(role=workbench.owner_role).first().user)
    page, agent = (Agent(sample.user, document, page=page) for page in (True, False))
    owner.do("archive", document)
    notice = "보관된 문서라서" if workbench.language == "ko" else "This document is archived"
    assert notice in page.client.get(document.get_absolute_url()).text
    for caller in (page, agent):
        assert rules(caller(tool, **sample.arguments)) == ["archived"]
    assert tool not in agent.tools()
    owner.do("restore", document)
    page.ok(tool, **sample.arguments)


def test_an_agent_reads_an_archived_document_and_finds_it_only_by_asking(agent):
    Home(agent.user).do("archive", agent.document)
    agent.ok("read_notes")
    assert agent.client.get("/api/notebook/").json() == []
    assert agent.client.get("/api/notebook/?archived=true").json()[0]["id"] == agent.document.pk


def test_the_writes_that_are_allowed_while_archived_exist():
    for workbench in workbenches():
        assert set(workbench.while_archived) <= set(workbench.actions)


def test_archiving_ends_jobs_approvals_and_proposals(agent, no_worker):
    agent.post("count_words", prefer="wait=0")
    asked = agent("publish_notes")
    Agent(agent.user, agent.document, level=Level.PROPOSE)("add_line", text="one")
    Home(agent.user).do("archive", agent.document)
    ended = [model.objects.get().status for model in (Job, Approval, Batch)]
    assert ended == ["cancelled", "expired", "declined"]
    assert (decide(asked).status, Document.objects.get().version) == ("declined", 0)


def test_a_call_that_waits_on_a_deleted_document_is_told_that_it_has_gone(agent):
    asked = agent("publish_notes")
    Home(agent.user).delete(agent.document)
    assert rules(outcome(asked.data["call"], 0)) == ["not_found"]


def test_another_member_archives_only_for_themselves_and_cannot_restore_for_the_owner(agent):
    owner, reader = Home(agent.user), Home(member_of(agent.document, "reader"))
    reader.do("archive", agent.document)
    assert (owner.titles(), reader.titles()) == (["Notes"], [])
    agent.ok("add_line", text="one")
    owner.do("archive", agent.document)
    assert "Only its owner can restore" in reader.do("restore", agent.document).text
    assert Document.objects.get().archived


def test_another_member_leaves_instead_of_deleting_and_their_proposals_end(agent):
    adviser = member_of(agent.document, "adviser")
    Agent(adviser, agent.document)("add_line", text="one")
    assert "you will leave it" in Home(adviser).do("delete", agent.document).text
    Home(adviser).delete(agent.document)
    assert [each.user for each in Document.objects.get().members.all()] == [agent.user]
    assert Batch.objects.get().status == "declined"


def test_an_outsider_changes_nothing(agent):
    outsider = Home(person("eve", "student"))
    assert outsider.do("archive", agent.document).status_code == 404
    assert outsider.delete(agent.document, notebook.create(person("eve"), "Own")).status_code == 200
    assert list(Document.objects.values_list("title", "archived")) == [("Notes", False)]


@pytest.mark.parametrize("item", ["", "x", "notebook-", "notebook-²", "notebook-" + "9" * 30])
def test_a_key_that_names_nothing_is_not_found(agent, item):
    assert Home(agent.user).client.get("/documents/delete/", {"item": item}).status_code == 404


def test_deleting_a_rota_says_what_goes_and_takes_its_people_with_it():
    cafe = Cafe()
    manager = cafe.document.members.get(role="manager").user
    assert "with names, pay and notes" in Home(manager).do("delete", cafe.document).text
    assert Employee.objects.exists()
    Home(manager).delete(cafe.document)
    assert not Employee.objects.exists()


def test_no_row_can_block_a_deletion_or_be_left_pointing_at_nothing():
    """But for a class, which keeps its course: the home page says so, and offers no deletion."""
    seen, models_left = {Course}, [Document, Classroom]
    while models_left:
        seen.add(model := models_left.pop())
        for link in model._meta.get_fields(include_hidden=True):
            if link.auto_created and not link.concrete and not link.many_to_many:
                assert link.on_delete in (models.CASCADE, models.SET_NULL), link
                if link.on_delete is models.CASCADE and link.related_model not in seen:
                    models_left.append(link.related_model)
    assert Employee in seen


def test_a_learner_can_neither_delete_nor_leave_nor_freeze_their_record():
    ada = Learner()
    home = Home(ada.user)
    assert "it is the teacher who removes" in home.do("delete", ada.document).text
    home.delete(ada.document)
    home.do("archive", ada.document)
    assert Enrolment.objects.get().is_present
    ada.agent.ok("get_current_question")


def test_only_the_teacher_deletes_a_record_that_holds_marks():
    ada = Learner()
    ada.sit(recall=4)
    assert rules(ada.page("erase_record", scope="everything")) == ["marks"]
    assert len(ada.agent.state.papers) == 1
    Home(ada.room.teacher).delete(ada.document)
    assert Enrolment.objects.get().document is None


def test_archiving_a_class_in_mid_sitting_does_not_keep_a_learner_from_their_data():
    ada = Learner()
    ada.page.ok("start_sitting")
    assert ada.page.client.post("/accounts/data/").status_code == 409
    Home(ada.room.teacher).do("archive", ada.room)
    assert ada.page.client.get(ada.document.get_absolute_url()).status_code == 200
    assert ada.page.client.post("/accounts/data/").status_code == 200


def test_an_archived_lesson_plan_is_not_editable_and_can_be_copied():
    sample = import_module("tests.lessonplan.samples").copy_lesson_plan()
    page, url = Agent(sample.user, sample.document, page=True), sample.document.get_absolute_url()
    assert 'data-tool="write_field"' in page.client.get(url).text
    Home(sample.user).do("archive", sample.document)
    assert 'data-tool="write_field"' not in page.client.get(url).text
    page.ok("copy_lesson_plan", **sample.arguments)
    assert Document.objects.latest("pk").archived is False


def test_archiving_a_class_freezes_its_records_and_ends_its_invitations():
    room = classroom()
    ada, teacher = Learner(room), Home(room.teacher)
    enrolling.invite(room, "Bo")
    teacher.do("archive", room)
    assert rules(ada.agent("get_current_question")) == ["archived"]
    assert not Invitation.objects.usable().exists()
    assert "is archived, so it can be read" in teacher.client.get(room.get_absolute_url()).text
    people = room.get_absolute_url() + "people/"
    assert teacher.client.post(people, {"names": "Cy"}).status_code == 403
    teacher.do("restore", room)
    ada.agent.ok("get_current_question")


def test_a_record_that_moves_to_a_running_class_is_no_longer_archived():
    room = classroom()
    ada = Learner(room)
    Home(room.teacher).do("archive", room)
    later = Classroom.objects.create(title="Later", course=room.course, teacher=room.teacher)
    enrolling.enrol(later, ada.user)
    ada.agent.ok("get_current_question")


def test_deleting_a_class_says_that_its_records_go_and_keeps_the_course():
    room = classroom()
    Learner(room).agent.ok("get_current_question")
    enrolling.invite(room, "Bo")
    teacher = Home(room.teacher)
    assert "records, with every answer, mark and note: 1." in teacher.do("delete", room).text
    teacher.delete(room)
    for model in (Classroom, Enrolment, Serving, Invitation):
        assert not model.objects.exists(), model
    assert Document.objects.get() == Course.objects.get().document
