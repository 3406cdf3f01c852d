"""A learner's open page follows the terms that their teacher sets, and the dates as they come."""

import re
from datetime import UTC, datetime, timedelta

import pytest

from tests.handrail.pages.tabs import Tab, is_told
from tests.mastery.school import Learner, classroom
from tests.support import Agent

MODULE = {"module": "part-1"}


@pytest.fixture
def ada(db):
    return Learner()


def teacher_of(learner):
    return Agent(learner.room.teacher, learner.room.document)


@pytest.mark.parametrize(
    "tool", ["set_module_dates", "give_extension", "set_extra_time", "set_gate"]
)
def test_it_is_told_of_new_terms_and_finds_them_if_it_was_cut_off(ada, tool):
    teacher, who = teacher_of(ada), {"learner": ada.document.enrolment.handle}
    teacher.ok("set_module_dates", **MODULE, due="2090-03-01")
    arguments = {
        "set_module_dates": MODULE | {"due": "2090-03-02"},
        "give_extension": MODULE | who | {"due": "2090-03-02"},
        "set_extra_time": who | {"percent": 50},
        "set_gate": MODULE | {"minutes": 7},
    }
    assert is_told(ada.agent, lambda: teacher.ok(tool, **arguments[tool]))


def test_it_looks_when_a_module_opens(ada):
    soon = datetime.now(UTC) + timedelta(minutes=5)
    teacher_of(ada).ok("set_module_dates", **MODULE, opens=soon.isoformat())
    assert 0 < Tab(ada.agent).check()["recheck"] <= 301


def test_a_sitting_is_offered_again_when_the_wait_is_over(db, clock):
    ada = Learner(classroom(gate=12))
    ada.room.course.modules.update(wait_minutes=30)
    ada.sit(recall=2)
    tab, button = Tab(ada.agent), 'data-opens="sit"'
    assert button not in tab.html
    assert tab.check()["recheck"] == 60
    clock.move(timedelta(minutes=30))
    assert tab.check()["outdated"]
    assert button in tab.refresh()


def test_a_classs_page_is_outdated_by_a_change_to_a_record(ada, clock):
    live = f"{ada.room.document.get_absolute_url()}live"
    before = ada.teacher.client.get(live).json()["mark"]
    ada.answer(True)
    assert ada.teacher.client.get(live).json()["mark"] != before


def test_a_regrade_is_refused_if_the_bank_changed_after_its_preview(ada):
    ada.answer(False)
    question, url, teacher = ada.row(1).question, ada.room.get_absolute_url(), ada.teacher.client
    for option in question.content["body"]["options"]:
        option["right"] = not option["right"]
    question.save()
    seen = re.search(r'name="bank" value="(\w+)"', teacher.get(url + "questions/").text)[1]
    question.module.questions.filter(pool="gate").update(cancelled=True)
    assert "changed again" in teacher.post(url + "regrade/", {"bank": seen}, follow=True).text
    assert not ada.room.regrades.exists()
