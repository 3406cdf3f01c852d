"""The list of achievement standards."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext_lazy as _

from lessonplan.engine.standards import band_of, bands_of, key
from lessonplan.engine.text import clean
from lessonplan.models import labels


class Standard(models.Model):
    code = models.CharField(labels.FIELDS["code"], max_length=60)
    text = models.TextField(labels.FIELDS["text"])
    subject = models.CharField(labels.FIELDS["subject"], max_length=100, blank=True)
    course = models.CharField(labels.FIELDS["course"], max_length=100, blank=True)
    area = models.CharField(_("content area"), max_length=200, blank=True)
    grade_band = models.CharField(_("grade band"), max_length=40, blank=True)
    edition = models.CharField(labels.FIELDS["edition"], max_length=40, default="2022")
    doubtful = models.BooleanField(
        _("needs checking"), default=False, help_text=_("Its text may be damaged.")
    )
    # For searching. See `derive`.
    code_key = models.TextField(editable=False, db_index=True)
    course_key = models.TextField(editable=False)
    words = models.TextField(editable=False)
    band = models.PositiveSmallIntegerField(null=True, editable=False)

    class Meta:
        verbose_name = _("achievement standard")
        verbose_name_plural = _("achievement standards")
        constraints = [
            # Codes alone are not unique: 12심독 names two courses.
            models.UniqueConstraint(fields=["code", "course", "edition"], name="one_standard")
        ]

    def __str__(self) -> str:
        return f"[{self.code}] {self.text}"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.derive()
        super().save(*args, **kwargs)

    def clean(self) -> None:
        """A code is compared as it will be stored, without brackets and however it is spelt."""
        typed = self.code
        self.derive()
        if typed and not self.code_key:
            raise ValidationError({"code": _("A code needs a letter or a digit.")})
        same = Standard.objects.filter(
            code_key=self.code_key, course=self.course, edition=self.edition
        )
        if same.exclude(pk=self.pk).exists():
            raise ValidationError({"code": _("This course and curriculum already have this code.")})

    def derive(self) -> None:
        self.code, self.text = clean(self.code).strip("[] "), clean(self.text)
        self.code_key = key(self.code)
        self.course_key = f"{key(self.subject)} {key(self.course)}"
        self.words = " ".join([self.code_key, self.course_key, key(self.area), key(self.text)])
        self.band = band_of(self.code) or min(bands_of(self.grade_band), default=None)

    @property
    def row(self) -> dict[str, str]:
        """As a plan keeps it."""
        return {name: getattr(self, name) for name in ("code", "text", "course", "edition")}
