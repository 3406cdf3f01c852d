"""A learner's record together with its course: what every action and page starts from."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Max, Q, Subquery
from django.utils import timezone

from handrail.actions import Status, Viewer
from mastery.engine import debrief, gate, labels, review, routing
from mastery.engine.archive import Entry
from mastery.engine.gate import Line
from mastery.engine.practice import Item, Practice
from mastery.engine.questions import Pool
from mastery.engine.record import Paper, Record
from mastery.engine.selection import Candidate
from mastery.models import Enrolment, Module, Note, Serving
from mastery.services import timetables
from mastery.services.syllabus import Syllabus
from mastery.workbench import LEARNER, mastery

ABANDONED_AFTER = timedelta(days=1)
"""From a paper's deadline. Until then its teacher may well give more time, after an outage say."""


@dataclass
class RecordContext:
    """It is cheap to make: the rows that it reads are cached on the viewer."""

    viewer: Viewer[Record]

    @property
    def record(self) -> Record:
        return self.viewer.state

    @property
    def is_learner(self) -> bool:
        return self.viewer.member.role == LEARNER

    @property
    def is_ready(self) -> bool:
        """Whether there is a course to work on. Check it before anything that needs the course."""
        return self.viewer.cached(_enrolments)[0] is not None and bool(self.syllabus.modules)

    @property
    def enrolment(self) -> Enrolment:
        enrolment = self.viewer.cached(_enrolments)[0]
        assert enrolment is not None
        return enrolment

    @property
    def syllabus(self) -> Syllabus:
        return self.viewer.cached(_syllabus)

    @property
    def elsewhere(self) -> Enrolment | None:
        """The viewer's enrolment in another course, if a paper is under way there."""
        return self.viewer.cached(_enrolments)[1]

    @property
    def is_sealed(self) -> bool:
        return self.is_learner and bool(self.record.paper or self.elsewhere)

    @property
    def module(self) -> Module:
        return self.viewer.once(_module)

    @property
    def gate(self) -> gate.Status:
        return gate.status(self.record, self.module.pk)

    @property
    def ledger(self) -> list[Line]:
        return gate.ledger(self.record, self.module.pk, self.module.gate_rule)

    @property
    def dimensions(self) -> labels.Labels:
        return self.syllabus.dimensions(self.module)

    def pool(self, name: Pool) -> list[Candidate]:
        return self.syllabus.pool(self.module, name)

    @property
    def sittings_left(self) -> int:
        return self.syllabus.sittings_left(self.record, self.module)

    @property
    def is_untagged(self) -> bool:
        return self.syllabus.is_untagged(self.module)

    @property
    def has_named_parts(self) -> bool:
        """Whether the gate's parts are dimensions or topics, and not just groups of questions."""
        return not self.is_untagged or self.syllabus.by_topic(self.module) is not None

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
        self.syllabus.read(reached := self.syllabus.reached(self.record)[::-1])
        return [each for module in reached for each in self.syllabus.pool(module, "practice")]

    def can_drill(self, entry: Entry) -> bool:
        """Whether a practice question tests for it. One is usually in a module where it showed."""

        def is_in(pool: list[Candidate]) -> bool:
            return any(entry.misconception in each.probes for each in pool)

        likely = (m for m in self.syllabus.reached(self.record) if m.pk in entry.modules)
        return any(is_in(self.syllabus.pool(m, "practice")) for m in likely) or is_in(self.practice)

    def is_in_practice(self, question: int) -> bool:
        def is_in(pool: list[Candidate]) -> bool:
            return any(each.question == question for each in pool)

        return is_in(self.pool("practice")) or is_in(self.practice)

    @property
    def shown_practice(self) -> Practice | None:
        """The practice question on the page. It stays there, with its feedback, until the next."""
        record = self.record
        last = record.recent[-1] if record.recent else None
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
            self.pool("practice"),
            self.syllabus.obstacle(self.record, module, now),
            now,
            can_drill=self.can_drill,
            has_lesson=self.has_lesson,
            parts=self.dimensions if self.has_named_parts else None,
        )

    def scenes(self) -> list[debrief.Scene]:
        if (module := self.debriefed) is None:
            return []
        return debrief.scenes(self.record, module.pk, self.names, self.syllabus.dimensions(module))

    @property
    def debriefed(self) -> Module | None:
        return self.syllabus.module(self.record.debrief_of)

    def dimension_of(self, item: Item) -> str:
        """What a served question tests, or "" if its author gave it no dimension."""
        latest_first = reversed(self.syllabus.reached(self.record))  # Each may take a query.
        rows = (self.syllabus.questions(each) for each in latest_first)
        is_own = next((each[item.question].tagged for each in rows if item.question in each), False)
        return labels.dimensions()[item.dimension] if is_own else ""

    def served_question(self, number: int) -> Serving:
        return self.viewer.document.servings.select_related("question").get(number=number)

    def notes(self, kind: Note.Kind, module: Module | None = None) -> list[Note]:
        """Oldest first. With a module, only those made in it."""
        found = [each for each in self.viewer.once(_notes) if each.kind == kind]
        return [each for each in found if module is None or each.module == module.pk]

    @property
    def aim(self) -> Note | None:
        return next(reversed(self.notes(Note.Kind.AIM, self.module)), None)

    def add_note(self, kind: Note.Kind, text: str, *, about: str = "", quote: str = "") -> None:
        self.viewer.document.mastery_notes.create(
            module=self.module.pk, kind=kind, text=text, about=about, quote=quote
        )
        self.viewer.reconsider()

    def delete_notes(self, kind: Note.Kind, **filters: object) -> None:
        self.viewer.document.mastery_notes.filter(kind=kind, **filters).delete()
        self.viewer.reconsider()

    def seconds_left(self, paper: Paper) -> float:
        """Setting the server's clock back adds no time: it is never earlier than the last call."""
        now = max(self.viewer.now, self.viewer.cached(_last_call))
        return max(0, (paper.deadline - now).total_seconds())


def _is_abandoned(record: Record) -> bool:
    return record.paper is not None and timezone.now() > record.paper.deadline + ABANDONED_AFTER


def seals_the_rest(enrolment: Enrolment) -> bool:
    """Whether its paper closes the learner's other courses, conversations and export."""
    if not (enrolment.is_being_sat and enrolment.document):
        return False
    return not _is_abandoned(mastery.stream.state_of(enrolment.document))


def _enrolments(viewer: Viewer[Record]) -> tuple[Enrolment | None, Enrolment | None]:
    """This record's enrolment, and any other in which the viewer is sitting a paper."""
    here = viewer.document.pk
    wanted = Q(document=here) | Q(user=viewer.user, testing=True)
    rows = Enrolment.objects.select_related("course", "classroom").filter(wanted)
    own = next((each for each in rows if each.document_id == here), None)
    if own:
        own.document = viewer.document  # Now the document knows it too, without a query.
    return own, next((each for each in rows if each != own and seals_the_rest(each)), None)


def _syllabus(viewer: Viewer[Record]) -> Syllabus:
    enrolment = RecordContext(viewer).enrolment
    return Syllabus(enrolment.course).dated(timetables.of(enrolment), viewer.now)


def _module(viewer: Viewer[Record]) -> Module:
    return RecordContext(viewer).syllabus.current(viewer.state)


def _notes(viewer: Viewer[Record]) -> list[Note]:
    return list(viewer.document.mastery_notes.all())


def _last_call(viewer: Viewer[Record]) -> datetime:
    """The latest time in the call log since the paper began."""
    calls = viewer.document.calls
    starts = calls.filter(action__in=["start_sitting", "start_exam"], status=Status.OK)
    since = calls.filter(pk__gte=Subquery(starts.order_by("-pk").values("pk")[:1]))
    return since.aggregate(at=Max("created_at"))["at"] or viewer.now


def _sealed_before(viewer: Viewer[Record]) -> int:
    context = RecordContext(viewer)
    is_left = viewer.document.archived or _is_abandoned(viewer.state)
    if not context.is_sealed or (is_left and not context.elsewhere):
        return 0
    return viewer.state.sealed_at if viewer.state.paper else viewer.document.version + 1


mastery.sealed_before = _sealed_before
