from hashlib import sha256

from django.utils.translation import gettext_lazy as _

from handrail.actions import Viewer, Workbench
from lessonplan.engine.sections import SECTIONS
from lessonplan.models import labels
from lessonplan.replies import plan_text
from lessonplan.state import Sheet

EVERYONE = ("owner", "reader", "commenter", "copier")
COMMENTERS = ("owner", "commenter", "copier")
COPIERS = ("owner", "copier")


def _limits(sheet: Sheet) -> dict[str, str]:
    """The key holds the text, so an undo that would change a locked section lifts its lock."""
    limits = {}
    for section in sheet.locked:
        rows = [sorted(line.row.items()) for line in sheet.lines(section)]
        key = f"lock:{section}:{sha256(repr(rows).encode()).hexdigest()}"
        limits[key] = _("%(section)s: locked.") % {"section": labels.SECTIONS[section]}
    return limits


def _outline(viewer: Viewer[Sheet]) -> list[str]:
    sheet = viewer.state
    lines = [
        f"{labels.SECTIONS[section]}: {text}"
        for section in SECTIONS
        for text in plan_text.plain_lines(sheet, section)
    ]
    return [str(labels.KINDS[sheet.kind]), *lines, *_limits(sheet).values()]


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
    state=Sheet,
    roles={
        "owner": _("author"),
        "reader": _("may read"),
        "commenter": _("may read and comment"),
        "copier": _("may read, comment and copy"),
    },
    creators={"teacher"},
    limits=_limits,
    while_archived={"copy_lesson_plan", "choose_form"},
    outline=_outline,
    language="ko",
)
