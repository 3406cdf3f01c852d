"""A course's parts as its teacher's agent reads them, keys and all."""

from django.utils.translation import gettext as _
from pydantic import BaseModel

from handrail.actions import untrusted
from mastery.engine import grading, markup
from mastery.engine.questions import Choice
from mastery.formats import markdown
from mastery.models import Question
from mastery.services.edition import Edition


class ListedOption(BaseModel):
    text: str
    right: bool
    misconception: str
    feedback: str


class ListedQuestion(BaseModel):
    id: str
    draft: bool
    """It is new or changed, and learners do not meet it like this yet."""
    module: str
    name: str
    type: str
    stem: str
    key: list[str]
    options: list[ListedOption]
    """Of a choice question. `answers` has those of every type."""
    answers: str
    variables: str
    hints: list[str]
    explanation: str
    misconception: str
    dimension: str | None
    """None until somebody has chosen one."""
    pool: str
    concept: str | None
    cancelled: bool


def listed(edition: Edition, key: str) -> ListedQuestion:
    row: Question = edition.parts["question"][key]
    item = row.item
    options = item.body.options if isinstance(item.body, Choice) else ()
    return ListedQuestion(
        id=key,
        draft=edition.is_draft("question", key),
        module=row.module.slug,
        name=row.name,
        type=item.type,
        stem=item.stem,
        key=grading.key(item),
        options=[ListedOption(**each.model_dump()) for each in options],
        answers=markdown.write_answers(item.body),
        variables=markdown.write_variables(item.variables),
        hints=list(item.hints),
        explanation=item.explanation,
        misconception=item.misconception,
        dimension=row.dimension if row.tagged else None,
        pool=row.pool,
        concept=row.concept.slug if row.concept else None,
        cancelled=row.cancelled,
    )


def excerpt(text: str, length: int) -> str:
    words = markup.plain(text)
    return words if len(words) <= length else words[: length - 1].rstrip() + "…"


def draft_mark(edition: Edition, kind: str, key: str) -> str:
    return " [draft]" if edition.is_draft(kind, key) else ""


def question_line(question: ListedQuestion) -> str:
    quoted = f"{excerpt(question.stem, 100)} → {excerpt('; '.join(question.key), 40)}"
    return f"{_head(question)} {untrusted(quoted)}"


def question_text(question: ListedQuestion) -> str:
    """In the lines of the Markdown format."""
    settings = [("let", question.variables.replace("\n", "; ")), ("miss", question.misconception)]
    settings += [
        *(("hint", each) for each in question.hints),
        ("explanation", question.explanation),
    ]
    lines = [question.stem, question.answers, *(f"{n}: {text}" for n, text in settings if text)]
    return _head(question) + "\n" + untrusted("\n".join(lines))


def _head(question: ListedQuestion) -> str:
    tags = [question.pool, question.dimension or _("no dimension"), question.concept]
    tags.append("cancelled" * question.cancelled)
    return f"{question.id}{' [draft]' * question.draft} ({', '.join(filter(None, tags))})"
