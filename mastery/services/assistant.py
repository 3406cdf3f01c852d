"""What the site's assistant needs to know of Mastery."""

from handrail.accounts.models import User
from mastery.models import Enrolment
from mastery.workbench import mastery


def is_examining(user: User) -> bool:
    testing = Enrolment.objects.filter(user=user, testing=True).select_related("document")
    return any(each.is_being_sat for each in testing)


mastery.is_examining = is_examining
