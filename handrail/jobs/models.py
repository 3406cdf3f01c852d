from django.db import models
from django.utils import timezone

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
    task = models.CharField(max_length=100)
    queue = models.CharField(max_length=10)
    question = CompressedTextField()
    digest = models.CharField(max_length=64)
    status = models.CharField(max_length=10, choices=Status, default=Status.QUEUED, db_index=True)
    attempt = models.PositiveSmallIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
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
        return Progress.model_validate_json(self.progress)
