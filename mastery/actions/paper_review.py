"""Looking over a marked paper. The teacher opens it, and what a learner then sees is known."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Next, WhichPage, paginate_lines
from mastery.actions.arguments import PAGE_LENGTH, ROUTE, one_of
from mastery.actions.classroom import class_action
from mastery.actions.conditions import COACHING, learner_action, when
from mastery.engine import labels
from mastery.engine.record import Kind, Paper, Record
from mastery.events import PaperReviewed
from mastery.replies import paper_review
from mastery.replies.paper_review import ReviewedItem
from mastery.services.context import RecordContext
from mastery.services.documents import classroom_of, tell_records
from mastery.workbench import INSTRUCTOR


class Opening(Input):
    module: Annotated[str, Field(description="The module's id.")]
    paper: Annotated[Kind, Field(description="Its sittings, or its exams.")]
    open: Annotated[bool, Field(description="False closes them again.")] = True


class Opened(BaseModel):
    module: str
    paper: Kind
    open: bool


class WhichPaper(WhichPage):
    paper: Annotated[
        int | None,
        Field(ge=1, description="Its place among the sittings and exams. By default, the latest."),
    ] = None


class ReviewedPaper(BaseModel):
    paper: int
    items: list[ReviewedItem]
    open_papers: list[int]


@class_action(gettext_lazy("Open for review"), writes=True, roles=[INSTRUCTOR], approval=True)
def set_paper_review(call: Call[Record], args: Opening) -> Answer[Opened]:
    """Let each learner and their agent see their own marked sittings or exams of one module, with
    the keys and the feedback. Or close them again."""
    classroom = classroom_of(call)
    modules = {each.slug: each for each in classroom.course.modules.all()}
    module = modules[one_of(args.module, modules, "module")]
    name = {"paper": f"{module.title}: {labels.paper(args.paper)}"}
    tell_records(classroom.enrolments.all())
    if not args.open:
        classroom.paper_reviews.filter(module=module, kind=args.paper).delete()
        text = _("“%(paper)s” is closed. Questions that a learner has reviewed stay known.")
        return Answer(text % name, Opened(**dict(args)))
    if classroom.paper_reviews.get_or_create(module=module, kind=args.paper)[1]:
        changes = [
            _("Whoever has handed it in, or does so later, can see its questions and their keys."),
            _("A learner is never tested again on a question that they have reviewed."),
            _("They can pass the keys on to those who have yet to take it, in any class."),
        ]
        call.confirm(_("Open “%(paper)s” for review") % name, changes)
    return Answer(_("“%(paper)s” is open for review.") % name, Opened(**dict(args)))


OPEN = when(
    paper_review.open_papers,
    gettext_lazy("It follows a marked sitting or exam that the teacher has opened for review."),
)


@learner_action(
    gettext_lazy("Review it"),
    writes=True,
    when=[*COACHING, OPEN],
    approval=True,
    untrusted=True,
    text_says_all=True,
)
def review_paper(call: Call[Record], args: WhichPaper) -> Answer[ReviewedPaper]:
    """Go over a marked sitting or exam that the teacher has opened: each question, the learner's
    answer, the key and the feedback. Its questions are never on that learner's papers again."""
    context = RecordContext(call)
    papers = {each.number: each for each in paper_review.open_papers(context)}
    listed = "; ".join(f"{number} ({each.title})" for number, each in papers.items())
    listed = _("Open for review: %(papers)s.") % {"papers": listed}
    chosen = papers.get(args.paper or max(papers))
    if chosen is None:
        raise Invalid.of("unknown_paper", _("That paper is not open for review."), listed)
    items = paper_review.items(context, chosen.paper)
    page = paginate_lines([str(each) for each in items], args.page, PAGE_LENGTH)
    if not chosen.paper.reviewed:
        could_retake = _can_retake(context, chosen.paper)
        call.record(PaperReviewed(paper=chosen.number))
        if could_retake and not _can_retake(context, chosen.paper):
            loss = _("You will have seen too many of its keys to take it again.")
            call.confirm(_("Review “%(paper)s”") % {"paper": chosen.title}, [loss])
    steps = [ROUTE]
    if page.number < page.count:
        more = {"paper": chosen.number, "page": page.number + 1}
        steps = [Next(tool="review_paper", arguments=more)]
    lines = [chosen.title, *page.items, page.note, listed if len(papers) > 1 else ""]
    data = ReviewedPaper(paper=chosen.number, items=items[page.span], open_papers=list(papers))
    return Answer("\n".join(filter(None, lines)), data, steps, message=chosen.title)


def _can_retake(context: RecordContext, paper: Paper) -> bool:
    if paper.module != context.module.pk:
        return False
    if paper.kind == "sitting":
        return context.gate == "shut" and context.sittings_left > 0
    return any(each.name == "start_exam" for each in context.viewer.tools())
