"""The list of questions, and what can be done to many at once."""

from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.pages.admin_parts import admin_page
from handrail.pages.viewing import attachment
from mastery.admin.base import TaughtAdmin
from mastery.admin.question_form import QuestionForm
from mastery.engine import identity, markup
from mastery.models import Concept, Misconception, Module, Question, Serving
from mastery.models.bank import DIMENSIONS, POOLS
from mastery.services import exports

KEEP = gettext_lazy("Leave as it is")
TYPES = {
    "single": gettext_lazy("Single choice"),
    "multi": gettext_lazy("Multiple choice"),
    "truefalse": gettext_lazy("True or false"),
    "short": gettext_lazy("Short answer"),
    "numeric": gettext_lazy("Number"),
    "matching": gettext_lazy("Matching"),
    "ordering": gettext_lazy("Ordering"),
    "cloze": gettext_lazy("Gaps"),
}


class TagForm(forms.Form):
    dimension = forms.ChoiceField(
        label=gettext_lazy("Dimension"), choices={"": KEEP, **DIMENSIONS}, required=False
    )
    pool = forms.ChoiceField(
        label=gettext_lazy("Used in"), choices={"": KEEP, **POOLS}, required=False
    )

    def __init__(self, course: int, data: Any) -> None:
        super().__init__(data)
        for model in (Module, Concept, Misconception):
            self.fields[model.__name__.lower()] = forms.ModelChoiceField(
                model.objects.filter(course=course),
                label=capfirst(model._meta.verbose_name),
                required=False,
                empty_label=KEEP,
            )

    def apply(self, rows: list[Question]) -> None:
        chosen = {name: value for name, value in self.cleaned_data.items() if value}
        belief = chosen.pop("misconception", None)
        for row in rows:
            for name, value in chosen.items():
                setattr(row, name, value)
            row.tagged |= "dimension" in chosen
            if belief:
                row.item = row.item.model_copy(update={"misconception": belief.slug})
        Question.objects.bulk_update(rows, [*chosen, "tagged", "content"], batch_size=200)


@admin.register(Question)
class QuestionAdmin(TaughtAdmin):
    form = QuestionForm
    fields = [
        *("module", "stem", "picture", "answers", "variables", "hints", "miss", "explanation"),
        *("dimension", "pool", "concept", "name", "category", "cancelled"),
    ]
    list_display = ["question", "type", "dimension", "pool", "concept", "in_use"]
    list_filter = [
        *((name, admin.RelatedOnlyFieldListFilter) for name in ("module__course", "module")),
        *("pool", "dimension", "tagged", "cancelled"),
    ]
    list_select_related = ["concept"]
    search_fields = ["name", "category", "content__stem"]
    actions = ["tag", "export_gift", "export_xml"]
    change_list_template = "admin/mastery/list.html"
    change_form_template = "admin/mastery/question_form.html"

    @admin.display(description=gettext_lazy("question"))
    def question(self, row: Question) -> str:
        return markup.plain(row.item.stem)[:110]

    @admin.display(description=gettext_lazy("type"))
    def type(self, row: Question) -> str:
        return str(TYPES[row.item.type])

    @admin.display(boolean=True, description=gettext_lazy("in use"))
    def in_use(self, row: Question) -> bool:
        return not row.cancelled

    def save_model(self, request: HttpRequest, obj: Question, form: Any, change: bool) -> None:
        earlier = Question.objects.filter(pk=obj.pk).first()
        super().save_model(request, obj, form, change)
        if earlier and {"answers", "cancelled"} & set(form.changed_data) and obj.servings.exists():
            text = _("Learners have been served it. To change their marks, regrade the class.")
            messages.warning(request, text)
            for old, new in identity.rewordings(earlier.item, obj.item):
                text = _("Those who chose “%(old)s” count as having chosen “%(new)s”.")
                messages.info(request, text % {"old": old, "new": new})

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        deleted, counts, permissions, protected = super().get_deleted_objects(objs, request)
        served = Serving.objects.filter(question__in=objs)
        if learners := served.values("document").distinct().count():
            text = _(
                "The marks of learners who were served it: %(count)d. Cancel the question "
                "instead, on the class's Questions page. It then counts against nobody."
            )
            protected.append(text % {"count": learners})
        return deleted, counts, permissions, protected

    @admin.action(description=gettext_lazy("Tag the selected questions"), permissions=["change"])
    def tag(self, request: HttpRequest, rows: QuerySet[Question]) -> HttpResponse | None:
        courses = set(rows.values_list("module__course", flat=True))
        if len(courses) != 1:
            messages.error(request, _("Select the questions of one course at a time."))
            return None
        form = TagForm(courses.pop(), request.POST if "confirmed" in request.POST else None)
        if not form.is_valid():
            title = _("Questions to tag: %(count)d") % {"count": rows.count()}
            return self._ask(request, title, _("Tag them"), form=form)
        tagged = list(rows)
        form.apply(tagged)
        messages.success(request, _("Questions tagged: %(count)d.") % {"count": len(tagged)})
        return None

    @admin.action(
        description=gettext_lazy("Export the selected questions as GIFT"), permissions=["view"]
    )
    def export_gift(self, request: HttpRequest, rows: QuerySet[Question]) -> HttpResponse:
        return self._export(request, rows, "gift", "text/plain")

    @admin.action(
        description=gettext_lazy("Export the selected questions as Moodle XML"),
        permissions=["view"],
    )
    def export_xml(self, request: HttpRequest, rows: QuerySet[Question]) -> HttpResponse:
        return self._export(request, rows, "xml", "application/xml")

    def _export(
        self, request: HttpRequest, rows: QuerySet[Question], kind: str, media_type: str
    ) -> HttpResponse:
        made = exports.export(rows, kind)
        if made.left_out and "confirmed" not in request.POST:
            title = _("Questions that this format cannot hold: %(count)d")
            title %= {"count": len(made.left_out)}
            button = _("Download the other %(count)d") % {"count": made.written}
            return self._ask(request, title, button if made.written else "", problems=made.left_out)
        return attachment(made.text, f"{media_type}; charset=utf-8", f"questions.{kind}")

    def _ask(self, request: HttpRequest, title: str, button: str, **context: Any) -> HttpResponse:
        """A page that runs the same action on the same rows again, with `confirmed`."""
        names = ("action", "select_across", "_selected_action")
        carried = [(name, value) for name in names for value in request.POST.getlist(name)]
        return admin_page(
            request, Question, "confirm", title, button=button, carried=carried, **context
        )
