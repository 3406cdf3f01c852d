"""One working call of each action, for the tests that walk the registry."""

from lessonplan.demo import build, content, make_contract
from lessonplan.formats.forms.importing import read_plans
from lessonplan.formats.hwpx_writer import write_hwpx
from lessonplan.models import Comment, Contract, Reviewer, Submission
from lessonplan.services import school_forms
from lessonplan.services.importing import start_from_import
from lessonplan.workbench import lessonplan
from tests.lessonplan.formats.plans import water
from tests.lessonplan.formats.school_forms import school_form
from tests.support import Agent, Sample, decide, person


def started(**arguments):
    """The demo plan, which fails four conditions."""
    make_contract()
    teacher = person("teacher", "teacher")
    return Sample(teacher, build(teacher, "Plan", content.UNFINISHED), arguments)


def finished(**arguments):
    """A plan that is ready to export."""
    teacher = person("teacher", "teacher")
    return Sample(teacher, build(teacher, "Plan", content.FINISHED), arguments)


def on_an_objective(**arguments):
    sample = started(**arguments)
    state = lessonplan.open(sample.user, sample.document.pk).state
    sample.arguments["line"] = state.lines("objectives")[0].id
    return sample


read_lesson_plan = check_export_readiness = request_standard_enrichment = started
search_standards = read_comments = copy_lesson_plan = list_actions = started
remove_line = move_line = on_an_objective
export_hwpx_preview = export_hwpx = export_docx = export_pdf = list_forms = finished


def choose_form():
    return started(form=0)


def write_unit():
    return finished(lessons=[{"topic": "물의 세 가지 상태"}, {}])


def read_unit():
    sample = finished()
    Agent(sample.user, sample.document, page=True).ok("write_unit", lessons=[{}])
    return sample


export_unit = read_unit


def fill_form_box():
    sample = started(box="수업 지원", text="실무사 1명")
    Contract.editable().conditions.create(needs="form_boxes", box="수업 지원")
    return sample


def update_section():
    return started(section="materials", lines=["얼음"])


def set_lesson_meta():
    return started(place="교실", period_minutes=80)


def add_activity():
    return started(stage="closing", content="정리하기", minutes=5)


def update_activity():
    return started(index=1, minutes=7)


def remove_activity():
    return started(index=1)


def write_field():
    return on_an_objective(field="text", text="새 목표", base="")


def review_lines():
    sample = started(keep=True, seen=5)
    Agent(sample.user, sample.document).ok("set_lesson_meta", place="교실")
    return sample


def settle_edits():
    sample = started(line=0, field="place", rival="과학실", keep="both")
    page = Agent(sample.user, sample.document, page=True)
    page.ok("write_field", line=0, field="place", text="교실", base="")
    return sample


def lock_section():
    return started(section="objectives")


def unlock_section():
    sample = lock_section()
    Agent(sample.user, sample.document).ok("lock_section", **sample.arguments)
    return sample


def add_comment():
    return started(text="좋아요")


def resolve_comment():
    sample = started()
    comment = Comment.objects.create(document=sample.document, author=sample.user, text="좋아요")
    sample.arguments["comment"] = comment.pk
    return sample


def submit_lesson_plan():
    reviewer = Reviewer.objects.create(user=person("vice", "teacher"), position="교감")
    return finished(reviewer=reviewer.user_id)


def list_submissions():
    sample = submit_lesson_plan()
    decide(Agent(sample.user, sample.document)("submit_lesson_plan", **sample.arguments))
    sample.arguments = {}
    return sample


def withdraw_submission():
    sample = list_submissions()
    sample.arguments["submission"] = Submission.objects.get(document=sample.document).pk
    return sample


def fill_from_import():
    return started(plan={"materials": ["얼음"]}, source="과정안.hwpx")


def undo_to():
    return started(version=1)


def check_call():
    sample = started()
    sample.arguments["call"] = sample.document.calls.first().pk
    return sample


def cancel_call():
    sample = unlock_section()
    parked = Agent(sample.user, sample.document)("unlock_section", **sample.arguments)
    sample.arguments = {"call": parked.data["call"]}
    return sample


def imported_on_a_school_form():
    """An imported plan, ready to export into the form that its teacher uploaded."""
    teacher = person("teacher", "teacher")
    form = school_forms.upload(teacher, "학교 양식.hwpx", school_form("one table"))
    school_forms.confirm(form, form.mapping, ["brief", "detailed"])
    (lesson,) = read_plans(write_hwpx(water()))
    return start_from_import(teacher, lesson.plan, "과정안.hwpx")


USERS_DOCUMENTS = [imported_on_a_school_form]
