"""Building the demo's unit, and the weekly sheet that its lessons fall in."""

from collections.abc import Iterable
from datetime import date
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from handrail.accounts.models import User
from handrail.actions.run import perform_or_raise
from handrail.history.models import Document
from lessonplan.demo import unit_content as content
from lessonplan.formats.pictures import key_of
from lessonplan.models import Unit, Week
from lessonplan.services import pictures
from lessonplan.workbench import lessonplan


def build_unit(teacher: User) -> Unit:
    first = lessonplan.create(teacher, f"수학 1/6 {content.SCHEDULE[0]['topic']}")
    perform_or_raise(teacher, first, "set_lesson_meta", **content.DETAILS)
    perform_or_raise(teacher, first, "write_unit", name=content.NAME, lessons=content.SCHEDULE)
    unit = Unit.objects.get(lessons__plan=first)
    for number, lesson in enumerate(unit.lessons.select_related("plan"), 1):
        document = lesson.plan
        assert document, "Saving a schedule starts every plan that it lacks."
        if number == content.OPEN_CLASS:
            charts = (content.LEFTOVERS, content.SEASONS)
            plan = content.open_class(*(_add_chart(document, each.values()) for each in charts))
        else:
            plan = content.brief(number)
        written = plan.model_dump(mode="json")
        perform_or_raise(teacher, document, "fill_from_import", plan=written, source=content.SOURCE)
        Document.objects.filter(pk=document.pk).update(title=f"{document.title} (예시)")
    sheet = {"grade": "4학년 2반", "timetable": content.TIMETABLE, "notice": content.NOTICE}
    Week.objects.get_or_create(owner=teacher, monday=date(2026, 6, 8), defaults=sheet)
    return unit


def _add_chart(document: Document, values: Iterable[int]) -> str:
    """A bar chart with no words in it, since no Korean font may be installed."""
    counts = list(values)
    image = Image.new("RGB", (520, 300), "white")
    pen, font = ImageDraw.Draw(image), ImageFont.load_default(20)
    top = max(counts) + 2 - max(counts) % 2
    left, floor, unit, width = 44, 284, 268 / top, 464 / len(counts)
    for tick in range(0, top + 1, 2):
        y = floor - tick * unit
        pen.line((left, y, 508, y), "#BBBBBB" if tick else "black", 2)
        pen.text((left - 8, y), str(tick), "black", font, "rm")
    for index, count in enumerate(counts):
        x = left + (index + 0.25) * width
        pen.rectangle((x, floor - count * unit, x + width / 2, floor), "#4C9A8F", "black")
    image.save(file := BytesIO(), "PNG")
    chart = file.getvalue()
    pictures.store(document, {key_of(chart): chart})
    return key_of(chart)
