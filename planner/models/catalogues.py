"""A catalogue's edition, and the checks that a registrar runs on it."""

from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, StepValueValidator
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from handrail.jobs.models import Job
from planner.engine import rules
from planner.engine.plan import MAX_TERMS

CREDITS = [MinValueValidator(0), MaxValueValidator(9_999), StepValueValidator(0.25)]


def validate_requirement(tree: object) -> None:
    try:
        rules.from_json(tree)
    except ValueError as error:
        raise ValidationError(str(error)) from None


class Catalogue(models.Model):
    """One edition of what an institution offers."""

    name = models.CharField(_("name"), max_length=200)
    edition = models.CharField(_("edition"), max_length=40, blank=True, help_text=_("A year, say."))
    calendar = models.JSONField(
        _("calendar"), help_text=_("The names of a year's terms, in order.")
    )
    term_count = models.PositiveSmallIntegerField(
        _("terms in a plan"), validators=[MinValueValidator(1), MaxValueValidator(MAX_TERMS)]
    )
    credit_cap = models.PositiveSmallIntegerField(
        _("credit cap"),
        validators=[MinValueValidator(1)],
        help_text=_("The most credits in one term."),
    )
    overload_credits = models.PositiveSmallIntegerField(
        _("overload"),
        null=True,
        blank=True,
        help_text=_("How far above the cap a term may be allowed to go. Empty means a third."),
    )
    summer = models.CharField(
        _("summer term"),
        max_length=40,
        blank=True,
        help_text=_("The name of an optional term after each year, if there is one."),
    )
    summer_cap = models.PositiveSmallIntegerField(
        _("summer cap"), default=0, help_text=_("The most credits in it, or 0 for the usual cap.")
    )
    quarters = models.BooleanField(
        _("quarters"),
        default=False,
        help_text=_("Its terms are quarters, so complexity counts two thirds."),
    )
    filler_credits = models.PositiveSmallIntegerField(
        _("free elective size"),
        default=0,
        help_text=_("The credits of a free elective that runs in every term, or 0 if none does."),
    )
    use_equivalents = models.BooleanField(
        _("use equivalents"),
        default=False,
        help_text=_("Let a course stand in for its equivalents."),
    )
    grades = models.JSONField(
        _("grade scale"),
        default=list,
        blank=True,
        help_text=_(
            "One grade a line, the best first, such as “B+ 3.3 from 87”, “F 0 from 0 fail” or "
            "“P”. Empty means A+ to F on four points."
        ),
    )
    pass_mark = models.PositiveSmallIntegerField(
        _("pass mark"),
        default=50,
        blank=True,
        validators=[MaxValueValidator(100)],
        help_text=_("Out of 100. It is used where the grade scale gives no marks."),
    )
    retake_policy = models.CharField(
        _("attempts in the GPA"),
        max_length=10,
        default="latest",
        blank=True,
        choices=[("latest", _("The latest")), ("best", _("The best")), ("all", _("All of them"))],
        help_text=_("Which grades count when a course is taken again."),
    )
    residency = models.FloatField(
        _("residency"),
        default=0,
        blank=True,
        validators=CREDITS,
        help_text=_("The credits of a degree that must be earned here, and not by transfer."),
    )
    standing_credits = models.JSONField(
        _("standing by credits"),
        default=list,
        blank=True,
        help_text=_("The credits for year 2, 3 and so on, such as 30, 60, 90. Empty goes by time."),
    )
    term_dates = models.JSONField(
        _("term dates"),
        default=list,
        blank=True,
        help_text=_("One term a line, with its first and last day, such as “Fall 08-25 12-18”."),
    )
    only_if_chosen = models.BooleanField(
        _("only if chosen"),
        default=False,
        help_text=_("A new plan does not follow it unless its student chooses it."),
    )
    # Links of 0.1.0 and import scripts know a catalogue by its name, which a registrar may change.
    former_names = models.JSONField(default=list, blank=True, editable=False)
    # Random, not counted: a rollback or a restore must never give other contents the same revision.
    revision = models.UUIDField(default=uuid4, editable=False)

    class Meta:
        verbose_name = _("catalogue")
        verbose_name_plural = _("catalogues")
        ordering = ["name", "edition"]
        constraints = [models.UniqueConstraint(fields=["name", "edition"], name="one_edition")]

    def __str__(self) -> str:
        return f"{self.name} {self.edition}".strip()

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.revision = uuid4()
        if stored := Catalogue.objects.filter(pk=self.pk).first():
            names = dict.fromkeys([*stored.former_names, str(stored)])
            self.former_names = [name for name in names if name != str(self)]
        if kwargs.get("update_fields") is not None:
            kwargs["update_fields"] = {*kwargs["update_fields"], "revision", "former_names"}
        super().save(*args, **kwargs)


class Review(models.Model):
    """Work that a worker does for a registrar: a health report, or what a change would break."""

    class Kind(models.TextChoices):
        HEALTH = "health"
        EDIT = "edit"
        IMPORT = "import"

    kind = models.CharField(max_length=10, choices=Kind)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    catalogue = models.ForeignKey(Catalogue, models.CASCADE, null=True, related_name="reviews")
    revision = models.UUIDField(null=True)
    # What the catalogue would be, as `catalogues.snapshot` gives it.
    proposed = models.TextField(blank=True)
    # What the page shows, and what its Save button sends.
    details = models.JSONField(default=dict)
    upload = models.BinaryField(default=b"")
    result = models.TextField(blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.kind} ({self.status})"

    def get_absolute_url(self) -> str:
        return reverse("admin:planner_review", args=[self.pk])

    @property
    def status(self) -> str:
        if self.result:
            return Job.Status.DONE
        ended = self.job is None or self.job.status in (Job.Status.FAILED, Job.Status.CANCELLED)
        return Job.Status.FAILED if ended else Job.Status.RUNNING

    @property
    def is_waiting(self) -> bool:
        return self.status == Job.Status.RUNNING
