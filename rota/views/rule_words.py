"""What the form for a rule calls things. The words in the schema are for agents."""

from django.utils.translation import gettext_lazy as _

EXPLANATIONS = {
    "anti_pair": _("No two of these people work the same shift."),
    "banned_succession": _("After one of the first shifts, none of the second on the next day."),
    "coverage": _("How many people each of these shifts needs, or each moment between two times."),
    "contract_hours": _("Each person who has contract hours works them. Leave counts as worked."),
    "fairness": _(
        "Keeps the busiest person close to the quietest. A night shift has 3 hours "
        "between 23:00 and 06:00."
    ),
    "hours": _("Limits on the hours that each person works."),
    "max_consecutive_days": _("It counts the days before the period too."),
    "max_consecutive_shifts": _("The most days in a row on these shifts, such as four nights."),
    "max_days_off": _("Leave counts as days off, so this is usually given a weight."),
    "max_shift_length": _("The most hours from the start of a shift to its end."),
    "max_shifts": _("The most shifts that each person works."),
    "max_weekends": _("A shift that starts on Saturday or Sunday counts as working that weekend."),
    "min_consecutive_days": _("The fewest days worked in a row, between days off."),
    "min_consecutive_shifts": _("The fewest days in a row on these shifts, such as two nights."),
    "min_days_off": _("The fewest days off in a row, between worked days."),
    "min_rest": _("Hours of rest from the end of a shift to the start of any later one."),
    "min_shifts": _(
        "The fewest shifts that each person works. A part week needs its share, rounded down."
    ),
    "must_work": _("Each of these people works one of these shifts on each of these days."),
    "one_shift_per_day": _("At most one shift starts on any day."),
    "pair": _("These people work a shift together or not at all."),
    "pattern": _(
        "People work these lines in turn. Each starts a line after the person listed before them. "
        "Write a line to a row, and for each day a shift, - for a day off, or ? for either: "
        "early, early, late, -, -"
    ),
    "pinned": _("One person is fixed on one shift."),
    "preference": _("A wish to work these shifts on these days, or to avoid them."),
    "time_off": _("Leave or illness. Whole days count toward contract hours and minimums."),
    "rest_after_block": _(
        "Hours of rest after the last of these shifts on days in a row, such as 46 after nights."
    ),
    "unavailable": _("People cannot work these shifts, or these hours."),
    "weekly_rest": _("One unbroken rest of so many hours."),
    "whole_weekends": _("A shift starts on both Saturday and Sunday, or on neither."),
}
LABELS = {
    "from_date": _("Applies from"),
    "until_date": _("Applies until"),
    "people": _("People"),
    "person": _("Person"),
    "shifts": _("Shifts"),
    "shift": _("Shift"),
    "days": _("Days"),
    "min": _("At least"),
    "max": _("At most"),
    "skip": _("Except on"),
    "on": _("Date"),
    "wants": _("Wants to work these"),
    "weight": _("Weight"),
    "over_weight": _("Weight of each person too many"),
    "after": _("After these shifts"),
    "then": _("Not these on the next day"),
    "role": _("Role"),
    "split_shifts": _("Allow split shifts"),
    "skill": _("Only people with this skill"),
    "measure": _("What is shared out"),
    "by_contract": _("In proportion to contract hours"),
    "without_contract": _("Only people with no contract hours"),
    "allowed_gap": _("Gap that is allowed"),
    "history_days": _("Earlier days that count too"),
    "per": _("For each"),
    "window_days": _("Days in the rolling window"),
    "here_only": _("Count only this rota's hours"),
    "average_weeks": _("Weeks to average over"),
    "count": _("How many"),
    "tolerance": _("Hours either way that are allowed"),
    "lines": _("Lines"),
    "as_leave": _("Counts as leave"),
    "starts": _("The pattern starts on"),
    "first_line": _("The first person's line"),
    "until_18": _("Ends on their 18th birthday"),
    "out_of": _("In any so many weekends running"),
    "hours": _("Hours"),
    "from_time": _("From"),
    "to_time": _("Until"),
    "week_start": _("Weeks start on"),
    "weeks": _("Once in so many weeks"),
}
HELP = {
    "from_date": _("Leave it empty to begin with the period that you are working on."),
    "until_date": _("Its last day. Leave it empty if it has no end."),
    "people": _("Tick nobody for everyone."),
    "role": _("Each person fills one role on a shift. Leave it empty for any."),
    "skill": _("For a keyholder, say, who counts whatever their role."),
    "split_shifts": _("Several shifts in a day, if they still leave this rest in 24 hours."),
    "shifts": _("Tick none for all."),
    "days": _("Weekdays recur in later periods. Tick none for every day."),
    "until_18": _("For one person, whose date of birth is under People."),
    "as_leave": _("Untick it for days off that leave the same hours to work on other days."),
    "skip": _("Dates such as 2026-12-25."),
    "wants": _("Leave it unticked for shifts to avoid."),
    "weight": _(
        "Leave it empty for a rule that must hold. Otherwise, the penalty points for each breach."
    ),
    "from_time": _("Give both times to mean only those hours."),
    "to_time": _("If it is not after the first time, it is on the next day."),
    "out_of": _("Leave it empty to count in the period."),
}
CHOICES = {
    "shifts": _("shifts"),
    "weekend_shifts": _("weekend shifts"),
    "night_shifts": _("night shifts"),
    "hours": _("hours"),
    "day": _("day"),
    "week": _("week"),
    "month": _("month"),
    "period": _("period"),
    "rolling": _("rolling window"),
}
