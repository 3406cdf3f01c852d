"""A class's figures: worked out at once for a small class, and by a job for a large one.

A page then costs about the same for any number of learners. It shows the job's last result, and
says from when that is if anything has changed since.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from hashlib import sha256
from typing import Any, Generic, TypeVar

from django.db.models import TextField
from django.db.models.functions import Cast
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.utils import timezone, translation
from django.utils.translation import gettext as _
from pydantic import BaseModel, ValidationError

from handrail.changes import announce
from handrail.jobs.background import background_task
from mastery.engine import timetable
from mastery.models import ClassReport, Classroom, Course, Enrolment, Extension, Question
from mastery.services import enrolling, item_analysis
from mastery.services.gradebook import Gradebook, Progress

T = TypeVar("T", bound=BaseModel)

MAX_CHANGES_AT_ONCE = 1500
"""The changes in all of a class's records. An answer in practice is two."""
REST = 3
"""A job waits this many times as long as its last run took, so a busy class cannot hog a worker."""
CLOCK_SECONDS = 600
"""How often progress goes out of date by itself, as papers run out of time and learners go idle."""


def bank_digest(course: Course) -> str:
    bank = Question.objects.filter(module__course=course).order_by("pk")
    rows = bank.values_list("pk", "module", "concept", "dimension", "pool", "cancelled")
    digest = sha256()
    for row in rows.annotate(text=Cast("content", TextField())).iterator(chunk_size=100):
        digest.update(repr(row).encode())
    return digest.hexdigest()


def _analyse(gradebook: Gradebook) -> item_analysis.Analysis:
    bank = bank_digest(gradebook.classroom.course)
    return item_analysis.analyse(gradebook).model_copy(update={"bank": bank})


_BUILDERS: dict[str, Callable[[Gradebook], Any]] = {
    "progress": Gradebook.progress,
    "questions": _analyse,
}


@dataclass(frozen=True)
class Report(Generic[T]):
    figures: T
    notice: str = ""
    """Blank if the figures are current."""
    is_ready: bool = True


def progress(classroom: Classroom) -> Report[Progress]:
    return _report(classroom, "progress", Progress)


def questions(classroom: Classroom) -> Report[item_analysis.Analysis]:
    return _report(classroom, "questions", item_analysis.Analysis)


def _report(classroom: Classroom, kind: str, shape: type[T]) -> Report[T]:
    now, records = timezone.now(), _records(classroom)
    if sum(version or 0 for _pk, version, _section in records) <= MAX_CHANGES_AT_ONCE:
        return Report(_BUILDERS[kind](Gradebook(classroom, now)))
    language = translation.get_language() or "en"
    row = classroom.reports.get_or_create(kind=kind, language=language)[0]
    try:
        figures = shape.model_validate_json(row.content)
    except ValidationError:  # There is none yet, or another release wrote it.
        make_report.enqueue(row.pk)
        notice = _("The figures are being worked out. That takes some seconds.")
        return Report(shape(), notice, is_ready=False)
    if row.digest == _digest(classroom, kind, records, now):
        return Report(figures)
    if not row.rests_until or row.rests_until <= now:
        make_report.enqueue(row.pk)
    notice = _("These figures are from %(time)s, and are being brought up to date.")
    return Report(figures, notice % {"time": timetable.local(row.made_at or now, classroom.zone)})


@background_task("mastery.class_report", "short")
def make_report(report_id: int, cancelled: Callable[[], bool]) -> None:
    rows = ClassReport.objects.filter(pk=report_id)
    if (row := rows.select_related("classroom__course").first()) is None:
        return
    classroom, began = row.classroom, timezone.now()
    # Taken first, so that whatever changes during the work makes the result out of date.
    digest = _digest(classroom, row.kind, _records(classroom), began)
    with translation.override(row.language):
        content = _BUILDERS[row.kind](Gradebook(classroom, began)).model_dump_json()
    ended = timezone.now()
    rest = ended + REST * (ended - began)
    rows.update(content=content, digest=digest, made_at=began, rests_until=rest)
    announce.changed(classroom.document_id)


@receiver(post_delete, sender=Enrolment)
def _forget_erased_learner(instance: Enrolment, **_: Any) -> None:
    ClassReport.objects.filter(classroom=instance.classroom_id).delete()


def _records(classroom: Classroom) -> list[tuple[int, int | None, str]]:
    return list(enrolling.present(classroom).values_list("pk", "document__version", "section"))


def _digest(classroom: Classroom, kind: str, records: object, now: datetime) -> str:
    course = classroom.course
    parts = [records, bank_digest(course), list(course.concepts.values_list("slug", "name"))]
    if kind == "progress":
        dates = classroom.dates.order_by("pk").values_list("module", "section", "opens", "due")
        later = Extension.objects.filter(enrolment__classroom=classroom).order_by("pk")
        parts += [
            [*dates, *later.values_list("enrolment", "module", "due"), classroom.time_zone],
            [*course.modules.values(), *course.misconceptions.values_list("slug", "name")],
            now.timestamp() // CLOCK_SECONDS,
        ]
    return sha256(repr(parts).encode()).hexdigest()
