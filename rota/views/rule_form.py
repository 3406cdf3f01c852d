"""A plain form for any kind of rule, made from its schema, so a new kind needs none written."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from handrail.transports.forms import Field, fields
from rota.actions.rule_kinds import rule_schemas
from rota.engine.entities import WEEKDAYS
from rota.engine.rules import Kind
from rota.engine.wording import weekday
from rota.replies.kinds import TITLES
from rota.state import RotaState
from rota.views.rule_words import CHOICES, EXPLANATIONS, HELP, LABELS

MAX_DATES_OFFERED = 35

# The order of the form's fields. One that is not listed has place 0.
PLACES = {
    "role": -2,
    "people": -1,
    "shifts": 1,
    "days": 2,
    **dict.fromkeys(("from_time", "to_time", "skip"), 3),
    **dict.fromkeys(("from_date", "until_date", "until_18"), 4),
    **dict.fromkeys(("weight", "over_weight"), 5),
}


@dataclass(frozen=True)
class RuleForm:
    kind: str
    title: str
    help: str
    fields: list[Field]
    fixed: dict[str, int]


def kinds() -> list[tuple[str, str]]:
    """Coverage comes first, since every rota needs it."""
    titled = [(kind, _title(kind)) for kind in rule_schemas()]
    return sorted(titled, key=lambda pair: (pair[0] != "coverage", pair[1]))


def _title(kind: str) -> str:
    return str(TITLES.get(kind, kind.replace("_", " ").capitalize()))


def rule_form(state: RotaState, names: dict[str, str], kind: str, number: int) -> RuleForm | None:
    """For rule `number` if there is one, and otherwise for a new rule of this kind."""
    rule: Kind | None = state.all_rules.get(number)
    if (schema := rule_schemas().get(kind := rule.kind if rule else kind)) is None:
        return None
    made = fields(schema, initial=rule.model_dump(mode="json") if rule else None, prefix="rule.")
    for field in made:
        _offer_choices(field, state, names)
        _reword(field, schema["properties"])
    made.sort(key=lambda field: PLACES.get(field.name.removeprefix("rule."), 0))
    help = str(EXPLANATIONS.get(kind, schema["description"]))
    return RuleForm(kind, _title(kind), help, made, {"id": number} if rule else {})


def _offer_choices(field: Field, state: RotaState, names: dict[str, str]) -> None:
    name = field.name.removeprefix("rule.")
    if name in ("people", "person"):
        field.choices = [(w, names.get(w, w)) for w in state.people]
    elif name in ("shifts", "shift", "after", "then"):
        field.choices = [(shift.id, shift.id) for shift in state.shifts]
    elif name == "role":
        skills = sorted({*state.roles, *state.skills}, key=lambda s: (s not in state.roles, s))
        field.choices = [(skill, skill) for skill in skills]
    elif name == "skill":
        field.choices = [(skill, skill) for skill in state.skills]
    elif name == "days":
        field.choices = _days(state)
    else:
        return
    many = field.widget == "lines"
    # Someone who has left stays ticked: to drop the last of them would make it mean everyone.
    offered, given = dict(field.choices), field.chosen if many else filter(None, [field.text])
    field.choices += [(value, names.get(value, value)) for value in given if value not in offered]
    if name == "people" and field.required:  # Their order matters to a pattern, so it is kept.
        places = {who: at for at, who in enumerate(field.chosen)}
        field.choices.sort(key=lambda choice: places.get(choice[0], len(places)))
    field.widget = "checkboxes" if many else "select"


def _days(state: RotaState) -> list[tuple[str, str]]:
    period = state.period
    near = range(min(period.days, MAX_DATES_OFFERED) if state.dated else 0)
    return [
        *((day, _("Every %(weekday)s") % {"weekday": weekday(day)}) for day in WEEKDAYS),
        *((str(period.date_of(day)), period.day_name(day)) for day in near),
    ]


def _reword(field: Field, properties: dict[str, Any]) -> None:
    name = field.name.removeprefix("rule.")
    field.label = str(LABELS.get(name, field.label))
    field.help = "" if field.required else str(HELP.get(name, ""))
    if name == "weight" and properties[name].get("default"):
        field.help, field.required = _("The penalty points for each breach."), True
    if name == "week_start":
        field.choices = [(day, weekday(day)) for day in WEEKDAYS]
    elif "enum" in properties[name]:
        field.choices = [(value, str(CHOICES.get(value, text))) for value, text in field.choices]
