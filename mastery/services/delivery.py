"""Giving questions to a learner, and storing and marking their answers."""

import secrets
from collections.abc import Iterator, Sequence
from functools import lru_cache
from random import Random

from django.db.models import Max, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils.translation import gettext as _

from handrail.actions import Call, Invalid
from handrail.history.models import Document
from mastery.engine import grading, part_credit, presentation, questions, rekeying
from mastery.engine.practice import Item, Mark
from mastery.engine.record import Record
from mastery.engine.selection import Candidate
from mastery.events import PaperMarked
from mastery.models import Enrolment, Question, Serving
from mastery.models.classes import parse_question
from mastery.services import marks
from mastery.services.context import RecordContext
from mastery.services.syllabus import Syllabus


def new_seed() -> str:
    return secrets.token_hex(16)


def new_random() -> Random:
    return Random(new_seed())


def serve(document: Document, drawn: Sequence[Candidate]) -> list[Item]:
    """Each gets a seed of its own, which never leaves the server."""
    last = document.servings.aggregate(last=Max("number"))["last"] or 0
    bank = Question.objects.in_bulk([each.question for each in drawn])
    numbered = list(enumerate(drawn, last + 1))
    Serving.objects.bulk_create(
        Serving(
            document=document,
            number=number,
            question_id=each.question,
            content=bank[each.question].content,
            seed=new_seed(),
        )
        for number, each in numbered
    )
    return [
        Item(
            serving=n, question=each.question, dimension=each.dimension, probes=sorted(each.probes)
        )
        for n, each in numbered
    ]


def with_questions(rows: QuerySet[Serving]) -> list[Serving]:
    """As `prefetch_related` would, whose query SQLite refuses past 1,000 questions."""
    found = list(rows)
    bank = Question.objects.filter(pk__in=rows.values("question")).in_bulk()
    for row in found:
        row.question = bank.get(row.question_id)
    return found


def answer(row: Serving, response: Sequence[str]) -> None:
    """Store a response. One that does not fit the question is refused, and costs no try."""
    try:
        grading.check(row.item, row.seed, response)
    except grading.BadResponse as error:
        raise Invalid.of(
            "answer",
            _("That does not fit the question."),
            str(error),
            message=error.message,
            field="answer",
        ) from None
    row.responses.append(list(response))
    row.save(update_fields=["responses"])


def mark(
    syllabus: Syllabus, row: Serving, response: Sequence[str] | None, *, in_part: bool = False
) -> Mark:
    """By today's key where that still fits the response, and otherwise by the key as served.

    A question that was deleted counts as cancelled, since nobody can mend its key.
    """
    question = row.question
    if question is None or question.cancelled:
        return Mark(right=True, cancelled=True)
    if response is None:
        return Mark(right=False)
    keyed, grade = todays(row, response) or (row.item, grading.grade(row.item, row.seed, response))
    if grade.right:
        return Mark(right=True)
    credit = float(part_credit.share(keyed, row.seed, response)) if in_part else 0
    misconception = grade.misconception or syllabus.topic_key(question)
    return Mark(right=False, misconception=misconception, credit=credit)


def given(row: Serving, response: Sequence[str]) -> str:
    return "; ".join(grading.grade(row.item, row.seed, response).given)


def shown_texts(document: Document) -> Iterator[str]:
    """Every stem, prompt and option that this learner was served. It does not depend on a key."""
    rows = document.servings.annotate(text=Cast("content", TextField()))
    for content, seed in rows.values_list("text", "seed").iterator(chunk_size=100):
        yield from _fixed_texts(content) or _texts(content, seed)


@lru_cache(maxsize=4096)
def _fixed_texts(content: str) -> tuple[str, ...]:
    """There are none for a template, whose texts depend on the seed."""
    return () if parse_question(content).variables else _texts(content, "")


def _texts(content: str, seed: str) -> tuple[str, ...]:
    shown = presentation.serve(parse_question(content), seed)
    return shown.stem, *shown.prompts, *(option.text for option in _options(shown))


def option_ids(document: Document) -> Iterator[str]:
    return (option.id for row in document.servings.all() for option in _options(row.shown))


def _options(shown: presentation.Variant) -> list[presentation.VariantOption]:
    return [*shown.options, *(option for gap in shown.gaps for option in gap.options)]


def by_todays_key(row: Serving, response: Sequence[str]) -> grading.Grade | None:
    """None if the question is gone, or has changed too much for its key to fit the response."""
    found = todays(row, response)
    return found[1] if found else None


def todays(
    row: Serving, response: Sequence[str]
) -> tuple[questions.Question, grading.Grade] | None:
    if row.question is None:
        return None
    try:
        question = rekeying.rekeyed(row.item, row.question.item, row.seed)
        return question, grading.grade(question, row.seed, response)
    except (rekeying.Changed, grading.BadResponse):
        return None


def hand_in(call: Call[Record]) -> None:
    context, paper = RecordContext(call), call.state.papers[-1]
    numbers = [item.serving for item in paper.items]
    rows = call.document.servings.select_related("question").filter(number__in=numbers)
    given = {
        row.number: mark(
            context.syllabus, row, next(iter(row.responses), None), in_part=paper.part_credit
        )
        for row in rows.order_by("number")
    }
    call.record(PaperMarked(marks=given))
    marks.announce(context.enrolment)
    Enrolment.objects.filter(pk=context.enrolment.pk).update(testing=False)
