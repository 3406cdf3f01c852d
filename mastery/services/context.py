"""A record together with its course: what every action and page starts from."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

from django.db.models import Max, QuerySet

from handrail.actions import Status, Viewer
from handrail.queries import Slot, prepared
from mastery.engine import debrief, gate, labels, review, routing
from mastery.engine.record import Item, Paper, Practice, Record
from mastery.engine.selection import Candidate
from mastery.models import Enrolment, Module, Note, Serving
from mastery.services.syllabus import Syllabus

TEACHER = "teacher"
LEARNER = "learner"


@dataclass
class Desk:
    """Rows are read once. Whatever rests on the record is not cached, since events change it."""

    viewer: Viewer[Record]

    @property
    def record(self) -> Record:
        return self.viewer.state

    @property
    def is_learner(self) -> bool:
        return self.viewer.member.role == LEARNER

    @cached_property
    def _enrolment(self) -> Enrolment | None:
        return next(iter(_enrolments(self.viewer.document.pk)), None)

    @property
    def is_ready(self) -> bool:
        """Whether there is a course to work on. Nothing below may be used otherwise."""
        return self._enrolment is not None and bool(self.syllabus.modules)

    @property
    def enrolment(self) -> Enrolment:
        assert self._enrolment is not None
        return self._enrolment

    @cached_property
    def syllabus(self) -> Syllabus:
        return Syllabus(self.enrolment.course)

    @cached_property
    def elsewhere(self) -> Enrolment | None:
        """The viewer's other record in which a paper is under way."""
        here = self.viewer.document.pk
        others = (each for each in _testing(self.viewer.user.pk) if each.document_id != here)
        return next((each for each in others if each.is_being_sat), None)

    @property
    def is_sealed(self) -> bool:
        return self.is_learner and bool(self.record.paper or self.elsewhere)

    @property
    def module(self) -> Module:
        return self.syllabus.current(self.record)

    @property
    def gate(self) -> gate.Status:
        return gate.status(self.record, self.module.pk)

    @property
    def sittings_left(self) -> int:
        return self.syllabus.sittings_left(self.record, self.module)

    @property
    def is_dealt(self) -> bool:
        return self.syllabus.is_dealt(self.module)

    @property
    def has_lesson(self) -> bool:
        return bool(self.syllabus.anchors(self.module))

    @property
    def anchors(self) -> list[str]:
        """The paragraphs that the learner may read: those of this module and earlier ones."""
        reached = self.syllabus.reached(self.record)
        return [anchor for module in reached for anchor in self.syllabus.anchors(module)]

    @property
    def practice(self) -> list[Candidate]:
        """Earlier modules' questions too, since reviews come due after a module is complete."""
        reached = reversed(self.syllabus.reached(self.record))
        return [each for module in reached for each in self.syllabus.pool(module, "practice")]

    @property
    def on_show(self) -> Practice | None:
        """The practice question on the page. It stays there, with its feedback, until the next."""
        record = self.record
        last = record.practice[-1] if record.practice else None
        if last is None or last.dropped or last.module != self.module.pk:
            return None
        return None if record.papers and record.papers[-1].started > last.at else last

    @property
    def exam(self) -> Paper | None:
        """The latest marked exam of the module that is being worked on or debriefed."""
        exams = self.record.marked("exam", self.record.debrief_of or self.module.pk)
        return exams[-1] if exams else None

    @property
    def names(self) -> dict[str, str]:
        keys = [*self.syllabus.beliefs, *review.misconceptions(self.record)]
        return {key: self.syllabus.belief(key).name for key in keys}

    def route(self) -> routing.Route:
        module, now = self.module, self.viewer.now
        return routing.route(
            self.record,
            module.pk,
            self.syllabus.pool(module, "practice"),
            self.syllabus.obstacle(self.record, module, now),
            now,
            testable={key for each in self.practice for key in each.probes},
            has_lesson=self.has_lesson,
            dealt=self.is_dealt,
        )

    def scenes(self) -> list[debrief.Scene]:
        if (module := self.debriefed) is None:
            return []
        return debrief.scenes(self.record, module.pk, self.names, self.syllabus.dimensions(module))

    @property
    def debriefed(self) -> Module | None:
        return next((e for e in self.syllabus.modules if e.pk == self.record.debrief_of), None)

    def dimension_of(self, item: Item) -> str:
        """What a served question tests, or "" if an import only dealt it a dimension."""
        rows = (self.syllabus.questions(each) for each in self.syllabus.reached(self.record))
        is_own = any(item.question in each and each[item.question].tagged for each in rows)
        return labels.dimensions()[item.dimension] if is_own else ""

    def serving(self, number: int) -> Serving:
        (found,) = _servings(self.viewer.document.pk, number)
        return found

    def notes(self, kind: Note.Kind) -> QuerySet[Note]:
        return self.viewer.document.mastery_notes.filter(kind=kind)

    def noted(self, kind: Note.Kind, module: Module | None = None) -> list[Note]:
        """The same, to read, oldest first. With a module, only those made in it."""
        found = _notes(self.viewer.document.pk, kind)
        return [each for each in found if module is None or each.module == module.pk]

    @property
    def aim(self) -> Note | None:
        return next(reversed(self.noted(Note.Kind.AIM, self.module)), None)

    def note(self, kind: Note.Kind, text: str, *, about: str = "", quote: str = "") -> None:
        self.viewer.document.mastery_notes.create(
            module=self.module.pk, kind=kind, text=text, about=about, quote=quote
        )

    def seconds_left(self, paper: Paper) -> float:
        """By the server's clock, which counts as never going back while a paper is under way."""
        return max(0, (paper.deadline - max(self.viewer.now, self._last_call)).total_seconds())

    @cached_property
    def _last_call(self) -> datetime:
        calls = self.viewer.document.calls
        starts = calls.filter(action__in=["start_sitting", "start_exam"], status=Status.OK)
        begun = starts.values("pk").last()
        since = calls.filter(pk__gte=begun["pk"]) if begun else calls.none()
        latest: datetime | None = since.aggregate(at=Max("created_at"))["at"]
        return latest or self.viewer.now


def desk_of(viewer: Viewer[Record]) -> Desk:
    """One for each viewer, because every action's conditions ask the same questions."""
    desk: Desk = vars(viewer).setdefault("_desk", Desk(viewer))
    desk.viewer = viewer  # A call takes its viewer's desk over.
    return desk


@prepared
def _enrolments(document: Slot) -> QuerySet[Enrolment]:
    return Enrolment.objects.select_related("course", "classroom", "user").filter(document=document)


@prepared
def _testing(user: Slot) -> QuerySet[Enrolment]:
    return Enrolment.objects.filter(user=user, testing=True)


@prepared
def _servings(document: Slot, number: Slot) -> QuerySet[Serving]:
    return Serving.objects.select_related("question").filter(document=document, number=number)


@prepared
def _notes(document: Slot, kind: Slot) -> QuerySet[Note]:
    return Note.objects.filter(document=document, kind=kind)
