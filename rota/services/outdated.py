"""The published shifts that no longer hold, after illness, leave, a leaver or a changed rule."""

from dataclasses import dataclass, field
from datetime import date

from rota.engine.results import Breach
from rota.engine.wording import listed
from rota.formats import wording
from rota.services.drafts import draft_of
from rota.state import Publication, RotaState


@dataclass(frozen=True, order=True)
class Outdated:
    """A shift, or some days of someone's work, and why it no longer holds."""

    first: date
    last: date
    shifts: tuple[str, ...]
    people: tuple[str, ...]
    reason: str
    rule: int | None = field(compare=False)
    """None for what no rule can allow, such as a shift of someone who has left."""

    @property
    def when(self) -> str:
        return ", ".join(filter(None, [wording.dates(self.first, self.last), listed(self.shifts)]))


def outdated_shifts(state: RotaState) -> list[Outdated]:
    """In order of date. What two periods break between them is listed once, and so is a
    shift that is short of cover because its holder has left."""
    found: dict[object, Outdated] = {}
    for publication, breaches in draft_of(state).outdated:
        for breach in breaches:
            item = _outdated(publication, breach)
            found.setdefault((breach.rule, breach.text) if breach.rule else item, item)
    return sorted(_without_gaps_explained(state, list(found.values())))


def _without_gaps_explained(state: RotaState, items: list[Outdated]) -> list[Outdated]:
    left = {(e.first, e.shifts) for e in items if set(e.people) - state.people.keys()}
    return [each for each in items if each.people or (each.first, each.shifts) not in left]


def _outdated(publication: Publication, breach: Breach) -> Outdated:
    period = publication.period
    days = breach.days or (0, period.days - 1)
    first, last = period.date_of(min(days)), period.date_of(max(days))
    shifts = tuple(dict.fromkeys(breach.shifts)) if first == last else ()
    return Outdated(first, last, shifts, breach.people, breach.text, breach.rule)
