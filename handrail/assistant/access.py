"""Whether, and as which connected agent, a person's assistant may work."""

from django.db import transaction
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import workbenches
from handrail.agents.models import Connection, Level
from handrail.assistant.models import Assistant, Turn


def is_sealed(user: User) -> bool:
    """During a sitting or an exam, no conversation of theirs can be read or continued."""
    return any(workbench.is_examining(user) for workbench in workbenches())


def assistant_of(user: User) -> Assistant:
    """Unsaved, for someone who has never used it."""
    found = Assistant.objects.select_related("connection").filter(user=user).first()
    return found or Assistant(user=user)


def locked(user: User) -> Assistant:
    """In a transaction. Whatever a person sends at once then takes turns."""
    Assistant.objects.get_or_create(user=user)
    return Assistant.objects.select_for_update().get(user=user)


@transaction.atomic
def connect(user: User) -> Connection:
    """It has no token. After a revocation it is connected anew, at the level that it had."""
    assistant = locked(user)
    if assistant.connection is None or not assistant.connection.is_live:
        assistant.connection = Connection.objects.create(
            user=user, name=_("Handrail's assistant"), level=level_of(assistant)
        )
        assistant.save(update_fields=["connection"])
    return assistant.connection


def level_of(assistant: Assistant) -> Level:
    return Level(assistant.connection.level) if assistant.connection else Level.ACT


def set_level(user: User, level: Level) -> None:
    Connection.objects.filter(pk=connect(user).pk).update(level=level)


def spend(assistant: Assistant) -> None:
    """Count one message. Hold the row's lock."""
    today = timezone.localdate()
    assistant.sent = assistant.sent + 1 if assistant.day == today else 1
    assistant.day = today
    assistant.save(update_fields=["day", "sent"])


def refund(turn: Turn) -> None:
    day = timezone.localdate(turn.created_at)
    Assistant.objects.filter(user=turn.user_id, day=day, sent__gt=0).update(sent=F("sent") - 1)
