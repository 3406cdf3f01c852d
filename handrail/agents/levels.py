"""How far the institution lets a person's agents go."""

from handrail.accounts.models import User
from handrail.agents.models import Ceiling, Level


def ceiling(user: User, workbench: str) -> Level:
    here = Ceiling.objects.filter(workbench__in=("", workbench)).values_list("role", "level")
    levels = [level for role, level in here if not role or role in user.roles]
    return Level(min(levels, default=Level.ACT))
