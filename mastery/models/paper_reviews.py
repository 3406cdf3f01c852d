"""The papers that a class may look over, keys included."""

from django.db import models

from mastery.models.bank import Module
from mastery.models.classes import Classroom


class PaperReview(models.Model):
    """While it exists, each learner may review their own marked papers of this module and kind."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="paper_reviews")
    module = models.ForeignKey(Module, models.CASCADE, related_name="paper_reviews")
    kind = models.CharField(max_length=10)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["classroom", "module", "kind"], name="one_paper_review")
        ]

    def __str__(self) -> str:
        return f"{self.module}: {self.kind}"
