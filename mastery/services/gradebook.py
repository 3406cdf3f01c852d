"""A class's progress, worked out from its records one at a time."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils.functional import cached_property
from django.utils.translation import gettext as _
from pydantic import BaseModel, TypeAdapter

from handrail.history.models import Document
from mastery.engine import gate, labels, review
from mastery.engine.archive import Entry
from mastery.engine.gate import Line
from mastery.engine.record import Paper, Record
from mastery.models import Classroom, Enrolment, Module
from mastery.services import enrolling, marks, timetables
from mastery.services.syllabus import Belief, Syllabus
from mastery.workbench import mastery

STUCK_AFTER_MISSES = 3
STUCK_AFTER_SITTINGS = 2
IDLE = timedelta(days=7)
RECORDS_AT_ONCE = 20


@dataclass(frozen=True)
class Learner:
    enrolment: Enrolment
    document: Document
    record: Record
    syllabus: Syllabus
    """With this learner's own dates."""

    def status(self, module: Module) -> str:
        if module.pk in self.record.completed:
            return "complete"
        status = gate.status(self.record, module.pk)
        if status == "shut" and module.pk in self.syllabus.closed:
            return "past due"
        is_reached = module in self.syllabus.reached(self.record)
        return status if is_reached or self.record.begun("sitting", module.pk) else "not reached"


class Result(BaseModel):
    """One learner in one module."""

    gate: str
    ledger: list[Line]
    sittings: int
    sitting: marks.Score | None
    exam: marks.Score | None

    @property
    def gate_label(self) -> str:
        return labels.gate(self.gate)


class Common(BaseModel):
    belief: Belief
    topic: str
    learners: int = 0
    unrepaired: int = 0
    fired: int = 0


_RESULTS = TypeAdapter(dict[int, Result])


class Progress(BaseModel):
    """Learners and modules are given by their primary keys."""

    results: dict[int, str] = {}
    """Each is JSON, so that a page parses only the learners that it shows."""
    troubles: dict[int, list[str]] = {}
    gates: dict[int, dict[str, int]] = {}
    commonest: dict[int, list[Common]] = {}

    def result(self, enrolment: int, module: int) -> Result | None:
        return _RESULTS.validate_json(self.results.get(enrolment, "{}")).get(module)


@dataclass
class Gradebook:
    classroom: Classroom
    now: datetime

    @cached_property
    def syllabus(self) -> Syllabus:
        return Syllabus(self.classroom.course)

    def learners(self) -> Iterator[Learner]:
        """A few records are in memory at a time, whatever the size of the class."""
        present = enrolling.present(self.classroom).select_related(None).select_related("user")
        enrolments = list(present) if self.syllabus.modules else []
        dates = timetables.of_each(self.classroom, enrolments)
        for start in range(0, len(enrolments), RECORDS_AT_ONCE):
            some = enrolments[start : start + RECORDS_AT_ONCE]
            documents = Document.objects.in_bulk([each.document_id for each in some])
            for each in some:
                if document := documents.get(each.document_id):
                    syllabus = self.syllabus.dated(dates[each.pk], self.now)
                    yield Learner(each, document, mastery.stream.state_of(document), syllabus)

    def progress(self) -> Progress:
        found = Progress()
        gates: defaultdict[int, Counter[str]] = defaultdict(Counter)
        common: defaultdict[int, dict[str, Common]] = defaultdict(dict)
        for learner in self.learners():
            results = {each.pk: _result(learner, each) for each in self.syllabus.modules}
            found.results[learner.enrolment.pk] = _RESULTS.dump_json(results).decode()
            for module, result in results.items():
                gates[module][result.gate] += 1
            entries = review.misconceptions(learner.record)
            if troubles := list(self._troubles(learner, entries)):
                found.troubles[learner.enrolment.pk] = troubles
            for entry in entries.values():
                for module in entry.modules:
                    self._count(entry, common[module])
        found.gates = {module: dict(counts) for module, counts in gates.items()}
        found.commonest = {
            module: sorted(beliefs.values(), key=lambda each: (-each.learners, -each.fired))
            for module, beliefs in common.items()
        }
        return found

    def _count(self, entry: Entry, beliefs: dict[str, Common]) -> None:
        key = entry.misconception
        belief = self.syllabus.belief(key)
        common = beliefs.setdefault(key, Common(belief=belief, topic=belief.topic or belief.name))
        common.learners += 1
        common.unrepaired += not entry.repaired
        common.fired += entry.fired

    def _troubles(self, learner: Learner, entries: Mapping[str, Entry]) -> Iterator[str]:
        record = learner.record
        module = learner.syllabus.current(record)
        status = gate.status(record, module.pk)
        if record.paper and record.paper.deadline < self.now:
            yield _("Their sitting or exam ran out of time, and was never handed in.")
        elif record.papers and _ran_out(record.papers[-1]):
            yield _("Their last sitting or exam ran out of time, with questions unanswered.")
        if status == "shut" and (erased := erasure(record, module)):
            yield erased
        if status == "held":
            yield _("A teach-back held their gate. It waits for your ruling.")
        if status != "shut" or record.paper or module.pk in record.completed:
            return
        obstacle = learner.syllabus.obstacle(record, module, self.now)
        if obstacle and obstacle.rule == "not_open":
            return
        if obstacle and obstacle.needs_teacher:
            yield obstacle.reason
        elif (failed := len(record.marked("sitting", module.pk))) >= STUCK_AFTER_SITTINGS:
            yield _("%(count)d sittings have fallen short.") % {"count": failed}
        for key, entry in entries.items():
            if entry.fired >= STUCK_AFTER_MISSES and not entry.repaired:
                belief = self.syllabus.belief(key)
                text = _("“%(name)s” has shown %(times)d times.")
                if belief.is_topic:
                    text = _("%(name)s (%(times)d questions missed).")
                yield text % {"name": belief.name, "times": entry.fired}
        if (idle := self.now - learner.document.updated_at) >= IDLE:
            yield _("Nothing for %(count)d days.") % {"count": idle.days}


def _result(learner: Learner, module: Module) -> Result:
    record = learner.record
    return Result(
        gate=learner.status(module),
        ledger=gate.ledger(record, module.pk, module.gate_rule),
        sittings=len(record.taken("sitting", module.pk)),
        sitting=marks.best(record, "sitting", module.pk),
        exam=marks.best(record, "exam", module.pk),
    )


def erasure(record: Record, module: Module) -> str:
    lost = any(each.lost_its_marks for each in record.papers if each.module == module.pk)
    return _("They erased the marks of earlier sittings or exams.") if lost else ""


def _ran_out(paper: Paper) -> bool:
    """Whether its time ended with items unanswered, as it does when the site is down."""
    late = paper.ended is not None and paper.ended >= paper.deadline
    return late and paper.counts and not all(item.answered for item in paper.items)
