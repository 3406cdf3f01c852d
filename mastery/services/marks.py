"""A learner's mark for a module: the one figure that goes to a gradebook."""

from dataclasses import dataclass

from django.dispatch import Signal

from mastery.engine import labels
from mastery.engine.record import Kind, Record
from mastery.models import Enrolment, Module
from mastery.workbench import mastery

changed = Signal()
"""Sent with `enrolment` by each write that may change a mark.

The write's events are not stored yet, so a receiver queues a job and reads the marks there.
"""


@dataclass(frozen=True)
class Score:
    points: float
    out_of: int

    @property
    def percent(self) -> float:
        return round(100 * self.points / self.out_of, 2)

    def __str__(self) -> str:
        return labels.points(self.points, self.out_of)


def best(record: Record, kind: Kind, module: int) -> Score | None:
    scores = (Score(each.points, len(each.items)) for each in record.marked(kind, module))
    return max(scores, key=lambda score: score.percent, default=None)


def mark(record: Record, module: Module) -> Score | None:
    return best(record, "exam" if module.marked_by == "exam" else "sitting", module.pk)


def of(enrolment: Enrolment, module: Module) -> Score | None:
    document = enrolment.document
    return mark(mastery.stream.state_of(document), module) if document else None


def announce(enrolment: Enrolment) -> None:
    changed.send(Enrolment, enrolment=enrolment)
