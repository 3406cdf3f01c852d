"""Writing drafts, and making them part of their course. Hold the lock of the course's document."""

from collections.abc import Mapping
from typing import Any

from django.utils.crypto import get_random_string

from handrail.accounts.models import User
from mastery.models import Draft
from mastery.services.editing import note_edit
from mastery.services.edition import Edition, Kind, values_of


def new_key(edition: Edition, kind: Kind) -> str:
    """For a lesson or a question, which has no id of its own until it is accepted."""
    key = "new-" + get_random_string(6, "0123456789")
    return new_key(edition, kind) if key in edition.parts[kind] else key


def write(edition: Edition, kind: Kind, key: str, values: Mapping[str, Any]) -> None:
    """Add these fields to the part's draft. One that would change nothing is dropped."""
    earlier = edition.drafts.pop((kind, key), None)
    row, stored = edition.change(kind, key, values), edition.stored[kind].get(key)
    after, before = values_of(row, {*values, *(earlier.after if earlier else ())}), None
    if stored:
        before = {name: old for name, old in values_of(stored, after).items() if old != after[name]}
        if "tagged" in before:  # The dimension was chosen, even if it is the one that was dealt.
            before |= values_of(stored, ["dimension"])
            after |= values_of(row, ["dimension"])
        after = {name: after[name] for name in before}
    edition.course.drafts.filter(kind=kind, key=key).delete()
    if after:
        edition.drafts[kind, key] = edition.course.drafts.create(
            kind=kind, key=key, before=before, after=after
        )


def accept(edition: Edition, teacher: User) -> None:
    """Save the drafts that the edition includes."""
    for (kind, key), draft in edition.drafts.items():
        row = edition.parts[kind][key]
        if draft.is_new:
            row.save()
        else:
            row.save(update_fields=draft.after)
            note_edit(row, teacher)
    Draft.objects.filter(pk__in=[each.pk for each in edition.drafts.values()]).delete()
