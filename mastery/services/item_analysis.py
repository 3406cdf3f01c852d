"""How each question has fared in a class, and what a regrade would do to it."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

from django.utils.translation import gettext as _
from pydantic import BaseModel

from mastery.engine import grading, identity, item_statistics, markup
from mastery.engine.item_statistics import Pick
from mastery.engine.practice import Mark
from mastery.models import Question, Serving
from mastery.services import delivery, regrading
from mastery.services.gradebook import RECORDS_AT_ONCE, Gradebook, Learner

MAX_STEM = 300


class UnpairedOption(BaseModel):
    """An option that is gone, and a new one that may be it in other words."""

    serving: int
    place: int
    old: str
    new: str


class OptionCount(BaseModel):
    text: str
    right: bool
    chosen: int


class ItemStats(BaseModel):
    """Each learner counts once, by their first try at the question."""

    question: int
    module: int | None
    """None once the question is deleted."""
    stem: str
    answers: int = 0
    right: int = 0
    unanswered: int = 0
    discrimination: float | None = None
    options: list[OptionCount] = []
    stale: int = 0
    """Marks that a regrade would change."""
    unfit: int = 0
    """Answers that cannot be regraded, because the question has changed too much."""
    changes: dict[int, bool] = {}
    """Each enrolment whose mark a regrade would reverse, and whether it would become right."""
    missed_on_paper: set[int] = set()
    """The enrolments that gain a mark if it is cancelled, and lose one if it is restored."""
    rewordings: set[tuple[str, str]] = set()
    unpaired: list[UnpairedOption] = []

    @property
    def percent(self) -> int:
        return round(100 * self.right / self.answers) if self.answers else 0


class Analysis(BaseModel):
    items: list[ItemStats] = []
    """Every question that the class was served: those needing a regrade, then the hardest."""
    bank: str = ""
    """A digest of the questions that it was worked out from."""


@dataclass
class _Tally:
    gradebook: Gradebook
    bank: dict[int, Question]
    items: dict[int, ItemStats] = field(default_factory=dict)
    picks: defaultdict[int, Counter[Pick]] = field(default_factory=lambda: defaultdict(Counter))
    learners: list[dict[int, bool]] = field(default_factory=list)

    def add(self, learner: Learner, rows: dict[int, Serving]) -> None:
        record = learner.record
        remarks = regrading.remarks(self.gradebook.syllabus, record, rows.values())
        stale = Counter(each.serving for each in remarks)
        regraded = {each.serving: each.mark.right for each in remarks if not each.attempt}
        asked = {e.serving: e.question for e in (*record.practice, *record.paper_items())}
        first_tries = {n: mark for n, attempt, mark in regrading.marks(record) if not attempt}
        on_paper = {each.serving for each in record.paper_items()}
        counted: dict[int, bool] = {}
        for number, mark in sorted(first_tries.items()):
            row = rows[number]
            stats = self.items.get(asked[number]) or self._start(asked[number], row)
            stats.stale += stale[number]
            _note_edits(stats, row)
            if regraded.get(number, mark.right) != mark.right:
                stats.changes[learner.enrolment.pk] = not mark.right
            if number in on_paper and not _is_earned(row, mark):
                stats.missed_on_paper.add(learner.enrolment.pk)
            if stats.question not in counted and not mark.cancelled:
                counted[stats.question] = mark.right
                self._count(stats, row, mark)
        self.learners.append(counted)

    def analysis(self) -> Analysis:
        found = item_statistics.discriminations(self.learners)
        for pk, stats in self.items.items():
            stats.discrimination = found.get(pk)
            stats.options = _options(self.bank.get(pk), self.picks[pk])
        return Analysis(items=sorted(self.items.values(), key=_urgency))

    def _start(self, pk: int, row: Serving) -> ItemStats:
        stem = markup.plain((row.question or row).item.stem)[:MAX_STEM]
        module = row.question.module_id if row.question else None
        self.items[pk] = ItemStats(question=pk, module=module, stem=stem)
        return self.items[pk]

    def _count(self, stats: ItemStats, row: Serving, mark: Mark) -> None:
        stats.answers += 1
        stats.right += mark.right
        stats.unanswered += not row.responses
        if row.responses:
            self.picks[stats.question].update(_in_todays_words(row))


def analyse(gradebook: Gradebook) -> Analysis:
    bank = Question.objects.filter(module__course=gradebook.classroom.course_id).defer("imported")
    tally, learners = _Tally(gradebook, bank.in_bulk()), gradebook.learners()
    while some := list(islice(learners, RECORDS_AT_ONCE)):
        served: defaultdict[int, dict[int, Serving]] = defaultdict(dict)
        for row in Serving.objects.filter(document__in=[each.document for each in some]):
            if row.question_id in tally.bank:  # Otherwise it is deleted, or in another course.
                row.question = tally.bank[row.question_id]
            served[row.document_id][row.number] = row
        for learner in some:
            if rows := served[learner.document.pk]:
                tally.add(learner, rows)
    return tally.analysis()


def pair(row: Serving, place: int, old: str, new: str) -> bool:
    """Record that a new option is a served one in other words. False if they are no such pair."""
    question = row.question
    if question is None or (place, old, new) not in identity.unpaired(row.item, question.item):
        return False
    paired = identity.with_id(question.item, place, new, identity.ids(row.item)[place][old])
    question.content = paired.model_dump(mode="json")
    question.save(update_fields=["content"])
    return True


def _urgency(stats: ItemStats) -> tuple[int, ...]:
    """A share of very few answers says little, so those questions come after the rest."""
    is_thin = stats.answers < item_statistics.MIN_LEARNERS
    return not stats.unfit, not stats.stale, is_thin, stats.percent, -stats.answers


def _is_earned(row: Serving, mark: Mark) -> bool:
    """Whether it is right with no help from a cancellation."""
    if not mark.cancelled:
        return mark.right
    if not row.responses:
        return False
    given = row.responses[0]
    return (delivery.by_todays_key(row, given) or grading.grade(row.item, row.seed, given)).right


def _note_edits(stats: ItemStats, row: Serving) -> None:
    question = row.question
    if not question or question.cancelled or not row.responses or row.content == question.content:
        return
    stats.rewordings.update(identity.rewordings(row.item, question.item))
    if delivery.by_todays_key(row, row.responses[0]) is None:
        stats.unfit += 1
        known = {(each.place, each.old, each.new) for each in stats.unpaired}
        stats.unpaired += [
            UnpairedOption(serving=row.pk, place=place, old=old, new=new)
            for place, old, new in identity.unpaired(row.item, question.item)
            if (place, old, new) not in known
        ]


def _in_todays_words(row: Serving) -> Iterator[Pick]:
    question, lists = row.question, []
    if question and row.content != question.content:
        if question.item.type in ("short", "numeric") and (
            now := delivery.todays(row, row.responses[0])
        ):
            yield from item_statistics.picks(now[0], row.seed, row.responses[0])
            return
        lists = identity.successors(row.item, question.item)
    for place, prompt, text in item_statistics.picks(row.item, row.seed, row.responses[0]):
        if place < len(lists):
            yield place, prompt and lists[-1].get(prompt, prompt), lists[place].get(text, text)
        else:
            yield place, prompt, text


def _options(question: Question | None, picks: Counter[Pick]) -> list[OptionCount]:
    """Today's options in the author's order, and then whatever else was picked."""
    offered = item_statistics.offered(question.item) if question else {}
    gapped = question is not None and question.item.type == "cloze"
    found = []
    for pick in dict.fromkeys([*offered, *(each for each, _count in picks.most_common())]):
        place, prompt, text = pick
        label = " → ".join(markup.plain(each) for each in (prompt, text) if each)
        if gapped:
            label = _("Gap %(number)s: %(text)s") % {"number": place + 1, "text": label}
        found.append(OptionCount(text=label, right=offered.get(pick, False), chosen=picks[pick]))
    return found
