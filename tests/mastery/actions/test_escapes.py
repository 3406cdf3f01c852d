"""Each way round a sitting or exam, tried as a learner or their agent would try it."""

import json
from datetime import timedelta

import pytest

from handrail.assistant.access import is_sealed
from handrail.history.models import Document
from handrail.pages.calls import latest_reply
from handrail.personal.exporting import export
from mastery.models import Note, Serving
from mastery.workbench import mastery
from tests.mastery.actions.test_gate import SHUT
from tests.mastery.school import (
    TEACH_BACK,
    Learner,
    choice,
    classroom,
    practise_with,
    response,
)
from tests.support import Agent, at_once, rules

pytestmark = pytest.mark.django_db


@pytest.fixture(params=["sitting", "exam"])
def begin(request):
    def start(learner):
        if request.param == "exam":
            learner.be_let_through()
        learner.page.ok(f"start_{request.param}")
        return learner

    return start


def first_answer(learner, right):
    return response(learner.row(learner.agent.state.paper.items[0].serving), right)


def test_a_second_tab_or_token_gets_no_coaching_and_no_second_paper(begin):
    ada = begin(Learner())
    for other in (Agent(ada.user, ada.document), Agent(ada.user, ada.document, page=True)):
        for tool in (*SHUT, "start_exam", "start_sitting", "export_record", "erase_record"):
            assert rules(other(tool)) in (["absent"], ["withheld"]), tool


def test_a_reload_brings_back_the_same_paper_and_nothing_else(begin):
    ada = Learner()
    ada.answer(False)
    ada.agent.ok("get_lesson_brief")
    ada.agent.ok("log_coaching_note", note="Remember the second bulge.")
    begin(ada)
    option = first_answer(ada, True)[0]
    for page in (ada.html(), ada.html("?view=model")):
        assert option in page
        assert not [each for each in ("bulge", "myth", "practice recall") if each in page]


def test_earlier_replies_cannot_be_read_back_until_it_is_handed_in(begin):
    ada = Learner()
    earlier = ada.agent.post("get_lesson_brief", idempotency_key="lesson")
    handle = earlier.model_copy(update={"data": {"call": ada.document.calls.get().pk}})
    begin(ada)
    assert rules(ada.agent.post("get_lesson_brief", idempotency_key="lesson")) == ["sealed"]
    assert rules(ada.agent.follow(handle)) == ["sealed"]
    assert latest_reply(mastery.open(ada.user, ada.document.pk), "get_lesson_brief") is None
    ada.page.ok("submit_exam", leave_blank=True)
    assert ada.agent.follow(handle) == earlier


def test_the_learners_other_course_is_sealed_too(begin):
    ada, elsewhere = Learner(), Learner(classroom("waves"))
    elsewhere.agent.post("get_lesson_brief", idempotency_key="lesson")
    begin(ada)
    assert elsewhere.agent.tools() == []
    assert rules(elsewhere.page("start_sitting")) == ["absent"]
    assert rules(elsewhere.agent.post("get_lesson_brief", idempotency_key="lesson")) == ["sealed"]
    assert "bulge" not in elsewhere.html()
    ada.page.ok("submit_exam", leave_blank=True)
    assert set(elsewhere.agent.tools()) == SHUT


def test_a_paper_that_was_abandoned_seals_nothing_a_day_after_its_deadline(begin, clock):
    ada, elsewhere = Learner(), Learner(classroom("waves"))
    begin(ada)
    user = ada.agent.user
    clock.move(timedelta(days=1))
    assert (is_sealed(user), elsewhere.agent.tools()) == (True, [])
    clock.move(timedelta(hours=12))
    assert (is_sealed(user), set(elsewhere.agent.tools())) == (False, SHUT)
    assert "buoy" not in export(user)


def test_items_never_reach_a_tool_the_call_log_or_an_export(begin):
    ada = begin(Learner())
    assert rules(ada.agent("answer_item", item=1, answer=first_answer(ada, True))) == ["withheld"]
    ada.fill(recall=1)
    ada.agent.ok("get_exam_status")
    ada.agent.ok("submit_exam")
    for tool in ("get_learner_state", "get_current_context", "get_exam_debrief"):
        ada.agent(tool)
    logged = str(list(ada.document.calls.values_list("arguments", "reply")))
    everything = logged + ada.page.ok("export_record").model_dump_json() + ada.html()
    assert "buoy" not in everything
    assert ada.row(1).shown.options[0].id not in everything


def test_an_answer_cannot_be_redone_and_does_not_say_whether_it_was_right(begin, clock):
    room = classroom()
    ada, bo = begin(Learner(room)), begin(Learner(room, "bo"))
    right = ada.page.ok("answer_item", item=1, answer=first_answer(ada, True))
    assert bo.page.ok("answer_item", item=1, answer=first_answer(bo, False)) == right
    assert rules(bo.page("answer_item", item=1, answer=first_answer(bo, True))) == ["answered"]
    assert bo.page.ok("submit_exam", leave_blank=True).data["right"] == 0


def test_a_practice_answer_cannot_be_redone():
    ada = Learner()
    ada.answer(False)
    ada.answer(False)
    assert rules(ada.agent("submit_answer", answer=response(ada.row(1), True))) == ["not_open"]


def test_a_late_answer_is_refused_even_if_the_clock_is_then_set_back(begin, clock):
    ada = begin(Learner())
    late = first_answer(ada, True)
    clock.move(timedelta(hours=1))
    assert rules(ada.page("answer_item", item=1, answer=late)) == ["time_up"]
    assert rules(ada.agent("submit_answer", answer=late)) == ["absent"]
    clock.move(-timedelta(hours=1))
    assert rules(ada.page("answer_item", item=1, answer=late)) == ["time_up"]
    assert ada.agent.ok("submit_exam").data["right"] == 0


def test_there_is_no_undo_and_none_could_pass_a_serving_or_an_answer():
    ada = Learner()
    steps = [lambda: ada.agent.ok("get_current_question"), lambda: ada.answer(False), ada.sit]
    for step in steps:
        assert step().version == mastery.stream.earliest_undo(ada.document)
    assert rules(ada.page("undo_to", version=0)) == ["unknown_tool"]


def test_erasing_clears_the_words_and_keeps_the_items_and_sittings_spent():
    ada = Learner(classroom(gate=8))
    ada.answer(False)
    ada.agent.ok("log_coaching_note", note="Anxious about tests.")
    ada.agent.ok("get_learner_state")
    ada.sit(recall=4)
    ada.page.ok("erase_record", scope="progress")
    state = ada.agent.ok("get_learner_state")
    assert [line["score"] for line in state.data["ledger"]] == [0, 4, 4, 4]
    assert state.data["sittings_left"] == 1
    assert "myth" not in state.text
    assert "Anxious" not in str(list(ada.document.calls.values())) + ada.html("?view=model")
    ada.sit(recall=4)
    assert len({item.question for item in ada.agent.state.paper_items()}) == 32
    ada.page.ok("erase_record", scope="progress")
    assert rules(ada.page("start_sitting")) == ["too_few_items"]


def test_deleting_everything_ends_the_enrolment(site_db):
    ada = Learner()
    ada.answer(False)
    ada.agent.ok("set_lesson_aim", aim="Sail.")
    ada.page.ok("erase_record", scope="everything")
    assert not Document.objects.filter(pk=ada.document.pk).exists()
    assert not any(model.objects.exists() for model in (Serving, Note))
    assert ada.page.client.post("/mastery/new/", {"title": "Again"}).status_code == 403


def test_a_learner_cannot_appoint_a_teacher():
    ada = Learner()
    members = f"/mastery/{ada.document.pk}/members/"
    assert ada.page.client.post(members, {"role": "teacher"}).status_code == 403


def test_notes_cannot_cache_answers():
    ada = Learner()
    option = ada.agent.ok("get_current_question").data["options"][0]
    for note in (
        f"Pick {option['id']}",
        option["text"].upper().replace(" ", " - "),
        "Which buoy marks practice recall? The yellowish one.",
        "Q1 = C",
        "The answer is B.",
        "answer: 42",
    ):
        assert rules(ada.agent("log_coaching_note", note=note)) == ["answer_cache"], note
        assert rules(ada.agent("set_lesson_aim", aim=note)) == ["answer_cache"], note
    ada.agent.ok("log_coaching_note", note="Her first answer is a guess; the key is a diagram.")


def test_a_teach_back_cannot_cache_answers_either():
    ada = Learner()
    option = ada.agent.ok("get_current_question").data["options"][0]
    for words in (f"Next time I pick {option['id']} here.", f"It is: {option['text']}"):
        typed = TEACH_BACK | {"recall": words}
        assert rules(ada.page("write_teach_back", **typed)) == ["answer_cache"], words


def test_a_note_may_use_a_phrase_that_a_question_shares_with_the_lesson():
    room = classroom()
    practise_with(room, [choice("opposite sides of the Earth", 0)])
    ada = Learner(room)
    ada.agent.ok("get_current_question")
    ada.agent.ok("log_coaching_note", note="Doubts tides on opposite sides of the Earth.")


def test_racing_calls_give_one_paper_and_one_answer(site_db):
    ada, elsewhere = Learner(), Learner(classroom("waves"))
    starts = at_once(lambda: ada.page("start_sitting"), lambda: elsewhere.page("start_sitting"))
    assert sorted(reply.status for reply in starts) == ["ok", "refused"]
    sitting = ada if starts[0].status == "ok" else elsewhere
    body = json.dumps({"item": 1, "answer": first_answer(sitting, True)})
    tabs = [Agent(sitting.user, sitting.document, page=True) for _ in range(2)]
    answers = at_once(*(lambda tab=tab: tab.post("answer_item", body) for tab in tabs))
    assert sorted(reply.status for reply in answers) == ["ok", "refused"]
