"""How a class's questions fared, and mending the marks of a bad one."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from handrail.pages.viewing import private_page
from mastery.engine import grading, markup
from mastery.models import Question, Serving
from mastery.services import answers, class_regrades, delivery, item_analysis, reports, roll
from mastery.services.banks import courses_of
from mastery.views.class_pages import (
    PAGE_SIZE,
    classroom_for,
    own_classroom,
    page_of,
    render_class,
    run,
)
from mastery.views.fields import html

NAMES_SHOWN = 5


@private_page
def questions(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = classroom_for(request, pk)
    report, modules = reports.questions(classroom), list(classroom.course.modules.all())
    items = report.figures.items
    module = next((each for each in modules if each.slug == request.GET.get("module")), None)
    page = page_of(request, [each for each in items if not module or each.module == module.pk])
    bank = Question.objects.defer("content", "imported").in_bulk([e.question for e in page])
    changing = roll.enrolled(classroom) if any(each.changes for each in page) else []
    rows = [
        (
            each,
            bank.get(each.question),
            [(e.label, each.changes[e.pk]) for e in changing if e.pk in each.changes][:NAMES_SHOWN],
            max(0, len(each.changes) - NAMES_SHOWN),
        )
        for each in page
    ]
    context = {
        "tab": "questions",
        "report": report,
        "modules": modules,
        "module": module,
        "page": page,
        "rows": rows,
        "stale": sum(each.stale for each in items),
        "unfit": sum(each.unfit for each in items),
        "regrades": class_regrades.summary(classroom),
    }
    return render_class(request, classroom, "mastery/class/questions.html", context)


@private_page
def question(request: HttpRequest, pk: int, question: int) -> HttpResponse:
    classroom = classroom_for(request, pk)
    row = get_object_or_404(Question, pk=question, module__course=classroom.course_id)
    report = reports.questions(classroom)
    learners = {each.pk: each for each in roll.enrolled(classroom) if each.status == "joined"}
    served = row.servings.filter(document__enrolment__classroom=classroom).exclude(responses=[])
    whose = served.order_by("-pk").values_list("pk", "document__enrolment")
    page = page_of(request, [each for each in whose if each[1] in learners])
    servings = row.servings.in_bulk([serving for serving, _enrolment in page])
    stats = next((each for each in report.figures.items if each.question == row.pk), None)
    missed = [e.label for e in learners.values() if stats and e.pk in stats.missed_on_paper]
    context = {
        "tab": "questions",
        "report": report,
        "question": row,
        "missed": missed[:PAGE_SIZE],
        "others": len(missed[PAGE_SIZE:]),
        "stem": html(row.item.stem),
        "key": markup.plain("; ".join(grading.key(row.item))),
        "stats": stats,
        "page": page,
        "answers": [(learners[who], *_first_try(servings[serving])) for serving, who in page],
    }
    return render_class(request, classroom, "mastery/class/question.html", context)


def _first_try(row: Serving) -> tuple[str | None, bool | None]:
    """What was given, and whether today's key takes it. None if that key does not fit it."""
    grade = delivery.by_todays_key(row, row.responses[0])
    return answers.given(row, 0), grade.right if grade else None


@login_required
@require_POST
def regrade(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = own_classroom(request, pk)
    if request.POST.get("bank") in (None, reports.bank_digest(classroom.course)):
        run(request, classroom, "regrade_class")
    else:
        messages.error(request, _("The bank changed again, so no mark did. Look at the new count."))
    return redirect("mastery:questions", pk)


@login_required
@require_POST
def cancel(request: HttpRequest, pk: int, question: int) -> HttpResponse:
    classroom = own_classroom(request, pk)
    course = get_object_or_404(courses_of(classroom.teacher), pk=classroom.course_id)
    row = get_object_or_404(Question, pk=question, module__course=course)
    run(request, classroom, "cancel_question", question=row.pk, restore="restore" in request.POST)
    return redirect("mastery:questions", pk)


@login_required
@require_POST
def same_option(request: HttpRequest, pk: int, serving: int, place: int) -> HttpResponse:
    """The teacher says that a new option is one that was served, in other words."""
    classroom = own_classroom(request, pk)
    course = get_object_or_404(courses_of(classroom.teacher), pk=classroom.course_id)
    row = get_object_or_404(Serving, pk=serving, question__module__course=course)
    old, new = (request.POST.get(name, "").replace("\r\n", "\n") for name in ("old", "new"))
    if not item_analysis.pair(row, place, old, new):
        messages.error(request, _("The question has changed since. Look at it again."))
    return redirect("mastery:questions", pk)
