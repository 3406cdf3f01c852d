"""School forms and exported files. Both live in the database, which every process shares."""

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from handrail.accounts.models import User
from handrail.history.models import Document
from lessonplan.formats.forms.mapping import Mapping


class SchoolForm(models.Model):
    """A blank form, as HWPX without metadata or unused pictures, and its mapping."""

    name = models.CharField(_("name"), max_length=120)
    owner = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="+", verbose_name=_("owner")
    )
    content = models.BinaryField()
    stored_mapping = models.TextField(editable=False)
    confirmed = models.BooleanField(
        pgettext_lazy("school form", "confirmed"), default=False, editable=False
    )
    shared = models.BooleanField(_("offered to every teacher"), default=False)
    updated_at = models.DateTimeField(auto_now=True)

    class Meta:
        ordering = ["name", "pk"]
        verbose_name = _("school form")
        verbose_name_plural = _("school forms")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lessonplan_form", args=[self.pk])

    @property
    def mapping(self) -> Mapping:
        return Mapping.model_validate_json(self.stored_mapping)

    @classmethod
    def open_to(cls, user: User | int) -> models.QuerySet["SchoolForm"]:
        """A teacher's own forms, and the confirmed ones that colleagues offer."""
        return cls.objects.filter(Q(owner=user) | Q(shared=True, confirmed=True)).defer("content")


class FormChoice(models.Model):
    """The form that a teacher's plans of one kind go into. With no row, it is the built-in one."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=16)
    form = models.ForeignKey(SchoolForm, models.CASCADE, related_name="choices")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "kind"], name="one_form_a_kind")]

    def __str__(self) -> str:
        return f"{self.user}: {self.kind}"


class Export(models.Model):
    """A file made from a plan. The preview is drawn from these same bytes."""

    DRAFT = ", 검토 전"
    """Added to the file name of a preview that holds unreviewed lines."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64)
    """A hash of the export request, so that asking again makes no second file."""
    name = models.CharField(max_length=160)
    format = models.CharField(max_length=8)
    form_name = models.CharField(max_length=120, blank=True)
    content = models.BinaryField()
    unplaced = models.JSONField(default=list)
    used_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["document", "digest"], name="one_export_a_digest")
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("lessonplan_download", args=[self.document_id, self.pk, self.format])

    @property
    def is_draft(self) -> bool:
        return self.name.endswith(f"{self.DRAFT}).{self.format}")
