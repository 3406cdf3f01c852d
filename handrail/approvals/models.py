import json
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from handrail.accounts.roles import ROLES
from handrail.approvals.card import Card
from handrail.changes import announce
from handrail.history.models import CallRecord, Document, StoredEvent


class Given(models.TextChoices):
    """An agent can press a button too, so a click is never recorded as more than a click."""

    CLICK = "click", _("a click, which does not prove that a person gave it")
    PASSWORD = "password", _("a password")
    PASSKEY = "passkey", _("a passkey")
    PROVIDER = "provider", _("a fresh sign-in")


class Approval(models.Model):
    """Asks the person whose call is suspended. It holds for one version, and works once."""

    class Status(models.TextChoices):
        PENDING = "pending", _("pending")
        APPROVED = "approved", _("approved")
        DECLINED = "declined", _("declined")
        EXPIRED = "expired", _("expired")

    call = models.OneToOneField(CallRecord, models.CASCADE, related_name="approval")
    version = models.PositiveIntegerField()
    shown = models.TextField()
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING, db_index=True)
    given_by = models.CharField(max_length=10, choices=Given, blank=True)
    expires_at = models.DateTimeField()
    answered_at = models.DateTimeField(null=True, blank=True)

    def __str__(self) -> str:
        return f"{self.card.title} ({self.status})"

    def get_absolute_url(self) -> str:
        return reverse("approval", args=[self.pk])

    @property
    def purpose(self) -> str:
        """What a proof is given for."""
        return f"approval {self.pk}"

    @property
    def card(self) -> Card:
        return Card.model_validate_json(self.shown)


class Batch(models.Model):
    """What one proposer has proposed for one version of a document."""

    class Status(models.TextChoices):
        PENDING = "pending"
        ACCEPTED = "accepted"
        DECLINED = "declined"
        MERGED = "merged"

    document = models.ForeignKey(Document, models.CASCADE, related_name="batches")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    agent = models.ForeignKey(
        "agents.Connection", models.CASCADE, null=True, blank=True, related_name="+"
    )
    version = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.PENDING)
    given_by = models.CharField(max_length=10, choices=Given, blank=True)
    answered_at = models.DateTimeField(null=True, blank=True)
    # Checked again, its calls join the batch that their proposer has begun since, if there is one.
    merged_into = models.ForeignKey(
        "self", models.SET_NULL, null=True, blank=True, related_name="+"
    )

    def __str__(self) -> str:
        return f"{self.proposer} ({self.status})"

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])

    @property
    def proposer(self) -> str:
        return f"{self.agent} ({self.user})" if self.agent else str(self.user)

    @property
    def has_lost_access(self) -> bool:
        return not self.user.is_active or (self.agent is not None and not self.agent.is_live)

    def events(self) -> list[StoredEvent]:
        """All of its events, not yet stored, as the document's next version."""
        rows = [row for proposal in self.proposals.all() for row in proposal.events()]
        for position, row in enumerate(rows):
            row.position = position
        return rows


class Proposal(models.Model):
    """One call of a batch, with the events that it decided on."""

    batch = models.ForeignKey(Batch, models.CASCADE, related_name="proposals")
    call = models.OneToOneField(CallRecord, models.CASCADE, related_name="proposal")
    staged = models.TextField()
    reply = models.TextField()

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.call)

    @staticmethod
    def stage(rows: Sequence[StoredEvent]) -> str:
        kept = ("kind", "schema_version", "payload", "origin", "at")
        return json.dumps(
            [{name: getattr(row, name) for name in kept} for row in rows], default=str
        )

    def events(self) -> list[StoredEvent]:
        batch = self.batch
        return [
            StoredEvent(
                document_id=batch.document_id,
                version=batch.version + 1,
                author_id=batch.user_id,
                **{**kept, "at": datetime.fromisoformat(kept["at"])},
            )
            for kept in json.loads(self.staged)
        ]


class ProofRule(models.Model):
    """What an approval takes: for one person, for a role, or with neither for everyone."""

    NEEDS = {
        Given.CLICK.value: _("a click"),
        Given.PASSWORD.value: _("a password or a passkey"),
        Given.PASSKEY.value: _("a passkey"),
    }

    needs = models.CharField(_("An approval takes"), max_length=10, choices=NEEDS)
    role = models.CharField(
        max_length=40, blank=True, choices=ROLES, help_text=_("Blank means all.")
    )
    user = models.OneToOneField(
        settings.AUTH_USER_MODEL,
        models.CASCADE,
        null=True,
        blank=True,
        related_name="+",
        help_text=_("Set only on a person's own choice, which they can change."),
    )

    def __str__(self) -> str:
        return str(self.user or self.role or "*")

    def save(self, *args: Any, **kwargs: Any) -> None:
        super().save(*args, **kwargs)
        # Open pages watch this time, so their cards come to ask for the new proof.
        waiting = CallRecord.objects.filter(approval__status=Approval.Status.PENDING)
        waiting.update(updated_at=timezone.now())
        for document_id, user_id in waiting.values_list("document", "user").distinct():
            announce.called(document_id, user_id)


class Passkey(models.Model):
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="passkeys")
    name = models.CharField(max_length=100)
    credential = models.BinaryField()
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name
