"""Making a week's sheet from its timetable and the teacher's plans."""

from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import PurePosixPath

from handrail.accounts.models import User
from handrail.history.models import Document
from handrail.transports.uploads import read_upload
from lessonplan.engine import week as engine
from lessonplan.engine.record import LessonPlan
from lessonplan.engine.text import file_name
from lessonplan.engine.week import DAYS, Sheet
from lessonplan.models import Week, WeekForm
from lessonplan.services.library import LibraryEntry, plans_of

_PRINTED = ("subject", "date", "unit", "topic", "pages", "lesson_number")


@dataclass(frozen=True)
class Guide:
    sheet: Sheet
    documents: dict[int, Document]
    unreviewed: list[int]
    """The plans that are left out because the sheet would quote an agent's unreviewed text."""


def start(user: User, day: date) -> Week:
    """The sheet of that day's week. A new one has the subjects of the latest."""
    latest = Week.objects.filter(owner=user).first() or Week()
    subjects = [[text.partition("\n")[0] for text in row] for row in latest.timetable]
    defaults = {"grade": latest.grade, "timetable": subjects}
    monday = day - timedelta(day.weekday())
    return Week.objects.get_or_create(owner=user, monday=monday, defaults=defaults)[0]


def guide(week: Week) -> Guide:
    materials = list(week.materials) or [""] * len(DAYS)
    sheet = Sheet(week.monday, week.grade, engine.typed(week.timetable), materials, week.notice)
    entries = {
        entry.document.pk: entry
        for entry in plans_of(week.owner)
        if engine.weekday_of(entry.state.header.text("date"), week.monday) is not None
        and engine.is_for_class(entry.state.header.text("grade"), week.grade)
    }
    unreviewed = [id for id, entry in entries.items() if _is_unreviewed(entry)]
    plans: dict[int, LessonPlan] = {
        id: entries[id].plan for id in sorted(entries) if id not in unreviewed
    }
    engine.place(sheet, plans)
    return Guide(sheet, {id: entry.document for id, entry in entries.items()}, unreviewed)


def _is_unreviewed(entry: LibraryEntry) -> bool:
    cells = entry.state.header.cells
    return any(cells[field].mark.pending for field in _PRINTED if field in cells) or any(
        line.pending for line in entry.state.lines("materials")
    )


def keep_form(user: User, name: str, content: bytes) -> None:
    """Raises `UnusableFile`."""
    from lessonplan.formats.forms.week import detect_week_form

    kept = read_upload(detect_week_form, content)
    defaults = {"name": file_name(PurePosixPath(name).stem) or "HWPX", "content": kept}
    WeekForm.objects.update_or_create(owner=user, defaults=defaults)


def file_of(user: User, sheet: Sheet) -> tuple[bytes, list[str]]:
    """The HWPX file, and the names of the rows for which the school's form has no room."""
    from lessonplan.formats.forms.week import fill_week
    from lessonplan.formats.week_form import write_week

    form = WeekForm.objects.filter(owner=user).first()
    if form is None:
        return write_week(sheet), []
    filled = read_upload(fill_week, bytes(form.content), sheet)
    return filled.content, filled.unplaced
