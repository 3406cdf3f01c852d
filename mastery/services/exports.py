"""Stored questions as a file for another program."""

from django.db.models import QuerySet

from mastery.engine import markup
from mastery.engine.tagging import Tags
from mastery.formats.entries import Entry
from mastery.formats.gift_writer import write_gift
from mastery.formats.moodle_writer import write_moodle
from mastery.formats.writing import Export
from mastery.models import Image, Question

WRITERS = {"gift": write_gift, "xml": write_moodle}


def export(questions: QuerySet[Question], kind: str) -> Export:
    """Cancelled questions are left behind."""
    rows = questions.filter(cancelled=False).select_related("module", "concept")
    return WRITERS[kind]([_entry(row) for row in rows.order_by("module", "pk")])


def _entry(row: Question) -> Entry:
    tags = Tags(row.dimension * row.tagged, row.pool, row.concept.name if row.concept else "")
    entry = Entry(str(row), row.name, row.category or row.module.title, tags)
    entry.question = row.item
    if digests := markup.IMAGE.findall(str(row.content)):
        entry.images = {
            image.digest: bytes(image.data) for image in Image.objects.filter(pk__in=digests)
        }
    return entry
