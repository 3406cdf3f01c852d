"""Working out each learner's dates from those of the class, their section and their extensions."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime
from zoneinfo import ZoneInfo

from mastery.engine.timetable import Timetable, Window
from mastery.models import Classroom, Enrolment, Extension, ModuleDates


def windows(rows: Iterable[ModuleDates], section: str) -> dict[int, Window]:
    found: dict[int, Window] = {}
    for row in sorted(rows, key=lambda row: row.section):  # The class's own come first.
        if row.section in ("", section):
            general = found.get(row.module_id, Window())
            found[row.module_id] = Window(row.opens, row.due).over(general)
    return found


def of(enrolment: Enrolment) -> Timetable:
    classroom = enrolment.classroom
    rows = list(classroom.dates.all())
    extensions = dict(enrolment.extensions.values_list("module", "due")) if rows else {}
    return _timetable(classroom, windows(rows, enrolment.section), extensions)


def of_each(classroom: Classroom, enrolments: Iterable[Enrolment]) -> dict[int, Timetable]:
    """By enrolment, in two queries."""
    rows = list(classroom.dates.all())
    extensions: defaultdict[int, dict[int, datetime]] = defaultdict(dict)
    for each in Extension.objects.filter(enrolment__classroom=classroom):
        extensions[each.enrolment_id][each.module_id] = each.due
    return {
        each.pk: _timetable(classroom, windows(rows, each.section), extensions[each.pk])
        for each in enrolments
    }


def _timetable(
    classroom: Classroom, usual: dict[int, Window], extensions: dict[int, datetime]
) -> Timetable:
    own = {pk: window.extended(extensions.get(pk)) for pk, window in usual.items()}
    return Timetable(own, classroom.zone)


def keep_clock_times(classroom: Classroom, zone: ZoneInfo) -> None:
    """Before the class takes another zone: 23:59 is to stay 23:59."""

    def moved(moment: datetime) -> datetime:
        return moment.astimezone(classroom.zone).replace(tzinfo=zone)

    for row in classroom.dates.all():
        row.opens, row.due = row.opens and moved(row.opens), row.due and moved(row.due)
        row.save()
    for each in Extension.objects.filter(enrolment__classroom=classroom):
        each.due = moved(each.due)
        each.save()
