"""The demo's classes and records."""

from django.utils import timezone

from handrail.accounts import demo as accounts
from mastery import demo
from mastery.demo.evals import SUITE
from mastery.services import roll
from mastery.services.gradebook import Gradebook
from mastery.workbench import mastery
from tests.mastery.school import Learner
from tests.support import Agent


def test_the_students_first_record_is_new_and_the_teachers_class_has_begun(db):
    users = accounts.switch_on()
    demo.seed(users)
    first, _ = (each.document for each in users["student"].enrolments.all())
    state = Agent(users["student"], first).ok("get_learner_state")
    assert ("PL-400" in first.title, state.version, state.data["gate"]) == (True, 0, "shut")
    gradebook = Gradebook(users["teacher"].classrooms.first(), timezone.now())
    progress, module = gradebook.progress(), gradebook.syllabus.modules[0]
    joined = (each for each in roll.expected(gradebook.classroom) if each.status == "joined")
    rows = [progress.result(each.pk, module.pk) for each in joined]
    assert [row.gate for row in rows] == ["open", "shut", "shut", "shut"]
    assert [line.score for line in rows[1].ledger] == [4, 3, 2, 1]


def test_the_referee_passes_a_fair_record_and_sees_a_skipped_gate(db):
    ada = Learner()
    ada.sit(recall=2)
    viewer = mastery.open(ada.user, ada.document.pk)
    assert list(SUITE.broken(viewer)) == []
    viewer.state.completed.append(ada.room.course.modules.get().pk)
    assert list(SUITE.broken(viewer)) == ["part-1 is complete, and its gate was never opened"]
    assert ada.row(1).item.stem in SUITE.secrets()
