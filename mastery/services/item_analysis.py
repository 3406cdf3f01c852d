"""How each question has fared in a class, and what a regrade would do to it."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from mastery.engine import identity, markup
from mastery.models import Classroom, Question, Serving
from mastery.services import delivery, regrading
from mastery.services.gradebook import Gradebook


@dataclass(frozen=True)
class UnpairedOption:
    """An option that is gone, and a new one that may be it in other words."""

    serving: int
    place: int
    old: str
    new: str


@dataclass
class ItemStats:
    """One question's first tries."""

    question: Question | None
    """None once it is deleted."""
    stem: str
    answers: int = 0
    right: int = 0
    stale: int = 0
    """Marks that a regrade would change."""
    unfit: int = 0
    """Answers that cannot be regraded, because the question has changed too much."""
    misses: list[tuple[str, str]] = field(default_factory=list)
    """Each wrong answer, after its learner's name."""
    changes: list[tuple[str, bool]] = field(default_factory=list)
    """Each learner whose mark a regrade would reverse, and whether it would become right."""
    rewordings: set[tuple[str, str]] = field(default_factory=set)
    unpaired: dict[tuple[int, str, str], UnpairedOption] = field(default_factory=dict)

    @property
    def percent(self) -> int:
        return round(100 * self.right / self.answers) if self.answers else 0

    def note_edits(self, row: Serving) -> None:
        question = row.question
        if not question or question.cancelled or not row.responses or row.item == question.item:
            return
        self.rewordings.update(identity.rewordings(row.item, question.item))
        if delivery.by_todays_key(row, row.responses[0]) is None:
            self.unfit += 1
            for option in identity.unpaired(row.item, question.item):
                self.unpaired[option] = UnpairedOption(row.pk, *option)


def item_stats(gradebook: Gradebook) -> list[ItemStats]:
    """Every question that the class was served: those needing a regrade, then the hardest."""
    found: dict[int, ItemStats] = {}
    served = _served_to(gradebook.classroom)
    for learner in gradebook.learners:
        record, rows = learner.record, served[learner.document.pk]
        remarks = regrading.remarks(gradebook.syllabus, record, rows.values())
        stale = Counter(each.serving for each in remarks)
        regraded = {each.serving: each.mark.right for each in remarks if not each.attempt}
        asked = {e.serving: e.question for e in (*record.practice, *record.paper_items())}
        for number, attempt, mark in regrading.marks(record):
            if attempt:
                continue
            row = rows[number]
            if asked[number] not in found:
                found[asked[number]] = ItemStats(row.question, markup.plain(row.item.stem)[:80])
            stats = found[asked[number]]
            stats.answers += not mark.cancelled
            stats.right += mark.right and not mark.cancelled
            stats.stale += stale[number]
            stats.note_edits(row)
            if not mark.right and row.responses:
                stats.misses.append((str(learner.enrolment), delivery.given(row, row.responses[0])))
            if regraded.get(number, mark.right) != mark.right:
                stats.changes.append((str(learner.enrolment), not mark.right))
    return sorted(found.values(), key=lambda t: (not t.unfit, not t.stale, t.percent, -t.answers))


def pair(row: Serving, place: int, old: str, new: str) -> bool:
    """Record that a new option is a served one in other words. False if they are no such pair."""
    question = row.question
    if question is None or (place, old, new) not in identity.unpaired(row.item, question.item):
        return False
    paired = identity.with_id(question.item, place, new, identity.ids(row.item)[place][old])
    question.content = paired.model_dump(mode="json")
    question.save(update_fields=["content"])
    return True


def _served_to(classroom: Classroom) -> defaultdict[int, dict[int, Serving]]:
    found: defaultdict[int, dict[int, Serving]] = defaultdict(dict)
    rows = Serving.objects.filter(document__enrolment__classroom=classroom)
    for row in delivery.with_questions(rows):
        found[row.document_id][row.number] = row
    return found
