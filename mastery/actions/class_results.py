"""Reading how a class is doing, and regrading it. An agent knows each learner by a handle."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import (
    Answer,
    Call,
    Input,
    Invalid,
    Next,
    PageNumber,
    Refusal,
    paginate,
    paginate_lines,
    untrusted,
)
from mastery.actions.arguments import PAGE_LENGTH
from mastery.actions.classroom import (
    Handle,
    class_action,
    instructor_action,
    learner_named,
    module_named,
    section_named,
)
from mastery.engine import labels
from mastery.engine.record import Record
from mastery.models import Classroom, Module, Question
from mastery.services import answers, class_regrades, reports, roll
from mastery.services.banks import courses_of
from mastery.services.documents import classroom_of
from mastery.services.gradebook import Progress, Result
from mastery.services.item_analysis import ItemStats
from mastery.workbench import mastery

LEARNERS_ON_A_PAGE = 12
ANSWERS_ON_A_PAGE = 4
MAX_QUOTE = 90

CHANGES_MARKS = gettext_lazy(
    "It changes marks, so the teacher runs it, from the class page's preview."
)


class InModule(Input):
    module: Annotated[
        str | None, Field(max_length=80, description="A module's id. The default is the first.")
    ] = None
    page: PageNumber = 1


class InSection(InModule):
    section: Annotated[str, Field(max_length=100, description="List only this section.")] = ""


class LearnerProgress(BaseModel):
    learner: str
    section: str
    result: Result
    stuck: list[str]

    def __str__(self) -> str:
        result = self.result
        parts = [result.gate_label, _("sittings: %(count)d") % {"count": result.sittings}]
        if result.sitting:
            parts.append(_("best sitting: %(mark)s") % {"mark": result.sitting})
        if result.exam:
            parts.append(_("best exam: %(mark)s") % {"mark": result.exam})
        who = f"{self.learner} ({self.section})" if self.section else self.learner
        return f"{who}: {', '.join(parts)}. {' '.join(self.stuck)}".strip()


class ClassProgress(BaseModel):
    module: str
    is_current: bool
    gates: dict[str, int]
    learners: list[LearnerProgress]


@class_action(gettext_lazy("Read the progress"), writes=False)
def class_progress(call: Call[Record], args: InSection) -> Answer[ClassProgress]:
    """Read how the class stands in a module: its gates, the commonest misconceptions, and each
    learner by handle, with those who are stuck first."""
    classroom = classroom_of(call)
    module, section = _module(classroom, args.module), section_named(classroom, args.section)
    report = reports.progress(classroom)
    progress = report.figures
    listed = [e for e in roll.enrolled(classroom) if e.status == "joined"]
    listed = [e for e in listed if e.pk in progress.results and section in ("", e.section)]
    # Not by name, since even that order would say something of who is who.
    listed.sort(key=lambda each: (each.pk not in progress.troubles, each.pk))
    page = paginate(listed, args.page, LEARNERS_ON_A_PAGE)
    rows = [
        LearnerProgress(
            learner=each.handle,
            section=each.section,
            result=result,
            stuck=progress.troubles.get(each.pk, []),
        )
        for each in page.items
        if (result := progress.result(each.pk, module.pk))
    ]
    head = _overview(classroom, module, progress) if report.is_ready and args.page == 1 else []
    data = ClassProgress(
        module=module.slug,
        is_current=not report.notice,
        gates=progress.gates.get(module.pk, {}),
        learners=rows,
    )
    text = "\n".join(filter(None, [report.notice, *head, *map(str, rows), page.note]))
    return Answer(text, data, _again(call, args, report.notice))


def _overview(classroom: Classroom, module: Module, progress: Progress) -> list[str]:
    counts = {**progress.gates.get(module.pk, {}), "not joined": len(roll.invited(classroom))}
    gates = ", ".join(f"{labels.gate(name)} {count}" for name, count in counts.items() if count)
    lines = [f"{module.title} ({module.slug}). " + (gates or _("Nobody has joined yet."))]
    text = _("%(name)s: shown by %(learners)d, not yet repaired by %(unrepaired)d.")
    common = progress.commonest.get(module.pk, [])[:3]
    return lines + [text % {**dict(each), "name": each.belief.name} for each in common]


class QuestionFigures(BaseModel):
    is_current: bool
    questions: list[dict[str, object]]


@class_action(gettext_lazy("Read the questions' figures"), writes=False)
def question_statistics(call: Call[Record], args: InModule) -> Answer[QuestionFigures]:
    """Read how each question of a module fared, the hardest first: the share right, its
    discrimination, and how often each option was chosen. * marks a key."""
    classroom = classroom_of(call)
    module, report = _module(classroom, args.module), reports.questions(classroom)
    items = [each for each in report.figures.items if each.module == module.pk]
    page = paginate_lines([_item_line(each) for each in items], args.page, PAGE_LENGTH)
    shown = {"question", "stem", "answers", "right", "unanswered", "discrimination", "options"}
    data = QuestionFigures(
        is_current=not report.notice,
        questions=[each.model_dump(include=shown) for each in items[page.span]],
    )
    none = _("No question has been answered yet.") if report.is_ready and not items else ""
    text = "\n".join(filter(None, [report.notice, none, *page.items, page.note]))
    return Answer(text, data, _again(call, args, report.notice))


def _item_line(stats: ItemStats) -> str:
    figures = _("%(right)d of %(answers)d right, discrimination %(figure)s.") % {
        **dict(stats),
        "figure": "–" if stats.discrimination is None else f"{stats.discrimination:.2f}",
    }
    options = "; ".join(f"{'*' * e.right}{_cut(e.text, 40)}: {e.chosen}" for e in stats.options)
    return f"#{stats.question} {_cut(stats.stem)} {figures} {options}".strip()


class WhoseAnswers(Input):
    learner: Handle
    page: PageNumber = 1


class Answers(BaseModel):
    answers: list[answers.Answered]


@class_action(gettext_lazy("Read a learner's answers"), writes=False, untrusted=True, private=True)
def learner_answers(call: Call[Record], args: WhoseAnswers) -> Answer[Answers]:
    """Read what one learner answered, newest first, with each key."""
    document = learner_named(classroom_of(call), args.learner).document
    assert document is not None
    marked = answers.MarkedQuestions(mastery.stream.state_of(document))
    page = paginate(marked, args.page, ANSWERS_ON_A_PAGE)
    found = answers.in_words(document, page.items)
    lines = [_answer_line(each) for each in found] or [_("No question has been answered yet.")]
    return Answer("\n".join([*lines, page.note]), Answers(answers=found))


def _answer_line(each: answers.Answered) -> str:
    tries = "; ".join(f"{untrusted(_cut(e.given or '', 60))} {e.outcome}" for e in each.tries)
    key = _("Key: %(key)s") % {"key": _cut(each.key, 60)}
    return f"{each.used_in}: {_cut(each.stem)} {tries}. {key}"


class Started(BaseModel):
    classes: int


@instructor_action(gettext_lazy("Regrade the class"), withheld=CHANGES_MARKS)
def regrade_class(call: Call[Record], args: Input) -> Answer[Started]:
    """Start a job that marks every answer in the class again, by the bank as it is now."""
    class_regrades.start(classroom_of(call))
    return Answer(_("A regrade is under way."), Started(classes=1))


class Cancelling(Input):
    question: Annotated[int, Field(ge=1, lt=2**31, description="The question's id.")]
    restore: Annotated[bool, Field(description="Bring a cancelled question back.")] = False


@instructor_action(gettext_lazy("Cancel the question"), withheld=CHANGES_MARKS)
def cancel_question(call: Call[Record], args: Cancelling) -> Answer[Started]:
    """Cancel a question or restore it, and start regrading this teacher's classes that met it."""
    course = classroom_of(call).course
    if not courses_of(call.user).contains(course):
        reason = _("Only a teacher of the course can cancel its questions.")
        raise Refusal.of("not_author", reason, _("Ask an admin to name you as one."))
    if not (row := Question.objects.filter(pk=args.question, module__course=course).first()):
        reason = _("There is no such question in this course.")
        raise Invalid.of("unknown_question", reason, _("Choose another."))
    row.cancelled = not args.restore
    row.save(update_fields=["cancelled"])
    classes = list(call.user.classrooms.filter(course=course, archived=False))
    for each in classes:
        class_regrades.start(each, row)
    return Answer(_("A regrade is under way."), Started(classes=len(classes)))


def _module(classroom: Classroom, slug: str | None) -> Module:
    first = classroom.course.modules.values_list("slug", flat=True).first()
    return module_named(classroom.course, slug or first or "")


def _again(call: Call[Record], args: Input, notice: str) -> list[Next]:
    if not notice:
        return []
    arguments = args.model_dump(exclude_defaults=True)
    return [Next(tool=call.action.name, arguments=arguments, why=_("In some seconds."))]


def _cut(text: str, most: int = MAX_QUOTE) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
