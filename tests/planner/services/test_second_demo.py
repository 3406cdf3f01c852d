from collections import Counter
from dataclasses import replace

from handrail.accounts import demo as demo_accounts
from handrail.history.models import Document
from handrail.jobs.background import enqueue_due
from planner import demo, models
from planner.demo import advising
from planner.demo.catalogue import CATALOGUE
from planner.engine.check import violations
from planner.services import caseloads, grants
from planner.services.context import PlanContext
from planner.workbench import planner
from tests.support import Agent


def test_the_demo_adviser_has_200_students_with_each_kind_of_risk(site_db):
    users = demo_accounts.switch_on()
    demo.seed(users)
    demo.seed(users)
    enqueue_due()
    adviser = users["adviser"]
    students = caseloads.caseload(planner.open(adviser, adviser.memberships.get().document_id))
    assert all(each.current for each in students)
    assert Counter(each.risk.name for each in students) == {
        "CLOSED": 3,
        "DUE": 5,
        "BROKEN": 4,
        "CONDITIONAL": 14,  # Two have a what-if, and twelve wait for a grade.
        "UNDECLARED": 18,
        "NONE": 156,
    }

    # These plans were not made by actions, so check that actions could have made them.
    alike = dict(models.Assessment.objects.values_list("digest", "document"))
    broken = []
    for document in Document.objects.filter(pk__in=alike.values()):
        state = planner.stream.fold(document, document.version)
        assert state == planner.stream.state_of(document)
        context = PlanContext.on(models.Catalogue.objects.get(pk=state.catalogue), state)
        broken += violations(context.catalogue, replace(context.plan, first_open_term=1))
    assert broken == ["ECON 310"]

    student = users["student"]
    transfer = Agent(student, Document.objects.get(title=advising.TITLE)).state
    assert (transfer.courses["CS 101"].term, transfer.courses["CS 102"].grade) == (0, "B+")
    fresh = Agent(student, planner.create(student, "New"))
    assert fresh.ok("plan_status").data["catalogue"] == CATALOGUE.name
    demo_accounts.switch_off()
    assert not grants.has_advisers()
