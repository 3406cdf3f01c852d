"""Roles: the skills in which people are rostered, one to a shift, and who may fill each."""

from collections.abc import Iterable

from rota.engine.entities import Person, Role


def roles_open_to(person: Person, roles: Iterable[Role]) -> tuple[str, ...]:
    """Their own roles by name, then those that they may cover, the nearest band first."""
    above = {role.id: set(role.covered_by) for role in roles}
    found = sorted(above.keys() & set(person.skills))
    while lower := sorted(
        name
        for name, higher in above.items()
        if name not in found and higher.intersection((*person.skills, *found))
    ):
        found += lower
    return tuple(found)
