"""The pages on which a teacher uploads a school's blank form, and confirms its mapping."""

from urllib.parse import quote

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from handrail.files import UnusableFile
from handrail.pages.viewing import signed_in
from lessonplan.engine.text import clean, fold
from lessonplan.formats.forms.labels import MAX_LABEL_LENGTH
from lessonplan.formats.forms.mapping import OWN, Box
from lessonplan.formats.preview import Drawing, Pointing, draw
from lessonplan.models import FormChoice, SchoolForm, labels
from lessonplan.services import school_forms
from lessonplan.views.mapping_form import MappingForm
from lessonplan.views.uploads import for_teachers, render_page, uploaded_file


@for_teachers
@require_http_methods(["GET", "POST"])
def forms(request: HttpRequest) -> HttpResponse:
    user, problem = signed_in(request), ""
    if request.method == "POST":
        name, content = uploaded_file(request)
        try:
            return redirect(school_forms.upload(user, name, content))
        except UnusableFile as error:
            problem = f"{name}: {error}"
    query = clean(request.GET.get("q", ""))
    used = list(FormChoice.objects.filter(user=user))
    listed = [
        (form, [labels.KINDS[choice.kind] for choice in used if choice.form_id == form.pk])
        for form in SchoolForm.open_to(user)
        if fold(query) in fold(form.name)
    ]
    return render_page(request, "forms", problem, {"forms": listed, "query": query})


def _own_form(request: HttpRequest, pk: int) -> SchoolForm:
    return get_object_or_404(SchoolForm, owner=signed_in(request), pk=pk)


def _drawing(form: SchoolForm) -> Drawing:
    marks: dict[int, str] = {}
    for number, place in enumerate(form.mapping.places, 1):
        marks[place.address] = f"{marks.get(place.address, '')} {number}".strip()
    tables = {place.address: rows for place in form.mapping.places if (rows := place.rows)}
    pointing = Pointing("mapping", _("Use this box"), tables)
    return draw(bytes(form.content), f"form{form.pk}", marks, pointing)


@for_teachers
@require_http_methods(["GET", "POST"])
def form(request: HttpRequest, pk: int) -> HttpResponse:
    school_form = _own_form(request, pk)
    answers = MappingForm(school_form, request.POST if request.method == "POST" else None)
    drawing = _drawing(school_form)
    if answers.is_valid() and "point" in request.POST:
        mapping = answers.mapping()
        # A second press finds the box already added.
        for address, text in drawing.spare.items():
            if str(address) == request.POST["point"]:
                label = text[:MAX_LABEL_LENGTH] or _("Box with no label")
                mapping.add(Box(kind="cell", address=address, label=label, field=OWN))
        school_forms.save_mapping(school_form, mapping, answers.cleaned_data["name"])
        return redirect(f"{school_form.get_absolute_url()}#at-{quote(request.POST['point'])}")
    if answers.is_valid():
        school_form.name = answers.cleaned_data["name"]
        school_form.shared = answers.cleaned_data["shared"]
        school_forms.confirm(school_form, answers.mapping(), answers.cleaned_data["kinds"])
        messages.success(request, _("%(name)s is confirmed.") % {"name": school_form.name})
        return redirect("lessonplan_forms")
    problem = _("Nothing was saved. Correct what is marked below.") if answers.errors else ""
    context = {"form": school_form, "answers": answers, "drawing": drawing}
    return render_page(request, "form", problem, context)


@for_teachers
@require_safe
def form_styles(request: HttpRequest, pk: int) -> HttpResponse:
    return HttpResponse(_drawing(_own_form(request, pk)).css, content_type="text/css")


@for_teachers
@require_POST
def delete_form(request: HttpRequest, pk: int) -> HttpResponse:
    school_form = _own_form(request, pk)
    school_form.delete()
    messages.success(request, _("%(name)s is deleted.") % {"name": school_form.name})
    return redirect("lessonplan_forms")
