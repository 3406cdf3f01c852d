"""One working call of each mastery action, for the tests that walk the registry."""

from dataclasses import replace

from handrail.agents.models import Level
from mastery.models import Draft, Lesson, Question
from mastery.services import assistants, enrolling
from mastery.services.edition import key_of
from tests.mastery.school import (
    TEACH_BACK,
    Learner,
    classroom,
    imported_classroom,
    open_for_review,
    response,
    rubric,
)
from tests.support import Agent, Sample, person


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


def on_the_class(room=None, **arguments):
    room = room or classroom()
    return Sample(room.teacher, room.document, arguments)


def about_a_learner(**arguments):
    learner = Learner()
    learner.answer(False)
    return on_the_class(learner.room, learner=learner.document.enrolment.handle, **arguments)


def class_progress():
    return on_the_class(about_a_learner().document.classroom, module="part-1")


get_class = regrade_class = on_the_class
question_statistics = class_progress
learner_answers = about_a_learner


def edit_class():
    return on_the_class(time_zone="Asia/Seoul")


def set_module_dates():
    return on_the_class(module="part-1", opens="2090-03-01", due="2090-03-08T17:00")


def give_extension():
    sample = about_a_learner(module="part-1", due="2090-03-08")
    room = sample.document.classroom
    room.dates.create(module=room.course.modules.get(), due="2090-03-01T00:00Z")
    return sample


def set_extra_time():
    return about_a_learner(percent=50)


def set_gate():
    return on_the_class(module="part-1", size=10, overall=True, pass_mark=7)


gate_odds = set_gate


def cancel_question():
    room = classroom()
    return on_the_class(room, question=room.course.modules.get().questions.first().pk)


def invite_to_class():
    return on_the_class(names=["Ada"])


def import_roster():
    return on_the_class(people=[{"name": "Ada", "student_id": "007"}])


def renew_invitations():
    room = classroom()
    enrolling.invite(room, "Ada", email="ada@example.org")
    return on_the_class(room)


email_invitations = renew_invitations


def edit_learner():
    return about_a_learner(name="Ada", section="A")


def remove_assistant():
    room = classroom()
    assistants.add(room, person("tam"))
    return on_the_class(room, member=assistants.of(room).get().pk)


def set_mail_reminders():
    learner = Learner()
    return Sample(learner.user, learner.document, {"on": False})


set_calendar_feed = set_mail_reminders


def on_a_course(**arguments):
    room = classroom()
    return Sample(room.teacher, room.course.document, arguments)


get_course = list_questions = check_bank = list_drafts = on_a_course


def get_question():
    sample = on_a_course()
    return replace(sample, arguments={"question": key_of(Question.objects.first())})


def read_lesson():
    sample = on_a_course()
    return replace(sample, arguments={"lesson": key_of(Lesson.objects.first())})


def tag_questions():
    sample = get_question()
    return replace(sample, arguments={"tags": [{**sample.arguments, "pool": "exam"}]})


def draft_module():
    return on_a_course(title="Currents", sittings=2)


def draft_lesson():
    return on_a_course(title="Neaps", text="The Sun and the Moon pull across each other.")


def draft_concept():
    return on_a_course(name="Spring tides", anchor="springs")


def draft_misconception():
    return on_a_course(name="Wind makes the tides", anchor="bulges")


def draft_question():
    return on_a_course(stem="Which?", options=[{"text": "Moon", "right": True}, {"text": "Wind"}])


def draft_bank():
    return on_a_course(text="Capital of Peru? {=Lima ~Quito}")


def accept_drafts():
    sample = draft_module()
    Agent(sample.user, sample.document).ok("draft_module", **sample.arguments)
    return replace(sample, arguments={"drafts": [Draft.objects.get().pk]})


discard_drafts = accept_drafts


def check_call():
    sample = on_a_course()
    Agent(sample.user, sample.document).ok("get_course")
    return replace(sample, arguments={"call": sample.document.calls.get().pk})


def cancel_call():
    sample = on_a_course()
    parked = Agent(sample.user, sample.document, level=Level.PROPOSE)("draft_module", title="Seas")
    return replace(sample, arguments={"call": parked.data["call"]})
