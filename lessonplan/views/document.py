"""The plan's page, the search for standards on it, and the two pages about all of one's plans."""

from typing import Any

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from handrail.actions import Refusal, Viewer
from handrail.pages.viewing import signed_in, viewer_of
from lessonplan.engine.sections import AFTER_THE_LESSON, AT_THE_HEAD, BEFORE_THE_LESSON, Section
from lessonplan.engine.text import clean
from lessonplan.models import labels
from lessonplan.replies import plan_text, unreviewed
from lessonplan.replies.readiness import assess
from lessonplan.services import standards
from lessonplan.services.library import plans_of
from lessonplan.state import Sheet
from lessonplan.views.paper import Paper, Part
from lessonplan.workbench import lessonplan

STANDARDS_SHOWN = 20
PLANS_A_PAGE = 50


@lessonplan.page
def page(viewer: Viewer[Sheet]) -> dict[str, Any]:
    paper, readiness = Paper(viewer), assess(viewer)

    def parts(sections: tuple[Section, ...]) -> list[Part]:
        return [paper.parts[section] for section in sections]

    unit_parts = parts((*BEFORE_THE_LESSON, *AFTER_THE_LESSON))
    return {
        "paper": paper,
        "plan": readiness.plan,
        "readiness": readiness,
        "order": readiness.order,
        "minutes": plan_text.minutes(readiness.plan),
        "mistimed": plan_text.mistimed(readiness.plan),
        "settings_to_review": unreviewed.settings(viewer),
        "locked_to_review": [
            part for part in paper.parts.values() if part.locked and part.is_waiting
        ],
        "kinds": labels.KINDS,
        "section_labels": labels.SECTIONS,
        "comments": [(each, labels.SECTIONS.get(each.section)) for each in paper.comments],
        "before": parts(BEFORE_THE_LESSON),
        "head": parts(AT_THE_HEAD),
        "after": parts(AFTER_THE_LESSON),
        "hidden": [part for part in unit_parts if part.rows and viewer.state.kind == "brief"],
    }


@login_required
@require_safe
def find_standards(request: HttpRequest, id: int) -> HttpResponse:
    viewer = viewer_of(request, lessonplan.name, id)
    terms = [clean(request.GET.get(name, ""))[:300] for name in ("query", "subject", "grade")]
    context: dict[str, Any] = {"viewer": viewer, "asked": any(term.strip() for term in terms)}
    try:
        found = standards.search(*terms) if context["asked"] else standards.Found([])
    except Refusal as refusal:
        context["faults"] = refusal.faults
    else:
        coverage = standards.Coverage(viewer.user)
        context["found"] = found
        context["shown"] = [
            (each, [str(each)], coverage.plans(each)) for each in found.standards[:STANDARDS_SHOWN]
        ]
    return render(request, "lessonplan/found_standards.html", context)


@login_required
@require_safe
def plans(request: HttpRequest) -> HttpResponse:
    user, query = signed_in(request), clean(request.GET.get("q", ""))
    found = [each for each in plans_of(user, shared=True) if each.matches(query)]
    context = {
        "query": query,
        "page": Paginator(found, PLANS_A_PAGE).get_page(request.GET.get("page")),
        "may_create": user.has_role(*lessonplan.creators),
    }
    return render(request, "lessonplan/plans.html", context)


@login_required
@require_safe
def coverage(request: HttpRequest) -> HttpResponse:
    covered = standards.Coverage(signed_in(request))
    courses = []
    for listed in covered.courses():
        rows = [(standard, covered.plans(standard)) for standard in listed]
        courses.append({"first": listed[0], "rows": rows, "count": sum(bool(p) for _, p in rows)})
    context = {"courses": courses, "unlisted": covered.unlisted()}
    return render(request, "lessonplan/coverage.html", context)
