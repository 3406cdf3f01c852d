"""Storing a plan's pictures, and fetching those that its text shows."""

from lessonplan.engine.record import LessonPlan
from lessonplan.engine.sections import pictures_in
from lessonplan.models import Picture


def shown_in(plan: LessonPlan, document_id: int) -> dict[str, bytes]:
    rows = Picture.objects.filter(document=document_id, key__in=pictures_in(plan))
    return {row.key: bytes(row.content) for row in rows}
