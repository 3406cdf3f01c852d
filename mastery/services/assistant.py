"""What the site's assistant needs to know of Mastery."""

from handrail.accounts.models import User
from handrail.actions import Viewer
from mastery.engine.record import Record
from mastery.models import Enrolment
from mastery.services import handles
from mastery.services.context import seals_the_rest
from mastery.workbench import LEARNER, mastery

COACH = (
    "You are their coach. Put each question to them, and submit only their own answer. Never solve "
    "a question for them. When they miss, ask how they reasoned, and teach from the lesson."
)


def guidance(viewer: Viewer[Record]) -> str:
    return COACH if viewer.member.role == LEARNER else ""


def is_examining(user: User) -> bool:
    testing = Enrolment.objects.filter(user=user, testing=True).select_related("document")
    return any(map(seals_the_rest, testing))


mastery.display, mastery.people = handles.display, handles.people
mastery.guidance, mastery.is_examining = guidance, is_examining
