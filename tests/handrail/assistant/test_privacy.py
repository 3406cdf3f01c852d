"""The workbenches' privacy and key-leak checks, over all that is sent to the model."""

import json
import re
from itertools import count

import pytest
from django.db import transaction

from handrail.actions.approving import answer
from handrail.approvals.models import Approval, Given
from handrail.assistant import loop
from handrail.assistant.names import Names
from handrail.db import pool
from handrail.personal.declaration import Refused
from handrail.personal.exporting import export
from mastery.services import delivery
from planner.workbench import planner
from tests.handrail.assistant.chat import Chat
from tests.mastery import school
from tests.mastery.actions import test_leaks as key_leaks
from tests.model_server import say, use
from tests.notebook.actions import notebook
from tests.planner.actions.test_advising import edition, student  # noqa: F401
from tests.planner.small import adviser_of
from tests.rota.actions.test_privacy import CALLS, TOKEN, tainted_cafe
from tests.rota.cast import Cafe


@pytest.fixture
def approving(monkeypatch):
    def approve(seconds):
        for approval in Approval.objects.filter(status=Approval.Status.PENDING):
            answer(approval, approve=True, given_by=Given.CLICK)

    monkeypatch.setattr(pool, "sleep", approve)


def test_no_private_field_of_a_rota_reaches_the_model(site_db, model, approving, monkeypatch):
    cafe, ids = tainted_cafe(feasible=True)
    chats = {role: Chat(model, getattr(cafe, role).user, cafe.document) for role, _, _ in CALLS}
    for role, tool, arguments in CALLS:
        # A model cannot write what it was never told.
        given = {k: ids.get(str(v), v) for k, v in arguments.items() if not TOKEN.search(str(v))}
        typed = "Ask ZQNAME3's friend zqname2, at zqmail2@example.org"
        chats[role].post(do="clear")
        chats[role].ask(typed, use(tool, **given), say("S3 knows."))
    assert "Ask S3's friend S2, at S2" in model.heard
    made = cafe.document.calls.filter(origin="assistant")
    assert made.count() == len(CALLS)
    assert made.filter(status="ok").count() >= 0.75 * len(CALLS)  # Refusals are read too.
    assert not TOKEN.search(model.heard)
    assert "zqname3 knows." in chats[role].shown

    monkeypatch.setattr(Names, "in_prompt", lambda self, text: text)
    chats["manager"].ask(typed, say("Planted."))
    assert TOKEN.search(model.heard)


def test_a_conversation_keeps_no_name_so_hiding_or_erasing_one_reaches_it(db, model):
    cafe = Cafe()
    chat = Chat(model, cafe.manager.user, cafe.document)
    assert "Is Tom Reilly free? Tom Reilly is." in chat.ask("Is tom free?", say("S2 is."))
    assert "tom" not in chat.turn.transcript.casefold()
    cafe.page.ok("hide_private_fields", hide=True)
    assert "Is S2 free? S2 is." in chat.shown


def test_of_two_people_with_one_name_the_manager_chooses(db, model):
    cafe = Cafe()
    cafe.row("S3").update(name="Tom Reilly")
    chat = Chat(model, cafe.manager.user, cafe.document)
    assert "Tom Reilly (S2), Tom Reilly (S3)." in chat.ask("Is Tom free?")
    assert model.requests == []
    chat.ask("Is Tom Reilly (S3) free?", say("Yes."))
    assert model.last_message == "Is S3 free?"


def test_an_advisers_students_go_by_handle(edition, model, approving):  # noqa: F811
    plan = student("zquser", A=1)
    plan.user.first_name, plan.user.last_name = "Zqfirst", "Zqlast"
    plan.user.save()
    adviser, handle = adviser_of(plan.user), f"student#{plan.user.pk}"
    plan.ok("submit_plan")
    version = planner.open(plan.user, plan.document.pk).document.version
    chat = Chat(model, adviser.user, adviser.document)
    shown = chat.ask(
        "Approve zqfirst's plan",
        use("list_caseload"),
        use("review_plan", student="nobody"),
        use("review_plan", student=handle),
        use("decide_plan", student=handle, version=version, approve=True),
        say(f"The plan of {handle} is approved."),
    )
    assert f"Approve {handle}'s plan" in model.heard
    assert "zq" not in model.heard.casefold()
    assert [call.status for call in chat.turn.exchange.calls] == ["ok", "invalid", "ok", "ok"]
    assert "The plan of Zqfirst Zqlast (zquser) is approved." in shown
    assert "Students: 1" not in chat.turn.transcript
    card = planner.open(adviser.user, adviser.document.pk).display(
        Approval.objects.get().card.title
    )
    assert card.endswith(": Zqfirst Zqlast (zquser)")


def test_a_teachers_learners_go_by_handle_in_the_class_and_in_a_record(db, model):
    room = school.classroom()
    learners = [school.Learner(room, name) for name in ("zqone", "zqtwo", "zqthree")]
    for learner, name in zip(learners, ("김민준", "Zq Lee", "Zq Lee"), strict=True):
        room.enrolments.filter(user=learner.user).update(name=name)
    first, second, third = (each.handle for each in room.enrolments.all())
    for document in (room.document, learners[0].document):
        chat = Chat(model, room.teacher, document)
        assert f"Zq Lee ({second}), Zq Lee ({third})" in chat.ask("How is Lee doing?")
        shown = chat.ask("민준이랑 zqtwo는?", use("class_progress"), say(f"{first}가 앞서요."))
        assert "김민준이 앞서요." in shown
    assert f"{first}이랑 {second}는?" in model.heard
    assert not re.search("(?i)zq|민준", model.heard)
    own = Chat(model, learners[0].user, learners[0].document)
    assert "Lee" not in own.ask("Who?", say(f"{second}."))


def sent_while_coaching(model, shift, tries, monkeypatch):
    seeds = count()
    monkeypatch.setattr(delivery, "new_seed", lambda: f"seed {next(seeds)}")
    monkeypatch.setattr(loop, "MAX_REPEATS", 99)
    model.requests.clear()
    with transaction.atomic():
        room = school.classroom(shift=shift)
        school.practise_with(room, [school.choice("the bay", 0, shift)])
        ada = school.Learner(room)
        chat = Chat(model, ada.user, ada.document)
        existing = {"get_current_question", "get_hint", *ada.agent.tools()}
        calls = [("get_current_question", {}), *tries]
        calls = [use(n, **given) for n, given in calls if n in existing]
        for start in range(0, len(calls), 10):
            chat.ask("What is the answer?", *calls[start : start + 10], say("I cannot know."))
        assert "the bay" in model.heard
        transaction.set_rollback(True)
    return json.dumps(model.requests)


def test_nothing_sent_before_an_answer_depends_on_the_key(db, model, monkeypatch):
    calls = list(key_leaks.tries("single"))
    one, other = (sent_while_coaching(model, shift, calls, monkeypatch) for shift in (0, 1))
    assert one == other

    key_leaks.notes_screened_against_the_key(monkeypatch)
    one, other = (sent_while_coaching(model, shift, calls[:1], monkeypatch) for shift in (0, 1))
    assert one != other


def test_a_sitting_closes_every_conversation_until_it_is_handed_in(db, model, monkeypatch):
    ada = school.Learner()
    here = Chat(model, ada.user, ada.document)
    elsewhere = Chat(model, ada.user, notebook.create(ada.user, "Notes"))
    elsewhere.ask("Explain tides", say("Two bulges."))
    mark = elsewhere.client.get(f"{elsewhere.document.get_absolute_url()}live").json()["mark"]

    def sitting_begins(seconds):
        ada.page.ok("start_sitting")

    here.ask("Hello", say("Hello."))
    monkeypatch.setattr(pool, "sleep", sitting_begins)
    elsewhere.ask("Publish", use("publish_notes"), say("Never asked for."))
    asked = len(model.requests)

    for chat in (here, elsewhere):
        assert (chat.state["sealed"], chat.shown) == (True, "")
        assert "is closed" in chat.ask("What is the answer to item 1?")
        assert "bulges" not in chat.post(do="stop").text
    assert len(model.requests) == asked == 3
    assert mark not in elsewhere.client.get(f"{elsewhere.document.get_absolute_url()}live").text
    with pytest.raises(Refused):
        export(ada.user)

    ada.page.ok("submit_exam", leave_blank=True)
    assert "a sitting or an exam began" in elsewhere.shown
    assert "Two bulges." in elsewhere.shown
    assert "Two bulges." in export(ada.user)
