"""Who is on the rota."""

from datetime import date
from uuid import UUID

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
    end_date: date | None = None
    days_a_week: int = 5

    @property
    def person(self) -> Person:
        return Person(
            id=self.handle,
            skills=self.skills,
            contract_hours=self.contract_hours,
            start_date=self.start_date,
            end_date=self.end_date,
            days_a_week=self.days_a_week,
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
        state.asked_availability.pop(self.handle, None)
        state.drafts[state.period.start] = tuple(a for a in state.draft if a.person != self.handle)
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Removed %(handle)s.") % {"handle": self.handle}


@rota.event
class BirthDateSet(Event[RotaState]):
    kind = "birth_date_set"
    handle: str
    row: UUID | None

    def apply(self, state: RotaState, stamp: Stamp) -> None:
        state.birth_dates.pop(self.handle, None)
        if self.row:
            state.birth_dates[self.handle] = self.row
        state.mark_out_of_date()

    def describe(self) -> str:
        return _("Changed the date of birth of %(handle)s.") % {"handle": self.handle}
