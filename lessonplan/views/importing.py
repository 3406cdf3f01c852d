"""The page that imports filled lesson plans from an HWPX or HWP file."""

from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.utils.text import Truncator
from django.views.decorators.http import require_http_methods

from handrail.files import UnusableFile
from handrail.history.access import documents_of
from handrail.pages.viewing import signed_in
from handrail.transports.uploads import read_upload
from lessonplan.services.importing import start_from_import
from lessonplan.services.library import plans_of
from lessonplan.views.uploads import for_teachers, render_page, uploaded_file
from lessonplan.workbench import lessonplan

_LAST_IMPORT = "lessonplan_import"
_LEFT_OUT_SHOWN = 300


@for_teachers
@require_http_methods(["GET", "POST"])
def import_plans(request: HttpRequest) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        name, content = uploaded_file(request)
        try:
            request.session[_LAST_IMPORT] = _import(request, name, content)
            return redirect("lessonplan_import")
        except UnusableFile as error:
            problem = f"{name}: {error}"
    # The list is kept in the session, so it is still there after a visit to one of the plans.
    last = {} if problem else request.session.get(_LAST_IMPORT, {})
    lessons = {lesson["plan"]: lesson for lesson in last.get("lessons", [])}
    plans = documents_of(signed_in(request), lessonplan.name).filter(pk__in=lessons)
    imported = [(plan, lessons[plan.pk]) for plan in plans]
    return render_page(request, "import", problem, {"name": last.get("name"), "imported": imported})


def _import(request: HttpRequest, name: str, content: bytes) -> dict[str, Any]:
    from lessonplan.formats.forms.importing import read_plans

    user, lessons = signed_in(request), []
    found = read_upload(read_plans, content)
    with transaction.atomic():
        earlier = [each for each in plans_of(user) if name in each.file_names]
        for lesson in found:
            same = next((each.document for each in earlier if each.plan == lesson.plan), None)
            shown = lesson.left_out[:_LEFT_OUT_SHOWN]
            lessons.append(
                {
                    "plan": (
                        same or start_from_import(user, lesson.plan, name, lesson.pictures)
                    ).pk,
                    "existed": same is not None,
                    "left_out": [Truncator(text).chars(500) for text in shown],
                    "left_out_count": len(lesson.left_out),
                    "pictures": lesson.pictures_left_out,
                }
            )
    return {"name": name, "lessons": lessons}
