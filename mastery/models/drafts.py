"""What an agent wrote for a course. Nothing that serves a learner reads this table."""

from django.db import models

from mastery.models.bank import Course


class Draft(models.Model):
    """A change to one part of a course, or a new part, that waits for the teacher.

    A rewritten draft is a new row, so an id always stands for the words that the teacher saw.
    """

    course = models.ForeignKey(Course, models.CASCADE, related_name="drafts")
    kind = models.CharField(max_length=20)
    key = models.CharField(max_length=80, help_text="The part's id in tools.")
    before = models.JSONField(null=True, help_text="The same fields as they were. Null if new.")
    after = models.JSONField(help_text="The fields that it sets.")

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["course", "kind", "key"], name="one_draft")]

    def __str__(self) -> str:
        return f"{self.kind} {self.key}"

    @property
    def is_new(self) -> bool:
        return self.before is None
