"""The teacher's pages: starting a class, reading it, and acting on all its records at once."""

from collections.abc import Iterable
from typing import Any

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST

from handrail.accounts.models import Invitation, User
from handrail.actions import Status, perform
from handrail.pages.viewing import private_form, private_page, signed_in
from mastery.models import Classroom, Enrolment, Question, Serving
from mastery.replies import learner_model
from mastery.replies.learner_model import short_exam_notice
from mastery.services import enrolling, item_analysis
from mastery.services.banks import courses_of
from mastery.services.gradebook import Gradebook
from mastery.workbench import TEACHER

MAX_INVITED = 300


class NewClass(forms.ModelForm[Classroom]):
    class Meta:
        model = Classroom
        fields = ["title", "course"]

    def __init__(self, teacher: User, data: Any) -> None:
        super().__init__(data, instance=Classroom(teacher=teacher), label_suffix="")
        self.fields["course"] = forms.ModelChoiceField(courses_of(teacher), label=_("Course"))


class Invite(forms.Form):
    names = forms.CharField(
        label=gettext_lazy("Learners, one to a line"),
        label_suffix="",
        widget=forms.Textarea({"rows": 4}),
    )

    def clean_names(self) -> list[str]:
        names = [line.strip() for line in self.cleaned_data["names"].splitlines() if line.strip()]
        if len(names) > MAX_INVITED or any(len(name) > 100 for name in names):
            text = _("Give at most %(count)d names of 100 characters.")
            raise forms.ValidationError(text % {"count": MAX_INVITED})
        return names


@login_required
@require_http_methods(["GET", "POST"])
def new_class(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    if not user.has_role("teacher"):
        raise PermissionDenied(_("A teacher starts a class. Ask yours for an invitation to one."))
    form = NewClass(user, request.POST if request.method == "POST" else None)
    if form.is_valid():
        return redirect("mastery:people", form.save().pk)
    return render(request, "mastery/class/new.html", {"form": form})


@private_page
def progress(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = own_classroom(request, pk)
    gradebook = Gradebook(classroom, timezone.now())
    modules = gradebook.syllabus.modules
    module = next((each for each in modules if each.slug == request.GET.get("module")), None)
    context: dict[str, Any] = {"classroom": classroom, "tab": "progress", "modules": modules}
    if module := module or next(iter(modules), None):
        common = gradebook.commonest(module)
        context |= {
            "module": module,
            "dimensions": gradebook.syllabus.dimensions(module).values(),
            "untagged": learner_model.untagged_notice(gradebook.syllabus, module)
            if gradebook.syllabus.is_untagged(module)
            else "",
            "short_exam_notice": short_exam_notice(gradebook.syllabus, module),
            "absent": gradebook.absent,
            "rows": gradebook.heat_map(module),
            "commonest": [each for each in common if not each.belief.is_topic][:10],
            "topics": [each for each in common if each.belief.is_topic][:10],
            "stuck": gradebook.stuck(),
        }
    return render(request, "mastery/class/progress.html", context)


@private_page
def questions(request: HttpRequest, pk: int) -> HttpResponse:
    gradebook = Gradebook(own_classroom(request, pk), timezone.now())
    found = item_analysis.item_stats(gradebook)
    context = {
        "classroom": gradebook.classroom,
        "tab": "questions",
        "item_stats": found,
        "stale": sum(each.stale for each in found),
        "unfit": sum(each.unfit for each in found),
        "may_edit": gradebook.classroom.course in courses_of(signed_in(request)),
    }
    return render(request, "mastery/class/questions.html", context)


@login_required
@require_POST
def regrade(request: HttpRequest, pk: int) -> HttpResponse:
    _regrade(request, own_classroom(request, pk).enrolments.all())
    return redirect("mastery:questions", pk)


@login_required
@require_POST
def cancel(request: HttpRequest, pk: int, question: int) -> HttpResponse:
    """Cancel a question, or restore it, and regrade each of this teacher's classes that uses it."""
    classroom = own_classroom(request, pk)
    course = get_object_or_404(courses_of(classroom.teacher), pk=classroom.course_id)
    row = get_object_or_404(Question, pk=question, module__course=course)
    row.cancelled = "restore" not in request.POST
    row.save(update_fields=["cancelled"])
    served = Enrolment.objects.filter(classroom__teacher=classroom.teacher)
    _regrade(request, served.filter(document__servings__question=row).distinct())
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


@private_form
def people(request: HttpRequest, pk: int) -> HttpResponse:
    classroom = own_classroom(request, pk)
    form = Invite(request.POST if request.method == "POST" else None)
    names = form.cleaned_data["names"] if form.is_valid() else []
    context = {
        "classroom": classroom,
        "tab": "people",
        "links": [(name, enrolling.invite(classroom, name)) for name in names],
        "form": Invite() if names else form,
        "waiting": enrolling.absent(classroom),
        "now": timezone.now(),
        "enrolments": classroom.enrolments.learners().select_related("user", "document"),
        "present": set(enrolling.present(classroom).values_list("pk", flat=True)),
    }
    return render(request, "mastery/class/people.html", context)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int, invitation: int) -> HttpResponse:
    classroom = own_classroom(request, pk)
    if Invitation.objects.filter(seat__classroom=classroom, pk=invitation).revoke():
        messages.success(request, _("That link no longer works."))
    return redirect("mastery:people", pk)


@login_required
@require_POST
def remove(request: HttpRequest, pk: int, enrolment: int) -> HttpResponse:
    row = get_object_or_404(own_classroom(request, pk).enrolments, pk=enrolment)
    enrolling.remove(row)
    text = _("%(name)s was removed. A new invitation brings their record back.")
    messages.success(request, text % {"name": row})
    return redirect("mastery:people", pk)


@login_required
@require_POST
def try_out(request: HttpRequest, pk: int) -> HttpResponse:
    """The teacher takes their own course, as a learner does."""
    classroom = own_classroom(request, pk)
    mine = classroom.teacher.enrolments.filter(course=classroom.course).first()
    return redirect(enrolling.enrol(mine.classroom if mine else classroom, classroom.teacher))


def _regrade(request: HttpRequest, enrolments: Iterable[Enrolment]) -> None:
    teacher, changed = signed_in(request), []
    for document in (each.document for each in enrolments if each.document):
        # A teacher who tries their own course is only a learner in that record.
        if document.members.filter(user=teacher, role=TEACHER).exists():
            reply = perform(teacher, document, "regrade_record")
            if reply.status == Status.OK and reply.data:
                changed.append(reply.data["changed"])
            else:
                text = _("The record of %(name)s could not be regraded.")
                messages.error(request, text % {"name": document.enrolment})
    learners = sum(map(bool, changed))
    text = _("Marks changed: %(marks)d. Learners affected: %(learners)d.")
    messages.success(request, text % {"marks": sum(changed), "learners": learners})


def own_classroom(request: HttpRequest, pk: int) -> Classroom:
    classroom = get_object_or_404(signed_in(request).classrooms.select_related("course"), pk=pk)
    if classroom.archived and request.method == "POST":
        raise PermissionDenied(_("This class is archived, so it can be read but not changed."))
    return classroom
