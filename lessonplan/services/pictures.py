"""Storing a plan's pictures, and fetching those that its text shows."""

from collections.abc import Mapping

from django.db.models.functions import Length
from django.utils.translation import gettext as _

from handrail.files import UnusableFile
from handrail.history.models import Document
from handrail.transports.uploads import read_upload
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.sections import pictures_in
from lessonplan.models import Picture

MAX_PICTURES = 60
MAX_BYTES_IN_A_PLAN = 20 * 2**20
"""Less than an imported file may be, so that a plan's export can be imported."""


def add(document: Document, upload: bytes) -> str:
    """Check and store a picture, and return its key. It may raise `UnusableFile`."""
    from lessonplan.formats.pictures import key_of, prepare

    content = read_upload(prepare, upload)
    store(document, {(key := key_of(content)): content})
    return key


def store(document: Document, prepared: Mapping[str, bytes]) -> None:
    """A picture stays when its line is removed, since an undo may bring the line back."""
    stored = Picture.objects.filter(document=document).values_list("key", Length("content"))
    sizes = dict(stored) | {key: len(content) for key, content in prepared.items()}
    if len(sizes) > MAX_PICTURES:
        message = _(
            "A plan keeps at most %(most)d pictures, counting removed ones. A copy of the plan "
            "takes only those that it shows."
        )
        raise UnusableFile(message % {"most": MAX_PICTURES})
    if sum(sizes.values()) > MAX_BYTES_IN_A_PLAN:
        message = _(
            "A plan keeps at most %(most)d MB of pictures, counting removed ones. A copy of the "
            "plan takes only those that it shows."
        )
        raise UnusableFile(message % {"most": MAX_BYTES_IN_A_PLAN >> 20})
    rows = [Picture(document=document, key=key, content=data) for key, data in prepared.items()]
    Picture.objects.bulk_create(rows, ignore_conflicts=True)


def keys_of(document: Document) -> set[str]:
    return set(Picture.objects.filter(document=document).values_list("key", flat=True))


def shown_in(plan: LessonPlan, document_id: int) -> dict[str, bytes]:
    rows = Picture.objects.filter(document=document_id, key__in=pictures_in(plan))
    return {row.key: bytes(row.content) for row in rows}
