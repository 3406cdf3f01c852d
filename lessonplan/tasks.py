"""The job that makes an exported file, and stores it."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from handrail.actions import Running
from lessonplan.engine.record import LessonPlan
from lessonplan.formats.forms.mapping import Unplaced
from lessonplan.formats.layout import Pictures
from lessonplan.models import Export, SchoolForm
from lessonplan.services import pictures
from lessonplan.workbench import lessonplan

Format = Literal["hwpx", "docx"]
KEPT_FOR_EACH_PLAN = 20


class ExportRequest(BaseModel):
    plan: LessonPlan
    name: str
    format: Format
    form: int | None = None
    form_as_of: datetime | None = None
    revision: int = 3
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
    content, unplaced = _write(request, form, pictures.shown_in(request.plan, job.document_id))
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


def _write(
    request: ExportRequest, form: SchoolForm | None, shown: Pictures
) -> tuple[bytes, list[Unplaced]]:
    if request.format == "docx":
        from lessonplan.formats.docx_writer import write_docx

        return write_docx(request.plan, shown), []
    if form is None:
        from lessonplan.formats.hwpx_writer import write_hwpx

        return write_hwpx(request.plan, shown), []
    from lessonplan.formats.forms.fill import fill

    filled = fill(bytes(form.content), form.mapping, request.plan, shown)
    return filled.content, filled.unplaced
