"""What a person calls each kind of rule."""

from django.utils.translation import gettext_lazy as _

TITLES = {
    "anti_pair": _("Never together"),
    "banned_succession": _("Banned sequence"),
    "coverage": _("Cover"),
    "contract_hours": _("Contract hours"),
    "fairness": _("Fairness"),
    "hours": _("Hours worked"),
    "max_consecutive_days": _("Most days in a row"),
    "max_consecutive_shifts": _("Longest block of a shift"),
    "max_days_off": _("Most days off in a row"),
    "max_shift_length": _("Longest shift"),
    "max_shifts": _("Most shifts"),
    "max_weekends": _("Most weekends"),
    "min_consecutive_days": _("Fewest days in a row"),
    "min_consecutive_shifts": _("Shortest block of a shift"),
    "min_days_off": _("Fewest days off in a row"),
    "min_rest": _("Rest between shifts"),
    "min_shifts": _("Fewest shifts"),
    "must_work": _("Must work"),
    "one_shift_per_day": _("One shift a day"),
    "pair": _("Always together"),
    "pattern": _("Repeating pattern"),
    "pinned": _("Pinned shift"),
    "preference": _("Preference"),
    "rest_after_block": _("Rest after a block of nights"),
    "time_off": _("Time off"),
    "unavailable": _("Unavailable"),
    "weekly_rest": _("Weekly rest"),
    "whole_weekends": _("Whole weekends"),
}
