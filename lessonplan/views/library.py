"""The pages about all of a teacher's plans: the search, and the standards that they cover."""

from django.contrib.auth.decorators import login_required
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from handrail.pages.viewing import signed_in
from lessonplan.engine.text import clean
from lessonplan.services import standards
from lessonplan.services.library import plans_of
from lessonplan.workbench import lessonplan

PLANS_PER_PAGE = 50


@login_required
@require_safe
def plans(request: HttpRequest) -> HttpResponse:
    user, query = signed_in(request), clean(request.GET.get("q", ""))
    entries = list(plans_of(user, everything=True))
    found = [each for each in entries if (each.matches(query) if query else not each.archived)]
    context = {
        "query": query,
        "archived": sum(each.archived for each in entries),
        "page": Paginator(found, PLANS_PER_PAGE).get_page(request.GET.get("page")),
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
