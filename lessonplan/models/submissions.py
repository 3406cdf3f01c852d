"""Plans that were handed to a reviewer. They are rows, so that no undo takes a decision away."""

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from handrail.approvals.models import Given
from lessonplan.engine.record import Signature


class Reviewer(models.Model):
    """Someone to whom any teacher of the school may submit a plan."""

    user = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("account")
    )
    position = models.CharField(
        pgettext_lazy("of a reviewer", "position"),
        max_length=20,
        help_text=_("The heading of their column in the approval box, such as 교감."),
    )

    class Meta:
        ordering = ["pk"]
        verbose_name = _("reviewer")
        verbose_name_plural = _("reviewers")

    def __str__(self) -> str:
        return f"{self.position} {self.user}"


class Submission(models.Model):
    """One fixed version of a plan, for one reviewer to approve or return."""

    class Status(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("submission", "Waiting")
        APPROVED = "approved", pgettext_lazy("submission", "Approved")
        RETURNED = "returned", pgettext_lazy("submission", "Returned")
        WITHDRAWN = "withdrawn", pgettext_lazy("submission", "Withdrawn")

    DECIDED = (Status.APPROVED, Status.RETURNED)
    FILES = ("content", "form_content", "request", "signed_hwpx", "signed_pdf")
    """The large fields, which a list leaves in the database."""

    document = models.ForeignKey("history.Document", models.CASCADE, related_name="+")
    title = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    digest = models.CharField(max_length=64)
    """A hash of the plan and its form. A decision holds for whatever has the same hash."""
    author = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    note = models.TextField(blank=True)
    submitted_at = models.DateTimeField(default=timezone.now)

    name = models.CharField(max_length=160)
    content = models.BinaryField()
    """The HWPX file that was submitted. It never changes."""
    unplaced = models.JSONField(default=list)
    # What the file was made from, so that it can be made again with the decision in its 결재란.
    request = models.TextField()
    form_content = models.BinaryField(default=b"")
    form_mapping = models.TextField(blank=True)

    reviewer = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    position = models.CharField(max_length=20)
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    comments = models.TextField(blank=True)
    decided_at = models.DateTimeField(null=True, blank=True)
    signed_as = models.CharField(max_length=301, blank=True)
    """The reviewer's name when they decided."""
    given_by = models.CharField(max_length=10, choices=Given, blank=True)
    signed_hwpx = models.BinaryField(null=True)
    signed_pdf = models.BinaryField(null=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lessonplan_submission", args=[self.pk])

    @property
    def signature(self) -> Signature:
        """Its column of the 결재란, once it is decided."""
        day = timezone.localdate(self.decided_at)
        return Signature(
            title=self.position,
            name=self.signed_as,
            decision="승인" if self.status == self.Status.APPROVED else "반려",
            date=f"{day.year}. {day.month}. {day.day}.",
        )
