"""Telling the manager who is far from their contract hours."""

from collections import Counter

from django.utils.translation import gettext as _

from rota.engine.entities import Roster
from rota.engine.grid import Grid
from rota.engine.rules.contracts import BANDS, contract_minutes
from rota.engine.wording import number

MINUTES_UNREMARKED = 4 * 60
PEOPLE_SHOWN = 8


def far_from_contract(grid: Grid, roster: Roster) -> dict[str, tuple[int, int]]:
    """The minutes worked and due of each who is off by over a quarter, the furthest first."""
    worked: Counter[str] = Counter()
    for each in filter(grid.holds, roster):
        worked[each.person] += grid.stint(each).minutes
    contracted = (each for each in grid.people if each.contract_hours and roster)
    due = {each.id: contract_minutes(grid, each, range(grid.days)) for each in contracted}
    off = {who: abs(worked[who] - minutes) for who, minutes in due.items()}
    far = (who for who in due if off[who] > max(MINUTES_UNREMARKED, BANDS[0] * due[who]))
    return {who: (worked[who], due[who]) for who in sorted(far, key=lambda who: -off[who])}


def contract_warning(grid: Grid, roster: Roster) -> list[str]:
    text = _("%(person)s has %(worked)s of %(due)s")
    people = [
        text % {"person": who, "worked": number(worked / 60), "due": number(due / 60)}
        for who, (worked, due) in far_from_contract(grid, roster).items()
    ]
    shown = "; ".join([*people[:PEOPLE_SHOWN], *(["…"] if people[PEOPLE_SHOWN:] else [])])
    return [_("Far from their contract hours: %(people)s.") % {"people": shown}] if people else []
