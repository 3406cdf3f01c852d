"""A question as a form. Its answers are the lines of Handrail's Markdown format."""

import secrets
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from mastery.admin.base import PreviewedForm, check_concept
from mastery.engine import grading, presentation, questions
from mastery.formats import markdown
from mastery.formats.entries import Entry
from mastery.models import Course, Question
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
        widget = forms.Textarea({"rows": rows, "class": "vLargeTextField"})
        super().__init__(label=label, widget=widget, help_text=help_text, required=required)

    def to_python(self, value: Any) -> str:
        return (super().to_python(value) or "").replace("\r\n", "\n")


class QuestionForm(PreviewedForm):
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
    miss = forms.CharField(
        label=_("Misconception"),
        required=False,
        help_text=_("The short name of the one behind any miss that names none of its own."),
    )
    explanation = Text(
        _("Explanation"), 2, _("The worked answer. It is shown only once the key is due.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.pk:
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
        except ValueError as error:
            raise forms.ValidationError(questions.reason(error)) from error
        self.instance.item = item
        self.instance.tagged |= "dimension" in self.changed_data
        check_concept(self, data["module"].course)
        self._check_misconceptions(item, data["module"].course)

    def _check_misconceptions(self, item: questions.Question, course: Course) -> None:
        known = set(course.misconceptions.values_list("slug", flat=True))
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
