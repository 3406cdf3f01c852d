"""What names a person without pointing at their account."""

import re
import unicodedata
from collections.abc import Collection
from email import message_from_bytes
from email.utils import getaddresses
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.db.models import Q

from handrail.accounts.models import Invitation, User

_END_OF_LETTER = b"\n" + b"-" * 79 + b"\n"  # As Django's file backend writes it.


def unused_invitations(user: User) -> Q:
    """Those made out to their name or address, or to what the same inviter has called them."""
    known = [_words(name) for name in (user.get_full_name(), user.username, user.email)]
    accepted = Invitation.objects.filter(accepted_by=user)
    called = {(each.created_by_id, each.document_id, _words(each.note)) for each in accepted}

    def names_them(invitation: Invitation) -> bool:
        note = _words(invitation.note)
        # One word alone, such as a first name, may be part of someone else's name.
        if any(name <= note if len(name) > 1 else name == note for name in known):
            return True
        return (invitation.created_by_id, invitation.document_id, note) in called

    unused = Invitation.objects.filter(accepted_at=None).exclude(note="")
    return Q(pk__in=[each.pk for each in unused if _words(each.note) and names_them(each)])


def _words(name: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold()))


def remove_letters(addresses: Collection[str]) -> None:
    """From the folder that mail is written to where there is no mail server."""
    for file in Path(settings.EMAIL_FILE_PATH).glob("*.log"):
        letters = file.read_bytes().split(_END_OF_LETTER)
        kept = [letter for letter in letters if not _is_to(letter, addresses)]
        if kept != letters:
            file.write_bytes(_END_OF_LETTER.join(kept))


def _is_to(letter: bytes, addresses: Collection[str]) -> bool:
    recipients = getaddresses(message_from_bytes(letter).get_all("To", []))
    return any(address.lower() in addresses for _, address in recipients)


def empty_write_ahead_log() -> None:
    """SQLite overwrites what is deleted, but its log holds the earlier pages until this."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
