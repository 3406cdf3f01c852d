"""주간학습안내: a week's timetable, and the school's form for it."""

from django.conf import settings
from django.db import models
from django.urls import reverse


class Week(models.Model):
    owner = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    monday = models.DateField()
    grade = models.CharField(max_length=100, blank=True)
    timetable = models.JSONField(default=list)
    """For each period, a text for each day: the subject, and then any lines of the teacher's."""
    materials = models.JSONField(default=list)
    """For each day, what the pupils bring."""
    notice = models.TextField(blank=True)

    class Meta:
        ordering = ["-monday"]
        constraints = [models.UniqueConstraint(fields=["owner", "monday"], name="one_sheet_a_week")]

    def __str__(self) -> str:
        return self.monday.isoformat()

    def get_absolute_url(self) -> str:
        return reverse("lessonplan_week", args=[self.pk])


class WeekForm(models.Model):
    """The school's sheet, as HWPX without metadata or unused pictures."""

    owner = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    name = models.CharField(max_length=120)
    content = models.BinaryField()

    def __str__(self) -> str:
        return self.name
