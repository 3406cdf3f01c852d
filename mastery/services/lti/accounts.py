"""Which account a launch opens. A platform's word on an email address opens none."""

from secrets import token_hex

from django.contrib.auth.models import Group
from django.db import IntegrityError, transaction
from django.db.models import Q, QuerySet
from django.utils.text import slugify
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from mastery.models import LtiIdentity
from mastery.services.lti.launching import Refused, Verified


def account_of(verified: Verified) -> User | None:
    found = verified.platform.identities.filter(subject=verified.launch.sub).first()
    if found and not found.user.is_active:
        raise Refused(_("Your account here has been switched off. Ask this site's admin."))
    return found.user if found else None


def connectable(verified: Verified) -> QuerySet[User]:
    """The accounts that nobody on this platform has yet."""
    return User.objects.exclude(lti_identities__platform=verified.platform)


def may_have_one(verified: Verified) -> bool:
    """A reason to ask, which proves nothing: they teach, or an account has their email or id."""
    launch, alike = verified.launch, Q(pk__in=[])
    if email := launch.email:
        alike |= Q(email__iexact=email) | Q(username__iexact=email)
        alike |= Q(enrolments__email__iexact=email)
    if launch.student_id:
        alike |= Q(enrolments__student_id=launch.student_id)
    return launch.teaches or connectable(verified).filter(alike).exists()


def connect(verified: Verified, user: User | None) -> User:
    """Tie the platform's user to an account that they have proved theirs, or to a new one."""
    try:
        with transaction.atomic():
            user = user or _new_account(verified)
            LtiIdentity.objects.create(
                platform=verified.platform, subject=verified.launch.sub, user=user
            )
    except IntegrityError:  # Another tab was first.
        if (user := account_of(verified)) is None:
            raise Refused(_("That account is already connected to someone else.")) from None
    return user


def grant_role(verified: Verified, user: User) -> None:
    role = "teacher" if verified.launch.teaches else "student" if verified.launch.learns else ""
    if role:
        user.groups.add(Group.objects.get_or_create(name=role)[0])


def _new_account(verified: Verified) -> User:
    """It has no email, and nobody can choose its username: other ways in match on those two."""
    launch = verified.launch
    stem = slugify(launch.full_name, allow_unicode=True)[:40] or "user"
    first, last = launch.given_name, launch.family_name
    return User.objects.create_user(
        f"{stem}-{token_hex(3)}", first_name=first or launch.name * (not last), last_name=last
    )
