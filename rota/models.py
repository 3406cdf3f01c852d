"""What must be erasable or kept from agents, and so stays out of a rota's events.

A rota's state knows a person only by handle. These rows say who that is.
"""

from datetime import date, timedelta
from uuid import uuid4

from django.conf import settings
from django.db import models
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from handrail.accounts.models import Invitation, User
from handrail.history.models import Document, Member


class EmployeeQuerySet(models.QuerySet["Employee"]):
    def signed_in_as(self, user: User) -> "EmployeeQuerySet":
        return self.filter(Q(account=user) | Q(account=None, invitation__accepted_by=user))


class Employee(models.Model):
    """Who a handle is. Erasing them blanks the row, so that the handle is never given again."""

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    handle = models.CharField(max_length=40)
    name = models.CharField(max_length=200, blank=True)
    email = models.EmailField(blank=True)
    note = models.TextField(blank=True)
    pay = models.DecimalField("hourly pay", max_digits=10, decimal_places=2, null=True, blank=True)
    allowance = models.DecimalField(max_digits=5, decimal_places=2, null=True, blank=True)
    """Days of annual leave in a whole year."""
    role_pay = models.JSONField(default=dict, blank=True)
    """By role, where it is not `pay`. Each is a decimal, as text."""
    account = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, blank=True, related_name="+"
    )
    # Whoever accepts it is this person, so the manager has no second step to take.
    invitation = models.ForeignKey(
        Invitation, models.SET_NULL, null=True, blank=True, related_name="+"
    )

    objects = EmployeeQuerySet.as_manager()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["document", "handle"], name="one_handle")]

    def __str__(self) -> str:
        return f"{self.name} ({self.handle})"

    def revoke_invitation(self) -> None:
        if self.invitation_id:
            Invitation.objects.filter(pk=self.invitation_id).revoke()

    @property
    def user(self) -> User | None:
        return self.account or (self.invitation.accepted_by if self.invitation else None)


class BirthDate(models.Model):
    """An event names the row that is in force, so the date itself stays out of the history."""

    id = models.UUIDField(primary_key=True, default=uuid4, editable=False)
    employee = models.ForeignKey(Employee, models.CASCADE, related_name="birth_dates")
    born = models.DateField()

    def __str__(self) -> str:
        return self.employee.handle


class Budget(models.Model):
    """The amount of the wage budget. Whoever knows it, and which rosters fit it, can find pay."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="+")
    amount = models.DecimalField(max_digits=12, decimal_places=2)

    def __str__(self) -> str:
        return str(self.document)


class TimeOff(models.Model):
    """A request. The manager's answer is an event, so undoing that makes it wait again."""

    class Kind(models.TextChoices):
        ANNUAL = "annual", gettext_lazy("Annual leave")
        SICK = "sick", gettext_lazy("Sick leave")
        STUDY = "study", gettext_lazy("Study leave")
        FAMILY = "family", gettext_lazy("Parental or family leave")
        UNPAID = "unpaid", gettext_lazy("Unpaid leave")
        OTHER = "other", gettext_lazy("Other leave")
        DAY_OFF = "day_off", gettext_lazy("A day off, not leave")

    employee = models.ForeignKey(Employee, models.CASCADE, related_name="requests")
    first = models.DateField()
    last = models.DateField()
    shifts = models.JSONField(default=list, blank=True)
    kind = models.CharField(max_length=10, choices=Kind, blank=True)
    """As private as the reason. Requests from release 0.1.0 have none."""
    booked = models.BooleanField(default=False)
    """By the manager. Nobody asked, so it never waits."""
    reason = models.TextField(blank=True)
    verdict = models.TextField()
    possible = models.CharField(max_length=10)
    withdrawn = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.employee.handle}: {self.first} to {self.last}"

    @property
    def dates(self) -> list[date]:
        count = (self.last - self.first).days + 1
        return [self.first + timedelta(days=day) for day in range(count)]


class Explanation(models.Model):
    """A conflict whose ways out a worker is still finding. It holds for one version of a rota."""

    document = models.OneToOneField(Document, models.CASCADE, related_name="+")
    version = models.PositiveIntegerField()
    language = models.CharField(max_length=10, blank=True)
    problem = models.TextField()
    conflict = models.TextField()
    round = models.PositiveSmallIntegerField(default=0)
    queue = models.JSONField(default=list)
    """The rules that have not had their turn in this round."""
    updated_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.document)


class Offer(models.Model):
    """A published shift that someone wants to hand over or trade, or an open one being claimed."""

    class Status(models.TextChoices):
        OPEN = "open"
        ACCEPTED = "accepted"  # and waiting for the manager
        DONE = "done"
        CLOSED = "closed"

    document = models.ForeignKey(Document, models.CASCADE, related_name="+")
    giver = models.CharField(max_length=40, blank=True)
    """A handle; blank for an open shift."""
    date = models.DateField()
    shift = models.CharField(max_length=40)
    role = models.CharField(max_length=40, blank=True)
    """In which the shift is worked. For an open shift, blank means any."""
    taker = models.CharField(max_length=40, blank=True)
    """A handle: the one colleague whom it is for, or the one who accepted."""
    return_date = models.DateField(null=True, blank=True)
    return_shift = models.CharField(max_length=40, blank=True)
    status = models.CharField(max_length=10, choices=Status, default=Status.OPEN)

    def __str__(self) -> str:
        return f"{self.date} {self.shift} ({self.status})"


class Feed(models.Model):
    """A private calendar address. Only its hash is kept, and it ends with the membership."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="+")
    digest = models.CharField(max_length=64, unique=True, editable=False)
    created_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return str(self.member)


class Screen(models.Model):
    """While this row exists, the member's pages are made without private fields."""

    member = models.OneToOneField(Member, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.member)


class Notice(models.Model):
    """An email to send. It is saved with the change that it reports, and deleted once sent."""

    employee = models.ForeignKey(Employee, models.CASCADE, null=True, related_name="+")
    manager = models.ForeignKey(Member, models.CASCADE, null=True, related_name="+")
    subject = models.CharField(max_length=300)
    body = models.TextField()
    created_at = models.DateTimeField(default=timezone.now)
    failed = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.subject

    @property
    def reader(self) -> Employee | Member:
        """Whom it is for: one of the staff, or else a manager."""
        reader = self.employee or self.manager
        assert reader is not None
        return reader
