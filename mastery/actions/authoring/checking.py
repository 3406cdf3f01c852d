"""The bank check, which answers with a work order."""

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from handrail.actions import Answer, Call, Input, Next, untrusted
from mastery.actions.authoring.common import course_action, edition_of, review_url
from mastery.engine.bank_check import Gate
from mastery.engine.record import Record
from mastery.replies.bank import ListedQuestion, excerpt, listed, question_line, question_text
from mastery.services.edition import Edition
from mastery.services.work_order import Step, WorkOrder

STEPS_IN_DATA = 20
STEPS_PREVIEWED = 2
CHOICES_LISTED = 8


class Checked(BaseModel):
    passes: bool
    """The course as learners meet it now."""
    passes_with_drafts: bool
    drafts: int
    review_url: str
    steps_left: int
    steps: list[Step]
    """The first of them, with the drafts counted as done."""
    questions: list[ListedQuestion]
    """Those that the first step is about."""
    gates: list[Gate]


@course_action(gettext_lazy("Check the bank"), writes=False)
def check_bank(call: Call[Record], args: Input) -> Answer[Checked]:
    """Check whether the course's gates can be passed without knowing the material, and what it
    lacks for coaching. The reply is a work order: what is missing, and the next call."""
    edition = edition_of(call)
    order = WorkOrder(edition)
    steps = order.steps()
    result = Checked(
        passes=(WorkOrder(Edition(edition.course)) if edition.drafts else order).passes,
        passes_with_drafts=order.passes,
        drafts=len(edition.drafts),
        review_url=review_url(edition.course),
        steps_left=len(steps),
        steps=steps[:STEPS_IN_DATA],
        questions=[listed(edition, key) for step in steps[:1] for key in step.questions],
        gates=order.gates,
    )
    lines = [_verdict(result)]
    if edition.unfit:
        text = _("Drafts that no longer fit, and are not counted: %(count)d. See list_drafts.")
        lines.append(text % {"count": len(edition.unfit)})
    if not steps:
        return Answer("\n".join([*lines, _ending(result)]), result)
    return Answer("\n".join([*lines, *_order(edition, result)]), result, [_next(steps[0])])


def _verdict(result: Checked) -> str:
    now = _("The course passes the bank check.")
    if not result.passes:
        now = _("The course does not pass the bank check.")
    if not result.drafts:
        return now
    then = _("It would pass if the teacher accepted the drafts (%(drafts)d).")
    if not result.passes_with_drafts:
        then = _("It would not pass if the teacher accepted the drafts (%(drafts)d).")
    return f"{now} {then % dict(result)}"


def _ending(result: Checked) -> str:
    done = _("The check finds nothing to do. It cannot tell whether a key or a tag is right.")
    ask = _("Ask the teacher to review the drafts, which no tool can accept: %(review_url)s")
    return f"{done} {ask % dict(result)}" if result.drafts else done


def _order(edition: Edition, result: Checked) -> list[str]:
    first, *later = result.steps
    lines = [_("Steps left: %(steps_left)d. First:") % dict(result), _line(first)]
    if len(result.questions) == 1 and first.tool == "draft_question":
        lines.append(question_text(result.questions[0]))
    else:
        lines += map(question_line, result.questions)
    if first.rule == "no_anchor":
        known = edition.anchors()
        lines.append(_("Paragraphs that share words with it. read_lesson gives the others:"))
        lines += [f"{each}: {untrusted(excerpt(known[each].text, 90))}" for each in first.choices]
    elif first.choices:
        lines.append(
            _("Choose from: %(names)s.") % {"names": ", ".join(first.choices[:CHOICES_LISTED])}
        )
    if first.rule == "too_few_items":
        lines.append(_("Or move some in with tag_questions, or draft_module with fewer sittings."))
    if first.rule == "no_misconception" and first.choices:
        lines.append(_("get_course lists them all. Where none fits, draft_misconception adds one."))
    return [*lines, *(_("Then: %(step)s") % {"step": _line(e)} for e in later[:STEPS_PREVIEWED])]


def _line(step: Step) -> str:
    kind = _("Fault") if step.serious else _("Advice")
    return f"{kind}, {untrusted(excerpt(step.where, 40))}: {step.text}"


def _next(step: Step) -> Next:
    names = ", ".join(f"`{each}`" for each in step.write)
    why = _("Add %(names)s, which you write.") % {"names": names} if names else _("As it stands.")
    return Next(tool=step.tool, arguments=step.arguments, why=why)
