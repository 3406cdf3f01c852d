"""Who is on the rota."""

from datetime import date

from django.utils.translation import gettext as _

from handrail.actions import Event, Stamp
from rota.engine.entities import Person
from rota.formats import wording
from rota.state import RotaState
from rota.workbench import rota


@rota.event
class PersonSet(Event[RotaState]):
    kind = "person_set"
    handle: str
    skills: tuple[str, ...]
    contract_hours: float | None
    start_date: date | None = None

    @property
    def person(self) -> Person:
        return Person(
            id=self.handle,
            skills=self.skills,
            contract_hours=self.contract_hours,
            start_date=self.start_date,
        )

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.people[self.handle] = self.person
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Set %(person)s.") % {"person": wording.person(self.person)}


@rota.event
class PersonRemoved(Event[RotaState]):
    kind = "person_removed"
    handle: str

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.people.pop(self.handle, None)
        state.drafts[state.period.start] = tuple(a for a in state.draft if a.person != self.handle)
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Removed %(handle)s.") % {"handle": self.handle}
