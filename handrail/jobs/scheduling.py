"""Whose job is next. People take turns, however many jobs each has waiting."""

from django.db.models import Max

from handrail.jobs.models import Job


def next_job(queue: str) -> int | None:
    """The oldest job of whoever was served longest ago, among those who have no job running.

    So one person holds one of a queue's workers at most, and a newcomer waits for at most one job
    of each other person. A job that has no call names its own `turn`.
    """
    unfinished = Job.objects.filter(queue=queue, status__in=Job.UNFINISHED).order_by("pk")
    rows = list(unfinished.values_list("call__user", "turn", "pk", "status", "created_at"))
    busy = {(user, turn) for user, turn, _, status, _ in rows if status == Job.Status.RUNNING}
    waiting: dict[tuple[int | None, str], int] = {}
    for user, turn, job, _, _ in rows:
        if (user, turn) not in busy:
            waiting.setdefault((user, turn), job)
    if len(waiting) > 1:
        lately = Job.objects.filter(queue=queue, finished_at__gte=rows[0][-1], attempt__gt=0)
        served = lately.values_list("call__user", "turn").annotate(last=Max("finished_at"))
        for user, turn, _ in served.order_by("last"):
            if (user, turn) in waiting:
                waiting[user, turn] = waiting.pop((user, turn))  # To the back of the line.
    return next(iter(waiting.values()), None)


def has_follower(job: Job) -> bool:
    """Whether another job waits for the same turn."""
    queued = Job.objects.filter(queue=job.queue, status=Job.Status.QUEUED, turn=job.turn)
    return queued.filter(call__user=job.call.user_id if job.call else None).exists()
