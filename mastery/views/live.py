"""What a page shows that no call on its own document changes, and when it looks for that."""

from datetime import timedelta

from django.db.models import Sum

from handrail.actions import Viewer
from handrail.pages.status import RECHECK_SECONDS
from mastery.engine import gate
from mastery.engine.record import Record
from mastery.replies.paper_review import open_papers
from mastery.services.context import RecordContext
from mastery.workbench import CLASS_ROLES, RECORD_ROLES, mastery

CLASS_SECONDS = 20


def _is_class(viewer: Viewer[Record]) -> bool:
    return viewer.member.role in CLASS_ROLES and hasattr(viewer.document, "classroom")


def _is_record(viewer: Viewer[Record]) -> bool:
    return viewer.member.role in RECORD_ROLES and RecordContext(viewer).is_ready


def _recheck_seconds(viewer: Viewer[Record]) -> float | None:
    """A record looks when a module next opens or falls due, and as a wait counts down."""
    if _is_class(viewer):
        return CLASS_SECONDS
    if not _is_record(viewer):
        return None
    context = RecordContext(viewer)
    most = 60 if _minutes_to_wait(context) else RECHECK_SECONDS
    date = context.syllabus.timetable.next_date(viewer.now)
    return min(most, (date - viewer.now).total_seconds() + 1) if date else most


def _outside_changes(viewer: Viewer[Record]) -> object:
    if _is_class(viewer):
        return _of_a_class(viewer)
    return _of_a_record(RecordContext(viewer)) if _is_record(viewer) else None


def _of_a_class(viewer: Viewer[Record]) -> object:
    """Learners work in their own records, so a class's page also refreshes by the clock."""
    classroom = viewer.document.classroom
    return (
        viewer.now.timestamp() // CLASS_SECONDS,
        classroom.enrolments.aggregate(changes=Sum("document__version")),
        list(classroom.reports.order_by("pk").values_list("made_at")),
        list(classroom.regrades.values_list("finished_at")),
    )


def _of_a_record(context: RecordContext) -> object:
    """The terms that its teacher has set, and what the clock makes of them."""
    module, timetable = context.module, context.syllabus.timetable
    return (
        (timetable, timetable.next_date(context.viewer.now), context.enrolment.extra_time),
        [module.serializable_value(field.name) for field in module._meta.fields],
        [each.number for each in open_papers(context)],
        _minutes_to_wait(context),
    )


def _minutes_to_wait(context: RecordContext) -> int:
    gap = timedelta(minutes=context.module.wait_minutes)
    return gate.minutes_to_wait(context.record, context.module.pk, context.viewer.now, gap)


mastery.outside_changes = _outside_changes
mastery.recheck_seconds = _recheck_seconds
