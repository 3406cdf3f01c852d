"""The documents through which tools reach a course and a class.

Each mirrors its row: the title, and who teaches it. Signals keep the two in step, because a member
who outlasted their place among the teachers would keep the keys, whichever code removed them.
"""

from collections.abc import Iterable
from typing import Any

from django.db.models import QuerySet
from django.db.models.signals import m2m_changed, post_delete, post_save, pre_save
from django.dispatch import receiver

from handrail.actions import Viewer
from handrail.changes import announce
from handrail.history.models import Document
from mastery.engine.record import Record
from mastery.models import Classroom, Course, Enrolment
from mastery.services.banks import start_course
from mastery.workbench import AUTHOR, INSTRUCTOR, mastery

mastery.starter = lambda teacher, title: start_course(teacher, title).document


def course_of(viewer: Viewer[Record]) -> Course:
    """For a member of a course's document."""
    return viewer.document.mastery_course


def classroom_of(viewer: Viewer[Record]) -> Classroom:
    """For a member of a class's document."""
    return viewer.document.classroom


def tell_records(enrolments: QuerySet[Enrolment]) -> None:
    """Their open pages are out of date, since a teacher changed the terms."""
    for document_id in enrolments.exclude(document=None).values_list("document", flat=True):
        announce.changed(document_id)


@receiver(pre_save, sender=Course)
@receiver(pre_save, sender=Classroom)
def _mirror_title(instance: Course | Classroom, **_: Any) -> None:
    if not Document.objects.filter(pk=instance.document_id).update(title=instance.title):
        instance.document = Document.objects.create(workbench=mastery.name, title=instance.title)


@receiver(post_save, sender=Course)
@receiver(post_save, sender=Classroom)
def _tell_open_pages(instance: Course | Classroom, **_: Any) -> None:
    announce.changed(instance.document_id)


@receiver(post_save, sender=Classroom)
def _mirror_instructor(instance: Classroom, **_: Any) -> None:
    _set_members(instance.document, INSTRUCTOR, [instance.teacher_id])


@receiver(m2m_changed, sender=Course.teachers.through)
def _mirror_authors(instance: Any, action: str, pk_set: set[int] | None, **_: Any) -> None:
    if not action.startswith("post_"):
        return
    if isinstance(instance, Course):
        courses = [instance]
    else:
        had = Course.objects.filter(document__members__user=instance)
        courses = [*had, *Course.objects.filter(pk__in=pk_set or ())]
    for course in courses:
        _set_members(course.document, AUTHOR, course.teachers.values_list("pk", flat=True))


@receiver(post_delete, sender=Course)
@receiver(post_delete, sender=Classroom)
def _delete_document(instance: Course | Classroom, **_: Any) -> None:
    Document.objects.filter(pk=instance.document_id).delete()


def _set_members(document: Document, role: str, users: Iterable[int]) -> None:
    wanted = sorted(users)
    document.members.filter(role=role).exclude(user__in=wanted).delete()
    for user in wanted:
        document.members.update_or_create(user_id=user, defaults={"role": role})
