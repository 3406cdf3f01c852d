"""The people on a rota. Agents set what the rules need, and only the page sets who someone is."""

from collections.abc import Iterable
from datetime import date
from decimal import Decimal
from typing import Annotated, NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Refusal
from handrail.files import split_list
from rota.actions.arguments import Handle, free_of_names, handle_of, unknown
from rota.engine.entities import Name, Person
from rota.engine.wording import listed
from rota.events import PersonRemoved, PersonSet
from rota.formats import wording
from rota.formats.skills import skill_key
from rota.formats.staff import MAX_ALLOWANCE, MAX_LENGTHS, MAX_PEOPLE
from rota.models import Employee, Offer
from rota.replies.summary import Summary, conclude
from rota.services import contracts, people, wages
from rota.services.roles import forced_role_warning
from rota.services.rules import remove_rule
from rota.state import RotaState
from rota.workbench import STAFF, rota

Hours = Annotated[float | None, Field(ge=0, le=168, description="Hours a week; 0 for none.")]
StartDate = Annotated[
    date | None, Field(description="No shift comes before it, and hours average from it.")
]
EndDate = Annotated[date | None, Field(description="Their last day; 0001-01-01 for none.")]
DaysAWeek = Annotated[
    int | None,
    Field(ge=1, le=7, description="Days they usually work: so many of leave are a week."),
]
OptionalHandle = Annotated[Handle | None, Field(description="Their handle; omit to add someone.")]


class Contract(NamedTuple):
    """None keeps what is there. 0 clears the hours, and `date.min` a date."""

    hours: float | None = None
    days_a_week: int | None = None
    start_date: date | None = None
    end_date: date | None = None


class Named(Input):
    name: Annotated[str, Field(min_length=1, max_length=200, description="As the manager said it.")]


class Handles(BaseModel):
    handles: list[str]


@rota.action(gettext_lazy("Find a handle"), writes=False, private=True, text_says_all=True)
def find_person(call: Call[RotaState], args: Named) -> Answer[Handles]:
    """Turn a name that the manager gave you into a handle. Only whole words match, and no name is
    ever given back."""
    rows = [row for row in people.employees(call.document) if row.handle in call.state.people]
    found = people.matching_handles(args.name, rows)
    text = {
        0: _("Nobody has that name. Ask the manager for the handle, which the page shows."),
        1: _("That is %(found)s.") % {"found": listed(found)},
    }.get(
        len(found),
        _("That could be any of %(found)s. Ask the manager which.") % {"found": listed(found)},
    )
    return Answer(text, Handles(handles=found))


class SkillsAndContract(Input):
    person: OptionalHandle = None
    skills: Annotated[
        list[Name] | None, Field(max_length=40, description="All their skills; omit to keep.")
    ] = None
    contract_hours: Hours = None
    days_a_week: DaysAWeek = None
    start_date: StartDate = None
    end_date: EndDate = None


@rota.action(gettext_lazy("Set skills and contract"), writes=True, text_says_all=True)
def set_person(call: Call[RotaState], args: SkillsAndContract) -> Answer[Summary]:
    """Add a person, who gets a new handle, or change someone's skills, contract or dates. New
    contract hours add a soft rule that aims at them, if there is none."""
    contract = Contract(args.contract_hours, args.days_a_week, args.start_date, args.end_date)
    return conclude(call, *_set(call, row_for(call, args.person).handle, args.skills, contract))


def _set(
    call: Call[RotaState], handle: str, skills: Iterable[str] | None, contract: Contract
) -> list[str]:
    before = dict(call.state.people)
    done = set_skills_and_contract(call, handle, skills, contract)
    forced = forced_role_warning(call.state, handle) if skills else []
    return [done, *contracts.aim_at_contracts(call, before), *forced]


def row_for(call: Call[RotaState], given: str | None) -> Employee:
    if given is not None:
        handle = handle_of(call.state, given)
        return Employee.objects.get_or_create(document=call.document, handle=handle)[0]
    if len(call.state.people) >= MAX_PEOPLE:
        raise Refusal.of(
            "size",
            _("There are %(count)s people already.") % {"count": MAX_PEOPLE},
            _("Split the rota by team."),
        )
    return people.new_row(call.document)


def set_skills_and_contract(
    call: Call[RotaState], handle: str, skills: Iterable[str] | None, contract: Contract
) -> str:
    was = call.state.people.get(handle) or Person(id=handle)
    spelling = {skill_key(each): each for each in (*call.state.skills, *call.state.roles)}
    given = [" ".join(each.split()) for each in skills or () if each.strip()]
    if new := [each for each in given if skill_key(each) not in spelling]:
        free_of_names(call, *new, field="skills")
    tidy = tuple(dict.fromkeys(spelling.setdefault(skill_key(each), each) for each in given))
    start_date, end_date = _dates(was, contract)
    event = PersonSet(
        handle=handle,
        skills=was.skills if skills is None else tidy,
        contract_hours=was.contract_hours if contract.hours is None else contract.hours or None,
        days_a_week=contract.days_a_week or was.days_a_week,
        start_date=start_date,
        end_date=end_date,
    )
    if event.person != call.state.people.get(handle):
        call.record(event)
    return _("Set %(person)s.") % {"person": wording.person(event.person)}


def _dates(was: Person, contract: Contract) -> tuple[date | None, date | None]:
    start, end = contract.start_date or was.start_date, contract.end_date or was.end_date
    start, end = (None if each == date.min else each for each in (start, end))
    if not (start and end and end < start):
        return start, end
    if contract.end_date is None:  # They are taken on again.
        return start, None
    reason = _("The last day of %(person)s is before their start date.") % {"person": was.id}
    raise Invalid.of("date", reason, _("Correct one of the two."), field="end_date")


def set_pay(call: Call[RotaState], row: Employee, pay: Decimal | None) -> None:
    if pay != row.pay:
        wages.note_change_of_pay(call)
    row.pay = pay


class Details(Input):
    person: OptionalHandle = None
    name: Annotated[str, Field(pattern=r"\S", max_length=MAX_LENGTHS["name"])]
    skills: Annotated[str, Field(max_length=1000, description="Separated by commas.")] = ""
    contract_hours: Hours = None
    days_a_week: DaysAWeek = None
    start_date: StartDate = None
    end_date: EndDate = None
    allowance: Annotated[float | None, Field(ge=0, le=MAX_ALLOWANCE)] = None
    date_of_birth: Annotated[date | None, Field(ge=date(1900, 1, 1), le=date(2200, 1, 1))] = None
    email: Annotated[str, Field(max_length=MAX_LENGTHS["email"])] = ""
    hourly_pay: Annotated[float | None, Field(ge=0, le=1_000_000)] = None
    note: Annotated[str, Field(max_length=MAX_LENGTHS["note"])] = ""
    keep_private: bool = False
    """For the form that is shown while private fields are hidden: leave those as they are."""


@rota.action(
    gettext_lazy("Save"),
    writes=True,
    private=True,
    withheld=gettext_lazy(
        "Names, addresses, notes and pay are personal, and an agent has no need of them."
    ),
)
def edit_staff_details(call: Call[RotaState], args: Details) -> Answer[Summary]:
    """Add a person, or replace all of someone's details."""
    skills, row = split_list(args.skills), row_for(call, args.person)
    if any(len(skill) > MAX_LENGTHS["skill"] for skill in skills):
        raise Invalid.of(
            "input",
            _("A skill is too long."),
            _("Use up to %(longest)s characters.") % {"longest": MAX_LENGTHS["skill"]},
            field="skills",
        )
    row.name = " ".join(args.name.split())
    row.allowance = None if args.allowance is None else Decimal(f"{args.allowance:.2f}")
    if not args.keep_private:
        row.email, row.note = _email(args.email), args.note
        set_pay(call, row, None if args.hourly_pay is None else Decimal(f"{args.hourly_pay:.2f}"))
    row.save()
    dates = args.start_date or date.min, args.end_date or date.min
    done = _set(
        call, row.handle, skills, Contract(args.contract_hours or 0, args.days_a_week, *dates)
    )
    if not args.keep_private:
        done += contracts.set_birth_date(call, row, _born(call, args.date_of_birth))
    return conclude(call, *done, *contracts.unprotected_warning(call))


def _born(call: Call[RotaState], given: date | None) -> date | None:
    if given and given > call.now.date():
        reason, remedy = _("That date has not come yet."), _("Correct it or clear it.")
        raise Invalid.of("date", reason, remedy, field="date_of_birth")
    return given


def _email(given: str) -> str:
    try:
        if address := given.strip():
            validate_email(address)
    except ValidationError:
        reason = _("That is not an email address.")
        raise Invalid.of("input", reason, _("Correct it or clear it."), field="email") from None
    return address


class Who(Input):
    person: Handle


@rota.action(gettext_lazy("Take off the rota"), writes=True, text_says_all=True)
def remove_person(call: Call[RotaState], args: Who) -> Answer[Summary]:
    """Take someone off the rota and out of the draft, with the rules that are about them alone."""
    handle = handle_of(call.state, args.person)
    own = [n for n, rule in call.state.all_rules.items() if rule.names()["people"] == (handle,)]
    done = [remove_rule(call, number) for number in own]
    call.record(PersonRemoved(handle=handle))
    theirs = Offer.objects.filter(Q(giver=handle) | Q(taker=handle), document=call.document)
    theirs.exclude(status=Offer.Status.DONE).update(status=Offer.Status.CLOSED)
    return conclude(
        call, _("Removed %(handle)s.") % {"handle": handle}, *wording.truncated(done, 600)
    )


@rota.action(
    gettext_lazy("Erase"),
    writes=True,
    approval=True,
    withheld=gettext_lazy(
        "Erasing someone's personal details cannot be undone, so a person must ask for it."
    ),
)
def erase_person(call: Call[RotaState], args: Who) -> Answer[Summary]:
    """Erase the name, address, note, pay and reasons of someone who is no longer on the rota."""
    former = people.employees(call.document).exclude(handle__in=call.state.people)
    if (row := former.filter(handle=args.person).first()) is None:
        raise Invalid(unknown("former person", [each.handle for each in former]))
    call.confirm(
        _("Erase %(handle)s") % {"handle": row.handle},
        [_("Their name, address, note, pay and reasons go for good.")],
    )
    if row.user:
        call.document.members.filter(user=row.user, role=STAFF).delete()
    people.blank(row)
    return conclude(call, _("Their details are erased."))
