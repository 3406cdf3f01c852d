"""What people call the things in a record."""

from handrail.i18n import gettext as _
from mastery.engine.questions import DIMENSIONS, Dimension
from mastery.engine.record import Paper

Labels = dict[Dimension, str]


def dimensions(*, untagged: bool = False) -> Labels:
    """An untagged bank's dimensions were assigned arbitrarily, so they are shown as numbers."""
    if untagged:
        return {each: _("Part %(number)d") % {"number": n} for n, each in enumerate(DIMENSIONS, 1)}
    names = (_("Recall"), _("Connections"), _("Application"), _("Transfer"))
    return dict(zip(DIMENSIONS, names, strict=True))


def gate(status: str) -> str:
    return {
        "shut": _("Shut"),
        "open": _("Open"),
        "held": _("Held"),
        "complete": _("Complete"),
        "not reached": _("Not reached"),
        "past due": _("Past due"),
        "not joined": _("Not joined"),
        "record deleted": _("Record deleted"),
    }[status]


def paper(kind: str) -> str:
    return _("Exam") if kind == "exam" else _("Sitting")


def outcome(name: str) -> str:
    """Of an item or of a teach-back."""
    return {
        "right": _("right"),
        "missed": _("missed"),
        "unanswered": _("unanswered"),
        "cancelled": _("cancelled"),
        "noted": _("noted"),
        "confirmed": _("confirmed"),
        "held": _("held for the teacher"),
    }[name]


def out_of(right: int, total: int) -> str:
    return _("%(right)d of %(total)d") % {"right": right, "total": total}


def points(given: float, total: int) -> str:
    return _("%(points)s of %(total)d") % {"points": f"{given:g}", "total": total}


def part_credit(paper: Paper) -> str:
    """A sentence to follow the count of right answers, if the mark is more than that."""
    if paper.points == paper.total:
        return ""
    return _("With part credit: %(mark)s.") % {"mark": points(paper.points, len(paper.items))}


def topic(name: str) -> str:
    """A bank's category or a file's name, such as `cell_biology`, as words."""
    return name if " " in name else name.replace("_", " ").strip()
