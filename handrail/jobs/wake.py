"""Telling a worker that a job is waiting."""

import logging

from celery import signature
from kombu.exceptions import OperationalError

from handrail.jobs.queues import routed

logger = logging.getLogger(__name__)

RUN_JOB = "handrail.run_job"


def wake(queue: str) -> bool:
    """False if the broker is unavailable.

    A lost or repeated message does no harm: the sweep sends another, and only one claim wins.
    """
    try:
        signature(RUN_JOB, args=(queue,)).apply_async(queue=routed(queue), retry=False)
    except (OperationalError, OSError):
        logger.warning(
            "The broker is unavailable, so a job on the queue %s waits for a sweep", queue
        )
        return False
    return True
