"""Caseloads, and what advisers grant, approve and are shown."""

from django.conf import settings
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from planner.models.catalogues import Catalogue


class Advisee(models.Model):
    """A student in an adviser's caseload."""

    adviser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="advisees", verbose_name=_("adviser")
    )
    student = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="advisers", verbose_name=_("student")
    )

    class Meta:
        verbose_name = _("caseload entry")
        verbose_name_plural = _("caseloads")
        constraints = [models.UniqueConstraint(fields=["adviser", "student"], name="one_advisee")]

    def __str__(self) -> str:
        return f"{self.adviser}: {self.student}"


class Grant(models.Model):
    """An adviser's decision on a waiver or a permission. Rows are only added: the latest holds.

    It is no event of a plan, so the student can neither undo it nor pass it on in a copy.
    """

    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="grants")
    adviser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    catalogue = models.ForeignKey(Catalogue, models.CASCADE, related_name="+")
    course = models.CharField(max_length=80)
    # What is waived: "prerequisites", "course", or one "condition".
    waives = models.CharField(max_length=20)
    condition = models.TextField(blank=True)
    granted = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.course} ({self.waives})"


class PlanSubmission(models.Model):
    """One version of a plan, which its student has put before their advisers."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        RETURNED = "returned"

    document = models.ForeignKey("history.Document", models.CASCADE, related_name="submissions")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    submitted_at = models.DateTimeField(default=timezone.now)
    adviser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    decided_at = models.DateTimeField(null=True)
    note = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.version} ({self.status})"


class Assessment(models.Model):
    """A plan's risk and its part in next term's demand, as a worker last found them."""

    document = models.OneToOneField("history.Document", models.CASCADE, related_name="assessment")
    # What it was found from. It is current while all of these are.
    version = models.PositiveIntegerField()
    catalogue = models.ForeignKey(Catalogue, models.SET_NULL, null=True, related_name="+")
    revision = models.UUIDField(null=True)
    # The first day of another term.
    expires_on = models.DateField(null=True)
    last_grant = models.PositiveBigIntegerField(default=0)
    with_advisers = models.BooleanField()
    # Plans with the same digest have the same result, so one search serves them all.
    digest = models.CharField(max_length=64, db_index=True)
    risk = models.PositiveSmallIntegerField()
    result = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.document_id} ({self.version})"
