"""Classes and records on the home page. A teacher archives or deletes a class with its records."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db import transaction
from django.db.models import Count, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.accounts.models import Invitation, InvitationQuerySet, User
from handrail.actions import perform
from handrail.history.models import Document, Member
from handrail.pages import archiving
from handrail.pages.shelf import DocumentItem, Item, Shelf, Waiting, as_id
from mastery.models import Classroom, Enrolment
from mastery.workbench import ASSISTANT, AUTHOR, INSTRUCTOR, RECORD_ROLES, TEACHER, mastery


@dataclass
class ClassItem:
    classroom: Classroom
    owned = True
    must_stay = ""

    @property
    def key(self) -> str:
        return f"{mastery.name}-class-{self.classroom.pk}"

    @property
    def title(self) -> str:
        return self.classroom.title

    @property
    def url(self) -> str:
        return self.classroom.get_absolute_url()

    @property
    def detail(self) -> str:
        size = self.classroom.size  # type: ignore[attr-defined]  # `listed` annotates it.
        return f"{self.classroom.course} · " + _("%(count)d enrolled") % {"count": size}

    @property
    def archived(self) -> bool:
        return self.classroom.archived

    def losses(self) -> list[str]:
        records = _("Its learners' records, with every answer, mark and note: %(count)d.")
        return [
            records % {"count": self._records().count()},
            _("Learners lose their records too. Download the marks first if you need them."),
            _("A learner who is invited to this course again starts afresh, with every sitting."),
            _("Its unused invitations stop working. The course and its questions stay."),
        ]

    @transaction.atomic
    def archive(self) -> None:
        """Its invitations end, or one could move a learner's record from a class that runs."""
        Classroom.objects.filter(pk=self.classroom.pk).update(archived=True)
        archiving.archive(self.classroom.document)
        # They lapse. Revoking them would take those who never joined off the marks.
        self._invitations().usable().update(expires_at=timezone.now())
        for record in self._records():
            _void_running_paper(record, self.classroom.teacher)
            archiving.archive(record)

    @transaction.atomic
    def restore(self) -> bool:
        Classroom.objects.filter(pk=self.classroom.pk).update(archived=False)
        archiving.restore(self.classroom.document)
        for record in self._records():
            archiving.restore(record)
        return True

    @transaction.atomic
    def delete(self) -> None:
        for record in self._records():
            archiving.delete(record)
        self._invitations().delete()
        Classroom.objects.filter(pk=self.classroom.pk).delete()

    def _records(self) -> QuerySet[Document]:
        records = Document.objects.filter(enrolment__classroom=self.classroom)
        return records.order_by("pk")

    def _invitations(self) -> InvitationQuerySet:
        return Invitation.objects.filter(seat__classroom=self.classroom)


class CourseItem(DocumentItem):
    """Each of a course's teachers owns it."""

    owned = True

    @property
    def key(self) -> str:
        return f"{mastery.name}-course-{self.member.document_id}"

    @property
    def url(self) -> str:
        return self.member.document.mastery_course.get_absolute_url()

    @property
    def detail(self) -> str:
        return _("Course: lessons and questions")

    @property
    def must_stay(self) -> str:
        if self.member.document.mastery_course.classrooms.exists():
            return _("A class takes this course. Delete the class first, or archive the course.")
        return ""

    def losses(self) -> list[str]:
        return [_("Its modules, lessons, questions and drafts, for all of its teachers.")]

    def delete(self) -> None:
        self.member.document.mastery_course.delete()


@dataclass
class AssistedClass(DocumentItem):
    """An assistant archives a class for themselves alone, and can leave it."""

    @property
    def shared_by(self) -> str:
        classroom = self.member.document.classroom
        return f"{classroom.course} · {classroom.teacher}"


class RecordItem(DocumentItem):
    @property
    def title(self) -> str:
        if (enrolment := self._enrolment) is None:
            return super().title
        return f"{enrolment} · {enrolment.course}" if self.owned else str(enrolment.course)

    @property
    def detail(self) -> str:
        if self._enrolment and self._enrolment.testing and not self.member.document.archived:
            return _("A sitting or exam is under way")
        return super().detail

    @property
    def shared_by(self) -> str:
        if (enrolment := self._enrolment) is None:
            return super().shared_by
        return f"{enrolment.classroom} · {enrolment.classroom.teacher}"

    @property
    def owned(self) -> bool:
        """A teacher who tries their own class is a learner in that record, and owns it too."""
        enrolment = self._enrolment
        teaches = enrolment is not None and enrolment.classroom.teacher_id == self.member.user_id
        return teaches or super().owned

    @property
    def must_stay(self) -> str:
        """Leaving would also unseal the learner's other records in the middle of an exam."""
        if self.owned or self._enrolment is None:
            return ""
        return _("A record holds marks, so it is the teacher who removes a learner from a class.")

    @transaction.atomic
    def archive(self) -> None:
        if self.owned:
            _void_running_paper(self.member.document, self.member.user)
        super().archive()

    @property
    def _enrolment(self) -> Enrolment | None:
        return getattr(self.member.document, "enrolment", None)


def _void_running_paper(document: Document, teacher: User) -> None:
    """In an archived record its clock would run on, while it could not be answered."""
    record = mastery.stream.state_of(document)
    is_running = record.paper and record.paper.deadline > timezone.now()
    if is_running and document.members.filter(user=teacher, role=TEACHER).exists():
        reason = _("The record was archived while it was under way.")
        perform(teacher, document, "void_paper", paper=len(record.papers), reason=reason)


def _record_name(enrolment: Enrolment, reader: User) -> str:
    if enrolment.user_id == reader.pk:
        return _("Your own record: %(title)s") % {"title": enrolment.course}
    who = f"{enrolment} ({enrolment.student_id or enrolment.user.get_username()})"
    return _("Record of %(name)s: %(title)s") % {"name": who, "title": enrolment.classroom}


class Classes(Shelf):
    def items(self, user: User) -> Sequence[Item]:
        """A teacher reaches their learners' records through the class, so those are left out."""
        records = self.memberships(user).exclude(
            role=mastery.owner_role, document__enrolment__classroom__teacher=user
        )
        classes: list[Item] = [*self._classes(user), *self._assisted(user)]
        return [*classes, *self._courses(user), *map(self.item, records)]

    def find(self, user: User, name: str) -> Item | None:
        if name.startswith("course-"):
            return next((e for e in self._courses(user) if e.key == f"{mastery.name}-{name}"), None)
        if not name.startswith("class-"):
            assisted = (e for e in self._assisted(user) if e.member.document_id == as_id(name))
            return next(assisted, None) or super().find(user, name)
        pk = as_id(name.removeprefix("class-"))
        return next((each for each in self._classes(user) if each.classroom.pk == pk), None)

    def names(self, user: User) -> dict[int, str]:
        """A course and every record in it have one title."""
        names = super().names(user)
        for member in super().memberships(user).exclude(role__in=RECORD_ROLES):
            text = _("Course: %(title)s") if member.role == AUTHOR else _("Class: %(title)s")
            names[member.document_id] = text % {"title": member.document.title}
        records = Enrolment.objects.filter(document__members__user=user)
        for each in records.select_related("user", "classroom", "course"):
            assert each.document_id is not None
            names[each.document_id] = _record_name(each, user)
        return names

    def item(self, member: Member) -> Item:
        if member.role == ASSISTANT:
            return AssistedClass(self, member)
        if member.role == INSTRUCTOR:
            return ClassItem(Classroom.objects.listed().get(document=member.document))
        return CourseItem(self, member) if member.role == AUTHOR else RecordItem(self, member)

    def memberships(self, user: User) -> QuerySet[Member]:
        related = ("course", "user", "classroom__teacher")
        found = super().memberships(user).filter(role__in=RECORD_ROLES)
        return found.select_related(*(f"document__enrolment__{each}" for each in related))

    def _courses(self, user: User) -> list[CourseItem]:
        mine = super().memberships(user).filter(role=AUTHOR)
        return [CourseItem(self, e) for e in mine.select_related("document__mastery_course")]

    def _assisted(self, user: User) -> list[AssistedClass]:
        members = super().memberships(user).filter(role=ASSISTANT)
        return [AssistedClass(self, each) for each in members]

    def _classes(self, user: User) -> list[ClassItem]:
        listed = Classroom.objects.filter(teacher=user).listed()
        return [ClassItem(each) for each in listed]


def _drafts(user: User) -> Iterator[Waiting]:
    mine = user.courses_taught.filter(document__archived=False).select_related("document")
    for course in mine.annotate(waiting=Count("drafts")).filter(waiting__gt=0):
        text = _("Drafts to review: %(count)d") % {"count": course.waiting}
        yield Waiting(course.document, text, reverse("mastery:drafts", args=[course.pk]))


SHELF = Classes(
    mastery,
    waiting=_drafts,
    losses=[
        gettext_lazy("The learner's answers, marks and notes."),
        gettext_lazy(
            "A learner who is invited to this course again starts afresh, with every sitting."
        ),
    ],
)
