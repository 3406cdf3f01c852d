"""The lesson plan workbench: its roles, and its locks."""

from hashlib import sha256

from django.utils.translation import gettext_lazy as _

from handrail.actions import Workbench
from lessonplan.models import labels
from lessonplan.state import PlanState

EVERYONE = ("owner", "reader", "commenter", "copier")
COMMENTERS = ("owner", "commenter", "copier")
COPIERS = ("owner", "copier")


def locks(state: PlanState) -> dict[str, str]:
    """Each key holds a hash of the locked text, so an undo that changes it needs approval."""
    limits = {}
    for section in state.locked:
        rows = [sorted(line.row.items()) for line in state.lines(section)]
        key = f"lock:{section}:{sha256(repr(rows).encode()).hexdigest()}"
        limits[key] = _("%(section)s: locked.") % {"section": labels.SECTIONS[section]}
    return limits


lessonplan = Workbench(
    name="lessonplan",
    title=_("Lesson plans"),
    noun=_("lesson plan"),
    blurb=_(
        "Write a brief or a detailed lesson plan, and hand it in as HWPX on your school's form."
    ),
    kickoff=_(
        "Help me finish this lesson plan with this page's tools, and export it as HWPX. Start with "
        "read_lesson_plan, and follow what each reply says. Ask me before you make anything up."
    ),
    state=PlanState,
    roles={
        "owner": _("author"),
        "reader": _("may read"),
        "commenter": _("may read and comment"),
        "copier": _("may read, comment and copy"),
    },
    creators={"teacher"},
    limits=locks,
    while_archived={"copy_lesson_plan", "choose_form"},
    across_documents={"write_unit"},
    language="ko",
)
