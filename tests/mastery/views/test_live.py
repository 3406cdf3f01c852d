"""A learner's open page follows the terms that their teacher sets, and the dates as they come."""

from datetime import UTC, datetime, timedelta

import pytest

from handrail.changes.models import Change
from tests.handrail.pages.test_status import Tab
from tests.mastery.school import Learner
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
    tab = Tab(ada.agent)
    Change.objects.all().delete()
    assert not tab.check()["outdated"]
    arguments = {
        "set_module_dates": MODULE | {"due": "2090-03-02"},
        "give_extension": MODULE | who | {"due": "2090-03-02"},
        "set_extra_time": who | {"percent": 50},
        "set_gate": MODULE | {"minutes": 7},
    }
    teacher.ok(tool, **arguments[tool])
    assert Change.objects.filter(document_id=ada.document.pk, kind="write").exists()
    assert tab.check()["outdated"]


def test_it_looks_when_a_module_opens(ada):
    soon = datetime.now(UTC) + timedelta(minutes=5)
    teacher_of(ada).ok("set_module_dates", **MODULE, opens=soon.isoformat())
    assert 0 < Tab(ada.agent).check()["recheck"] <= 301
