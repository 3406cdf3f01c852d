"""A plan's pictures. Its text names them by key, so that their bytes stay out of its events."""

from django.db import models
from django.urls import reverse

from handrail.history.models import Document


class Picture(models.Model):
    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    key = models.CharField(max_length=16)
    content = models.BinaryField()
    """PNG or JPEG, scaled and without metadata."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "key"], name="one_picture_a_key")
        ]

    def __str__(self) -> str:
        return self.key

    def get_absolute_url(self) -> str:
        return reverse("lessonplan_picture", args=[self.document_id, self.key])
