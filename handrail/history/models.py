"""Documents, their members, their events, and the log of calls made on them.

JSON is kept as text: PostgreSQL's jsonb reorders keys, so the same state would read differently
on the two databases.
"""

from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone

from handrail.db.fields import CompressedTextField


class Origin(models.TextChoices):
    """Where a call came from. The server proves the last three, and the rest are claims."""

    PAGE = "page", "page"
    WEBMCP = "webmcp", "webmcp"
    INSPECTOR = "inspector", "inspector"
    MCP = "mcp", "mcp"
    API = "api", "api"
    ASSISTANT = "assistant", "assistant"


class Document(models.Model):
    workbench = models.CharField(max_length=40)
    title = models.CharField(max_length=200)
    version = models.PositiveIntegerField(default=0)
    # The fold of the events, and a digest of the state class that wrote it. See state_cache.py.
    cached_state = models.TextField(blank=True, editable=False)
    cached_shape = models.CharField(max_length=64, blank=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(default=timezone.now)
    # An archived document can be read and not changed, by any member.
    archived = models.BooleanField(default=False, db_default=False)

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("document", args=[self.workbench, self.pk])


class CachedField(models.Model):
    """A large field of a document's cached state. See state_cache.py."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="cached_fields")
    name = models.CharField(max_length=60)
    digest = models.CharField(max_length=64)
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "name"], name="one_field")]

    def __str__(self) -> str:
        return self.name


class Member(models.Model):
    """A person's access to one document, in one of the roles that its workbench declares."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=40)
    # A member who is not an owner has moved the document to their own archive.
    hidden = models.BooleanField(default=False, db_default=False)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "user"], name="one_membership")]

    def __str__(self) -> str:
        return f"{self.user} ({self.role})"


class StoredEvent(models.Model):
    """One decided fact. The events of one call share a version, so one undo reverses them all."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="events")
    version = models.PositiveIntegerField()
    position = models.PositiveIntegerField()
    kind = models.CharField(max_length=60)
    schema_version = models.PositiveSmallIntegerField()
    payload = models.TextField()
    # No constraint: the id outlives an erased account, so that the fold never changes.
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.DO_NOTHING, db_constraint=False, related_name="+"
    )
    origin = models.CharField(max_length=10, choices=Origin)
    at = models.DateTimeField()

    class Meta:
        ordering = ["version", "position"]
        constraints = [
            models.UniqueConstraint(fields=["document", "version", "position"], name="one_history")
        ]
        indexes = [models.Index(fields=["document", "kind", "version"])]

    def __str__(self) -> str:
        return f"{self.version}: {self.kind}"

    def delete(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise TypeError("Events are never deleted one by one. Undo appends another.")


class Snapshot(models.Model):
    """The state at one version, from which a fold can start. It can be deleted at any time."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="snapshots")
    version = models.PositiveIntegerField()
    shape = models.CharField(max_length=64)
    state = CompressedTextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "version"], name="one_snapshot")]

    def __str__(self) -> str:
        return f"version {self.version}"


class TypingRun(models.Model):
    """Successive versions that are one spell of typing in one box. See typing_runs.py."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="typing_runs")
    first = models.PositiveIntegerField()
    last = models.PositiveIntegerField()

    def __str__(self) -> str:
        return f"versions {self.first} to {self.last}"


class CallRecord(models.Model):
    """One call and its latest reply. Its id is the handle of a call that has not ended."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="calls")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="calls")
    origin = models.CharField(max_length=10, choices=Origin)
    agent = models.ForeignKey(
        "agents.Connection", models.CASCADE, null=True, blank=True, related_name="calls"
    )
    language = models.CharField(max_length=10)
    action = models.CharField(max_length=128)
    arguments = models.TextField(blank=True)
    key = models.CharField(max_length=200, blank=True)
    # Tells a repeat from another request under the same key, even once the arguments are erased.
    fingerprint = models.CharField(max_length=64)
    expected_version = models.BigIntegerField(null=True, blank=True)
    status = models.CharField(max_length=20)
    http_status = models.PositiveSmallIntegerField()
    reply = CompressedTextField()
    created_at = models.DateTimeField(default=timezone.now)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["document", "user", "key"], condition=~models.Q(key=""), name="one_effect"
            )
        ]
        indexes = [
            models.Index(fields=["document", "user", "updated_at"]),
            models.Index(fields=["document", "user", "origin"]),
            models.Index(fields=["document", "user", "action", "updated_at"]),
            models.Index(fields=["document", "user", "id"]),
            models.Index(fields=["document", "status"]),
        ]

    def __str__(self) -> str:
        return f"{self.action}: {self.status}"


class Submission(models.Model):
    """A form that was sent, kept so that it is not acted on again. See pages/submissions.py."""

    digest = models.CharField(max_length=64, primary_key=True)
    # Encrypted with a key that only the same request gives. Empty until the view has answered.
    response = models.TextField(blank=True)
    answered_at = models.DateTimeField(null=True, blank=True)
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.digest
