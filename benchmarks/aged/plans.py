"""A degree plan on the demo catalogue, whose student keeps trying a course and taking it out."""

from django.db import transaction

from benchmarks.aged.copies import copy_past
from benchmarks.aged.past import YEAR, moments, past_of, someone
from handrail.actions.run import perform_or_raise
from handrail.history.models import Document
from planner import models
from planner.demo.catalogue import CATALOGUE, FIRST_PLAN
from planner.services import catalogues
from planner.workbench import planner

READS = ("plan_status", "search_courses", "what_this_closes", "audit_track")


def build(changes: int = 500) -> Document:
    """Four reads come with each change. Its first calls need a worker, or eager jobs."""
    if not models.Catalogue.objects.filter(name=CATALOGUE.name).exists():
        catalogues.store(CATALOGUE)
    student, span = someone("student"), YEAR * changes / 500
    document = planner.create(student, "Plan")
    picks = [{"course": course, "term": term} for course, term in FIRST_PLAN.items()]
    perform_or_raise(student, document, "apply_route", courses=picks)
    perform_or_raise(student, document, "remove_course", course="SOFT-201")
    perform_or_raise(student, document, "add_course", course="SOFT-201", term=3)
    with past_of(document, span) as past:
        rows = document.events.filter(version__gt=past.version - 2)
        steps = list(zip(("remove_course", "add_course"), map(past.stream.read, rows), strict=True))
        clock = moments(changes, span)
        for tool, event in steps * (changes // 2):
            at = next(clock)
            for read in READS:
                past.call(student, read, at)
            past.call(student, tool, at, event)
    return document


@transaction.atomic
def copy(source: Document) -> Document:
    """Another student's."""
    student = someone("student")
    document = planner.create(student, source.title)
    copy_past(source, document, source.members.get().user, student)
    return document
