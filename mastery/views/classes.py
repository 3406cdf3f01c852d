"""Starting a class, reading its progress, and trying it as a learner."""

from collections.abc import Container
from typing import Any

from django import forms
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from handrail.accounts.models import User
from handrail.pages.viewing import private_page, signed_in
from mastery.engine import labels
from mastery.models import Classroom, Module
from mastery.replies import learner_model
from mastery.services import enrolling, reports, roll
from mastery.services.banks import courses_of
from mastery.services.syllabus import Syllabus
from mastery.views.class_pages import (
    chosen_module,
    classroom_for,
    own_classroom,
    page_of,
    render_class,
)


class NewClass(forms.ModelForm[Classroom]):
    class Meta:
        model = Classroom
        fields = ["title", "course"]

    def __init__(self, teacher: User, data: Any) -> None:
        super().__init__(data, instance=Classroom(teacher=teacher), label_suffix="")
        self.fields["course"] = forms.ModelChoiceField(courses_of(teacher), label=_("Course"))


@login_required
@require_http_methods(["GET", "POST"])
def new_class(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not user.has_role("teacher"):
        raise PermissionDenied(_("A teacher starts a class. Ask yours for an invitation to one."))
    form = NewClass(user, request.POST if request.method == "POST" else None)
    form.initial = {**form.initial, "course": request.GET.get("course")}
    if form.is_valid():
        return redirect("mastery:people", form.save().pk)
    return render(request, "mastery/class/new.html", {"form": form})


@private_page
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = classroom_for(request, pk)
    syllabus = Syllabus(classroom.course)
    context: dict[str, Any] = {"tab": "progress", "modules": syllabus.modules}
    if module := chosen_module(request, syllabus.modules):
        overall = module.gate_rule.overall
        context |= {
            "module": module,
            "dimensions": [] if overall else syllabus.dimensions(module).values(),
            "untagged": learner_model.untagged_notice(syllabus, module),
            "is_arbitrary": syllabus.is_untagged(module) and not syllabus.by_topic(module),
            "short_exam_notice": learner_model.short_exam_notice(syllabus, module),
            **_figures(request, classroom, module),
        }
    return render_class(request, classroom, "mastery/class/progress.html", context)


def _figures(request: HttpRequest, classroom: Classroom, module: Module) -> dict[str, Any]:
    report, everyone = reports.progress(classroom), roll.expected(classroom)
    figures, section = report.figures, request.GET.get("section", "")
    listed = [each for each in everyone if section in ("", each.section)]
    page, common = page_of(request, listed), figures.commonest.get(module.pk, [])
    among: dict[str, Container[int]] = {
        "joined": figures.troubles,
        "not joined": enrolling.unreached(classroom),
    }
    stuck = [
        (each, figures.troubles.get(each.pk, []) if each.status == "joined" else [])
        for each in listed
        if each.status == "record deleted" or each.pk in among[each.status]
    ]
    return {
        "report": report,
        "is_empty": not everyone,
        "sections": sorted({each.section for each in everyone} - {""}),
        "gates": [(labels.gate(name), n) for name, n in figures.gates.get(module.pk, {}).items()],
        "page": page,
        "rows": [
            (each, figures.result(each.pk, module.pk) if each.status == "joined" else None)
            for each in page
        ],
        "not_joined": sum(each.status == "not joined" for each in listed),
        "stuck": page_of(request, stuck, "stuck"),
        "commonest": [each for each in common if not each.belief.is_topic][:10],
        "topics": [each for each in common if each.belief.is_topic][:10],
    }


@login_required
@require_POST
def try_out(request: HttpRequest, pk: int) -> HttpResponse:
    """The teacher takes their own course, as a learner does."""
    classroom = own_classroom(request, pk)
    mine = classroom.teacher.enrolments.filter(course=classroom.course).first()
    return redirect(enrolling.enrol(mine.classroom if mine else classroom, classroom.teacher))
