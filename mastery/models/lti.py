"""Learning platforms that launch the site over LTI 1.3, and what each has said of its courses."""

from urllib.parse import urlsplit

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from mastery.models.bank import Module
from mastery.models.classes import Classroom, Seat

MAX_URL_LENGTH = 2000


class LtiPlatform(models.Model):
    name = models.CharField(
        _("name"), max_length=100, help_text=_("What people call it, such as Moodle.")
    )
    issuer = models.CharField(
        _("issuer"), max_length=255, help_text=_("Moodle calls it the platform ID.")
    )
    client_id = models.CharField(_("client ID"), max_length=255)
    deployments = models.TextField(_("deployment IDs"), help_text=_("One to a line."))
    login_url = models.CharField(_("authentication request URL"), max_length=500)
    token_url = models.CharField(_("access token URL"), max_length=500)
    keys_url = models.CharField(_("public keyset URL"), max_length=500)
    audience = models.CharField(
        _("token audience"),
        max_length=500,
        blank=True,
        help_text=_("Leave it blank unless the platform gives one, as Brightspace does."),
    )
    addresses = models.TextField(
        _("other addresses"),
        blank=True,
        help_text=_(
            "Where people open the platform, if not at its issuer's address, as with Canvas. "
            "One to a line. No other site may show a launch in a frame."
        ),
    )
    enabled = models.BooleanField(_("enabled"), default=True)

    class Meta:
        verbose_name = _("LTI platform")
        verbose_name_plural = _("LTI platforms")
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["issuer", "client_id"], name="one_lti_registration")
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def origins(self) -> list[str]:
        """The sites that may frame a launch."""
        urls = map(urlsplit, [self.issuer, self.login_url, *self.addresses.split()])
        return sorted({f"{url.scheme}://{url.netloc}" for url in urls if url.netloc})


class LtiKey(models.Model):
    """The site's one signing key, as PEM. Platforms fetch its public half from /lti/jwks."""

    private = models.TextField()
    public = models.TextField()

    def __str__(self) -> str:
        return "LTI key"


class LtiIdentity(models.Model):
    """The account that a platform's user opens. Nothing else, such as an email, leads to one."""

    platform = models.ForeignKey(LtiPlatform, models.CASCADE, related_name="identities")
    subject = models.CharField(max_length=255)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, related_name="lti_identities"
    )

    class Meta:
        verbose_name = _("LTI sign-in")
        verbose_name_plural = _("LTI sign-ins")
        constraints = [
            models.UniqueConstraint(fields=["platform", "subject"], name="one_lti_subject"),
            models.UniqueConstraint(fields=["platform", "user"], name="one_lti_user"),
        ]

    def __str__(self) -> str:
        return f"{self.user} ({self.platform})"


class LtiCourse(models.Model):
    """A platform's course, which its teacher has connected to a class."""

    platform = models.ForeignKey(LtiPlatform, models.CASCADE, related_name="courses")
    deployment = models.CharField(max_length=255)
    context = models.CharField(max_length=255)
    title = models.CharField(max_length=200)
    classroom = models.ForeignKey(Classroom, models.CASCADE, related_name="lti_courses")
    roster_url = models.CharField(max_length=MAX_URL_LENGTH, blank=True)
    roster_due_at = models.DateTimeField(null=True, blank=True)
    roster_read_at = models.DateTimeField(null=True, blank=True)
    roster_error = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["platform", "deployment", "context"], name="one_lti_context"
            )
        ]

    def __str__(self) -> str:
        return self.title


class LtiLink(models.Model):
    """An activity in a platform's course. `line_item` is its column in the gradebook there."""

    course = models.ForeignKey(LtiCourse, models.CASCADE, related_name="links")
    resource = models.CharField(max_length=255)
    module = models.ForeignKey(Module, models.SET_NULL, null=True, related_name="lti_links")
    line_item = models.CharField(max_length=MAX_URL_LENGTH, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["course", "resource"], name="one_lti_link")]

    def __str__(self) -> str:
        return self.resource


class LtiMember(models.Model):
    """A learner in a platform's course. They have no `user` until their first launch."""

    course = models.ForeignKey(LtiCourse, models.CASCADE, related_name="members")
    subject = models.CharField(max_length=255)
    user = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="lti_memberships"
    )
    seat = models.OneToOneField(Seat, models.SET_NULL, null=True, related_name="lti_member")
    name = models.CharField(max_length=100, blank=True)
    active = models.BooleanField(default=True)

    class Meta:
        ordering = ["name", "pk"]
        constraints = [models.UniqueConstraint(fields=["course", "subject"], name="one_lti_member")]

    def __str__(self) -> str:
        return self.name or (self.user.get_username() if self.user else self.subject)


class LtiScore(models.Model):
    """What a platform has of one learner's mark for one activity, and how sending it has gone."""

    link = models.ForeignKey(LtiLink, models.CASCADE, related_name="scores")
    member = models.ForeignKey(LtiMember, models.CASCADE, related_name="scores")
    document = models.ForeignKey("history.Document", models.CASCADE, related_name="lti_scores")
    version = models.IntegerField(null=True, help_text="The record's, when it was last dealt with.")
    percent = models.FloatField(null=True, help_text="What the platform last accepted.")
    failures = models.PositiveSmallIntegerField(default=0)
    retry_at = models.DateTimeField(null=True)
    error = models.CharField(max_length=200, blank=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["link", "member"], name="one_lti_score")]

    def __str__(self) -> str:
        return f"{self.member}: {self.link}"
