"""Sending marks to a platform's gradebook.

A score's row names the version of the record that it last dealt with. So whatever changes a record
makes its scores due, and a retry sends the mark as it is then, never an older one.
"""

from collections.abc import Callable
from datetime import timedelta
from time import monotonic

from django.db.models import F, Q, QuerySet
from django.dispatch import receiver
from django.utils import timezone
from pylti1p3.assignments_grades import AssignmentsGradesService
from pylti1p3.grade import Grade

from handrail.actions import workbenches
from handrail.jobs.background import background_task
from mastery.models import Enrolment, LtiCourse, LtiMember, LtiScore
from mastery.services import marks
from mastery.services.lti import platforms
from mastery.services.lti.claims import SCORE_SCOPE
from mastery.workbench import mastery

MAXIMUM = 100
MAX_FAILURES = 20
MAX_WAIT = timedelta(hours=6)
SCORES_PER_JOB = 500
SECONDS_PER_JOB = 20


def track(course: LtiCourse, member: LtiMember | None = None) -> None:
    """Give each learner who has launched, or just this one, a row for each graded activity."""
    members = [member] if member else list(course.members.exclude(user=None))
    records = Enrolment.objects.filter(classroom=course.classroom).exclude(document=None)
    records = records.filter(user=member.user) if member else records
    documents = dict(records.values_list("user", "document"))
    rows = [
        LtiScore(link=link, member=each, document_id=documents[each.user_id])
        for link in course.links.exclude(line_item="")
        for each in members
        if each.user_id in documents
    ]
    LtiScore.objects.bulk_create(rows, batch_size=200, ignore_conflicts=True)


def send_again(scores: QuerySet[LtiScore]) -> None:
    """Whether or not they have changed."""
    scores.update(version=None, failures=0, retry_at=None)


@receiver(marks.changed)
def _look_again(enrolment: Enrolment, **_: object) -> None:
    """A module's settings can change a mark, and leave the record as it was."""
    LtiScore.objects.filter(document=enrolment.document_id, version__isnull=False).update(
        version=-1
    )


def outstanding() -> QuerySet[LtiScore]:
    """Those whose record has changed since they were dealt with."""
    return LtiScore.objects.filter(
        Q(version=None) | ~Q(version=F("document__version")),
        member__active=True,
        link__module__isnull=False,
        link__course__platform__enabled=True,
    )


def _due() -> QuerySet[LtiScore]:
    return outstanding().filter(Q(retry_at=None) | Q(retry_at__lte=timezone.now()))


def _is_due() -> bool:
    return mastery in workbenches() and _due().exists()


@background_task("mastery.send_scores", "long", is_due=_is_due)
def send_scores(row_id: int, cancelled: Callable[[], bool]) -> None:
    end = monotonic() + SECONDS_PER_JOB
    connectors: dict[int, platforms.Connector] = {}
    rows = LtiScore.objects.select_related("document", "member", "link__course__platform")
    with platforms.Http() as http:
        for pk in list(_due().order_by("failures").values_list("pk", flat=True)[:SCORES_PER_JOB]):
            if cancelled() or monotonic() > end:
                return
            if score := rows.filter(pk=pk).first():
                platform = score.link.course.platform
                if platform.pk not in connectors:
                    connectors[platform.pk] = platforms.Connector(platform, http)
                _deal_with(score, connectors[platform.pk])


def _deal_with(score: LtiScore, connector: platforms.Connector) -> None:
    row = LtiScore.objects.filter(pk=score.pk)
    # It matches nothing if someone has asked meanwhile for the score to be looked at again.
    unchanged, percent = row.filter(version=score.version), _percent(score)
    is_wanted = score.version is None and percent is not None
    try:
        # After a failure, the platform may hold either mark: its answer may be all that was lost.
        if percent != score.percent or score.error or is_wanted:
            _post(connector, score, percent)
    except platforms.FAILURES as error:
        failures = score.failures + 1
        row.update(error=platforms.cause(error))
        if failures < MAX_FAILURES:
            wait = min(timedelta(minutes=2**score.failures), MAX_WAIT)
            row.update(failures=failures, retry_at=timezone.now() + wait)
        else:  # It rests until the record changes or the teacher asks.
            unchanged.update(version=score.document.version, failures=0, retry_at=None)
    else:
        row.update(percent=percent, failures=0, retry_at=None, error="")
        unchanged.update(version=score.document.version)


def _percent(score: LtiScore) -> float | None:
    module = score.link.module
    mark = marks.mark(mastery.stream.state_of(score.document), module) if module else None
    return mark.percent if mark else None


def _post(connector: platforms.Connector, score: LtiScore, percent: float | None) -> None:
    """A score with no mark clears the one that the platform has."""
    grade = Grade().set_user_id(score.member.subject)
    grade.set_timestamp(timezone.now().isoformat(timespec="milliseconds"))
    if percent is None:
        grade.set_activity_progress("Initialized").set_grading_progress("NotReady")
    else:
        grade.set_activity_progress("Completed").set_grading_progress("FullyGraded")
        grade.set_score_given(percent).set_score_maximum(MAXIMUM)
    service = AssignmentsGradesService(
        connector, {"scope": [SCORE_SCOPE], "lineitem": score.link.line_item}
    )
    service.put_grade(grade)
