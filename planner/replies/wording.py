"""Sentences about a plan, kept short enough for a small model even with a hundred tracks."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby, pairwise
from textwrap import shorten

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from handrail.actions import Next
from handrail.actions.pagination import page_starts, paginate_lines
from planner.engine.answers import Status
from planner.services.summary import PlannedCourse, PlanSummary, Term

PAGE_CHARACTERS = 1300
LIST_CHARACTERS = 200
LINE_CHARACTERS = 420


def short_list(names: Sequence[str], room: int = LIST_CHARACTERS) -> str:
    """As many of the names as fit, and the number of the others."""
    shown = next(iter(_runs(names, room)), [])
    more = len(names) - len(shown)
    return "; ".join([*shown, *([_("and %(count)d more") % {"count": more}] if more else [])])


def full_list(heading: str, names: Sequence[str]) -> list[str]:
    """All of the names, on as many lines as they need. Each line makes sense on its own page."""
    runs = _runs(names, LINE_CHARACTERS)
    return [f"{heading} ({len(names)}): {'; '.join(run)}." for run in runs]


def clip(text: str) -> str:
    return shorten(text, LINE_CHARACTERS, placeholder="…")


def paged(head: str, lines: Sequence[str], number: int) -> str:
    """One page of the lines, under a head that every page repeats."""
    page = paginate_lines(lines, number, PAGE_CHARACTERS - len(head))
    return "\n".join([head, *page.items, page.note])


def _runs(names: Sequence[str], room: int) -> list[Sequence[str]]:
    starts = page_starts([f"{name};" for name in names], room)
    return [names[start:end] for start, end in pairwise([*starts, len(names)]) if names]


def status_words() -> dict[Status, str]:
    return {
        Status.CLOSED: pgettext("track", "Closed"),
        Status.UNKNOWN: _("Unknown, as the search ran out of time"),
        Status.OPEN: pgettext("track", "Open"),
        Status.IMPOSSIBLE: _("Impossible in this many terms, even from an empty plan"),
    }


def assumed(texts: Iterable[str]) -> list[str]:
    sentence = _("Condition, not checked: %(text)s")
    return [clip(sentence % {"text": text}) for text in dict.fromkeys(texts)]


def unproved(names: Sequence[str]) -> list[str]:
    return full_list(_("Time ran out, so fewer conditions may do"), names)


def _course(course: PlannedCourse) -> str:
    if course.exempt:
        return _("%(code)s (waived, no credit)") % dict(course)
    if course.grade:
        return _("%(code)s (completed, %(grade)s)") % dict(course)
    return _("%(code)s (completed)") % dict(course) if course.completed else course.code


def term_line(term: Term) -> str:
    failed = [_("%(code)s (failed)") % {"code": code} for code in term.failed]
    failed += [_("%(code)s (withdrawn)") % {"code": code} for code in term.withdrawn]
    failed += [_("%(code)s (passed again)") % {"code": code} for code in term.retaken]
    codes = ", ".join([*map(_course, term.courses), *failed]) or _("empty")
    words = {**dict(term), "codes": codes}
    if term.past:
        return _("Term %(number)d (%(name)s), over, %(credits)g credits: %(codes)s.") % words
    if not term.cap and not term.courses:
        return _("Term %(number)d (%(name)s) is a term off.") % words
    return _("Term %(number)d (%(name)s), %(credits)g of %(cap)d credits: %(codes)s.") % words


def term_lines(plan: PlanSummary) -> list[str]:
    def plain(term: Term) -> bool:
        used = term.courses or term.withdrawn or term.past or term.summer
        return not used and term.cap == plan.credit_cap

    held = list(map(_course, plan.transferred))
    if plan.transfer_credits:
        held.append(_("%(transfer_credits)g unassigned credits") % dict(plan))
    lines = full_list(_("From before the plan"), held)
    lines += [term_line(term) for term in plan.terms if not plain(term)]
    if empty := [str(term.number) for term in plan.terms if plain(term)]:
        words = {"terms": ", ".join(empty), "cap": plan.credit_cap}
        lines.append(_("Empty terms: %(terms)s (up to %(cap)d credits each).") % words)
    return lines + full_list(_("Prerequisites waived"), plan.waived)


def track_counts(plan: PlanSummary) -> str:
    counts = {status.value: len(names_of(plan, status)) for status in Status}
    counts["longer"] = sum(bool(track.terms_needed) for track in plan.tracks)
    parts = [_("Tracks: %(open)d open, %(closed)d closed")]
    if conditional := sum(bool(track.assumed) for track in plan.tracks):
        counts |= {"open": counts["open"] - conditional, "conditional": conditional}
        parts = [
            _("Tracks: %(open)d open, %(conditional)d open only on conditions, %(closed)d closed")
        ]
    if counts["unknown"]:
        parts.append(_("%(unknown)d unknown"))
    if counts["longer"]:
        parts.append(_("%(longer)d needing a longer plan"))
    if counts["impossible"]:
        parts.append(_("%(impossible)d impossible even from an empty plan"))
    text = ", ".join(parts) % counts + "."
    if declared := [track.name for track in plan.tracks if track.declared]:
        text += " " + _("Declared: %(tracks)s.") % {"tracks": short_list(declared)}
    if protected := [track.name for track in plan.tracks if track.protected_since]:
        sentence = _("Protected: %(tracks)s.")
        if protected[1:]:
            together, alone = (
                _("Protected together: %(tracks)s."),
                _("Protected each on its own: %(tracks)s."),
            )
            sentence = together if plan.together else alone
        text += " " + sentence % {"tracks": short_list(protected)}
    return text


def names_of(plan: PlanSummary, status: Status) -> list[str]:
    """Those that only need more terms are left to `longer_lines`."""
    return [t.name for t in plan.tracks if t.status == status and not t.terms_needed]


def too_long(terms: int) -> str:
    text = _("It needs a longer plan: from an empty one of %(terms)d terms it is open.")
    return text % {"terms": terms}


def longer_lines(plan: PlanSummary) -> list[str]:
    lengths = sorted({track.terms_needed for track in plan.tracks if track.terms_needed})
    return [
        line
        for length in lengths
        for line in full_list(
            _("Too long for this plan, but open in a new one of %(terms)d terms")
            % {"terms": length},
            [track.name for track in plan.tracks if track.terms_needed == length],
        )
    ]


def schedule_lines(courses: Mapping[str, int], electives: Mapping[int, float]) -> list[str]:
    steps = [(term, code) for code, term in courses.items()]
    steps += [
        (term, _("any electives worth %(credits)g credits") % {"credits": credits})
        for term, credits in electives.items()
    ]
    return [
        _("Term %(term)d: %(courses)s.") % {"term": term, "courses": ", ".join(c for _t, c in run)}
        for term, run in groupby(sorted(steps), key=lambda step: step[0])
    ]


def find_courses() -> Next:
    return Next(tool="search_courses", why=_("Find courses, then ask what_this_closes of one."))
