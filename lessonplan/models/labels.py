"""The translated names of a plan's kinds, stages, sections and fields."""

from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from lessonplan.engine.enrichment import Source
from lessonplan.engine.sections import Section
from lessonplan.state import Provenance

KINDS = {"brief": _("Brief plan"), "detailed": _("Detailed plan")}
STAGES = {
    "opening": pgettext_lazy("lesson plan", "Opening"),
    "development": pgettext_lazy("lesson plan", "Development"),
    "closing": pgettext_lazy("lesson plan", "Closing"),
}
SECTIONS = {
    "header": _("Lesson details"),
    "standards": _("Achievement standards"),
    "objectives": _("Objectives"),
    "competencies": _("Competencies"),
    "intent": _("Design intent"),
    "materials": _("Materials"),
    "activities": _("Activities"),
    "evaluation": _("Evaluation"),
    "form_boxes": _("The form's own boxes"),
    "unit_overview": _("Unit overview"),
    "unit_objectives": _("Unit objectives"),
    "learning_sequence": _("Learning sequence"),
    "learners": _("The class and its students"),
    "unit_schedule": _("Lessons of the unit"),
    "teaching_notes": _("Notes on teaching"),
    "unit_evaluation": _("Unit evaluation"),
    "board_plan": _("Board plan"),
    "formative_assessment": _("Formative assessment"),
    "worksheet": _("Worksheet"),
    "references": _("References"),
}
FIELDS = {
    "subject": pgettext_lazy("lesson plan", "Subject"),
    "grade": pgettext_lazy("lesson plan", "Class"),
    "date": pgettext_lazy("lesson plan", "Date"),
    "place": pgettext_lazy("lesson plan", "Place"),
    "teacher": pgettext_lazy("lesson plan", "Teacher"),
    "unit": pgettext_lazy("lesson plan", "Unit"),
    "lesson_number": pgettext_lazy("lesson plan", "Lesson"),
    "topic": pgettext_lazy("lesson plan", "Topic"),
    "pages": pgettext_lazy("lesson plan", "Textbook pages"),
    "teaching_model": pgettext_lazy("lesson plan", "Teaching model"),
    "period_minutes": pgettext_lazy("lesson plan", "Period (minutes)"),
    "standards": _("Achievement standards"),
    "school": pgettext_lazy("lesson plan", "School"),
    "cover": pgettext_lazy("lesson plan", "Cover"),
    "approvers": pgettext_lazy("lesson plan", "Approval box"),
    "levels": pgettext_lazy("lesson plan", "Other levels"),
    "label": _("name of the box"),
    "text": pgettext_lazy("lesson plan", "Text"),
    "code": pgettext_lazy("lesson plan", "Code"),
    "course": pgettext_lazy("lesson plan", "Course"),
    "edition": pgettext_lazy("lesson plan", "Curriculum"),
    "stage": pgettext_lazy("lesson plan", "Stage"),
    "step": pgettext_lazy("lesson plan", "Step"),
    "content": pgettext_lazy("lesson plan", "Content"),
    "students": pgettext_lazy("lesson plan", "Students' part"),
    "minutes": pgettext_lazy("lesson plan", "Minutes"),
    "notes": pgettext_lazy("lesson plan", "Resources and notes"),
    "category": pgettext_lazy("lesson plan", "Category"),
    "method": pgettext_lazy("lesson plan", "Method"),
    "high": pgettext_lazy("lesson plan", "Good"),
    "middle": pgettext_lazy("lesson plan", "Fair"),
    "low": pgettext_lazy("lesson plan", "Needs work"),
}
WRITERS = {
    "hand": pgettext_lazy("lesson plan", "by hand"),
    "tool": pgettext_lazy("lesson plan", "by the agent"),
    "enrichment": pgettext_lazy("lesson plan", "by enrichment"),
    "import": pgettext_lazy("lesson plan", "by import"),
}
_SOURCES = {
    "standard": _("standard %(name)s"),
    "template": _("school template “%(name)s”"),
    "plan": _("earlier plan “%(name)s”"),
    "file": _("file %(name)s"),
    "unit": _("the schedule of “%(name)s”"),
    "copy": _("copied from “%(name)s”"),
}


def box(section: Section, field: str) -> str:
    if section == "header":
        return str(FIELDS[field])
    return str(SECTIONS[section]) if field == "text" else f"{SECTIONS[section]} · {FIELDS[field]}"


def source(of: Source) -> str:
    return str(_SOURCES[of.kind]) % {"name": of.name}


def mark(of: Provenance) -> str:
    parts = [str(WRITERS[of.by])]
    if of.pending:
        parts.append(gettext("draft") if of.by == "enrichment" else gettext("not reviewed"))
    if of.source:
        parts.append(source(of.source))
    return " · ".join(parts)
