"""A class's progress and marks, for its teacher."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cached_property
from typing import Literal

from django.utils.translation import gettext as _

from handrail.history.models import Document
from mastery.engine import gate, labels, review
from mastery.engine.questions import DIMENSIONS
from mastery.engine.record import Paper, Record
from mastery.models import Classroom, Enrolment, Module, Note
from mastery.services import enrolling
from mastery.services.syllabus import Belief, Syllabus
from mastery.workbench import mastery

STUCK_AFTER_MISSES = 3
STUCK_AFTER_SITTINGS = 2
IDLE = timedelta(days=7)


@dataclass(frozen=True)
class Learner:
    enrolment: Enrolment
    document: Document
    record: Record


@dataclass(frozen=True)
class Absent:
    name: str
    username: str
    gate: Literal["not joined", "record deleted"]

    @property
    def gate_label(self) -> str:
        return labels.gate(self.gate)


@dataclass(frozen=True)
class HeatRow:
    learner: Learner
    ledger: list[gate.Line]
    gate: str
    sittings: int
    exam: str

    @property
    def gate_label(self) -> str:
        return labels.gate(self.gate)


@dataclass(frozen=True)
class Common:
    belief: Belief
    learners: int
    unrepaired: int
    fired: int


@dataclass
class Gradebook:
    classroom: Classroom
    now: datetime

    @cached_property
    def syllabus(self) -> Syllabus:
        return Syllabus(self.classroom.course)

    @cached_property
    def learners(self) -> list[Learner]:
        found = [
            Learner(each, each.document, mastery.stream.state_of(each.document))
            for each in enrolling.present(self.classroom).select_related("user", "document")
            if each.document
        ]
        return sorted(found, key=lambda learner: str(learner.enrolment).casefold())

    def heat_map(self, module: Module) -> list[HeatRow]:
        rows = []
        for learner in self.learners:
            record = learner.record
            best = max(record.marked("exam", module.pk), key=lambda exam: exam.total, default=None)
            rows.append(
                HeatRow(
                    learner=learner,
                    gate=self._progress(record, module),
                    ledger=gate.ledger(record, module.pk),
                    sittings=len(record.taken("sitting", module.pk)),
                    exam=labels.out_of(best.total, len(best.items)) if best else "",
                )
            )
        return rows

    def commonest(self, module: Module) -> list[Common]:
        entries = defaultdict(list)
        for learner in self.learners:
            for key, entry in review.misconceptions(learner.record).items():
                if module.pk in entry.modules:
                    entries[key].append(entry)
        found = [
            Common(
                belief=self.syllabus.belief(key),
                learners=len(each),
                unrepaired=sum(not entry.repaired for entry in each),
                fired=sum(entry.fired for entry in each),
            )
            for key, each in entries.items()
        ]
        return sorted(found, key=lambda common: (-common.learners, -common.fired))

    def stuck(self) -> list[tuple[Learner, list[str]]]:
        found = [(learner, list(self._troubles(learner))) for learner in self.learners]
        return [(learner, troubles) for learner, troubles in found if troubles]

    @cached_property
    def absent(self) -> list[Absent]:
        """Those who belong in the marks and have no record."""
        gone = self.classroom.enrolments.learners().filter(document=None).select_related("user")
        found = [
            *(Absent(e.note, "", "not joined") for e in enrolling.absent(self.classroom)),
            *(Absent(str(e), e.user.get_username(), "record deleted") for e in gone),
        ]
        return sorted(found, key=lambda each: each.name.casefold())

    def marks(self) -> Iterator[list[str | int]]:
        """A header, then a row for each learner and module. Those with no record come last."""
        header: list[str | int] = [
            *("name", "username", "module", "gate", *DIMENSIONS, "sittings"),
            *("exam_first", "exam_best", "exam_out_of", "exams", "override", "note"),
        ]
        yield header
        rulings = Note.objects.filter(kind="ruling", document__enrolment__classroom=self.classroom)
        reasons = {(e.document_id, e.module): f"{_(e.about)} {e.text}" for e in rulings}
        for learner in self.learners:
            for module in self.syllabus.modules:
                reason = reasons.get((learner.document.pk, module.pk), "")
                yield [*self._marks(learner, module), reason, self._note(learner.record, module)]
        for each in self.absent:
            for module in self.syllabus.modules:
                row: list[str | int] = [each.name, each.username, module.title, each.gate]
                yield row + [""] * (len(header) - len(row))

    def _note(self, record: Record, module: Module) -> str:
        """What a reader of the scores needs to know."""
        notes = [_erasure(record, module)]
        if self.syllabus.is_untagged(module):
            notes.append(_("The four scores are of parts 1 to 4: the bank has no dimensions."))
        return " ".join(filter(None, notes))

    def _marks(self, learner: Learner, module: Module) -> list[str | int]:
        record, enrolment = learner.record, learner.enrolment
        taken, exams = record.taken("exam", module.pk), record.marked("exam", module.pk)
        best = max(exams, key=lambda exam: exam.total, default=None)
        return [
            *(str(enrolment), enrolment.user.get_username(), module.title),
            self._progress(record, module),
            *("" if line.score is None else line.score for line in gate.ledger(record, module.pk)),
            len(record.taken("sitting", module.pk)),
            # An erased first exam stays the first, or erasing would buy another.
            exams[0].total if exams and exams[0] is taken[0] else "",
            best.total if best else "",
            len(best.items) if best else "",
            len(taken),
        ]

    def _progress(self, record: Record, module: Module) -> str:
        if module.pk in record.completed:
            return "complete"
        reached = module in self.syllabus.reached(record)
        return gate.status(record, module.pk) if reached else "not reached"

    def _troubles(self, learner: Learner) -> Iterator[str]:
        record = learner.record
        module = self.syllabus.current(record)
        status = gate.status(record, module.pk)
        if record.paper and record.paper.deadline < self.now:
            yield _("Their sitting or exam ran out of time, and was never handed in.")
        elif record.papers and _ran_out(record.papers[-1]):
            yield _("Their last sitting or exam ran out of time, with questions unanswered.")
        if status == "shut" and (erasure := _erasure(record, module)):
            yield erasure
        if status == "held":
            yield _("A teach-back held their gate. It waits for your ruling.")
        if status != "shut" or record.paper or module.pk in record.completed:
            return
        obstacle = self.syllabus.obstacle(record, module, self.now)
        if obstacle and obstacle.needs_teacher:
            yield obstacle.reason
        elif (failed := len(record.marked("sitting", module.pk))) >= STUCK_AFTER_SITTINGS:
            yield _("%(count)d sittings have fallen short.") % {"count": failed}
        for key, entry in review.misconceptions(record).items():
            if entry.fired >= STUCK_AFTER_MISSES and not entry.repaired:
                belief = self.syllabus.belief(key)
                text = _("“%(name)s” has shown %(times)d times.")
                if belief.is_topic:
                    text = _("%(name)s (%(times)d questions missed).")
                yield text % {"name": belief.name, "times": entry.fired}
        if (idle := self.now - learner.document.updated_at) >= IDLE:
            yield _("Nothing for %(count)d days.") % {"count": idle.days}


def _erasure(record: Record, module: Module) -> str:
    lost = any(each.lost_its_marks for each in record.papers if each.module == module.pk)
    return _("They erased the marks of earlier sittings or exams.") if lost else ""


def _ran_out(paper: Paper) -> bool:
    """Whether its time ended with items unanswered, as it does when the site is down."""
    late = paper.ended is not None and paper.ended >= paper.deadline
    return late and paper.counts and not all(item.answered for item in paper.items)
