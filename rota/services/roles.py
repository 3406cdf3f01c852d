"""Noticing that a role would be forced on someone who also has another job."""

from django.utils.translation import gettext as _

from rota.engine.roles import roles_open_to
from rota.engine.rules.cover import Coverage
from rota.engine.wording import listed
from rota.formats import wording
from rota.formats.skills import skill_key
from rota.state import RotaState

QUALIFICATIONS = {"keyholder", "firstaid", "firstaider", "foodsafety", "foodhygiene", "trainee"}


def skills_in_use(state: RotaState) -> set[str]:
    """Roles, the skills that may fill them, and those that a rule counts."""
    covering = (skill for role in state.roles.values() for skill in role.covered_by)
    counted = (r.skill for r in state.rules.values() if isinstance(r, Coverage) and r.skill)
    return {*state.roles, *covering, *counted}


def unused_jobs(state: RotaState) -> dict[str, list[str]]:
    """Skills that nothing uses, each with its holders who must fill some role in its place."""
    roles, used = state.roles.values(), skills_in_use(state)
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


def forced_role_warning(state: RotaState, person: str | None = None) -> list[str]:
    """For everyone, or only if it concerns this person."""
    jobs = [(skill, who) for skill, who in unused_jobs(state).items() if person in (None, *who)]
    return wording.truncated([forced_role_line(*each) for each in jobs], 400)
