"""A class's dates, and the rows that its background jobs work on."""

from django.db import models

from mastery.models.bank import Module, Question
from mastery.models.classes import Classroom, Enrolment


class ModuleDates(models.Model):
    """For one section, or with none named for the whole class."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="dates")
    module = models.ForeignKey(Module, models.CASCADE, related_name="dates")
    section = models.CharField(max_length=100, blank=True)
    opens = models.DateTimeField(null=True, blank=True)
    due = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["section"]
        constraints = [
            models.UniqueConstraint(fields=["classroom", "module", "section"], name="one_window")
        ]

    def __str__(self) -> str:
        return f"{self.module} {self.section}"


class Extension(models.Model):
    """One learner's later due date. It keeps no reason, which is often a matter of health."""

    enrolment = models.ForeignKey(Enrolment, models.CASCADE, related_name="extensions")
    module = models.ForeignKey(Module, models.CASCADE, related_name="extensions")
    due = models.DateTimeField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["enrolment", "module"], name="one_extension")
        ]

    def __str__(self) -> str:
        return f"{self.enrolment}: {self.module}"


class Regrade(models.Model):
    """A request to mark a class's records again, and how far its job has come."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="regrades")
    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="+")
    marks = models.PositiveIntegerField(default=0)
    learners = models.PositiveIntegerField(default=0)
    failed = models.PositiveIntegerField(default=0)
    finished_at = models.DateTimeField(null=True, blank=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return str(self.classroom)


class ClassReport(models.Model):
    """A large class's figures, as a job last worked them out. It can be deleted at any time.

    It holds no learner's name or words.
    """

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="reports")
    kind = models.CharField(max_length=20)
    language = models.CharField(max_length=10)
    content = models.TextField(blank=True)
    digest = models.CharField(max_length=64, blank=True, help_text="Of all that it was made from.")
    made_at = models.DateTimeField(null=True, blank=True)
    rests_until = models.DateTimeField(null=True, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["classroom", "kind", "language"], name="one_report")
        ]

    def __str__(self) -> str:
        return self.kind
