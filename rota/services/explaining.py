"""Going on with a conflict in the background, until each rule's way out is settled."""

import threading
from collections.abc import Callable
from time import monotonic

from django.db.models import F, QuerySet
from django.utils import timezone, translation

from handrail.actions import Viewer
from handrail.changes import announce
from handrail.db.outages import is_outage
from handrail.jobs.background import background_task
from handrail.jobs.models import Job
from handrail.jobs.queues import SERVED_BY
from rota.engine.problem import Problem
from rota.engine.results import Conflict
from rota.models import Explanation
from rota.services import wages
from rota.state import RotaState
from rota.workbench import rota

SECONDS_PER_JOB = 30
POLL_SECONDS = 1


def _row(viewer: Viewer[RotaState]) -> QuerySet[Explanation]:
    return Explanation.objects.filter(document=viewer.document, version=viewer.document.version)


def _further(viewer: Viewer[RotaState], conflict: Conflict) -> Conflict | None:
    row = _row(viewer).defer("problem").first()
    found = row and Conflict.model_validate_json(row.conflict)
    if not (row and found) or [e.rule for e in found.rules] != [e.rule for e in conflict.rules]:
        return None
    return found.model_copy(update={"settling": bool(row.queue)})


def latest(viewer: Viewer[RotaState], conflict: Conflict) -> Conflict:
    """The conflict, with whatever has been settled since it was given."""
    return (conflict.settling and _further(viewer, conflict)) or conflict


def carry_on(viewer: Viewer[RotaState], problem: Problem, conflict: Conflict) -> Conflict:
    """The conflict as far as it is settled. A worker takes up the rest, if none has yet."""
    if viewer.batch or not (queue := [each.rule for each in conflict.rules if each.is_rough]):
        return conflict
    if found := _further(viewer, conflict):
        return found
    Explanation.objects.filter(document=viewer.document).delete()
    Explanation.objects.get_or_create(
        document=viewer.document,
        defaults={
            "version": viewer.document.version,
            "language": translation.get_language() or "",
            "problem": problem.model_dump_json(),
            "conflict": conflict.model_dump_json(),
            "queue": queue,
        },
    )
    settle_conflict.enqueue(0)
    return conflict.model_copy(update={"settling": True})


def progress(viewer: Viewer[RotaState]) -> object:
    """A value that changes whenever more is settled, so that an open page shows it."""
    outcome, repair = viewer.state.outcome, viewer.state.repair
    if not ((outcome and outcome.status == "infeasible") or (repair and repair.infeasible)):
        return None
    return _row(viewer).values_list("updated_at", flat=True).first()


def _unfinished() -> QuerySet[Explanation]:
    return Explanation.objects.filter(version=F("document__version")).exclude(queue=[])


@background_task("rota.settle_conflict", "long", is_due=lambda: _unfinished().exists())
def settle_conflict(row_id: int, cancelled: Callable[[], bool]) -> None:
    """Works for a while on the conflict that has waited longest. The site queues it again."""
    if (row := _unfinished().order_by("updated_at").first()) is None:
        return
    try:
        with translation.override(row.language):
            _settle(row, _Interruption(row, cancelled))
    except Exception as error:
        if not is_outage(error):  # Or it would be queued, and fail, for ever.
            Explanation.objects.filter(pk=row.pk).update(queue=[], updated_at=timezone.now())
            announce.changed(row.document_id)
        raise


def _settle(row: Explanation, interrupted: Callable[[], bool]) -> None:
    from rota.engine.explain import SECONDS_EACH, settle

    problem, end = Problem.model_validate_json(row.problem), monotonic() + SECONDS_PER_JOB
    if budget := rota.stream.state_of(row.document).budget:
        problem = wages.with_wages(problem, row.document_id, budget)
    conflict = Conflict.model_validate_json(row.conflict)
    entries = {each.rule: each for each in conflict.rules}
    due, seconds = [entries[number] for number in row.queue], SECONDS_EACH[row.round]
    for entry in settle(problem, conflict, due, seconds_each=seconds, cancelled=interrupted):
        if interrupted():
            return
        entries[entry.rule] = entry
        _save(
            row, conflict.model_copy(update={"rules": tuple(entries.values())}), len(SECONDS_EACH)
        )
        if monotonic() > end:
            return


def _save(row: Explanation, conflict: Conflict, rounds: int) -> None:
    """The first rule in the queue has had its turn."""
    row.queue = row.queue[1:]
    if not row.queue and row.round + 1 < rounds:
        row.queue, row.round = [each.rule for each in conflict.rules if each.is_open], row.round + 1
    Explanation.objects.filter(pk=row.pk).update(
        conflict=conflict.model_dump_json(),
        queue=row.queue,
        round=row.round,
        updated_at=timezone.now(),
    )
    announce.changed(row.document_id)


class _Interruption:
    """True once the rota has changed, or someone waits for this worker."""

    def __init__(self, row: Explanation, cancelled: Callable[[], bool]) -> None:
        self._row, self._cancelled = row, cancelled
        self._thread, self._asked, self._stopped = threading.get_ident(), monotonic(), False

    def __call__(self) -> bool:
        # Search threads ask too, and each would open a database connection of its own.
        mine = threading.get_ident() == self._thread
        if mine and not self._stopped and monotonic() > self._asked + POLL_SECONDS:
            self._asked = monotonic()
            queued = Job.objects.filter(queue__in=SERVED_BY["long"], status=Job.Status.QUEUED)
            calls = queued.filter(call__isnull=False)
            self._stopped = calls.exists() or not _unfinished().filter(pk=self._row.pk).exists()
        return self._stopped or self._cancelled()
