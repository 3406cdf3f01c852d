from django.db import models
from django.utils import timezone


class Change(models.Model):
    """A note that some pages are out of date. It has no content, and is kept for minutes."""

    class Kind(models.TextChoices):
        WRITE = "write"
        OWN = "own"
        READ = "read"
        PROGRESS = "progress"
        ASSISTANT = "assistant"
        ACCESS = "access"

    kind = models.CharField(max_length=10, choices=Kind)
    # Not foreign keys, since the change may be that the row was deleted.
    document_id = models.BigIntegerField(null=True, blank=True)
    user_id = models.BigIntegerField(null=True, blank=True)
    # These let a page pass over what cannot change it. See announce.py.
    role = models.CharField(max_length=40, blank=True)
    tool = models.CharField(max_length=128, blank=True)
    key = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"
