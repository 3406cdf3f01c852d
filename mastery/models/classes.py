"""Classes, who is in them, and the parts of a learner's record that are kept out of its events."""

import json
from functools import lru_cache
from zoneinfo import ZoneInfo

from django.conf import settings
from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property
from django.utils.translation import gettext_lazy as _

from mastery.engine import presentation, questions
from mastery.models.bank import Course, Question


class ClassroomQuerySet(models.QuerySet["Classroom"]):
    def listed(self) -> "ClassroomQuerySet":
        """With all that a list of classes shows."""
        size = models.Count("enrolments", filter=~models.Q(enrolments__user=models.F("teacher")))
        return self.select_related("course").annotate(size=size).order_by("pk")


class Classroom(models.Model):
    title = models.CharField(_("title"), max_length=200)
    course = models.ForeignKey(
        Course, models.PROTECT, related_name="classrooms", verbose_name=_("course")
    )
    teacher = models.ForeignKey(
        settings.AUTH_USER_MODEL,
        models.PROTECT,
        related_name="classrooms",
        verbose_name=_("teacher"),
    )
    document = models.OneToOneField(
        "history.Document", models.CASCADE, blank=True, editable=False, related_name="classroom"
    )
    archived = models.BooleanField(default=False, db_default=False, editable=False)
    time_zone = models.CharField(max_length=64, default="UTC", db_default="UTC", editable=False)
    reminds = models.BooleanField(default=True, db_default=True, editable=False)

    objects = ClassroomQuerySet.as_manager()

    class Meta:
        verbose_name = _("class")
        verbose_name_plural = _("classes")
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("mastery:class", args=[self.pk])

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.time_zone)


class RosterDetails(models.Model):
    """What a roster says of a person. It passes from their invitation to their enrolment."""

    FIELDS = ("student_id", "login", "email", "section")

    student_id = models.CharField(max_length=100, blank=True, db_default="", default="")
    login = models.CharField(max_length=150, blank=True, db_default="", default="")
    email = models.EmailField(blank=True, db_default="", default="")
    section = models.CharField(max_length=100, blank=True, db_default="", default="")

    class Meta:
        abstract = True

    @property
    def details(self) -> dict[str, str]:
        return {name: getattr(self, name) for name in self.FIELDS}


class Seat(RosterDetails):
    """An invitation to a class. It works once, so a learner cannot bring a second account."""

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="seats")
    invitation = models.OneToOneField("accounts.Invitation", models.CASCADE, related_name="seat")
    for_assistant = models.BooleanField(default=False, db_default=False)
    mail = models.CharField(
        max_length=10, blank=True, db_default="", default="", help_text="waiting, sent or failed."
    )

    def __str__(self) -> str:
        return str(self.invitation)


def handle_of(enrolment: int) -> str:
    """All that a teacher's agent knows of who a learner is.

    Pages turn it back into a name, so it must not read like a section or a term, as "L1" would.
    """
    return f"learner-{enrolment}"


class EnrolmentQuerySet(models.QuerySet["Enrolment"]):
    def present(self) -> "EnrolmentQuerySet":
        """Those whose learners have neither been removed nor deleted their record."""
        present = self.filter(document__members__user=models.F("user"))
        return present.select_related("course", "document")

    def learners(self) -> "EnrolmentQuerySet":
        """Without a teacher who is trying their own class."""
        return self.exclude(user=models.F("classroom__teacher"))


class Enrolment(RosterDetails):
    """A person has one for each course, whatever the class: a second would bring fresh sittings.

    It outlives a record that its learner deleted, so that only a teacher can start another.
    """

    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="enrolments")
    course = models.ForeignKey(Course, models.PROTECT, related_name="enrolments")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="enrolments")
    name = models.CharField(max_length=100, blank=True, help_text="As the teacher wrote it.")
    document = models.OneToOneField(
        "history.Document", models.SET_NULL, null=True, blank=True, related_name="enrolment"
    )
    testing = models.BooleanField(
        default=False, help_text="A paper is under way, which seals the learner's other records."
    )
    extra_time = models.PositiveSmallIntegerField(default=0, db_default=0, help_text="Per cent.")
    wants_mail = models.BooleanField(default=True, db_default=True)
    reminded_of = models.JSONField(null=True, blank=True, help_text="So that none comes twice.")
    remind_at = models.DateTimeField(null=True, blank=True)
    feed_digest = models.CharField(
        max_length=64, blank=True, db_default="", default="", db_index=True
    )

    objects = EnrolmentQuerySet.as_manager()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["user", "course"], name="one_enrolment")]

    def __str__(self) -> str:
        return self.name or self.user.get_full_name() or self.user.get_username()

    @property
    def handle(self) -> str:
        return handle_of(self.pk)

    @property
    def address(self) -> str:
        return self.email or self.user.email

    def minutes_for(self, usual: int) -> int:
        """With this learner's extra time, rounded up."""
        return -(-usual * (100 + self.extra_time) // 100)

    @property
    def is_being_sat(self) -> bool:
        """A paper that can no longer be finished does not count, or it would block for ever."""
        archived = self.document is not None and self.document.archived
        return self.testing and not archived and self.is_present

    @property
    def is_present(self) -> bool:
        """Its learner has neither been removed nor deleted the record."""
        return bool(self.document and self.document.members.filter(user=self.user_id).exists())


class Serving(models.Model):
    """A question as it was when one learner was given it, with its seed and their answers."""

    document = models.ForeignKey("history.Document", models.CASCADE, related_name="servings")
    number = models.PositiveIntegerField()
    question = models.ForeignKey(Question, models.SET_NULL, null=True, related_name="servings")
    content = models.JSONField()
    seed = models.CharField(max_length=64)
    responses = models.JSONField(default=list)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "number"], name="one_serving")]

    def __str__(self) -> str:
        return f"Question {self.number}"

    @cached_property
    def item(self) -> questions.Question:
        return parse_question(json.dumps(self.content))

    @cached_property
    def shown(self) -> presentation.Variant:
        return presentation.serve(self.item, self.seed)


parse_question = lru_cache(maxsize=1024)(questions.Question.model_validate_json)


class Note(models.Model):
    """Words about a learner. They are rows and not events, so that they can be erased."""

    class Kind(models.TextChoices):
        AIM = "aim"
        COACHING = "coaching"
        EXPLAINED = "explained"
        TEACH_BACK = "teach_back"
        NARRATION = "narration"
        RULING = "ruling"

    document = models.ForeignKey("history.Document", models.CASCADE, related_name="mastery_notes")
    module = models.PositiveBigIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    about = models.CharField(max_length=250, blank=True)
    text = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.kind
