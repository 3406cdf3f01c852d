"""The one Celery task. Which work it does is in the jobs' rows."""

import logging
from concurrent.futures import ThreadPoolExecutor

from celery import current_app, shared_task, signals
from django.db import connection

from handrail.actions.worker import work
from handrail.jobs.wake import RUN_JOB

logger = logging.getLogger(__name__)

_mail_thread = ThreadPoolExecutor(1, "mail")
_stopping = False


@shared_task(name=RUN_JOB)
def run_job(queue: str) -> None:
    if queue != "mail":
        work(queue)
    elif current_app.conf.task_always_eager:
        _send_mail()
    else:  # Mail only waits for its server, so it needs no process of its own.
        _mail_thread.submit(_send_mail_beside_other_jobs)


def _send_mail() -> None:
    """All of it, since only the first message of many wakes a worker."""
    while not _stopping and work("mail"):
        pass


def _send_mail_beside_other_jobs() -> None:
    try:
        _send_mail()
    except Exception:
        logger.exception("Mail waits for the next sweep")
    finally:
        connection.close()


@signals.worker_shutting_down.connect
def _begin_no_more_mail(**kwargs: object) -> None:
    """A message that is cut off half sent would be sent again."""
    global _stopping
    _stopping = True
