"""One working call of each mastery action, for the tests that walk the registry."""

from tests.mastery.school import (
    TEACH_BACK,
    Learner,
    classroom,
    imported_classroom,
    open_for_review,
    response,
    rubric,
)
from tests.support import Sample


def new(learner=None, **arguments):
    learner = learner or Learner()
    return Sample(learner.user, learner.document, arguments)


def after_a_miss(**arguments):
    learner = Learner()
    learner.answer(False)
    return new(learner, **arguments)


def at_an_open_gate():
    return new(Learner().be_let_through())


def in_an_exam():
    learner = Learner().be_let_through()
    learner.agent.ok("start_exam")
    return learner


def after_an_exam(**arguments):
    learner = in_an_exam()
    learner.fill(recall=1)
    learner.agent.ok("submit_exam")
    return new(learner, **arguments)


get_lesson_brief = get_current_question = start_sitting = new
get_learner_state = get_current_context = get_due_reviews = get_hint = after_a_miss
request_next_action = export_record = after_a_miss
advance_module = start_exam = at_an_open_gate
get_exam_debrief = after_an_exam


def navigate_to_anchor():
    return new(anchor="springs")


def submit_answer():
    learner = Learner()
    learner.agent.ok("get_current_question")
    return new(learner, answer=response(learner.row(1), False), unsure=True, question=1)


def prescribe_drill():
    return after_a_miss(misconception="one-bulge", size=2)


def log_coaching_note():
    return after_a_miss(note="Likes to draw a diagram first.")


def set_lesson_aim():
    return new(aim="Read a tide table.")


def set_focus():
    return new(concept="tidal-bulges", dimension="recall")


def score_rubric():
    learner = Learner()
    learner.page.ok("write_teach_back", **TEACH_BACK)
    return new(learner, scores=rubric())


def write_teach_back():
    return new(**TEACH_BACK)


def get_exam_status():
    return new(in_an_exam())


submit_exam = get_exam_status


def answer_item():
    learner = in_an_exam()
    return new(learner, item=1, answer=response(learner.row(1), True))


def compose_debrief():
    return after_an_exam(scenes=[{"scene": "exam", "narration": "3 of 4 is a good start."}])


def review_paper():
    learner = Learner()
    learner.sit()
    open_for_review(learner.room, "sitting")
    return new(learner)


def set_paper_review():
    room = classroom()
    return Sample(room.teacher, room.document, {"module": "part-1", "paper": "exam"})


def set_practice_share():
    room = imported_classroom()
    return Sample(room.teacher, room.course.document, {"module": "harbours", "percent": 40})


def erase_record():
    return after_a_miss(scope="progress")


def by_the_teacher(**arguments):
    learner = Learner()
    learner.answer(False)
    return Sample(learner.room.teacher, learner.document, arguments)


regrade_record = by_the_teacher


def override_gate():
    return by_the_teacher(decision="extra_sitting", reason="The power failed.")


def extend_paper():
    learner = in_an_exam()
    return Sample(learner.room.teacher, learner.document, {"minutes": 5, "reason": "An outage."})


def void_paper():
    learner = in_an_exam()
    return Sample(learner.room.teacher, learner.document, {"paper": 1, "reason": "An outage."})


def on_an_untagged_bank():
    return Learner(imported_classroom()).document


USERS_DOCUMENTS = [on_an_untagged_bank]


def get_class():
    room = classroom()
    return Sample(room.teacher, room.document, {})


def get_course():
    room = classroom()
    return Sample(room.teacher, room.course.document, {})
