"""Courses, their modules and lessons, and their concepts and misconceptions."""

from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html_join
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN
from handrail.pages.admin_parts import admin_page
from handrail.pages.viewing import signed_in
from mastery.admin.base import PreviewedForm, TaughtAdmin, check_concept, taught
from mastery.admin.uploads import upload
from mastery.engine import markup
from mastery.models import Concept, Course, Lesson, Misconception, Module, Serving
from mastery.services import banks
from mastery.views.fields import html

RELATED = admin.RelatedOnlyFieldListFilter


@admin.register(Course)
class CourseAdmin(TaughtAdmin):
    list_display = ["title", "contents"]
    prepopulated_fields = {"slug": ["title"]}
    filter_horizontal = ["teachers"]
    change_list_template = "admin/mastery/list.html"

    @admin.display(description=gettext_lazy("contents"))
    def contents(self, course: Course) -> str:
        def listed(model: str, lookup: str) -> str:
            return f"{reverse(f'admin:mastery_{model}_changelist')}?{lookup}__id__exact={course.pk}"

        links = [
            (listed("module", "course"), _("Modules")),
            (listed("lesson", "module__course"), _("Lessons")),
            (listed("misconception", "course"), _("Misconceptions")),
            (listed("question", "module__course"), _("Questions")),
            (reverse("admin:mastery_check", args=[course.pk]), _("Bank check")),
        ]
        return format_html_join(" · ", '<a href="{}">{}</a>', links)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        return {"teachers": [request.user.pk]}

    def formfield_for_manytomany(self, db_field: Any, request: HttpRequest, **kwargs: Any) -> Any:
        staff = User.objects.filter(Q(groups__name__in=["teacher", ADMIN]) | Q(is_superuser=True))
        kwargs["queryset"] = staff.distinct()
        return super().formfield_for_manytomany(db_field, request, **kwargs)

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        return [
            path("import/", guarded(upload), name="mastery_import"),
            path("<int:pk>/check/", guarded(self.check_view), name="mastery_check"),
            *super().get_urls(),
        ]

    def check_view(self, request: HttpRequest, pk: int) -> HttpResponse:
        course = get_object_or_404(banks.courses_of(signed_in(request)), pk=pk)
        title = _("Bank check: %(course)s") % {"course": course}
        return admin_page(
            request, Course, "check", title, course=course, report=banks.check_course(course)
        )


class PartForm(forms.ModelForm[Any]):
    """A module, a concept or a misconception."""

    def clean(self) -> None:
        course = self.instance.course if self.instance.pk else self.cleaned_data.get("course")
        if not course:
            return
        check_concept(self, course)
        anchor = self.cleaned_data.get("anchor")
        if anchor and anchor not in course.paragraphs():
            self.add_error("anchor", _("Choose a paragraph of %(course)s.") % {"course": course})


@admin.register(Module)
class ModuleAdmin(TaughtAdmin):
    form = PartForm
    fixed = ["course", "slug"]
    list_display = ["title", "course", "position", "sittings"]
    list_filter = [("course", RELATED)]
    prepopulated_fields = {"slug": ["title"]}

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        served = Serving.objects.filter(question__module__in=objs)
        if learners := served.values("document").distinct().count():
            text = _("Records of learners who have worked on it: %(count)d")
            protected.append(text % {"count": learners})
        return deleted, counts, permissions, protected


class ConceptAdmin(TaughtAdmin):
    form = PartForm
    fixed = ["course", "slug"]
    list_display = ["name", "slug", "anchor", "course"]
    list_filter = [("course", RELATED)]
    search_fields = ["name", "slug"]
    prepopulated_fields = {"slug": ["name"]}

    def get_form(self, request: HttpRequest, obj: Any = None, *args: Any, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, *args, **kwargs)
        courses = [obj.course] if obj else taught(request, Course)
        choices = [("", _("None")), *((course.title, _anchors(course)) for course in courses)]
        form.base_fields["anchor"].widget = forms.Select(choices=choices)
        return form


admin.site.register([Concept, Misconception], ConceptAdmin)


def _anchors(course: Course) -> list[tuple[str, str]]:
    return [
        (anchor, f"{lesson}: {markup.plain(paragraph.text)[:70]}")
        for anchor, (lesson, paragraph) in course.paragraphs().items()
    ]


class LessonForm(PreviewedForm):
    illustrated = "body"

    def clean(self) -> None:
        if self.errors:
            return
        module, body = self.cleaned_data["module"], self.cleaned_data["body"]
        slug = self.cleaned_data["slug"]
        others = Lesson.objects.filter(module__course=module.course).exclude(pk=self.instance.pk)
        taken = {each.anchor for lesson in others for each in lesson.paragraphs()}
        for paragraph in markup.paragraphs(body, slug):
            if paragraph.anchor in taken:
                fault = _(
                    "Two paragraphs of this course are named “%(name)s”. "
                    "Rename one, or change the lesson's short name."
                )
                self.add_error(None, fault % {"name": paragraph.anchor})
            taken.add(paragraph.anchor)

    def preview(self) -> list[tuple[str, str]]:
        return [(each.anchor, html(each.text)) for each in self.instance.paragraphs()]


@admin.register(Lesson)
class LessonAdmin(TaughtAdmin):
    form = LessonForm
    list_display = ["title", "module", "position"]
    list_filter = [("module__course", RELATED)]
    search_fields = ["title", "body"]
    prepopulated_fields = {"slug": ["title"]}
    change_form_template = "admin/mastery/lesson_form.html"
