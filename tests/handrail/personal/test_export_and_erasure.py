"""Export and erasure. All that is Zelda's bears her name, so a search finds leftovers."""

import json
from datetime import date

import pytest
from django.apps import apps
from django.contrib.sessions.models import Session
from django.core.mail import EmailMessage, get_connection
from django.test import Client

from handrail.accounts.models import Invitation, User
from handrail.history import invitations
from handrail.history.models import Document
from handrail.personal import Refused, core_data
from handrail.personal.declaration import of_workbenches
from handrail.personal.erasing import erase
from handrail.personal.exporting import export
from lessonplan.models import SchoolForm
from lessonplan.workbench import lessonplan
from mastery.models import Enrolment
from planner.workbench import planner
from rota.services.people import own_row
from rota.workbench import rota
from tests.mastery.school import Learner
from tests.notebook.actions import notebook
from tests.rota.cast import Cafe
from tests.support import Agent, person

USERS = "/admin/accounts/user/"

HANDLED = "accounts.User history.Document history.StoredEvent sessions.Session"
"""Exporting and erasing each deal with these by name."""
DEPENDENT = """
    history.Snapshot history.TypingRun jobs.Job approvals.Proposal account.EmailConfirmation
    socialaccount.SocialToken history.CachedField
"""
IMPERSONAL = """
    agents.Ceiling agents.ExposedOrigin serving.Worker serving.Seeded serving.SiteKey serving.Tally
    contenttypes.ContentType auth.Group auth.Group_permissions auth.Permission
    socialaccount.SocialApp history.Submission changes.Change
"""


def declared():
    """The labels of the models that hold personal data, go with some that does, or hold none."""
    personal = {rows.label for rows in core_data.ROWS} | set(HANDLED.split())
    dependent, impersonal = set(DEPENDENT.split()), set(IMPERSONAL.split())
    for each in of_workbenches():
        personal |= {rows.label for rows in each.rows}
        dependent |= {f"{each.workbench.name}.{name}" for name in each.dependent.split()}
        impersonal |= {f"{each.workbench.name}.{name}" for name in each.impersonal.split()}
    return personal, dependent, impersonal


def test_every_model_says_what_it_holds_about_a_person():
    personal, dependent, impersonal = declared()
    for model in apps.get_models(include_auto_created=True):
        label, advice = model._meta.label, "See docs/admins/data.md, and the app's personal.py."
        links = {f.related_model._meta.label for f in model._meta.fields if f.is_relation}
        assert label in personal | dependent | impersonal, f"{label} is not declared. {advice}"
        if label in impersonal:
            assert links <= impersonal, f"{label} points at personal data. {advice}"
        if label in dependent:
            assert "accounts.User" not in links, f"{label} needs `Rows`. {advice}"
            assert links - impersonal, f"{label} goes with nothing. {advice}"


def tables_with(word):
    models = apps.get_models(include_auto_created=True)
    return {m._meta.label for m in models if word in str(list(m._base_manager.values())).lower()}


@pytest.fixture
def zelda(site_db):
    """A learner with a plan, a lesson plan, a job at the cafe and a comment on a colleague's."""
    learner = Learner(name="zelda")
    user = person("zelda", "teacher", "staff")
    learner.answer(right=False)
    learner.document.mastery_notes.create(module=1, kind="aim", text="Zelda wants to sail")
    Enrolment.objects.update(name="Zelda Z")
    planner.create(user, "Zelda's degree")
    lessonplan.create(user, "Zelda's lesson")
    SchoolForm.objects.create(owner=user, name="Zelda's form", content=b"form")

    theirs = lessonplan.create(colleague := person("colleague", "teacher"), "A colleague's")
    invitation = Invitation(
        created_by=colleague, document=theirs, member_role="commenter", note="For Zelda"
    )
    invitations.issue(invitation)
    invitations.accept(invitation, user)
    Agent(user, theirs).ok("add_comment", text="Zelda likes this")
    Agent(colleague, theirs).ok("add_comment", text="Thank you")

    cafe = Cafe().published()
    cafe.document.members.create(user=user, role="staff")
    cafe.row("S3").update(account=user, name="Zelda Z", email="zelda@example.org")
    day = date(2027, 1, 4)
    cafe.row("S3").get().requests.create(first=day, last=day, reason="Zelda's dentist")
    learner.cafe = cafe
    return learner


def test_an_export_holds_her_data_from_each_workbench_and_nobody_elses(zelda):
    text = zelda.page.client.post("/accounts/data/").text
    data = json.loads(text)
    assert (data["version"], data["account"]["username"]) == (1, "zelda")
    content = {each["workbench"]: each["content"] for each in reversed(data["documents"])}
    assert content["mastery"]["practice"][0]["answers"]
    assert content["rota"]["shifts"]
    assert "state" in content["planner"]
    assert "state" in content["lessonplan"]
    for hers in ("wants to sail", "dentist", "likes this", "12.90", "Zelda's form"):
        assert hers in text
    secrets = [zelda.user.connections.first().digest, zelda.document.servings.first().seed]
    for other in ("Tom Reilly", "14.80", "Thank you", '"right"', "password", *secrets):
        assert other not in text

    zelda.be_let_through()
    zelda.page.ok("start_exam")
    assert zelda.page.client.post("/accounts/data/").status_code == 409


def test_erasure_leaves_no_trace_of_her_and_all_of_the_others(zelda):
    head = Client()
    head.force_login(person("head", "admin"))
    head.post(f"{USERS}{zelda.user.pk}/change/", {"username": "zelda", "is_active": "on"})
    assert {"admin.LogEntry", "history.CallRecord", "rota.TimeOff"} <= tables_with("zelda")
    roster, sessions = zelda.cafe.manager.state.published, Session.objects.count()

    assert "Documents erased" in head.get(f"{USERS}{zelda.user.pk}/delete/").text
    head.post(f"{USERS}{zelda.user.pk}/delete/", {"confirmed": 1})
    assert tables_with("zelda") == set()
    assert Session.objects.count() == sessions - 1
    assert zelda.agent("get_learner_state").http_status == 401
    left = Document.objects.exclude(pk__in=[zelda.room.document_id, zelda.room.course.document_id])
    assert sorted(left.values_list("workbench", flat=True)) == ["lessonplan", "rota"]
    assert tables_with("thank you") == {"lessonplan.Comment", "history.CallRecord"}
    assert zelda.cafe.manager.state.published == roster
    assert zelda.cafe.page.client.get(zelda.cafe.document.get_absolute_url()).status_code == 200


def test_what_others_depend_on_passes_to_a_successor(zelda):
    cafe, teacher = zelda.cafe, zelda.room.teacher
    zelda.room.course.teachers.add(teacher)
    invitations.issue(link := Invitation(created_by=cafe.page.user, accepted_by=cafe.tom.user))
    cafe.row("S2").update(account=None, invitation=link)
    leaving = [cafe.page.user, teacher]
    for successor, words in [
        (None, "Name a successor"),
        (person("half", "manager"), "role teacher"),
        (person("zelda", "manager"), "is a learner"),
    ]:
        with pytest.raises(Refused, match=words):
            erase(leaving, successor)
    assert User.objects.filter(username="boss").exists()

    erase(leaving, successor := person("successor", "manager", "teacher"))
    assert list(zelda.room.course.teachers.all()) == [successor]
    assert own_row(rota.open(cafe.tom.user, cafe.document.pk)).handle == "S2"
    client = Agent(successor, cafe.document, page=True).client
    for page in (cafe.document, zelda.room, zelda.document):
        assert client.get(page.get_absolute_url()).status_code == 200
    zelda.answer(right=True)
    assert "Tom Reilly" not in export(successor)


def test_the_preview_counts_a_document_whose_owners_are_erased_together(site_db):
    ada, bo, cy = (person(name, "student") for name in ("ada", "bo", "cy"))
    for other in (bo, cy):
        notebook.create(ada, "Ours").members.create(user=other, role=notebook.owner_role)
    client = Client()
    client.force_login(person("head", "admin"))
    form = {"action": "erase", "_selected_action": [ada.pk, bo.pk]}
    assert (notebook.title, 1, 0) in client.post(USERS, form).context["effects"]
    client.post(USERS, {**form, "confirmed": 1})
    assert Document.objects.get().members.get().user == cy


def test_unused_invitations_in_their_name_go_too(site_db):
    teacher, other, zelda = person("teacher"), person("other"), person("zf7")
    zelda.first_name, zelda.email = "Zelda Fitz", "zf@example.org"
    zelda.save()
    invitations.issue(used := Invitation(created_by=teacher, note="Zee"))
    invitations.accept(used, zelda)
    for note in ("zee", "Fitz, Zelda", "Zelda Fitz (adviser)", "ZF@example.org", "zf7", "Zelda Ng"):
        invitations.issue(Invitation(created_by=teacher, note=note))
    invitations.issue(Invitation(created_by=other, note="Zee"))
    erase([zelda])
    left = Invitation.objects.order_by("pk").values_list("note", "created_by")
    assert list(left) == [("Zelda Ng", teacher.pk), ("Zee", other.pk)]


def test_their_letters_leave_the_mail_folder(site_db, settings, tmp_path):
    settings.EMAIL_FILE_PATH = tmp_path
    zelda = User.objects.create(username="zelda", email="Zelda@example.org")
    letters = [EmailMessage("Hi", to, to=[to]) for to in (zelda.email, "bo@example.org")]
    get_connection("django.core.mail.backends.filebased.EmailBackend").send_messages(letters)
    erase([zelda])
    (text,) = (file.read_text() for file in tmp_path.iterdir())
    assert ("Zelda" in text, "To: bo@example.org" in text) == (False, True)
