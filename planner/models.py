"""Catalogues, as a registrar edits them. `services.catalogues` turns them into the engine's."""

from secrets import token_urlsafe
from typing import Any
from uuid import uuid4

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator, StepValueValidator
from django.db import models
from django.db.models.signals import post_delete, post_save
from django.dispatch import receiver
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from handrail.jobs.models import Job
from planner.engine import rules
from planner.engine.plan import MAX_TERMS
from planner.formats.link import STORED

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


def new_token() -> str:
    return token_urlsafe(24)


class ShareLink(models.Model):
    """Lets whoever holds its address copy one version of a plan, until it is deleted."""

    document = models.ForeignKey("history.Document", models.CASCADE, related_name="share_links")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    token = models.CharField(max_length=64, unique=True, default=new_token)
    title = models.CharField(max_length=200)
    version = models.PositiveIntegerField()
    # An empty plan has chosen no catalogue, and follows the site's only one.
    catalogue = models.ForeignKey(Catalogue, models.CASCADE, related_name="+")
    results = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.title} ({self.version})"

    @property
    def url(self) -> str:
        return f"{settings.SITE_URL}{reverse('planner_shared')}?plan={STORED}.{self.token}"


class Advisee(models.Model):
    """A student in an adviser's caseload."""

    adviser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="advisees", verbose_name=_("adviser")
    )
    student = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="advisers", verbose_name=_("student")
    )

    class Meta:
        verbose_name = _("caseload entry")
        verbose_name_plural = _("caseloads")
        constraints = [models.UniqueConstraint(fields=["adviser", "student"], name="one_advisee")]

    def __str__(self) -> str:
        return f"{self.adviser}: {self.student}"


class Grant(models.Model):
    """An adviser's decision on a waiver or a permission. Rows are only added: the latest holds.

    It is no event of a plan, so the student can neither undo it nor pass it on in a copy.
    """

    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="grants")
    adviser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    catalogue = models.ForeignKey(Catalogue, models.CASCADE, related_name="+")
    course = models.CharField(max_length=80)
    # What is waived: "prerequisites", "course", or one "condition".
    waives = models.CharField(max_length=20)
    condition = models.TextField(blank=True)
    granted = models.BooleanField()
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.course} ({self.waives})"


class PlanSubmission(models.Model):
    """One version of a plan, which its student has put before their advisers."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        RETURNED = "returned"

    document = models.ForeignKey("history.Document", models.CASCADE, related_name="submissions")
    student = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    submitted_at = models.DateTimeField(default=timezone.now)
    adviser = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    decided_at = models.DateTimeField(null=True)
    note = models.TextField(blank=True)

    class Meta:
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.version} ({self.status})"


class Assessment(models.Model):
    """A plan's risk and its part in next term's demand, as a worker last found them."""

    document = models.OneToOneField("history.Document", models.CASCADE, related_name="assessment")
    # What it was found from. It is current while all of these are.
    version = models.PositiveIntegerField()
    catalogue = models.ForeignKey(Catalogue, models.SET_NULL, null=True, related_name="+")
    revision = models.UUIDField(null=True)
    # The first day of another term.
    expires_on = models.DateField(null=True)
    last_grant = models.PositiveBigIntegerField(default=0)
    with_advisers = models.BooleanField()
    # Plans with the same digest have the same result, so one search serves them all.
    digest = models.CharField(max_length=64, db_index=True)
    risk = models.PositiveSmallIntegerField()
    result = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"{self.document_id} ({self.version})"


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
