"""Reading a course, with its drafts in place and marked."""

from collections import Counter
from typing import Annotated, Literal

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import (
    Answer,
    Call,
    Input,
    Next,
    PageNumber,
    WhichPage,
    paginate_lines,
    untrusted,
)
from mastery.actions.authoring.common import Id, RequiredId, course_action, edition_of, require
from mastery.engine.questions import POOLS, Dimension, Pool
from mastery.engine.record import Record
from mastery.replies.bank import ListedQuestion, draft_mark, listed, question_line, question_text
from mastery.services.searching import matching

PAGE_LENGTH = 1500


class Entry(BaseModel):
    """A module, a lesson, a concept or a misconception."""

    kind: str
    id: str
    title: str
    draft: bool


class Contents(BaseModel):
    title: str
    parts: list[Entry]
    pages: int


class WhichQuestions(Input):
    module: Annotated[Id | None, Field(description="Only this module's.")] = None
    pool: Annotated[Pool | None, Field(description="Only those used in this way.")] = None
    dimension: Annotated[Dimension | None, Field(description="Only those that test this.")] = None
    lacks: Annotated[
        Literal["dimension", "hints", "misconception"] | None,
        Field(description="Only those that still lack this."),
    ] = None
    search: Annotated[str, Field(max_length=200, description="Words in its stem or name.")] = ""
    page: PageNumber = 1


class Questions(BaseModel):
    questions: list[ListedQuestion]
    total: int
    pages: int


class WhichQuestion(Input):
    question: Annotated[RequiredId, Field(description="Its id.")]


class WhichLesson(Input):
    lesson: Annotated[RequiredId, Field(description="Its id.")]
    page: PageNumber = 1


class LessonPage(BaseModel):
    title: str
    draft: bool
    paragraphs: dict[str, str]
    """The Markdown of each, by its anchor."""
    pages: int


@course_action(gettext_lazy("Read the course"), writes=False)
def get_course(call: Call[Record], args: WhichPage) -> Answer[Contents]:
    """List the course's modules, lessons, concepts and misconceptions, each with its id."""
    edition = edition_of(call)
    rows = []
    for module in edition.modules:
        pools = Counter(row.pool for row in edition.questions(module).values())
        counts = ", ".join(f"{pools[pool]} {pool}" for pool in POOLS)
        rows.append(("module", module.slug, module.title, counts))
        rows += [("lesson", key, each.title, "") for key, each in edition.lessons(module).items()]
    for kind in ("concept", "misconception"):
        for key, each in edition.parts[kind].items():
            rows.append((kind, key, each.name, f"anchor: {each.anchor or _('none')}"))
    lines = [
        f"{kind} {key}{draft_mark(edition, kind, key)}: {untrusted(title)} {detail}".strip()
        for kind, key, title, detail in rows
    ]
    page = paginate_lines(lines, args.page, PAGE_LENGTH - 200)
    parts = [
        Entry(kind=kind, id=key, title=title, draft=edition.is_draft(kind, key))
        for kind, key, title, _detail in rows[page.span]
    ]
    text = "\n".join([untrusted(edition.course.title), *page.items, page.note])
    step = Next(tool="check_bank", why=_("It says what to do next."))
    return Answer(text, Contents(title=edition.course.title, parts=parts, pages=page.count), [step])


@course_action(gettext_lazy("List questions"), writes=False)
def list_questions(call: Call[Record], args: WhichQuestions) -> Answer[Questions]:
    """List the course's questions with their keys and tags. Never show these to a learner."""
    edition = edition_of(call)
    require(edition, module=args.module)
    keys = matching(edition, **args.model_dump(exclude={"page"}))
    found = [listed(edition, key) for key in keys]
    page = paginate_lines([*map(question_line, found)], args.page, PAGE_LENGTH)
    head = _("Questions: %(count)d.") % {"count": len(found)}
    result = Questions(questions=found[page.span], total=len(found), pages=page.count)
    return Answer("\n".join([head, *page.items, page.note]), result)


@course_action(gettext_lazy("Read a question"), writes=False)
def get_question(call: Call[Record], args: WhichQuestion) -> Answer[ListedQuestion]:
    """Read one question whole: its answers, key, hints, feedback and tags."""
    edition = edition_of(call)
    require(edition, question=args.question)
    question = listed(edition, args.question)
    return Answer(question_text(question), question)


@course_action(gettext_lazy("Read a lesson"), writes=False, text_says_all=True)
def read_lesson(call: Call[Record], args: WhichLesson) -> Answer[LessonPage]:
    """Read a lesson, paragraph by paragraph, each with its anchor."""
    edition = edition_of(call)
    require(edition, lesson=args.lesson)
    title, paragraphs = edition.parts["lesson"][args.lesson].title, edition.paragraphs[args.lesson]
    lines = [f"{each.anchor}: {untrusted(each.text)}" for each in paragraphs]
    page = paginate_lines(lines, args.page, PAGE_LENGTH)
    result = LessonPage(
        title=title,
        draft=edition.is_draft("lesson", args.lesson),
        paragraphs={each.anchor: each.text for each in paragraphs[page.span]},
        pages=page.count,
    )
    head = untrusted(title) + draft_mark(edition, "lesson", args.lesson)
    return Answer("\n".join([head, *page.items, page.note]), result)
