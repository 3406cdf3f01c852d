"""A student's record in words."""

from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from planner.replies import wording
from planner.services.record import Averages, Line, Record
from planner.state import Outcome


def result_word(result: Outcome) -> str:
    return {
        "completed": pgettext("result", "completed"),
        "failed": pgettext("result", "failed"),
        "withdrawn": pgettext("result", "withdrawn"),
        "planned": _("no result yet"),
    }[result]


def averages(of: Averages) -> str:
    parts = [(_("GPA %.2f"), of.gpa), (_("average mark %.2f"), of.average_mark)]
    return ", ".join(text % value for text, value in parts if value is not None)


def headline(record: Record) -> str:
    lines = [_("Credits earned: %(earned_credits)g.") % dict(record)]
    if text := averages(record):
        lines.append(_("Overall: %s.") % text)
    if text and record.left_out:
        lines.append(_("Left out, for want of a grade: %s.") % wording.short_list(record.left_out))
    if record.standing:
        lines.append(_("Standing: year %(standing)d.") % dict(record))
    return " ".join(lines)


def record_lines(record: Record) -> list[str]:
    lines = [f"{each.name}: {averages(each) or _('no grades yet')}." for each in record.tracks]
    if record.residency:
        sentence = _(
            "Earned here: %(earned_here)g of the %(residency)g credits that a degree needs."
        )
        lines.append(sentence % dict(record))
    for term in record.terms:
        name = _("Term %(number)d (%(name)s)") % dict(term)
        heading = [name if term.number else _("From before the plan"), averages(term)]
        lines += wording.full_list(", ".join(filter(None, heading)), list(map(_line, term.courses)))
    return lines


def _line(line: Line) -> str:
    notes = [result_word(line.result), line.grade, _("retake") if line.retake else ""]
    return f"{line.course} ({', '.join(filter(None, notes))})"
