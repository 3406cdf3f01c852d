"""Noticing that a role would be forced on someone who also has another job."""

from django.utils.translation import gettext as _

from rota.engine.roles import roles_open_to
from rota.engine.rules.cover import Coverage
from rota.engine.wording import listed
from rota.formats.skills import skill_key
from rota.state import RotaState

QUALIFICATIONS = {"keyholder", "firstaid", "firstaider", "foodsafety", "foodhygiene", "trainee"}


def unused_jobs(state: RotaState) -> dict[str, list[str]]:
    """Skills that nothing uses, each with its holders who must fill some role in its place."""
    roles = state.roles.values()
    used = {*state.roles, *(skill for role in roles for skill in role.covered_by)}
    used |= {r.skill for r in state.rules.values() if isinstance(r, Coverage) and r.skill}
    found: dict[str, list[str]] = {}
    for handle, person in state.people.items():
        for skill in person.skills if roles_open_to(person, roles) else ():
            if skill not in used and skill_key(skill) not in QUALIFICATIONS:
                found.setdefault(skill, []).append(handle)
    return found


def forced_role_line(skill: str, handles: list[str]) -> str:
    text = _(
        "%(skill)s is not a role, so every shift of %(people)s counts as another of their roles. "
        "If it is a job, make it a role."
    )
    return text % {"skill": skill, "people": listed(handles)}


def forced_role_warning(state: RotaState) -> list[str]:
    return [forced_role_line(*each) for each in list(unused_jobs(state).items())[:3]]
