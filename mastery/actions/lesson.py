"""Reading the lesson, and showing the learner a place in it."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, paginate_lines, untrusted
from mastery.actions.arguments import PAGE_LENGTH, one_of, reached_module
from mastery.actions.conditions import learner_action
from mastery.engine.record import Record
from mastery.events import Pointed
from mastery.services.context import RecordContext


class WhichLesson(Input):
    module: Annotated[
        str | None, Field(description="An earlier module's id. The default is the current one.")
    ] = None
    page: PageNumber = 1


class WhichAnchor(Input):
    anchor: Annotated[
        str, Field(max_length=200, description="A paragraph's anchor, or a concept's id.")
    ]


class Passage(BaseModel):
    lesson: str
    anchor: str
    text: str
    link: str

    def __str__(self) -> str:
        return f"#{self.anchor} {untrusted(self.text)}"


class Brief(BaseModel):
    module: str
    paragraphs: list[Passage]


def passage(context: RecordContext, anchor: str) -> Passage:
    lesson, paragraph = context.syllabus.paragraphs[anchor]
    link = context.syllabus.link(anchor)
    return Passage(lesson=lesson.title, anchor=anchor, text=paragraph.text, link=link)


@learner_action(gettext_lazy("Read the lesson"), writes=False, untrusted=True, text_says_all=True)
def get_lesson_brief(call: Call[Record], args: WhichLesson) -> Answer[Brief]:
    """Read the module's whole lesson, just as the learner sees it, with each paragraph's anchor."""
    context = RecordContext(call)
    module = reached_module(context, args.module)
    passages = [passage(context, anchor) for anchor in context.syllabus.anchors(module)]
    lines = [
        str(each) if n and each.lesson == passages[n - 1].lesson else f"{each.lesson}\n{each}"
        for n, each in enumerate(passages)
    ]
    page = paginate_lines(lines, args.page, PAGE_LENGTH)
    text = "\n".join(page.items) or _("This module has no lesson, only questions.")
    more = Next(
        tool="get_lesson_brief",
        arguments={**args.model_dump(exclude_none=True), "page": args.page + 1},
    )
    brief = Brief(module=module.slug, paragraphs=passages[page.span])
    return Answer(f"{text}\n{page.note}", brief, [more] if page.number < page.count else [])


@learner_action(gettext_lazy("Show a paragraph"), writes=True, untrusted=True, text_says_all=True)
def navigate_to_anchor(call: Call[Record], args: WhichAnchor) -> Answer[Passage]:
    """Scroll the learner's page to a paragraph of the lesson and highlight it. Gives its text and
    a link to it."""
    context = RecordContext(call)
    anchors = {anchor: anchor for anchor in context.anchors}
    concepts = {c.slug: c.anchor for c in context.syllabus.concepts.values() if c.anchor in anchors}
    places = concepts | anchors
    shown = passage(context, places[one_of(args.anchor.removeprefix("#"), places, "anchor")])
    call.record(Pointed(anchor=shown.anchor))
    text = _("The page now shows %(passage)s\nLink: %(link)s")
    return Answer(text % {"passage": shown, "link": shown.link}, shown)
