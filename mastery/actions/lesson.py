"""Reading the lesson, and showing the learner a place in it."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Next, PageNumber, untrusted
from mastery.actions.arguments import ROUTE, one_of, page_of
from mastery.actions.conditions import COACHING, LEARNERS
from mastery.engine.record import Record
from mastery.events import Pointed
from mastery.services.context import Desk, desk_of
from mastery.workbench import mastery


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


def passage(desk: Desk, anchor: str) -> Passage:
    lesson, paragraph = desk.syllabus.paragraphs[anchor]
    link = desk.syllabus.link(anchor)
    return Passage(lesson=lesson.title, anchor=anchor, text=paragraph.text, link=link)


@mastery.action(
    gettext_lazy("Read the lesson"),
    writes=False,
    roles=LEARNERS,
    when=COACHING,
    untrusted=True,
    text_says_all=True,
)
def get_lesson_brief(call: Call[Record], args: WhichLesson) -> Answer[Brief]:
    """Read the module's whole lesson, just as the learner sees it, with each paragraph's anchor."""
    desk = desk_of(call)
    reached = {each.slug: each for each in desk.syllabus.reached(call.state)}
    module = reached[one_of(args.module, reached, "module")] if args.module else desk.module
    passages = [passage(desk, anchor) for anchor in desk.syllabus.anchors(module)]
    lines = [
        str(each) if n and each.lesson == passages[n - 1].lesson else f"{each.lesson}\n{each}"
        for n, each in enumerate(passages)
    ]
    shown, note = page_of(lines, args.page)
    text = "\n".join(lines[n] for n in shown) or _("This module has no lesson, only questions.")
    more = Next(
        tool="get_lesson_brief",
        arguments={**args.model_dump(exclude_none=True), "page": args.page + 1},
    )
    brief = Brief(module=module.slug, paragraphs=[passages[n] for n in shown])
    return Answer(f"{text}\n{note}", brief, [more if shown.stop < len(lines) else ROUTE])


@mastery.action(
    gettext_lazy("Show a paragraph"),
    writes=True,
    roles=LEARNERS,
    when=COACHING,
    untrusted=True,
    text_says_all=True,
)
def navigate_to_anchor(call: Call[Record], args: WhichAnchor) -> Answer[Passage]:
    """Scroll the learner's page to a paragraph of the lesson and highlight it. Gives its text and
    a link to it."""
    desk = desk_of(call)
    anchors = {anchor: anchor for anchor in desk.anchors}
    concepts = {c.slug: c.anchor for c in desk.syllabus.concepts.values() if c.anchor in anchors}
    places = concepts | anchors
    shown = passage(desk, places[one_of(args.anchor.removeprefix("#"), places, "anchor")])
    call.record(Pointed(anchor=shown.anchor))
    text = _("The page now shows %(passage)s\nLink: %(link)s")
    return Answer(text % {"passage": shown, "link": shown.link}, shown)
