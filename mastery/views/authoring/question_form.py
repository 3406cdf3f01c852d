"""A question as a form. Its answers are the lines of Handrail's Markdown format."""

import secrets
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from mastery.engine import grading, presentation, questions
from mastery.formats import markdown
from mastery.formats.entries import Entry
from mastery.models import Course, Question
from mastery.models.bank import DIMENSIONS
from mastery.views.authoring.forms import IllustratedForm, ModuleChoice
from mastery.views.fields import Fields, html, inline

ANSWERS = _(
    "One to a line: <code>- [x] right</code> or <code>- [ ] wrong {#misconception}</code>. "
    "For another type, start with <code>answer: short</code>, <code>answer: numeric kg</code> "
    "(then <code>- [x] 9.8 ± 1%</code>), <code>answer: matching</code> (then "
    "<code>- [x] prompt -&gt; match</code>) or <code>answer: ordering</code> (then "
    "<code>1. first</code>). Start each gap's answers with <code>answer: gap short</code>, "
    "<code>gap single</code> or <code>gap numeric</code>."
)


class Text(forms.CharField):
    def __init__(
        self, label: StrOrPromise, rows: int, help_text: StrOrPromise, *, required: bool = False
    ) -> None:
        widget = forms.Textarea({"rows": rows})
        super().__init__(label=label, widget=widget, help_text=help_text, required=required)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class QuestionForm(IllustratedForm):
    illustrated = "stem"
    stem = Text(_("Stem"), 4, _("Markdown, with maths as $x^2$ and gaps as [[1]]."), required=True)
    answers = Text(_("Answers"), 7, ANSWERS, required=True)
    variables = Text(
        _("Variables"),
        2,
        _("For fresh numbers: <code>m = 2..9 step 0.5</code>. Show one as {{m}}."),
    )
    hints = Text(
        _("Hints"), 2, _("One to a line, gentlest first. Indent a line to continue a hint.")
    )
    miss = forms.ChoiceField(
        label=_("Misconception"),
        required=False,
        help_text=_("The one behind any miss that names none of its own."),
    )
    explanation = Text(
        _("Explanation"), 2, _("The worked answer. It is shown only once the key is due.")
    )

    dimension = forms.ChoiceField(label=_("Dimension"), choices=DIMENSIONS)

    class Meta:
        model = Question
        fields = [
            *("stem", "picture", "answers", "hints", "explanation", "miss", "variables"),
            *("module", "pool", "dimension", "concept", "name", "category", "cancelled"),
        ]
        field_classes = {"module": ModuleChoice}

    def __init__(self, course: Course, *args: Any, **kwargs: Any) -> None:
        super().__init__(course, *args, **kwargs)
        self.misconceptions = dict(course.misconceptions.values_list("slug", "name"))
        self._offer("miss", {"": _("None"), **self.misconceptions})
        if not self.instance.tagged:
            self._offer("dimension", {"": _("Not chosen yet"), **DIMENSIONS})
            self.initial = {**self.initial, "dimension": ""}
        if self.instance.content:
            item = self.instance.item
            self.initial = {
                **self.initial,
                "stem": item.stem,
                "answers": markdown.write_answers(item.body),
                "variables": markdown.write_variables(item.variables),
                "hints": markdown.write_hints(item.hints),
                "miss": item.misconception,
                "explanation": item.explanation,
            }

    def _offer(self, name: str, choices: dict[str, Any]) -> None:
        field = self.fields[name]
        assert isinstance(field, forms.ChoiceField)
        field.choices, field.required = choices, False

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        try:
            item = questions.Question(
                stem=data["stem"],
                body=markdown.read_answers(data["answers"], Entry("")),
                variables=markdown.read_variables(data["variables"]),
                hints=markdown.read_hints(data["hints"]),
                misconception=data["miss"],
                explanation=data["explanation"],
            )
            grading.check_answerable(item)
        except ValueError as error:
            raise forms.ValidationError(questions.reason(error)) from error
        except ArithmeticError as error:
            raise forms.ValidationError(_("A number is too large.")) from error
        self.instance.item = item
        self.instance.tagged = bool(data["dimension"])
        data["dimension"] = data["dimension"] or self.instance.dimension
        self._check_misconceptions(item, self.course)

    def _check_misconceptions(self, item: questions.Question, course: Course) -> None:
        known = set(self.misconceptions)
        if unknown := ", ".join(sorted(item.misconceptions() - known)):
            have = ", ".join(sorted(known)) or _("none yet")
            fault = _(
                "%(course)s has no misconception named %(name)s. Add it, or use one of: %(known)s."
            )
            self.add_error(None, fault % {"course": course, "name": unknown, "known": have})

    def preview(self) -> dict[str, Any] | None:
        """One variant, with its key, hints and explanation."""
        row: Question = self.instance
        if not row.content:
            return None
        seed = secrets.token_hex(8)
        return {
            "fields": Fields(presentation.serve(row.item, seed)),
            "key": [inline(each) for each in grading.key(row.item, seed)],
            "hints": [inline(each) for each in presentation.hints(row.item, seed)],
            "explanation": html(presentation.explanation(row.item, seed)),
        }
