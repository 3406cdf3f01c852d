"""One working call of each planner action, for the tests that walk the registry."""

from handrail.jobs.background import enqueue_due
from planner.demo.catalogue import CATALOGUE
from planner.engine.rules import Permission
from planner.services import catalogues
from planner.workbench import planner
from tests.planner.small import ECTS, adviser_of, course, plan_from, plan_on
from tests.support import Agent, Sample, person


def empty(**arguments):
    catalogues.store(CATALOGUE)
    owner = person("owner", "student")
    return Sample(owner, planner.create(owner, "Plan"), arguments)


def started(**arguments):
    sample = empty(**arguments)
    Agent(sample.user, sample.document).ok("add_course", course="PROG-101", term=1)
    return sample


list_actions = started


def plan_status():
    return started(track="graphics")


def search_courses():
    return started(query="programming", term=2)


def what_this_closes():
    return started(course="CALC-101", term=3)


def add_course():
    return started(course="CALC-101", term=1)


def remove_course():
    return started(course="PROG-101")


def protect_track():
    return started(track="Graphics and Animation")


def undo_to():
    return started(version=0)


def choose_catalogue():
    catalogues.store(CATALOGUE, edition="2027")
    return empty(catalogue=f"{CATALOGUE.name} 2027")


def check_call():
    sample = started()
    sample.arguments = {"call": sample.document.calls.get().pk}
    return sample


def cancel_call():
    sample = started()
    agent = Agent(sample.user, sample.document)
    agent.ok("protect_track", track="DATA")
    sample.arguments = {"call": agent("protect_track", track="DATA", release=True).data["call"]}
    return sample


def compare_options():
    return started(options=[{"course": "CALC-101"}, {"course": "PROG-102", "term": 2}])


def explain_requirement():
    return started(course="ANIM-302")


def audit_track():
    return started(track="GRAPHICS")


list_deadlines = started


def plan_for_track():
    return started(track="GRAPHICS", objective="soonest_finish")


def apply_route():
    return started(courses=[{"course": "CALC-101", "term": 1}, {"course": "CALC-102", "term": 2}])


def explain_infeasibility():
    sample = started(track="GRAPHICS")
    Agent(sample.user, sample.document).ok("set_term", term=3, credit_cap=0)
    return sample


def move_course():
    return started(course="PROG-101", term=2)


def swap_course():
    return started(course="PROG-101", replacement="CALC-101")


def record_result():
    return started(course="PROG-101", result="completed")


show_record = started


def preview_transcript():
    return started(text="term,code,grade\n1,PROG-101,B+")


import_transcript = preview_transcript


def record_transfer():
    return started(course="CALC-101", credits=6)


def declare_track():
    return started(track="GRAPHICS")


def record_permission():
    plan = plan_on([course("A", Permission("consent of the instructor"))])
    return Sample(plan.user, plan.document, {"course": "A"})


def record_waiver():
    return started(course="CALC-102")


def set_term():
    return started(term=4, credit_cap=12)


def set_summer_term():
    return started(after_term=2)


def set_plan():
    return started(terms=8, credit_cap=24)


share_plan = started


def revoke_link():
    sample = started()
    sample.arguments = {"link": Agent(sample.user, sample.document).ok("share_plan").data["link"]}
    return sample


def copy_plan():
    source = started()
    return Sample(source.user, planner.create(source.user, "Copy"), {"plan": source.document.pk})


def preview_courses():
    return started(picks=[{"course": "CALC-101", "term": 1}])


def submit_plan():
    sample = started()
    adviser_of(sample.user)
    return sample


approval_status = submit_plan


def advised(**arguments):
    plan = started()
    adviser = adviser_of(plan.user)
    Agent(plan.user, plan.document).ok("submit_plan")
    enqueue_due()
    return Sample(adviser.user, adviser.document, arguments)


list_caseload = course_demand = advised


def review_plan():
    return advised(student="owner")


def decide_plan():
    return advised(student="owner", version=1, approve=True)


def grant_waiver():
    return advised(student="owner", course="CALC-102")


def in_fractional_credits():
    plan = plan_from(ECTS, name="Biology")
    plan.ok("add_course", course="BIO 101", term=1)
    return plan.document


def in_a_second_edition():
    plan_from(ECTS, name="Biology", edition="2027")
    plan = plan_from(ECTS, name="Biology", edition="2028", credit_cap=15)
    plan.ok("set_plan", degree="BSC")
    plan.ok("record_transfer", credits=2.5)
    return plan.document


USERS_DOCUMENTS = [in_fractional_credits, in_a_second_edition]
