"""Each person's assistant, and their conversations with it."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from handrail.agents.models import Connection
from handrail.assistant.transcript import Exchange
from handrail.history.models import Document


class Assistant(models.Model):
    """One person's. The day's count is here, so that clearing a conversation does not reset it."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("person")
    )
    connection = models.OneToOneField(
        Connection, models.SET_NULL, null=True, blank=True, editable=False, related_name="+"
    )
    allowance = models.PositiveIntegerField(
        _("messages a day"), null=True, blank=True, help_text=_("Blank means the site's allowance.")
    )
    day = models.DateField(_("last used on"), null=True, blank=True, editable=False)
    sent = models.PositiveIntegerField(_("messages on that day"), default=0, editable=False)

    class Meta:
        verbose_name = _("allowance")
        verbose_name_plural = _("allowances")

    def __str__(self) -> str:
        return str(self.user)

    @property
    def left_today(self) -> int:
        allowance: int = settings.MODEL_ALLOWANCE if self.allowance is None else self.allowance
        return max(0, allowance - (self.sent if self.day == timezone.localdate() else 0))


class Turn(models.Model):
    """One exchange in a person's conversation about one document."""

    class Status(models.TextChoices):
        RUNNING = "running"
        ANSWERED = "answered"
        STOPPED = "stopped"
        SEALED = "sealed"
        DISCONNECTED = "disconnected"
        INTERRUPTED = "interrupted"
        OUT_OF_STEPS = "out_of_steps"
        UNREACHABLE = "unreachable"
        REJECTED = "rejected"
        OVER_RATE = "over_rate"
        TOO_SLOW = "too_slow"
        CUT_OFF = "cut_off"
        NONSENSE = "nonsense"
        TOO_LONG = "too_long"

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    # The page's own, so that a message which is sent twice is answered once.
    key = models.CharField(max_length=100)
    language = models.CharField(max_length=10)
    transcript = models.TextField()
    # The words of a response that has not ended, or never did.
    draft = models.TextField(blank=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.RUNNING)
    stop_requested = models.BooleanField(default=False)
    created_at = models.DateTimeField(default=timezone.now)
    # While it runs, the last sign of life from its thread.
    seen_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "document", "key"], name="one_turn")]
        indexes = [models.Index(fields=["status", "seen_at"], name="running_turns")]

    def __str__(self) -> str:
        return f"turn {self.pk}: {self.status}"

    @property
    def exchange(self) -> Exchange:
        return Exchange.model_validate_json(self.transcript)

    @property
    def is_running(self) -> bool:
        return self.status == self.Status.RUNNING
