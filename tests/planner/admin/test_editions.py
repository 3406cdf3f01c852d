"""A catalogue stays itself through a rename, and an edit is checked against its own plans."""

import pytest
from django.db import connection

from planner import demo
from planner.models import Catalogue
from planner.services import catalogues, impact
from planner.workbench import planner
from tests.planner.small import ECTS, imported, plan_from

pytestmark = pytest.mark.usefixtures("site_db")


def rename(row):
    row.name, row.edition = "Renamed", "2027"
    row.save()


@pytest.mark.parametrize("target", [{}, {"name": "Biology"}])
def test_the_same_import_updates_a_catalogue_that_was_renamed(target):
    rename(first := imported(ECTS, **target))
    again = imported(ECTS, **target)
    assert (again.pk, str(again), Catalogue.objects.count()) == (first.pk, "Renamed 2027", 1)


def test_other_courses_under_a_name_that_was_given_up_are_a_new_catalogue():
    rename(first := imported(ECTS))
    assert imported({"c.csv": b"code,credits\nLAW 1,6\n"}).pk != first.pk


def test_the_demo_is_not_made_again_after_a_rename(student):
    rename(Catalogue.objects.get())
    demo.seed({"student": student.user})
    assert Catalogue.objects.count() == 1


def test_the_check_of_an_edit_reads_only_that_catalogues_plans(monkeypatch):
    imported(ECTS, edition="A")
    _other, mine = plan_from(ECTS, edition="B"), plan_from(ECTS, edition="A")
    mine.ok("add_course", course="BIO 101", term=1)
    read, state_of = [], planner.stream.state_of
    monkeypatch.setattr(planner.stream, "state_of", lambda d: read.append(d) or state_of(d))
    edition = Catalogue.objects.get(edition="A")
    assert impact.impact_of(edition, catalogues.load(edition)).plans == 1
    assert read == [mine.document]


def test_the_check_of_2100_plans_holds_no_read_open_while_others_write():
    plan = plan_from(ECTS)
    plan.ok("add_course", course="BIO 101", term=1)
    plan.document.refresh_from_db()
    choice, model = plan.document.events.first(), type(plan.document)
    fields = {n: getattr(plan.document, n) for n in ("workbench", "cached_state", "cached_shape")}
    copies = model.objects.bulk_create(model(**fields) for _ in range(2099))
    row = type(choice).objects.filter(pk=choice.pk).values().get()
    type(choice).objects.bulk_create(
        type(choice)(**row | {"id": None, "document_id": copy.pk}) for copy in copies
    )
    edition = Catalogue.objects.get()
    plans = impact.followers(edition)
    next(plans)
    # SQLite refuses a write from a connection whose open read has missed another's write.
    other = connection.copy()
    with other.cursor() as cursor:
        cursor.execute("UPDATE planner_catalogue SET credit_cap = 40")
    other.close()
    assert Catalogue.objects.update(credit_cap=41) == 1
    assert 1 + sum(1 for _ in plans) == 2100
