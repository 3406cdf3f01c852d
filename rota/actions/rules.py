"""Reading and changing the rules. What each kind means is the engine's alone."""

from collections.abc import Iterator
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field, ValidationError

from handrail.actions import (
    Answer,
    Call,
    Fault,
    Input,
    Invalid,
    PageNumber,
    Refusal,
    paginate_lines,
)
from handrail.actions.schema import AnyObject
from handrail.actions.validation import MAX_FAULTS
from rota.actions.arguments import Handle, handle_of, unknown
from rota.engine.packs import PACKS
from rota.engine.rules import AgentRule, Kind
from rota.engine.rules.cover import Coverage
from rota.engine.rules.kind import MAX_WEIGHT
from rota.formats import counts, wording
from rota.formats.errors import first_faults
from rota.replies.conflicts import last_conflict
from rota.replies.summary import Summary, conclude
from rota.services import contracts, rule_dates, time_off
from rota.services.drafts import draft_of
from rota.services.roles import forced_role_warning
from rota.services.rules import add_rules, remove_rule, set_rule
from rota.state import RotaState
from rota.workbench import rota

MAX_RULES = 200
RuleId = Annotated[int, Field(ge=1, description="The rule's number, from list_constraints.")]


class WhichRules(Input):
    person: Annotated[Handle | None, Field(description="Only rules that name this handle.")] = None
    page: PageNumber = 1


class ListedRule(BaseModel):
    id: int
    sentence: str
    hard: bool
    rule: AgentRule


class Rules(BaseModel):
    total: int
    rules: list[ListedRule]


@rota.action(gettext_lazy("List the rules"), writes=False)
def list_constraints(call: Call[RotaState], args: WhichRules) -> Answer[Rules]:
    """List the rules in force or to come, each with its number, its sentence, and whether it is
    hard."""
    rules = list(rule_dates.rules_in_play(call).items())
    if args.person is not None:
        who = handle_of(call.state, args.person)
        rules = [(number, rule) for number, rule in rules if who in rule.names()["people"]]
    lines = [wording.rule(number, rule) for number, rule in rules]
    page = paginate_lines(lines, args.page, 1350)
    listed = [
        ListedRule(id=n, sentence=r.dated_sentence(), hard=r.hard, rule=r)
        for n, r in rules[page.span]
    ]
    budget = call.state.budget
    head = f"{counts.rules(len(rules))}."
    if budget:
        head = _("%(head)s Rule %(number)s, the wage budget, is private.") % {
            "head": head,
            "number": budget.id,
        }
    return Answer("\n".join([head, *page.items, page.note]), Rules(total=len(rules), rules=listed))


class NewRule(Input):
    rule: Annotated[
        AgentRule,
        Field(description="With a weight it is soft. describe_rule gives the fields of a kind."),
    ]
    id: Annotated[RuleId | None, Field(description="The rule to replace; omit to add one.")] = None


@rota.action(gettext_lazy("Save the rule"), writes=True, text_says_all=True)
def set_constraint(call: Call[RotaState], args: NewRule) -> Answer[Summary]:
    """Add a rule, or replace one. A hard rule must hold; a soft one costs its weight for each
    breach. Name people by handle, and never give a reason for an absence. With no dates it begins
    with the period being worked on, and leaves earlier published ones alone. A replacement with
    dates keeps the old rule for the other dates."""
    _check(call, args.rule)
    if args.id is None:
        return _added(call, add_rules(call, [rule_dates.as_added(call, args.rule)]))
    new, *kept = rule_dates.as_replaced(call, _existing(call.state, args.id), args.rule)
    with time_off.telling_of_changes(call) as told:
        numbers = [set_rule(call, new, args.id), *add_rules(call, kept)]
    return _added(call, numbers, *told)


class NewRules(Input):
    rules: Annotated[
        list[Annotated[AgentRule, AnyObject()]],
        Field(min_length=1, max_length=MAX_RULES, description="Each is a rule of set_constraint."),
    ]
    remove: Annotated[
        list[RuleId], Field(max_length=MAX_RULES, description="Numbers of rules that they replace.")
    ] = []


@rota.action(gettext_lazy("Save the rules"), writes=True, text_says_all=True)
def set_constraints(call: Call[RotaState], args: NewRules) -> Answer[Summary]:
    """Add many rules in one step, and remove any that they replace. If one is faulty, nothing is
    saved. One undo takes them all back."""
    faults = [fault for at, rule in enumerate(args.rules) for fault in _faults(call, rule, at)]
    if faults:
        raise Invalid(*faults[:MAX_FAULTS])
    for number in args.remove:
        _existing(call.state, number)
    with time_off.telling_of_changes(call) as told:
        # Both are dated first, since any change to the rules ends an infeasible repair.
        kept = {n: rule_dates.as_removed(call, call.state.all_rules[n]) for n in args.remove}
        dated = [rule_dates.as_added(call, rule, replacing=args.remove) for rule in args.rules]
        removed = [_end(call, number, stays) for number, stays in kept.items()]
        numbers = add_rules(call, dated)
    return _added(call, numbers, *wording.truncated(removed, 300), *told)


def _end(call: Call[RotaState], number: int, stays: tuple[Kind, ...]) -> str:
    """Remove a rule, but for what `stays` of it in earlier published weeks."""
    if not stays:
        return remove_rule(call, number)
    again = _("It stays for earlier published weeks, unless you remove it again.")
    return f"{wording.rule(set_rule(call, stays[0], number), stays[0])} {again}"


def _faults(call: Call[RotaState], rule: Kind, at: int) -> Iterator[Fault]:
    try:
        _check(call, rule)
    except Invalid as error:
        for fault in error.faults:
            field = f"rules.{at}{fault.field.removeprefix('rule')}"
            yield fault.model_copy(update={"field": field, "reason": f"`{field}`: {fault.reason}"})


def _added(call: Call[RotaState], numbers: list[int], *more: str) -> Answer[Summary]:
    lines = [wording.rule(number, call.state.rules[number]) for number in numbers]
    rules = (call.state.rules[number] for number in numbers)
    if any(isinstance(rule, Coverage) and rule.role for rule in rules):
        more += tuple(forced_role_warning(call.state))
    return conclude(call, *wording.truncated(lines, 600), *more, rule_ids=numbers)


def _check(call: Call[RotaState], rule: Kind) -> None:
    state, first = call.state, rule_dates.first_day_in_play(call)
    known = {
        "people": ("person", list(state.people), "rule.people"),
        "shifts": ("shift", [shift.id for shift in state.shifts], "rule.shifts"),
        "skills": ("skill", state.skills, "rule.skill"),
    }
    if sorts := draft_of(state).problem.unknown_names(rule):
        raise Invalid(*(unknown(*known[sort]) for sort in sorts))
    if state.dated and rule.carried(first) is None:
        remedy = _("Give dates from %(start)s on.") % {"start": first}
        raise Invalid.of(
            "date",
            _("All its dates are before the period, so it would do nothing."),
            remedy,
            field="rule.days",
        )


def _existing(state: RotaState, number: int) -> Kind:
    if state.budget and number == state.budget.id:
        reason = _("The wage budget is private, and so withheld from agents.")
        raise Refusal.of(
            "withheld", reason, _("The manager can change it on the page, under Rules.")
        )
    if number not in state.all_rules:
        reason = _("There is no such rule.")
        raise Invalid.of(
            "unknown_rule", reason, _("list_constraints numbers them."), message=reason
        )
    return state.all_rules[number]


class RelaxInput(Input):
    id: RuleId
    how: Annotated[
        Literal["soften", "remove", "smallest"],
        Field(description="Make it soft, remove it, or apply what explain_conflict said would do."),
    ] = "soften"
    weight: Annotated[
        float, Field(gt=0, le=MAX_WEIGHT, description="When softened: the cost of each breach.")
    ] = 5


@rota.action(gettext_lazy("Relax a rule"), writes=True, text_says_all=True)
def relax_constraint(call: Call[RotaState], args: RelaxInput) -> Answer[Summary]:
    """Soften, loosen or remove one rule. Which rule gives way is the manager's choice, not yours.
    Relaxing a pin needs their approval."""
    rule = _existing(call.state, args.id)
    looser: tuple[Kind, ...] = ()
    if args.how != "remove":
        looser = (
            _smallest(call, args.id) if args.how == "smallest" else _softened(rule, args.weight)
        )
    with time_off.telling_of_changes(call) as told:
        if looser:
            new, *kept = rule_dates.as_replaced(call, rule, looser[0])
            kept += (rule_dates.as_added(call, each) for each in looser[1:])
            numbers, removed = [set_rule(call, new, args.id), *add_rules(call, kept)], []
        else:
            numbers, removed = [], [_end(call, args.id, rule_dates.as_removed(call, rule))]
    return _added(call, numbers, *removed, *told)


def _softened(rule: Kind, weight: float) -> tuple[Kind, ...]:
    try:
        return (rule.softened(weight),)
    except ValidationError as error:
        raise Refusal.of(
            "soften",
            first_faults(error),
            _("Replace it with set_constraint."),
            message=_("This rule cannot be made soft as it is. Edit it instead."),
        ) from None


def _smallest(call: Call[RotaState], number: int) -> tuple[Kind, ...]:
    conflict = last_conflict(call)
    settling = conflict and conflict.settling
    for each in conflict.rules if conflict else ():
        if each.rule == number and each.relaxation:
            if settling and each.is_open:
                reason = _("The least change to that rule is still being looked for.")
                raise Refusal.of("relaxation", reason, _("Try again in a minute."))
            return each.relaxation.replacement
    reason = _("No smallest relaxation of that rule is known for the rules as they stand.")
    raise Refusal.of(
        "relaxation",
        reason,
        _("explain_conflict finds them, after an infeasible solve."),
        message=_("The rules have changed. Solve again, and then explain the clash."),
    )


class WhichPack(Input):
    pack: Annotated[str, Field(description="Which pack.", json_schema_extra={"enum": [*PACKS]})]
    people: Annotated[list[Handle], Field(description="Handles; omit for everyone.")] = []


@rota.action(gettext_lazy("Add a starting pack"), writes=True, text_says_all=True)
def add_rule_pack(call: Call[RotaState], args: WhichPack) -> Answer[Summary]:
    """Add a starting set of working-time rules, and say what it does not cover. It is not legal
    advice."""
    if args.pack not in PACKS:
        raise Invalid(unknown("pack", PACKS))
    pack, who = PACKS[args.pack], tuple(handle_of(call.state, each) for each in args.people)
    left_out = [f"- {line}" for line in pack.not_covered]
    numbers, ending = contracts.add_pack(call, args.pack, who)
    return _added(call, numbers, *ending, _("Not covered:"), *left_out)
