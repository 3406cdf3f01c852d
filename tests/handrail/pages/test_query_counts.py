"""No page or read asks the database more often because there is more data."""

from datetime import timedelta
from itertools import count

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from lessonplan import demo as lessons
from lessonplan.demo import content
from mastery.services import enrolling
from planner.models import Catalogue
from planner.workbench import planner
from tests.lessonplan.editors import demo_editors
from tests.mastery.school import Learner, classroom
from tests.planner.samples import started
from tests.rota.cast import MONDAY, TUE, Cafe
from tests.support import Agent, person

pytestmark = pytest.mark.usefixtures("site_db")


def pages(agent, *urls):
    def visit(url):
        assert agent.client.get(url).status_code == 200, url

    own = agent.document.get_absolute_url()
    found = ["/", own, f"{own}live", *urls]
    return {f"{agent.user}: {url}": lambda url=url: visit(url) for url in found}


def tools(agent, *names):
    return {f"{agent.user}: {name}": lambda name=name: agent.ok(name) for name in names}


def queries(acts):
    counts = {}
    for name, act in acts.items():
        act()  # A first time may fill a cache, or run a job.
        with CaptureQueriesContext(connection) as asked:
            act()
        counts[name] = len(asked)
    return counts


def assert_steady(grow, acts):
    grow(0)
    grow(1)
    before = queries(acts)
    grow(2)
    assert {name: (before[name], n) for name, n in queries(acts).items() if n > before[name]} == {}


def test_the_planner():
    sample, catalogue = started(), Catalogue.objects.get()
    me = Agent(sample.user, sample.document, page=True)

    def grow(number):
        me.ok("add_course", course=["CALC-101", "DISC-101", "COMP-101"][number], term=1)
        catalogue.courses.create(code=f"NEW-{number}", title="New", credits=6, terms=["Spring"])
        catalogue.save()
        planner.create(me.user, "Another plan")
        me.document.members.create(user=person(f"adviser-{number}"), role="adviser")

    reads = tools(me, "plan_status", "list_deadlines", "list_actions")
    assert_steady(grow, reads | pages(me, f"/planner/{me.document.pk}/plan.csv"))


def test_the_rota():
    cafe, days = Cafe().published(), count()
    tom = Agent(cafe.tom.user, cafe.document, page=True)

    def grow(number):
        cafe.page.ok("edit_staff_details", name=f"Newcomer {number}")
        who, shift = [("S4", "mid"), ("S6", "open"), ("S9", "close")][number]
        cafe.staff(who).ok("offer_swap", date=TUE, shift=shift)
        for each in (tom, cafe.staff(who)):
            each.ok("request_time_off", date=str(MONDAY + timedelta(days=7 + next(days))))

    tabs = [f"/rota/{cafe.document.pk}/?tab={tab}" for tab in ("people", "requests", "rules")]
    managing = tools(cafe.manager, "describe_roster", "inspect_schedule", "list_requests")
    working = tools(tom, "my_shifts", "list_swaps")
    assert_steady(grow, managing | working | pages(cafe.page, *tabs) | pages(tom))


def test_mastery():
    ada = Learner()

    def grow(number):
        for learner in (ada, Learner(ada.room, f"classmate-{number}")):
            learner.answer(False)
            learner.answer(True)
        ada.agent.ok("log_coaching_note", note=f"Note {number}")
        enrolling.invite(ada.room, f"Invited {number}")
        enrolling.enrol(classroom(f"course-{number}", gate=1), ada.user)

    room = ada.room.get_absolute_url()
    teaching = pages(
        ada.teacher, *(room + tab for tab in ("", "questions/", "people/", "marks.csv"))
    )
    reads = tools(ada.agent, "get_learner_state", "request_next_action", "get_due_reviews")
    assert_steady(grow, teaching | reads | pages(ada.page))


def test_lesson_plans():
    desk = demo_editors()

    def grow(number):
        lessons.build(desk.agent.user, f"Plan {number}", content.UNFINISHED)
        colleague = person(f"colleague-{number}", "teacher")
        desk.document.members.create(user=colleague, role="commenter")
        theirs = Agent(colleague, desk.document, page=True)
        desk.agent.ok("add_activity", stage="closing", content=f"Activity {number}", minutes=1)
        theirs.ok("add_comment", text=f"Comment {number}")

    reads = tools(desk.agent, "read_lesson_plan", "check_export_readiness", "read_comments")
    assert_steady(grow, reads | pages(desk.page, "/lessonplan/", "/lessonplan/coverage/"))
