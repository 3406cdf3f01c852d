"""The school's ready-made lines, which enrichment may quote."""

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from lessonplan.engine.enrichment import PLACEHOLDER, PLACEHOLDERS
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.sections import MAX_MINUTES
from lessonplan.engine.standards import key
from lessonplan.models import labels

_SECTIONS = {
    k: v for k, v in labels.SECTIONS.items() if k not in ("header", "standards", "form_boxes")
}


def known_placeholders(text: str) -> None:
    if unknown := set(PLACEHOLDER.findall(text)) - set(PLACEHOLDERS):
        known = ", ".join(f"{{{name}}}" for name in PLACEHOLDERS)
        message = gettext("{%(name)s} stands for nothing. These do: %(known)s.")
        raise ValidationError(message % {"name": min(unknown), "known": known})


def _text(field: str) -> "models.CharField[str, str]":
    label = labels.FIELDS[field]
    return models.CharField(label, max_length=300, blank=True, validators=[known_placeholders])


class Template(models.Model):
    name = models.CharField(_("template name"), max_length=100, unique=True)
    subject = models.CharField(
        labels.FIELDS["subject"], max_length=100, blank=True, help_text=_("Blank means any.")
    )
    code_prefix = models.CharField(
        _("for standards that start with"),
        max_length=60,
        blank=True,
        help_text=_("Blank means any."),
    )

    class Meta:
        verbose_name = _("school template")
        verbose_name_plural = _("school templates")

    def __str__(self) -> str:
        return self.name

    def suits(self, plan: LessonPlan) -> bool:
        codes = [key(standard.code) for standard in plan.standards] or [""]
        subject = key(self.subject).removesuffix("과") in ("", key(plan.subject).removesuffix("과"))
        return subject and any(code.startswith(key(self.code_prefix)) for code in codes)


class TemplateLine(models.Model):
    template = models.ForeignKey(Template, models.CASCADE, related_name="lines")
    section = models.CharField(_("section"), max_length=40, choices=_SECTIONS)
    content = models.TextField(
        labels.FIELDS["content"],
        max_length=4000,
        validators=[known_placeholders],
        help_text=_("{subject}, {unit}, {topic} and {standard} are replaced by the plan's own."),
    )
    stage = models.CharField(
        labels.FIELDS["stage"], max_length=20, choices=labels.STAGES, default="development"
    )
    step = _text("step")
    minutes = models.PositiveSmallIntegerField(
        labels.FIELDS["minutes"],
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MAX_MINUTES)],
    )
    notes = _text("notes")
    category = _text("category")
    method = _text("method")
    high = _text("high")
    middle = _text("middle")
    low = _text("low")

    class Meta:
        ordering = ["pk"]
        verbose_name = _("template line")
        verbose_name_plural = _("template lines")

    def __str__(self) -> str:
        return self.content[:40]

    @property
    def row(self) -> dict[str, str]:
        """Each section takes the fields that it has."""
        names = ("stage", "step", "minutes", "notes", "category", "method", "high", "middle", "low")
        row = {name: str(value) for name in names if (value := getattr(self, name))}
        return {**row, "content": self.content, "text": self.content}
