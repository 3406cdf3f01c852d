"""Exporting a plan. A worker makes the file only once the plan meets the school's conditions."""

import re
from collections.abc import Iterator, Sequence
from typing import Annotated

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, untrusted
from lessonplan.engine.record import Kind, LessonPlan
from lessonplan.engine.text import file_name
from lessonplan.formats.forms.mapping import Unplaced
from lessonplan.models import Export, Submission
from lessonplan.replies import form_labels, unreviewed
from lessonplan.replies.plan_text import mistimed
from lessonplan.replies.readiness import ready_plan
from lessonplan.replies.submissions import approval_box
from lessonplan.services import school_forms, submissions
from lessonplan.state import PlanState
from lessonplan.tasks import ExportRequest, Format, make_file
from lessonplan.workbench import EVERYONE, lessonplan

_KIND_IN_A_NAME = {"brief": "약안", "detailed": "세안"}
_PRIVATE_USE = re.compile("[\ue000-\uf8ff\U000f0000-\U0010ffff]")


class WhichKind(Input):
    kind: Annotated[
        Kind | None,
        Field(description="brief (약안) or detailed (세안). By default, the plan's own."),
    ] = None


class Exported(BaseModel):
    ready: bool = True
    id: int
    filename: str
    kind: Kind
    form: str | None
    """The school form's name; null for the built-in one."""
    url: str
    preview_url: str | None
    unplaced: list[Unplaced]
    minutes: int
    period_minutes: int
    unreviewed: int
    """How many of the agent's changes in it the teacher has neither kept nor reverted."""


@lessonplan.action(gettext_lazy("Preview the file"), writes=False, roles=EVERYONE, untrusted=True)
def export_hwpx_preview(call: Call[PlanState], args: WhichKind) -> Answer[Exported]:
    """Make the HWPX file, on the school's form if one is chosen, and show it on the teacher's
    page. Lists any value for which the form has no box."""
    plan = ready_plan(call, args.kind)
    file = _export(call, plan, "hwpx", draft=bool(call.state.unreviewed_in(plan.kind)))
    head = _("The preview of %(name)s is on the page, and at %(url)s")
    head %= {"name": untrusted(file.filename), "url": file.preview_url}
    arguments = args.model_dump(exclude_none=True)
    step = Next(tool="export_hwpx", arguments=arguments, why=_("Get the file to hand in."))
    return _answer(head, plan, file, steps=[step])


@lessonplan.action(
    gettext_lazy("Download HWPX"), writes=False, approval=True, roles=EVERYONE, untrusted=True
)
def export_hwpx(call: Call[PlanState], args: WhichKind) -> Answer[Exported]:
    """Make the HWPX file to hand in, on the school's form if one is chosen, and give its address.
    The address works with the member's session or bearer token. Unreviewed lines need the
    teacher's approval."""
    return _hand_in(call, args.kind, "hwpx")


@lessonplan.action(
    gettext_lazy("Download DOCX"), writes=False, approval=True, roles=EVERYONE, untrusted=True
)
def export_docx(call: Call[PlanState], args: WhichKind) -> Answer[Exported]:
    """Make a Word file, always on the built-in form, and give its address. Unreviewed lines need
    the teacher's approval."""
    return _hand_in(call, args.kind, "docx")


@lessonplan.action(
    gettext_lazy("Download PDF"), writes=False, approval=True, roles=EVERYONE, untrusted=True
)
def export_pdf(call: Call[PlanState], args: WhichKind) -> Answer[Exported]:
    """Make a PDF with its fonts embedded, always on the built-in form, and give its address.
    Unreviewed lines need the teacher's approval."""
    return _hand_in(call, args.kind, "pdf")


def _hand_in(call: Call[PlanState], kind: Kind | None, format: Format) -> Answer[Exported]:
    plan = ready_plan(call, kind)
    if changes := unreviewed.sentences(call, plan.kind):
        call.confirm(_("Export the plan with changes that have not been reviewed"), changes)
    file = _export(call, plan, format)
    head = _("%(name)s is ready. Download it from %(url)s")
    notes = [approval_box(call, _decisions(call, plan))]
    if format == "pdf":
        notes += _pdf_notes(call, plan)
    return _answer(head % {"name": untrusted(file.filename), "url": file.url}, plan, file, notes)


def _pdf_notes(call: Call[PlanState], plan: LessonPlan) -> Iterator[str]:
    if plan.kind in school_forms.chosen(call):
        yield _(
            "The PDF is on the built-in form, so it does not look like your school's. For a PDF "
            "on the school's form, open the HWPX file in Hancom Office and save it as PDF."
        )
    if _PRIVATE_USE.search(plan.model_dump_json()):
        yield _("The plan has symbols that only Hancom's fonts hold. The PDF shows boxes there.")


def _decisions(call: Call[PlanState], plan: LessonPlan) -> list[Submission]:
    rows = call.cached(submissions.of_plan)
    return submissions.decisions(rows, submissions.digest_of(call, plan)) if rows else []


def request_for(
    call: Call[PlanState], plan: LessonPlan, format: Format, *, draft: bool = False
) -> ExportRequest:
    about = _KIND_IN_A_NAME[plan.kind] + (Export.DRAFT if draft else "")
    name = f"{file_name(call.document.title)} ({about})".strip()
    request = ExportRequest(plan=plan, name=name, format=format)
    if format == "hwpx" and (form := school_forms.for_export(call, plan.kind)):
        request.form, request.form_as_of = form.pk, form.updated_at
    return request


def _export(
    call: Call[PlanState], plan: LessonPlan, format: Format, *, draft: bool = False
) -> Exported:
    request = request_for(call, plan, format, draft=draft)
    request.decisions = [each.pk for each in _decisions(call, plan)]
    export = Export.objects.defer("content").get(pk=call.compute(make_file, request).export)
    preview = reverse("lessonplan_preview", args=[call.document.pk, export.pk])
    return Exported(
        id=export.pk,
        filename=export.name,
        kind=plan.kind,
        form=export.form_name or None,
        url=settings.SITE_URL + export.get_absolute_url(),
        preview_url=settings.SITE_URL + preview if format == "hwpx" else None,
        unplaced=export.unplaced,
        minutes=plan.minutes,
        period_minutes=plan.period_minutes,
        unreviewed=call.state.unreviewed_in(plan.kind),
    )


def _answer(
    head: str,
    plan: LessonPlan,
    file: Exported,
    notes: Sequence[str] = (),
    steps: Sequence[Next] = (),
) -> Answer[Exported]:
    form = untrusted(file.form) if file.form else form_labels.BUILT_IN
    lines = [mistimed(plan), head, _("Form: %(form)s") % {"form": form}]
    message = [mistimed(plan), _("%(name)s is ready.") % {"name": file.filename}]
    if fields := dict.fromkeys(str(form_labels.FIELDS[value.field]) for value in file.unplaced):
        missing = _("The form has no box for these, so tell the teacher that the file lacks them:")
        lines.append(f"{missing} {', '.join(fields)}")
        missing = _("The form has no box for these, so they are not in the file:")
        message.append(f"{missing} {', '.join(fields)}")
    text, shown = ("\n".join(filter(None, [*each, *notes])) for each in (lines, message))
    return Answer(text, file, steps, message=shown)
