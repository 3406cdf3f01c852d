"""A plan stays usable, and is described plainly, after its catalogue is corrected."""

import pytest

from planner.engine.catalogue import Group, Track
from planner.models import Catalogue, Course
from planner.services import catalogues
from planner.services.catalogue_diff import changes
from tests.planner.small import add, course, page_of, plan_on


@pytest.fixture
def full(site_db):
    """Term 1 is full, and its courses finish the track."""
    plan = plan_on(map(course, "ABC"), Track("T", "T", (Group("G", 12, (("A",), ("B",), ("C",))),)))
    add(plan, A=1, B=1, C=1)
    return plan


def enlarge(code):
    row = Course.objects.get(code=code)
    row.credits = 6
    row.save()


def test_a_failure_can_be_taken_back_though_its_term_is_now_overfull(full):
    full.ok("record_result", course="A", result="completed")
    full.ok("record_result", course="B", result="failed")
    enlarge("A")
    full.ok("record_result", course="B", result="completed")
    assert (full.state.failed, full.state.terms["B"]) == ([], 1)


def test_an_overfull_term_is_one_problem_and_finishes_no_track(full):
    assert "already finish it" in page_of(full)
    enlarge("A")
    [problem] = full.ok("audit_track", track="T").data["audit"]["problems"]
    assert "term 1 holds 14 credits" in problem
    full.ok("plan_status")
    assert "already finish it" not in page_of(full)


def test_a_change_is_listed_with_its_old_and_new_value(full):
    before = catalogues.load(Catalogue.objects.get())
    enlarge("A")
    [change] = changes(before, catalogues.load(Catalogue.objects.get()))
    assert str(change) == "Changed: course A (credits: 4 → 6)"
