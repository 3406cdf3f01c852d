from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from handrail.db.fields import CompressedTextField
from handrail.history.models import CallRecord, Document
from handrail.jobs.task import Progress


class Job(models.Model):
    """Work for a worker, which a call may wait for. A broker's message only wakes the worker."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (Status.QUEUED, Status.RUNNING)

    call = models.ForeignKey(CallRecord, models.CASCADE, null=True, blank=True, related_name="jobs")
    document = models.ForeignKey(
        Document, models.CASCADE, null=True, blank=True, related_name="jobs"
    )
    # Of a job with no call. Any other speaks its call's language.
    language = models.CharField(max_length=10, blank=True)
    # Of a job with no call: those that have the same one take turns as if they were one person's.
    turn = models.CharField(max_length=100, blank=True)
    task = models.CharField(max_length=100)
    queue = models.CharField(max_length=10)
    question = CompressedTextField()
    digest = models.CharField(max_length=64)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    # While queued, whether the last sweep found no worker for its queue.
    unserved = models.BooleanField(default=False)
    progress = models.TextField(default="{}")
    result = CompressedTextField(blank=True)
    reusable = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # While queued, when a worker was last woken for it; while running, its last heartbeat.
    seen_at = models.DateTimeField(default=timezone.now)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        indexes = [
            models.Index(fields=["document", "digest"]),
            models.Index(fields=["queue", "finished_at"]),
        ]

    def __str__(self) -> str:
        return f"{self.task} ({self.status})"

    @property
    def latest(self) -> Progress:
        if self.status != Job.Status.QUEUED:
            return Progress.model_validate_json(self.progress)
        if self.unserved:
            return Progress(text=_("Queued, but no worker is running for it. Tell the admin."))
        return Progress(text=_("Queued. It starts when its turn comes."))
