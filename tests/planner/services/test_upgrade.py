"""Ambiguous rules that release 0.1.0 stored as met are enforced after the upgrade."""

from importlib import import_module

import pytest
from django.apps import apps
from django.contrib.admin.models import CHANGE, LogEntry

from planner.engine.rules import AllOf, AnyOf, Assumed, Corequisite, Prerequisite
from planner.formats.requisites import write_requisites
from planner.models import Catalogue, Course
from planner.services import catalogues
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

    stored = Course.objects.get(code="X1").requires
    imported({"c.csv": f"code,credits,requires\nX1,4,{AMBIGUOUS}".encode()}, name="Small")
    upgrade()
    assert Course.objects.get(code="X1").requires == stored


def test_a_rule_from_the_corequisites_column_may_be_met_in_the_same_term():
    plan = old_plan(published="")
    upgrade()
    assert rules(plan("add_course", course="X1", term=1)) == ["prerequisite"]
    add(plan, A1=1, X1=1)


def test_a_condition_in_prose_is_left_alone():
    old_plan("an audition", "an audition")
    revision = Catalogue.objects.get().revision
    upgrade()
    assert Course.objects.get(code="X1").requires == {"assumed": "an audition"}
    assert Catalogue.objects.get().revision == revision


BANNER = "Undergraduate level A1 Minimum Grade of C"


def upgraded(rule, published, edited=()):
    plan = plan_on([*map(course, ("A1", "B1", "C1")), course("X1", rule, requires_text=published)])
    if edited:
        message = [{"changed": {"fields": edited}}]
        LogEntry.objects.log_actions(
            plan.user.pk, Course.objects.filter(code="X1"), CHANGE, message
        )
    upgrade()
    return catalogues.load(Catalogue.objects.get()).courses["X1"].requires


@pytest.mark.parametrize(
    ("stored", "published", "expected"),
    [
        (Assumed(BANNER), BANNER, "A1 with a mark of C"),
        (
            AllOf((Assumed(BANNER), Corequisite("B1"))),
            BANNER,
            "A1 with a mark of C and B1 in the same term or earlier",
        ),
        (
            AllOf((Prerequisite("A1"), Assumed("A1 may be taken concurrently"))),
            "A1. A1 may be taken concurrently.",
            "A1 in the same term or earlier",
        ),
        (AnyOf((Prerequisite("A1"), Assumed("consent"))), "A1 or consent", 'A1 or "consent"'),
    ],
)
def test_unread_words_are_read_again_from_the_published_text(stored, published, expected):
    assert write_requisites(upgraded(stored, published, edited=["Title"])) == expected


def test_a_rule_that_an_admin_edited_is_not_replaced():
    rule = AllOf((Prerequisite("A1"), Assumed("consent")))
    assert upgraded(rule, "A1 or consent", edited=["Requires"]) == rule


def test_reading_again_never_drops_a_required_course():
    rule = AllOf((Prerequisite("B1"), Assumed(BANNER)))
    assert upgraded(rule, BANNER) == rule


def test_a_job_queued_by_the_first_release_still_reads():
    plan = old_plan()
    given = PlanContext.of(planner.open(plan.user, plan.document.pk)).solver_input
    assert GoalQuery.model_validate({"situation": given.model_dump()}).solver_input == given
