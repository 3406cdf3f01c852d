"""When to start a spare worker for long jobs, and when to let one go.

A solve cannot be paused, so the next person gets another process. It is started before they ask,
and only while the others are busy, so an idle site pays nothing for it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from handrail.jobs.models import Job
from handrail.jobs.queues import SERVED_BY
from handrail.jobs.scheduling import next_job
from handrail.server import health

# How many seconds all the workers must have been busy, or one too many idle.
START_IF_WAITED_FOR = 1
START_AFTER = 5
RETIRE_AFTER = 60


@dataclass(frozen=True)
class Demand:
    """Of the whole site, on whichever machine."""

    free: int
    """Workers for long jobs that have none."""
    waiting: bool
    """Whether a free worker would take a job now."""

    @classmethod
    def now(cls) -> Self:
        queues = SERVED_BY["long"]
        running = Job.objects.filter(queue__in=queues, status=Job.Status.RUNNING).count()
        free = health.living_workers().filter(queue="long").count() - running
        return cls(free, waiting=free <= 0 and any(map(next_job, queues)))


@dataclass
class Policy:
    """Asked about once a second. `spares` are the kinds of those that this machine has."""

    limit: int
    _busy_since: float | None = None
    _idle_since: float | None = None

    def to_start(self, demand: Demand, spares: Sequence[str], now: float) -> str | None:
        """The last one allowed takes only short jobs, so that long ones never hold them all."""
        if demand.free > 0 or len(spares) >= self.limit:
            self._busy_since = None
            return None
        if self._busy_since is None:
            self._busy_since = now
        if now - self._busy_since < (START_IF_WAITED_FOR if demand.waiting else START_AFTER):
            return None
        self._busy_since = None
        return "long" if spares.count("long") < self.limit - 1 else "short"

    def to_retire(self, demand: Demand, spares: Sequence[str], now: float) -> str | None:
        """One worker always stays free."""
        kind = "short" if "short" in spares else "long"
        if not spares or demand.free < (1 if kind == "short" else 2):
            self._idle_since = None
            return None
        if self._idle_since is None:
            self._idle_since = now
        if now - self._idle_since < RETIRE_AFTER:
            return None
        self._idle_since = None
        return kind
