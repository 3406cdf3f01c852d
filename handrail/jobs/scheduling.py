"""Whose job is next. People take turns, however many jobs each has waiting."""

from django.db.models import Max

from handrail.jobs.models import Job


def next_job(queue: str) -> int | None:
    """The oldest job of whoever was served longest ago, among those who have no job running.

    So one person holds one of a queue's workers at most, and a newcomer waits for at most one job
    of each other person. The jobs that have no call share one turn.
    """
    unfinished = Job.objects.filter(queue=queue, status__in=Job.UNFINISHED).order_by("pk")
    rows = list(unfinished.values_list("call__user", "pk", "status", "created_at"))
    busy = {user for user, _, status, _ in rows if status == Job.Status.RUNNING}
    waiting: dict[int | None, int] = {}
    for user, job, _, _ in rows:
        if user not in busy:
            waiting.setdefault(user, job)
    if len(waiting) > 1:
        lately = Job.objects.filter(queue=queue, finished_at__gte=rows[0][3], attempt__gt=0)
        served = lately.values_list("call__user").annotate(last=Max("finished_at"))
        for user, _ in served.order_by("last"):
            if user in waiting:
                waiting[user] = waiting.pop(user)  # To the back of the line.
    return next(iter(waiting.values()), None)


def is_waiting(user: int | None, queue: str) -> bool:
    return Job.objects.filter(queue=queue, status=Job.Status.QUEUED, call__user=user).exists()
