"""Reading a grade that a person gave, together with the result that it implies."""

from django.utils.translation import gettext as _

from handrail.actions import Invalid
from planner.engine.grades import WITHDRAWALS, Scale
from planner.state import Outcome


def outcome(scale: Scale, text: str, result: Outcome | None) -> tuple[Outcome, str]:
    """The result, and the grade as the scale spells it. Either may be left out, but not both."""
    if not text.strip():
        if result is None:
            raise _invalid(_("No result is given."), _("Give a grade, or say how it ended."))
        return result, ""
    grade = scale.read(text)
    if text.strip().upper() in WITHDRAWALS and grade is None and result in (None, "withdrawn"):
        return "withdrawn", ""
    if grade is None or (scale.may_be_points(grade) and result != "failed"):
        remedy = _("Give a mark out of 100, or one of: %s.")
        raise _invalid(
            _("“%s” is not a grade on this catalogue's scale.") % text,
            remedy % ", ".join(each.name for each in scale.grades),
        )
    implied: Outcome = "completed" if scale.passes(grade) else "failed"
    # A mark alone does not always decide: there are conceded passes, and failed hurdles.
    overruled = result in ("completed", "failed") and scale.mark(grade) is not None
    if result not in (None, implied) and not overruled:
        passed, failed = _("%s is a passing grade."), _("%s is a failing grade.")
        reason = (passed if implied == "completed" else failed) % grade
        raise _invalid(reason, _("Correct the grade or the result."))
    return result or implied, grade


def passing_grade(scale: Scale, text: str) -> str:
    return outcome(scale, text, "completed")[1]


def _invalid(reason: str, remedy: str) -> Invalid:
    return Invalid.of("grade", reason, remedy, field="grade")
