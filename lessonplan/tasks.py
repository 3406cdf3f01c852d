"""The jobs that make a plan's files, and store them."""

from collections.abc import Callable
from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from handrail.actions import Running
from handrail.jobs.background import background_task
from lessonplan.engine.record import LessonPlan, Signature
from lessonplan.formats.forms.mapping import Unplaced
from lessonplan.formats.unit_form import unit_blocks
from lessonplan.models import Export, SchoolForm, Submission, UnitExport
from lessonplan.services import pictures, submissions
from lessonplan.workbench import lessonplan

Format = Literal["hwpx", "docx", "pdf"]
KEPT_FOR_EACH_PLAN = 20


class ExportRequest(BaseModel):
    plan: LessonPlan
    name: str
    format: Format
    form: int | None = None
    form_as_of: datetime | None = None
    decisions: list[int] = []
    """The submissions whose decisions the 결재란 records. Names stay out of the job's row."""
    awaiting: str = ""
    """The heading of a blank column, for the reviewer to whom the file goes."""
    revision: int = 4
    """Increase it when the writers' output changes, so that stored files are made again."""


class ExportResult(BaseModel):
    export: int


@lessonplan.task("quick")
def make_file(request: ExportRequest, job: Running) -> ExportResult:
    exports = Export.objects.filter(document=job.document_id).defer("content")
    digest = make_file.digest(request)
    if export := exports.filter(digest=digest).first():
        export.save(update_fields=["used_at"])
        return ExportResult(export=export.pk)

    # If the form was deleted meanwhile, the action runs again and ignores this result.
    form = SchoolForm.objects.filter(pk=request.form).first() if request.form else None
    content, unplaced = _write(request, form, job.document_id)
    export, _ = exports.get_or_create(
        document_id=job.document_id,
        digest=digest,
        defaults={
            "name": f"{request.name}.{request.format}",
            "format": request.format,
            "form_name": form.name if form else "",
            "content": content,
            "unplaced": [value.model_dump() for value in unplaced],
        },
    )
    old = exports.order_by("-used_at").values_list("pk", flat=True)[KEPT_FOR_EACH_PLAN:]
    exports.filter(pk__in=list(old)).delete()
    return ExportResult(export=export.pk)


@background_task("lessonplan.sign_submission", "quick")
def sign_submission(submission_id: int, cancelled: Callable[[], bool]) -> None:
    """Make the submitted version again, with the decisions so far in its 결재란."""
    found = Submission.objects.filter(pk=submission_id)
    if (row := found.first()) is None:
        return
    request = ExportRequest.model_validate_json(row.request)
    so_far = Submission.objects.filter(document=row.document_id, decided_at__lte=row.decided_at)
    decided = submissions.decisions(so_far.defer(*Submission.FILES), row.digest)
    request.decisions, request.awaiting = [each.pk for each in decided], ""
    form = None
    if row.form_mapping:
        form = SchoolForm(content=row.form_content, stored_mapping=row.form_mapping)
    hwpx, _ = _write(request, form, row.document_id)
    pdf, _ = _write(request.model_copy(update={"format": "pdf"}), None, row.document_id)
    found.update(signed_hwpx=hwpx, signed_pdf=pdf)


def _signatures(request: ExportRequest) -> list[Signature]:
    rows = Submission.objects.defer(*Submission.FILES).in_bulk(request.decisions)
    decided = [rows[id].signature for id in request.decisions if id in rows]
    return [*decided, Signature(title=request.awaiting)] if request.awaiting else decided


def _write(
    request: ExportRequest, form: SchoolForm | None, document_id: int
) -> tuple[bytes, list[Unplaced]]:
    plan, signatures = request.plan, _signatures(request)
    shown = pictures.shown_in(plan, document_id)
    if request.format == "docx":
        from lessonplan.formats.docx_writer import write_docx

        return write_docx(plan, shown, signatures), []
    if request.format == "pdf":
        from lessonplan.formats.pdf_writer import write_pdf

        return write_pdf(plan, shown, signatures), []
    if form is None:
        from lessonplan.formats.hwpx_writer import write_hwpx

        return write_hwpx(plan, shown, signatures), []
    from lessonplan.formats.forms.fill import fill
    from lessonplan.formats.signing import sign

    filled = fill(bytes(form.content), form.mapping, plan, shown)
    unplaced = [each for each in filled.unplaced if not (signatures and each.field == "approvers")]
    return sign(filled.content, plan, signatures), unplaced


class UnitRequest(BaseModel):
    unit: int
    name: str
    plans: dict[int, LessonPlan]
    """By their documents' ids, in the order of the schedule."""


@lessonplan.task("quick")
def make_unit_file(request: UnitRequest, job: Running) -> ExportResult:
    from lessonplan.formats.hwpx_writer import hwpx_of

    shown: dict[str, bytes] = {}
    for document, plan in request.plans.items():
        shown |= pictures.shown_in(plan, document)
    plans = list(request.plans.values())
    blocks = unit_blocks(request.name, plans, shown)
    made = {"content": hwpx_of(blocks, title=request.name, author=plans[0].teacher)}
    export, _ = UnitExport.objects.update_or_create(unit_id=request.unit, defaults=made)
    return ExportResult(export=export.pk)
