"""Jobs that no call waits for: sending mail, or checking a catalogue for an admin.

They are claimed, leased and revived like any other job. Their function stores its own outcome, and
may run again if its worker dies.
"""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial

from django.db import transaction
from django.utils import timezone, translation

from handrail.jobs.models import Job
from handrail.jobs.queues import Queue
from handrail.jobs.wake import wake

Work = Callable[[int, Callable[[], bool]], None]
"""Takes the id of the row to work on, and a function that says whether it was cancelled."""

PAUSE_AFTER_FAILURE = timedelta(minutes=5)
TASKS: dict[str, "BackgroundTask"] = {}


@dataclass(frozen=True)
class BackgroundTask:
    name: str
    queue: Queue
    work: Work
    is_due: Callable[[], bool] | None = None

    def enqueue(self, row_id: int, *, owner: int | None = None) -> Job:
        """Queue a job for the row, unless one is already queued or running.

        A task's jobs share one turn, or one for each `owner`, such as a document's id.
        """
        payload = {"task": self.name, "question": str(row_id)}
        job = Job.objects.filter(status__in=Job.UNFINISHED, **payload).first()
        if job is None:
            language = translation.get_language() or ""
            turn = self.name if owner is None else f"{self.name} {owner}"
            job = Job.objects.create(queue=self.queue, language=language, turn=turn, **payload)
            transaction.on_commit(partial(_wake_for, job))
        return job


def _wake_for(job: Job) -> None:
    """Whoever sends an earlier message goes on to this one, so a mailing is one wake-up."""
    earlier = Job.objects.filter(queue="mail", status=Job.Status.QUEUED, pk__lt=job.pk)
    if job.queue != "mail" or not earlier.exists():
        wake(job.queue)


def background_task(
    name: str, queue: Queue, *, is_due: Callable[[], bool] | None = None
) -> Callable[[Work], BackgroundTask]:
    """Declare a task in a module that is imported at start-up. Jobs store its `name`.

    With `is_due`, the site queues it by itself, for row 0, whenever that is true.
    """

    def declare(work: Work) -> BackgroundTask:
        TASKS[name] = BackgroundTask(name, queue, work, is_due)
        return TASKS[name]

    return declare


def enqueue_due() -> None:
    """Such a task runs again and again, so only its latest finished job is kept."""
    for task in TASKS.values():
        if task.is_due and task.is_due():
            jobs, lately = Job.objects.filter(task=task.name), timezone.now() - PAUSE_AFTER_FAILURE
            if not jobs.filter(status=Job.Status.FAILED, finished_at__gt=lately).exists():
                jobs.filter(status__in=(Job.Status.DONE, Job.Status.FAILED)).delete()
                task.enqueue(0)
