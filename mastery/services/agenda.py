"""What lies ahead of one learner: due dates and spaced reviews.

It names no misconception, since mail and calendars can be read during an exam, and by others.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime

from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.functional import cached_property
from django.utils.translation import gettext as _

from mastery.engine import archive, gate, review
from mastery.engine.record import Record
from mastery.formats.calendar import Entry, write_calendar
from mastery.models import Enrolment, Module
from mastery.services import timetables
from mastery.services.syllabus import Syllabus
from mastery.workbench import mastery


@dataclass
class Agenda:
    enrolment: Enrolment
    now: datetime

    @cached_property
    def syllabus(self) -> Syllabus:
        return Syllabus(self.enrolment.course).dated(timetables.of(self.enrolment), self.now)

    @cached_property
    def record(self) -> Record:
        assert self.enrolment.document is not None
        return mastery.stream.state_of(self.enrolment.document)

    @property
    def url(self) -> str:
        assert self.enrolment.document is not None
        return settings.SITE_URL + self.enrolment.document.get_absolute_url()

    def deadlines(self) -> Iterator[tuple[Module, datetime]]:
        """Those still to come, of the modules in which the learner has something left to do."""
        for module in self.syllabus.modules:
            due = self.syllabus.timetable.window(module.pk).due
            if due and due > self.now and not self._is_done(module):
                yield module, due

    def reviews(self) -> list[archive.Entry]:
        """Those that a practice question can test: the learner could never clear any other."""
        entries = review.schedule(self.record) if self.syllabus.modules else []
        reached = self.syllabus.reached(self.record) if entries else []
        pools = (self.syllabus.pool(module, "practice") for module in reached)
        testable = {key for pool in pools for each in pool for key in each.probes}
        return [each for each in entries if each.misconception in testable]

    def calendar(self) -> bytes:
        return write_calendar(self.enrolment.classroom.title, self.url, self._entries(), self.now)

    def _is_done(self, module: Module) -> bool:
        record = self.record
        if module.pk in record.completed:
            return True
        if module.marked_by == "exam":
            return bool(record.marked("exam", module.pk))
        is_spent = record.taken("sitting", module.pk) and not self.syllabus.sittings_left(
            record, module
        )
        return gate.status(record, module.pk) == "open" or bool(is_spent)

    def _entries(self) -> Iterator[Entry]:
        timetable = self.syllabus.timetable
        for module in self.syllabus.modules:
            window, title = timetable.window(module.pk), {"module": module.title}
            if window.opens:
                yield self._entry(
                    f"opens {module.pk}", _("Opens: %(module)s") % title, window.opens
                )
            if window.due:
                yield self._entry(f"due {module.pk}", _("Due: %(module)s") % title, window.due)
        days = (max(e.due, self.now).astimezone(timetable.zone).date() for e in self.reviews())
        for day, count in Counter(days).items():
            summary = _("Reviews due: %(count)d") % {"count": count}
            yield self._entry(f"reviews {day}", summary, day)

    def _entry(self, key: str, summary: str, when: date) -> Entry:
        uid = salted_hmac("mastery.calendar", f"{self.enrolment.pk} {key}").hexdigest()
        return Entry(uid, f"{summary} · {self.enrolment.course}", when)
