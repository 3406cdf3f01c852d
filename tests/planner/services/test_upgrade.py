"""Ambiguous rules that release 0.1.0 stored as met are enforced after the upgrade."""

from importlib import import_module

import pytest
from django.apps import apps

from planner.engine.rules import Assumed
from planner.models import Catalogue, Course
from planner.services.context import PlanContext
from planner.services.payloads import GoalQuery
from planner.workbench import planner
from tests.planner.small import add, course, imported, plan_on
from tests.support import rules

pytestmark = pytest.mark.usefixtures("site_db")
AMBIGUOUS = "A1 or B1 and C1"


def upgrade():
    import_module("planner.migrations.0004_reread_ambiguous_rules").reread_rules(apps, None)


def old_plan(text=AMBIGUOUS, published=AMBIGUOUS):
    return plan_on(
        [*map(course, ("A1", "B1", "C1")), course("X1", Assumed(text), requires_text=published)]
    )


def test_a_stored_ambiguous_rule_becomes_what_an_import_gives():
    plan = old_plan()
    revision = Catalogue.objects.get().revision
    upgrade()
    assert Catalogue.objects.get().revision != revision
    add(plan, A1=1)
    assert rules(plan("add_course", course="X1", term=1)) == ["prerequisite"]
    assert AMBIGUOUS in plan.ok("add_course", course="X1", term=2).text

    upgraded = Course.objects.get(code="X1").requires
    imported({"c.csv": f"code,credits,requires\nX1,4,{AMBIGUOUS}".encode()}, name="Small")
    upgrade()
    assert Course.objects.get(code="X1").requires == upgraded


def test_a_rule_from_the_corequisites_column_may_be_met_in_the_same_term():
    plan = old_plan(published="")
    upgrade()
    assert rules(plan("add_course", course="X1", term=1)) == ["prerequisite"]
    add(plan, A1=1, X1=1)


def test_a_condition_in_prose_is_left_alone():
    old_plan("permission of the dean", "permission of the dean")
    revision = Catalogue.objects.get().revision
    upgrade()
    assert Course.objects.get(code="X1").requires == {"assumed": "permission of the dean"}
    assert Catalogue.objects.get().revision == revision


def test_a_job_queued_by_the_first_release_still_reads():
    plan = old_plan()
    given = PlanContext.of(planner.open(plan.user, plan.document.pk)).solver_input
    assert GoalQuery.model_validate({"situation": given.model_dump()}).solver_input == given
