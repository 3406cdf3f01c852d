"""The second stage of an export: a worker makes the file, and keeps it."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from handrail.actions import Running
from lessonplan.engine.record import LessonPlan
from lessonplan.formats.forms.mapping import Unplaced
from lessonplan.models import Export, SchoolForm
from lessonplan.workbench import lessonplan

Format = Literal["hwpx", "docx"]
KEPT_FOR_EACH_PLAN = 20


class Order(BaseModel):
    plan: LessonPlan
    name: str
    format: Format
    form: int | None = None
    form_as_of: datetime | None = None
    revision: int = 2
    """Raise it when the same plan gives another file, so that kept files are made again."""


class Made(BaseModel):
    export: int


@lessonplan.task("quick")
def make_file(order: Order, job: Running) -> Made:
    exports = Export.objects.filter(document=job.document_id).defer("content")
    digest = make_file.digest(order)
    if export := exports.filter(digest=digest).first():
        export.save(update_fields=["used_at"])
        return Made(export=export.pk)

    # If the form has just been deleted, the action no longer asks this question.
    form = SchoolForm.objects.filter(pk=order.form).first() if order.form else None
    content, unplaced = _write(order, form)
    export, _ = exports.get_or_create(
        document_id=job.document_id,
        digest=digest,
        defaults={
            "name": f"{order.name}.{order.format}",
            "format": order.format,
            "form_name": form.name if form else "",
            "content": content,
            "unplaced": [value.model_dump() for value in unplaced],
        },
    )
    old = exports.order_by("-used_at").values_list("pk", flat=True)[KEPT_FOR_EACH_PLAN:]
    exports.filter(pk__in=list(old)).delete()
    return Made(export=export.pk)


def _write(order: Order, form: SchoolForm | None) -> tuple[bytes, list[Unplaced]]:
    if order.format == "docx":
        from lessonplan.formats.docx_writer import write_docx

        return write_docx(order.plan), []
    if form is None:
        from lessonplan.formats.hwpx_writer import write_hwpx

        return write_hwpx(order.plan), []
    from lessonplan.formats.forms.fill import fill

    filled = fill(bytes(form.content), form.mapping, order.plan)
    return filled.content, filled.unplaced
