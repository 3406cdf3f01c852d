"""Searching the school's list of achievement standards."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, paginate
from lessonplan.actions.arguments import Short
from lessonplan.formats.standards import ListedStandard
from lessonplan.models import Standard
from lessonplan.services import standards
from lessonplan.state import PlanState
from lessonplan.workbench import EVERYONE, lessonplan

PAGE_SIZE = 8


class Search(Input):
    query: Annotated[
        Short, Field(description="A code such as 4과10-02, the start of one, or Korean words.")
    ] = ""
    subject: Annotated[Short, Field(description="A subject or course: 과학, 미적분Ⅰ.")] = ""
    grade: Annotated[Short, Field(description="초4, 중2, 고1, or a year from 1 to 12.")] = ""
    covered: Annotated[
        bool | None, Field(description="Only those that your own plans have, or have not, covered.")
    ] = None
    page: PageNumber = 1


class ShownStandard(ListedStandard):
    plans: int
    """How many of the caller's own plans name it."""


class Matches(BaseModel):
    total: int
    standards: list[ShownStandard]


@lessonplan.action(
    gettext_lazy("Search the standards"), writes=False, roles=EVERYONE, text_says_all=True
)
def search_standards(call: Call[PlanState], args: Search) -> Answer[Matches]:
    """Search the school's list of achievement standards (성취기준) by code, subject, grade and
    words. Dots, brackets, spaces and Roman numerals may be typed in any way."""
    found = standards.search(args.query, args.subject, args.grade)
    coverage = standards.Coverage(call.user)
    matches = [s for s in found.standards if args.covered in (None, bool(coverage.plans(s)))]
    page = paginate(matches, args.page, PAGE_SIZE)
    shown = [_listed(each, len(coverage.plans(each))) for each in page.items]
    if found.unknown_code:
        head = standards.not_in_our_list(found.unknown_code)
    elif matches:
        head = _("Standards found: %(count)d.") % {"count": len(matches)}
    else:
        head = _("Nothing like that is in our list. Try fewer or shorter words.")
    steps = []
    if len(matches) == 1 and not shown[0].plans and call.member.role == lessonplan.owner_role:
        arguments = {"section": "standards", "lines": [str(matches[0])], "append": True}
        why = _("If this is the lesson's standard.")
        steps.append(Next(tool="update_section", arguments=arguments, why=why))
    text = "\n".join([head, *map(_line, shown), page.note])
    return Answer(text, Matches(total=len(matches), standards=shown), steps)


def _listed(standard: Standard, plans: int) -> ShownStandard:
    fields = {
        name: getattr(standard, name) for name in ShownStandard.model_fields if name != "plans"
    }
    return ShownStandard(**fields, plans=plans)


def _line(each: ShownStandard) -> str:
    about = [each.grade_band, each.course or each.subject, each.edition]
    if each.plans:
        about.append(_("in your plans: %(count)d") % {"count": each.plans})
    warning = f" {standards.doubt(each.code)}" if each.doubtful else ""
    return f"- [{each.code}] {each.text} ({', '.join(filter(None, about))}){warning}"
