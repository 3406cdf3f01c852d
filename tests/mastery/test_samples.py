"""What the random agent is given to work on."""

from mastery.models import Concept, Lesson, Question
from tests.mastery.samples import USERS_DOCUMENTS
from tests.support import Agent


def test_the_random_agent_gets_a_record_on_a_bank_with_no_tags_or_lessons(db):
    [document] = [make() for make in USERS_DOCUMENTS]
    assert Question.objects.filter(tagged=False).count() == Question.objects.count() == 30
    assert not Lesson.objects.exists()
    assert not Concept.objects.exists()
    page = Agent(document.enrolment.user, document, page=True)
    page.ok("get_current_question")
    assert page.ok("start_sitting").data["items"] == 16
