"""What a catalogue lists: courses, tracks and degrees. Changing one revises it."""

from typing import Any
from uuid import uuid4

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from planner.engine.plan import MAX_TERMS
from planner.models.catalogues import CREDITS, Catalogue, validate_requirement


class Entry(models.Model):
    """Something that a catalogue lists under a code."""

    catalogue = models.ForeignKey(
        Catalogue, models.CASCADE, related_name="%(class)ss", verbose_name=_("catalogue")
    )
    code = models.CharField(_("code"), max_length=60)

    class Meta:
        abstract = True
        constraints = [models.UniqueConstraint(fields=["catalogue", "code"], name="one_%(class)s")]


class Course(Entry):
    title = models.CharField(_("title"), max_length=300)
    credits = models.FloatField(_("credits"), validators=CREDITS)
    terms = models.JSONField(
        _("terms offered"), default=list, blank=True, help_text=_("Names from the calendar.")
    )
    requires = models.JSONField(
        _("requires"), null=True, blank=True, validators=[validate_requirement]
    )
    requires_text = models.TextField(_("requirement as published"), blank=True)
    excludes = models.JSONField(
        _("excludes"), default=list, blank=True, help_text=_("Codes. An exclusion works both ways.")
    )
    equivalents = models.JSONField(
        _("equivalents"), default=list, blank=True, help_text=_("Codes.")
    )
    repeats = models.PositiveSmallIntegerField(
        _("repeats"),
        default=1,
        validators=[MinValueValidator(1), MaxValueValidator(20)],
        help_text=_("How many times it may be taken for credit."),
    )
    meetings = models.JSONField(
        _("class times"),
        default=list,
        blank=True,
        help_text=_("Such as: Mon 9:00-10:30; Spring: Thu 14-16. Overlapping courses clash."),
    )
    max_credits = models.FloatField(
        _("most credits"),
        null=True,
        blank=True,
        validators=CREDITS,
        help_text=_("Only if a student chooses the credits. The field above is then the least."),
    )
    credit_options = models.JSONField(
        _("credit options"),
        default=list,
        blank=True,
        help_text=_("The only amounts allowed, such as 2 or 4. Empty allows any in the range."),
    )
    attributes = models.JSONField(
        _("attributes"),
        default=list,
        blank=True,
        help_text=_("Such as Writing. A requirement names these courses as @Writing."),
    )
    cross_listed = models.JSONField(
        _("cross-listed as"), default=list, blank=True, help_text=_("Other codes of this course.")
    )
    years = models.JSONField(
        _("years offered"),
        default=list,
        blank=True,
        help_text=_("Such as: odd years; until 2028; Spring: even years. Empty means every year."),
    )
    # The published text for which a registrar wrote `requires`. Importing it again changes nothing.
    mended_text = models.TextField(null=True, editable=False)  # noqa: DJ001

    class Meta(Entry.Meta):
        verbose_name = pgettext_lazy("planner", "course")
        verbose_name_plural = pgettext_lazy("planner", "courses")

    def __str__(self) -> str:
        return f"{self.code} {self.title}"


class Award(Entry):
    """A track or a degree: what groups and maximums belong to."""

    name = models.CharField(_("name"), max_length=300)
    assumed = models.JSONField(
        _("assumed conditions"),
        default=list,
        blank=True,
        help_text=_("Conditions that cannot be checked, one a line. Answers name them."),
    )

    class Meta(Entry.Meta):
        abstract = True

    def __str__(self) -> str:
        return f"{self.name} ({self.code})"


class Track(Award):
    """A major, a minor or the like."""

    kind = models.CharField(_("kind"), max_length=40, default="major")
    requires = models.JSONField(
        _("requires"), null=True, blank=True, validators=[validate_requirement]
    )

    class Meta(Award.Meta):
        verbose_name = _("track")
        verbose_name_plural = _("tracks")


class Degree(Award):
    """The rules around the tracks."""

    credits = models.FloatField(
        _("total credits"), default=0, validators=CREDITS, help_text=_("From any courses.")
    )
    term_count = models.PositiveSmallIntegerField(
        _("terms in a plan"),
        default=0,
        validators=[MaxValueValidator(MAX_TERMS)],
        help_text=_("0 for the catalogue's number."),
    )
    tracks = models.JSONField(
        _("allowed tracks"), default=list, blank=True, help_text=_("Codes. Empty allows all.")
    )
    max_shared_credits = models.FloatField(
        _("limit on sharing"),
        null=True,
        blank=True,
        validators=CREDITS,
        help_text=_("The most credits that may count in two majors or minors. Empty allows any."),
    )

    class Meta(Award.Meta):
        verbose_name = _("degree")
        verbose_name_plural = _("degrees")


class Part(models.Model):
    """A line of one track or of one degree."""

    track = models.ForeignKey(Track, models.CASCADE, null=True, related_name="%(class)ss")
    degree = models.ForeignKey(Degree, models.CASCADE, null=True, related_name="%(class)ss")
    title = models.CharField(_("title"), max_length=300, blank=True)
    credits = models.FloatField(_("credits"), default=0, validators=CREDITS)

    class Meta:
        abstract = True
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title


class Group(Part):
    """Credits or courses that are asked for from a list."""

    count = models.PositiveSmallIntegerField(
        _("number of courses"), default=0, help_text=_("With 0 credits and 0 here, all are needed.")
    )
    slots = models.JSONField(
        pgettext_lazy("planner", "courses"),
        help_text=_("One code or pattern (MATH3*) a line. Of “A or B”, only one counts."),
    )
    shared = models.BooleanField(
        _("shared"), default=False, help_text=_("What counts here may count in another group too.")
    )

    class Meta(Part.Meta):
        verbose_name = _("requirement group")
        verbose_name_plural = _("requirement groups")


class Maximum(Part):
    among = models.JSONField(_("of the courses"), help_text=_("Codes or patterns (????1*)."))

    class Meta(Part.Meta):
        verbose_name = _("maximum")
        verbose_name_plural = _("maximums")


@receiver([post_save, post_delete], sender=Course)
@receiver([post_save, post_delete], sender=Track)
@receiver([post_save, post_delete], sender=Degree)
def _revise_for_entry(instance: Entry, **kwargs: Any) -> None:
    Catalogue.objects.filter(pk=instance.catalogue_id).update(revision=uuid4())


@receiver([post_save, post_delete], sender=Group)
@receiver([post_save, post_delete], sender=Maximum)
def _revise_for_part(instance: Part, **kwargs: Any) -> None:
    owner = {"tracks": instance.track_id} if instance.track_id else {"degrees": instance.degree_id}
    Catalogue.objects.filter(**owner).update(revision=uuid4())
