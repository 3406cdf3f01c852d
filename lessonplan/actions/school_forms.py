"""Which form a teacher's plans are exported into."""

from typing import Annotated

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Next, Refusal, untrusted
from lessonplan.engine.record import Kind
from lessonplan.models import SchoolForm, labels
from lessonplan.replies import form_labels
from lessonplan.services import school_forms
from lessonplan.state import PlanState
from lessonplan.workbench import EVERYONE, lessonplan

BUILT_IN = 0
_SHOWN = 12


class WhichForm(Input):
    form: Annotated[int, Field(ge=0, description="The form's id; 0 is the built-in form.")]


class ShownForm(BaseModel):
    id: int
    name: str


class Forms(BaseModel):
    kind: Kind
    chosen: int
    forms: list[ShownForm]


@lessonplan.action(gettext_lazy("List the forms"), writes=False, roles=EVERYONE, untrusted=True)
def list_forms(call: Call[PlanState], args: Input) -> Answer[Forms]:
    """The forms that a plan can be exported into, and the one that is chosen for its kind."""
    return _forms(call, school_forms.usable(call.user))


@lessonplan.action(gettext_lazy("Choose the form"), writes=True, roles=EVERYONE, untrusted=True)
def choose_form(call: Call[PlanState], args: WhichForm) -> Answer[Forms]:
    """Choose the form for this plan, and for all your plans of its kind. Only its author can."""
    if not school_forms.is_author(call):
        reason = _("A plan goes into its author's form, whoever exports it.")
        remedy = _("To use another form, copy the plan.")
        raise Refusal.of("form", reason, remedy)
    usable = school_forms.usable(call.user)
    forms = {BUILT_IN: None} | {form.pk: form for form in usable}
    if args.form not in forms:
        reason = _("There is no confirmed form %(id)d that you can use.") % {"id": args.form}
        remedy = _("These can be used: %(ids)s.") % {"ids": ", ".join(map(str, forms))}
        message = _("That form can no longer be used. Choose another.")
        raise Invalid.of(
            "form", reason, remedy, message=message, field="form", next=[Next(tool="list_forms")]
        )
    school_forms.choose(call.user, call.state.kind, forms[args.form])
    call.reconsider()
    return _forms(call, usable)


def _forms(call: Call[PlanState], usable: list[SchoolForm]) -> Answer[Forms]:
    kind = call.state.kind
    chosen = school_forms.chosen(call).get(kind)
    forms = [ShownForm(id=form.pk, name=form.name) for form in usable]
    name = untrusted(chosen.name[:40]) if chosen else form_labels.BUILT_IN
    lines = [
        _("%(kind)s: exported into %(form)s.") % {"kind": labels.KINDS[kind], "form": name},
        f"- {BUILT_IN}: {form_labels.BUILT_IN}",
        *(f"- {form.id}: {untrusted(form.name[:40])}" for form in forms[:_SHOWN]),
        *([_("And %(count)d more.") % {"count": len(forms) - _SHOWN}] if forms[_SHOWN:] else []),
        _("A teacher can add the school's own form at %(url)s")
        % {"url": settings.SITE_URL + reverse("lessonplan_forms")},
    ]
    forms.insert(0, ShownForm(id=BUILT_IN, name=str(form_labels.BUILT_IN)))
    return Answer(
        "\n".join(lines), Forms(kind=kind, chosen=chosen.pk if chosen else 0, forms=forms)
    )
