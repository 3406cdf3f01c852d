"""The one Celery task. Which work it does is in the jobs' rows."""

from celery import shared_task

from handrail.actions.worker import work
from handrail.jobs.wake import RUN_JOB


@shared_task(name=RUN_JOB)
def run_job(queue: str) -> None:
    work(queue)
