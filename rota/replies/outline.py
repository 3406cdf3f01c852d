"""A rota as short lines, with nothing that the viewer may not see."""

from django.utils.translation import gettext as _

from handrail.actions import Viewer
from rota.formats import wording
from rota.services import people
from rota.services.drafts import draft_of
from rota.state import RotaState
from rota.workbench import MANAGER


def outline(viewer: Viewer[RotaState]) -> list[str]:
    state = viewer.state
    if not people.sees_team(viewer):
        return []
    lines = [
        _("Published, %(line)s") % {"line": line}
        for each in state.published
        for line in wording.days(each.period, each.shifts, each.roster)
    ]
    if viewer.member.role != MANAGER or not state.dated:
        return lines
    return [
        _("Period: %(period)s") % {"period": wording.period(state.period)},
        *(_("Shift: %(shift)s") % {"shift": wording.shift(each)} for each in state.shifts),
        *(
            _("Person: %(person)s") % {"person": wording.person(each)}
            for each in state.people.values()
        ),
        *(_("Role: %(role)s") % {"role": wording.role(each)} for each in state.roles.values()),
        *(wording.rule(number, rule) for number, rule in draft_of(state).problem.rules.items()),
        *(
            _("Draft, %(line)s") % {"line": line}
            for line in wording.days(state.period, state.shifts, state.draft)
        ),
        *lines,
    ]
