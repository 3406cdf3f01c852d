"""Starting sets of working-time rules. They are a start, and not legal advice."""

from collections.abc import Collection
from datetime import time

from handrail.i18n import gettext as _
from handrail.i18n import gettext_noop
from rota.engine.entities import Data
from rota.engine.rules import Kind, Rule
from rota.engine.rules.hours import Hours
from rota.engine.rules.kind import ForPeople
from rota.engine.rules.presence import Unavailable
from rota.engine.rules.rest import MaxShiftLength, MinRest, WeeklyRest

_SPLIT = gettext_noop(
    "The exceptions for work that is split up over the day: a split shift must leave the full rest."
)
_AVERAGE = gettext_noop(
    "Days not published here: the average is over those that were, taken at each week's end."
)
_LEAVE = gettext_noop("Paid leave, and hours worked for another employer.")
_NIGHT = gettext_noop("The night worker's average of 8 hours in 24.")


class Pack(Data):
    name: str
    source: str
    rules: tuple[Rule, ...]
    omissions: tuple[str, ...]

    @property
    def title(self) -> str:
        return _(self.name)

    @property
    def not_covered(self) -> tuple[str, ...]:
        return tuple(map(_, self.omissions))

    def rules_for(self, people: tuple[str, ...] = ()) -> tuple[Kind, ...]:
        """For these handles, or for everyone."""
        return tuple(rule.but(people=people) for rule in self.rules)


PACKS = {
    "uk_adult": Pack(
        name=gettext_noop("UK adults"),
        source="Working Time Regulations 1998",
        rules=(
            Hours(max=48, average_weeks=17),
            MinRest(hours=11, split_shifts=True),
            WeeklyRest(hours=24),
            MaxShiftLength(hours=13),
        ),
        omissions=(
            gettext_noop(
                "Breaks, which you plan inside the shift: 20 minutes in a shift of over 6 hours."
            ),
            _NIGHT,
            gettext_noop(
                "Written opt-outs from the 48 hours: leave those people out of that rule."
            ),
            gettext_noop(
                "48 hours of rest a fortnight in place of 24 a week, and compensatory rest."
            ),
            gettext_noop(
                "Daily rest on top of the weekly rest: for that, raise the 24 hours to 35."
            ),
            _SPLIT,
            _AVERAGE,
            _LEAVE,
        ),
    ),
    "uk_under_18": Pack(
        name=gettext_noop("UK workers under 18, past school age"),
        source="Working Time Regulations 1998",
        rules=(
            Hours(max=8, per="day"),
            Hours(max=40, week_start="mon"),
            MinRest(hours=12, split_shifts=True),
            WeeklyRest(hours=48),
            Unavailable(from_time=time(22), to_time=time(6)),
            MaxShiftLength(hours=12),
        ),
        omissions=(
            gettext_noop(
                "Breaks, which you plan inside the shift: 30 minutes in a shift of over 4.5 hours."
            ),
            gettext_noop("Children of school age, for whom the rules are stricter."),
            gettext_noop(
                "The other night period, 23:00 to 07:00, and the exceptions for some sectors."
            ),
            _SPLIT,
            _LEAVE,
        ),
    ),
    "eu": Pack(
        name=gettext_noop("EU minimum"),
        source="Directive 2003/88/EC",
        rules=(
            Hours(max=48, average_weeks=17),
            MinRest(hours=11, split_shifts=True),
            WeeklyRest(hours=35),
            MaxShiftLength(hours=13),
        ),
        omissions=(
            gettext_noop("What each member state and collective agreement adds or exempts."),
            gettext_noop(
                "Breaks, which you plan inside the shift: due in a shift of over 6 hours."
            ),
            _NIGHT,
            gettext_noop("Workers under 18."),
            _SPLIT,
            _AVERAGE,
            _LEAVE,
        ),
    ),
}


def missing_shift_limits(rules: Collection[Kind]) -> list[Kind]:
    """The limits on a shift's length that the packs of Handrail 0.1.0 among these rules lack.

    A pack was stored as plain rules, which may have been edited since. It is recognised by its rest
    between shifts and one more of its rules, and the limit is for the people who get that rest.
    """
    plainly = {"people": (), "weight": None}
    general = {r: r.model_copy(update=plainly) for r in rules if isinstance(r, ForPeople)}
    limits: list[Kind] = []
    for pack in PACKS.values():
        (rest,) = (rule for rule in pack.rules if isinstance(rule, MinRest))
        if set(pack.rules).intersection(general.values()) - {rest}:
            limits += [
                MaxShiftLength(hours=24 - rest.hours, people=rule.people)
                for rule, plain in general.items()
                if plain in (rest, rest.but(split_shifts=False))
            ]
    return [limit for limit in dict.fromkeys(limits) if limit not in rules]
