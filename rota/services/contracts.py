"""The rules that follow from a person's details: contract hours, and being under 18."""

from collections.abc import Collection, Mapping
from datetime import date

from django.utils.translation import gettext as _

from handrail.actions import Call, Viewer
from rota.engine.entities import Person
from rota.engine.packs import PACKS
from rota.engine.rules import Kind
from rota.engine.rules.contracts import ContractHours
from rota.engine.rules.kind import ForPeople
from rota.engine.rules.rest import MinRest
from rota.engine.wording import listed
from rota.events.people import BirthDateSet
from rota.formats import wording
from rota.models import BirthDate, Employee
from rota.services.drafts import first_open_day
from rota.services.employment import adults_on, birth_dates, young_person
from rota.services.rule_dates import as_added
from rota.services.rules import add_rules, set_rule
from rota.state import RotaState

YOUNG_PACK, ADULT_PACK = "uk_under_18", "uk_adult"
FREE_HOURS = 1
"""Shifts seldom add up to a contract exactly, and a solve would spend its time on half hours."""


def _contract_rules(state: RotaState) -> list[ContractHours]:
    rules = (rule for rule in state.rules.values() if isinstance(rule, ContractHours))
    return [rule for rule in rules if rule.carried(state.period.start)]


def unused_contracts(state: RotaState) -> list[str]:
    """Those who have contract hours at which no rule aims."""
    named = {who for rule in _contract_rules(state) for who in rule.people or state.people}
    return [who for who, each in state.people.items() if each.contract_hours and who not in named]


def rule_for(state: RotaState, handles: Collection[str]) -> ContractHours:
    """The first such rule is for everyone, so that it also takes in whoever joins later."""
    people = tuple(handles) if _contract_rules(state) else ()
    return ContractHours(people=people, tolerance=FREE_HOURS)


def offer(state: RotaState) -> tuple[str, dict[str, object]] | None:
    """If contracts bind nothing: a sentence, and the arguments with which set_constraint would."""
    if not (unused := unused_contracts(state)):
        return None
    text = _("No rule aims at the contract hours of %(people)s, so a solve does not either.")
    rule = rule_for(state, unused).model_dump(mode="json", include={"kind", "people", "tolerance"})
    return text % {"people": listed(unused)}, {"rule": rule}


def aim_at_contracts(call: Call[RotaState], before: Mapping[str, Person]) -> list[str]:
    """Add a soft rule for those whose contract hours have changed and who have none, and say so."""
    now, was = call.state.people, {who: each.contract_hours for who, each in before.items()}
    unused = [w for w in unused_contracts(call.state) if now[w].contract_hours != was.get(w)]
    if not unused:
        return []
    rule = rule_for(call.state, unused)
    return [wording.rule(add_rules(call, [rule])[0], rule)]


def set_birth_date(call: Call[RotaState], row: Employee, born: date | None) -> list[str]:
    """A row is never changed, so that an undo finds the date that there was before."""
    if born == birth_dates(call.state).get(row.handle):
        return []
    key = born and BirthDate.objects.create(employee=row, born=born).pk
    call.record(BirthDateSet(handle=row.handle, row=key))
    return end_on_birthday(call, row.handle)


def _young_pack_rules(state: RotaState, handle: str) -> dict[int, ForPeople]:
    """A pack is stored as plain rules. It is recognised by half of them naming the person."""
    pack = PACKS[YOUNG_PACK].rules
    found = {
        number: rule
        for number, rule in state.all_rules.items()
        if isinstance(rule, ForPeople) and handle in rule.people
        if rule.but(people=(), weight=None, until_18=False, from_date=None, until_date=None) in pack
    }
    return found if 2 * len(found) >= len(pack) else {}


def end_on_birthday(call: Call[RotaState], handle: str) -> list[str]:
    """If their date of birth is known, make their rules from the under-18s' pack end with it."""
    rules = {n: r for n, r in _young_pack_rules(call.state, handle).items() if not r.until_18}
    if not rules or handle not in call.state.birth_dates:
        return []
    for number, rule in rules.items():
        own = rule.but(people=(handle,), until_18=True)
        if others := tuple(who for who in rule.people if who != handle):
            set_rule(call, rule.but(people=others), number)
            add_rules(call, [own])
        else:
            set_rule(call, own, number)
    text = _("The under-18s' rules end for %(person)s when they turn 18.") % {"person": handle}
    return [text, *_add_adult_rules(call, handle)]


def add_pack(call: Call[RotaState], key: str, who: tuple[str, ...]) -> tuple[list[int], list[str]]:
    """The numbers of its rules, and what is to be said of those that end on a birthday."""
    pack = PACKS[key]
    dated = [each for each in who if key == YOUNG_PACK and each in call.state.birth_dates]
    others = tuple(each for each in who if each not in dated)
    rules = pack.rules_for(others) if others or not who else ()
    # Someone who is under 18 was so in the weeks that are already published too.
    numbers = add_rules(call, [r if key == YOUNG_PACK else as_added(call, r) for r in rules])
    lines = []
    for handle in dated:
        numbers += add_rules(call, (rule.but(until_18=True) for rule in pack.rules_for((handle,))))
        lines += _add_adult_rules(call, handle)
    return numbers, lines


def _add_adult_rules(call: Call[RotaState], handle: str) -> list[str]:
    """So that a birthday never leaves someone with no limits."""
    if any(_gives_lasting_rest(rule, handle) for rule in call.state.all_rules.values()):
        return []
    add_rules(call, PACKS[ADULT_PACK].rules_for((handle,)))
    text = _("%(person)s has the adults' rules too, so that some still hold from the age of 18.")
    return [text % {"person": handle}]


def _gives_lasting_rest(rule: Kind, handle: str) -> bool:
    if not isinstance(rule, MinRest) or rule.until_18 or rule.until_date or rule.after:
        return False
    return rule.hard and (not rule.people or handle in rule.people)


def unprotected(viewer: Viewer[RotaState]) -> list[str]:
    """Those who are under 18 by their date of birth, and have no rules for that."""
    state, today = viewer.state, first_open_day(viewer.state, viewer.now)
    ruled = set(map(young_person, state.rules.values()))
    everyone = sum(rule in state.rules.values() for rule in PACKS[YOUNG_PACK].rules)
    if 2 * everyone >= len(PACKS[YOUNG_PACK].rules):
        return []
    young = birth_dates(state).keys() - adults_on(state, today)
    return [who for who in state.people if who in young and who not in ruled]


def unprotected_warning(viewer: Viewer[RotaState]) -> list[str]:
    text = _("Under 18, with no rules for young workers: %(people)s.")
    return [text % {"people": listed(who)}] if (who := unprotected(viewer)) else []
