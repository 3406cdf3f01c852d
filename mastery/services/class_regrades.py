"""Regrading a class in a job, one record to a transaction."""

from collections.abc import Callable

from django.db.models import F
from django.http import Http404
from django.utils import timezone
from django.utils.translation import gettext as _

from handrail.actions import Status, perform
from handrail.changes import announce
from handrail.history.models import Document
from handrail.jobs.background import background_task
from handrail.jobs.models import Job
from mastery.models import Classroom, Question, Regrade
from mastery.services import regrading
from mastery.workbench import TEACHER


def start(classroom: Classroom, question: Question | None = None) -> None:
    """With a question, only the records of those who met it.

    Each request has its own job, since one under way has already passed some records.
    """
    classroom.regrades.exclude(finished_at=None).delete()
    regrade_class.enqueue(classroom.regrades.create(question=question).pk, owner=classroom.pk)


def summary(classroom: Classroom) -> str:
    """How the latest regrades stand, or "" if there were none."""
    rows = list(classroom.regrades.all())
    if not rows:
        return ""
    marks, learners = sum(e.marks for e in rows), sum(e.learners for e in rows)
    text = _("Marks changed: %(marks)d. Learners affected: %(learners)d.")
    text %= {"marks": marks, "learners": learners}
    if failed := sum(each.failed for each in rows):
        text += " " + _("Records that could not be regraded: %(count)d.") % {"count": failed}
    waiting = [str(each.pk) for each in rows if not each.finished_at]
    jobs = Job.objects.filter(task=regrade_class.name, status__in=Job.UNFINISHED)
    if jobs.filter(question__in=waiting).exists():
        state = _("A regrade is under way.")
    elif rows[-1].finished_at:
        state = _("The last regrade has finished.")
    else:
        state = _("The last regrade stopped before its end. Run it again.")
    return f"{state} {text}"


@background_task("mastery.regrade_class", "long")
def regrade_class(regrade_id: int, cancelled: Callable[[], bool]) -> None:
    rows = Regrade.objects.filter(pk=regrade_id, finished_at=None)
    if (row := rows.select_related("classroom__teacher").first()) is None:
        return
    teacher = row.classroom.teacher
    # A teacher who tries their own course is only a learner in that record.
    records = Document.objects.filter(
        enrolment__classroom=row.classroom, members__user=teacher, members__role=TEACHER
    )
    if row.question_id:
        records = records.filter(servings__question=row.question_id).distinct()
    for document in records.only("workbench").order_by("pk"):
        if cancelled():
            return
        if not (servings := regrading.misgraded(document.pk)):
            continue
        try:
            reply = perform(teacher, document, "regrade_record", servings=servings)
        except Http404:  # It was deleted or moved meanwhile.
            continue
        if reply.status != Status.OK or not reply.data:
            rows.update(failed=F("failed") + 1)
        elif changed := reply.data["changed"]:
            rows.update(marks=F("marks") + changed, learners=F("learners") + 1)
    rows.update(finished_at=timezone.now())
    announce.changed(row.classroom.document_id)
