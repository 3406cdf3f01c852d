"""Starting a plan from a record that was read from a file."""

from pathlib import PurePosixPath

from django.db import transaction
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Status, perform
from handrail.files import UnusableFile
from handrail.history.models import Document
from lessonplan.engine.record import LessonPlan
from lessonplan.formats.layout import Pictures
from lessonplan.services import pictures
from lessonplan.services.editing import tidy
from lessonplan.workbench import lessonplan


def _title(plan: LessonPlan, source: str) -> str:
    number = f"{plan.lesson_number}차시" if plan.lesson_number.isdecimal() else plan.lesson_number
    about = plan.topic or plan.unit
    title = " ".join(
        [plan.subject, number, about] if about else [PurePosixPath(source).stem, number]
    )
    return " ".join(tidy(title).split())[:200]


@transaction.atomic  # The action starts no job, so nothing waits for this to commit.
def start_from_import(
    user: User, plan: LessonPlan, source: str, shown: Pictures | None = None
) -> Document:
    document = lessonplan.create(user, _title(plan, source))
    pictures.store(document, shown or {})
    arguments = {"plan": plan.model_dump(mode="json"), "source": source[:200]}
    reply = perform(user, document, "fill_from_import", **arguments)
    if reply.status != Status.OK:
        faults = (reply.data or {}).get("faults", [])
        reasons = " ".join(fault["reason"] for fault in faults)
        raise UnusableFile(_("Nothing was imported. %(reasons)s") % {"reasons": reasons})
    return document
