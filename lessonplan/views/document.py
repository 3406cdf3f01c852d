"""The plan's page, and the search for standards on it."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from handrail.actions import Refusal, Viewer
from handrail.pages.calls import latest_reply
from handrail.pages.viewing import viewer_of
from lessonplan.engine.sections import AFTER_THE_LESSON, AT_THE_HEAD, BEFORE_THE_LESSON, Section
from lessonplan.engine.text import clean
from lessonplan.formats import pictures
from lessonplan.models import Export, labels
from lessonplan.replies import plan_text, unreviewed
from lessonplan.replies.readiness import assess
from lessonplan.services import form_boxes, school_forms, standards
from lessonplan.state import PlanState
from lessonplan.views import submissions
from lessonplan.views.paper import Paper, Part
from lessonplan.workbench import lessonplan

STANDARDS_SHOWN = 20


@lessonplan.page
def page(viewer: Viewer[PlanState]) -> dict[str, Any]:
    paper, readiness = Paper(viewer), assess(viewer)

    def parts(sections: tuple[Section, ...]) -> list[Part]:
        return [paper.parts[section] for section in sections]

    unit_parts = parts((*BEFORE_THE_LESSON, *AFTER_THE_LESSON))
    return {
        "paper": paper,
        "files": _files(viewer),
        "submitted": submissions.on_the_plan(viewer, readiness.plan),
        "plan": readiness.plan,
        "readiness": readiness,
        "order": readiness.order,
        "minutes": plan_text.minutes(readiness.plan),
        "mistimed": plan_text.mistimed(readiness.plan),
        "settings_to_review": unreviewed.settings(viewer),
        "locked_to_review": [
            part for part in paper.parts.values() if part.locked and part.is_waiting
        ],
        "picture_limit": {"bytes": str(pictures.MAX_BYTES), "message": str(pictures.too_large())},
        "blank_boxes": form_boxes.blank(viewer),
        "kinds": labels.KINDS,
        "section_labels": labels.SECTIONS,
        "comments": [(each, labels.SECTIONS.get(each.section)) for each in paper.comments],
        "before": parts(BEFORE_THE_LESSON),
        "head": parts(AT_THE_HEAD),
        "after": parts(AFTER_THE_LESSON),
        "hidden": [part for part in unit_parts if part.rows and viewer.state.kind == "brief"],
    }


def _files(viewer: Viewer[PlanState]) -> dict[str, Any]:
    """The forms on offer, and the HWPX file that this person or their agent last made."""
    calls = filter(None, (latest_reply(viewer, t) for t in ("export_hwpx_preview", "export_hwpx")))
    last = max(calls, key=lambda call: call.record.updated_at, default=None)
    made = (last.reply.data or {}) if last else {}
    chosen = school_forms.chosen(viewer)
    form = chosen.get(made.get("kind", viewer.state.kind))
    return {
        "forms": school_forms.usable(viewer.user),
        "chosen": chosen.get(viewer.state.kind),
        "may_choose": school_forms.is_author(viewer),
        "may_upload": not viewer.user.roles.isdisjoint(lessonplan.creators),
        "export": made and Export.objects.defer("content").filter(pk=made.get("id", 0)).first(),
        "current": last and last.current and made.get("form") == (form and form.name),
    }


@login_required
@require_safe
def find_standards(request: HttpRequest, id: int) -> HttpResponse:
    viewer = viewer_of(request, lessonplan.name, id)
    terms = [clean(request.GET.get(name, ""))[:300] for name in ("query", "subject", "grade")]
    context: dict[str, Any] = {"viewer": viewer, "asked": any(term.strip() for term in terms)}
    try:
        found = standards.search(*terms) if context["asked"] else standards.SearchResult([])
    except Refusal as refusal:
        context["faults"] = refusal.faults
    else:
        coverage = standards.Coverage(viewer.user)
        context["found"] = found
        context["shown"] = [
            (each, [str(each)], coverage.plans(each)) for each in found.standards[:STANDARDS_SHOWN]
        ]
    return render(request, "lessonplan/found_standards.html", context)
