"""A unit and its schedule, which its lessons' plans follow."""

from django.conf import settings
from django.db import models
from django.urls import reverse

from handrail.history.models import Document


class Unit(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=300)

    def __str__(self) -> str:
        return self.name


class UnitLesson(models.Model):
    """One row of the schedule. It stays when its plan is deleted."""

    unit = models.ForeignKey(Unit, models.CASCADE, related_name="lessons")
    plan = models.OneToOneField(Document, models.SET_NULL, null=True, related_name="+")
    position = models.PositiveSmallIntegerField()
    periods = models.PositiveSmallIntegerField(default=1)
    topic = models.CharField(max_length=300)
    content = models.TextField(blank=True)
    standards = models.JSONField(default=list)
    """Rows of a plan's standards, each with its text."""
    pages = models.CharField(max_length=300, blank=True)

    class Meta:
        ordering = ["position"]

    def __str__(self) -> str:
        return self.topic

    @property
    def standard_names(self) -> list[str]:
        return [row.get("code") or row.get("text", "") for row in self.standards]


class UnitExport(models.Model):
    """A unit's latest file. It is kept apart from a plan's, which all of its members may read."""

    unit = models.OneToOneField(Unit, models.CASCADE, related_name="+")
    content = models.BinaryField()

    def __str__(self) -> str:
        return str(self.unit)

    def get_absolute_url(self) -> str:
        return reverse("lessonplan_unit_download", args=[self.unit_id])
