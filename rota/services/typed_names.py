"""Whose names become handles before the assistant's model reads them."""

from handrail.actions import Person, Viewer
from rota.services.people import employees, sees_team
from rota.state import RotaState


def people(viewer: Viewer[RotaState]) -> list[Person]:
    """Also while names are hidden, and also those who have left, since either may be typed."""
    if not sees_team(viewer):
        return []
    rows = employees(viewer.document).values_list("handle", "name", "email")
    return [Person(handle, name, (email,)) for handle, name, email in rows]
