"""The pages that show a course. They are live, and give an agent in the browser its tools."""

from collections import Counter
from typing import Any

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from handrail.pages.document import render_document
from handrail.pages.viewing import private_page, signed_in, viewer_of
from mastery.engine import grading
from mastery.models import Course, Draft, Question
from mastery.models.bank import POOLS
from mastery.replies import drafts as described
from mastery.replies.bank import excerpt
from mastery.services.edition import Edition
from mastery.services.work_order import Step, WorkOrder
from mastery.views.authoring.access import own_course
from mastery.views.authoring.bulk import Filters
from mastery.views.fields import html
from mastery.workbench import mastery

QUESTIONS_A_PAGE = 100
DRAFTS_A_PAGE = 200
KICKOFF = gettext_lazy(
    "Help me write this course with this page's tools. Start with check_bank, and follow each "
    "reply until nothing is left. Work from my notes, and ask me where they are silent. Everything "
    "that you write is a draft, so tell me when there is something to review."
)


def _render(request: HttpRequest, course: Course, tab: str, **context: Any) -> HttpResponse:
    viewer = viewer_of(request, mastery.name, course.document_id)
    shared = {"course": course, "tab": tab, "kickoff": KICKOFF, "waiting": course.drafts.count()}
    return render_document(request, viewer, f"mastery/course/{tab}.html", shared | context)


@private_page
def overview(request: HttpRequest, pk: int) -> HttpResponse:
    course = own_course(request, pk)
    modules = []
    for module in course.modules.prefetch_related("lessons"):
        pools = Counter(module.questions.filter(cancelled=False).values_list("pool", flat=True))
        modules.append((module, [(label, pools[pool]) for pool, label in POOLS.items()]))
    return _render(request, course, "overview", modules=modules)


@private_page
def questions(request: HttpRequest, pk: int) -> HttpResponse:
    edition = Edition(own_course(request, pk))
    filters = Filters(edition, request.GET)
    page = Paginator(filters.keys(), QUESTIONS_A_PAGE).get_page(request.GET.get("page"))
    drafted = set(edition.course.drafts.filter(kind="question").values_list("key", flat=True))
    rows = [_question(edition.parts["question"][key], drafted=key in drafted) for key in page]
    return _render(request, edition.course, "questions", filters=filters, page=page, rows=rows)


def _question(row: Question, *, drafted: bool) -> dict[str, Any]:
    key = "; ".join(grading.key(row.item))
    stem = excerpt(row.item.stem, 140) or _("Question")
    return {"question": row, "stem": stem, "key": excerpt(key, 80), "drafted": drafted}


@private_page
def concepts(request: HttpRequest, pk: int) -> HttpResponse:
    course = own_course(request, pk)
    texts = {anchor: excerpt(e.text, 110) for anchor, (_lesson, e) in course.paragraphs().items()}
    return _render(
        request,
        course,
        "concepts",
        concepts=[(each, texts.get(each.anchor)) for each in course.concepts.all()],
        misconceptions=[(each, texts.get(each.anchor)) for each in course.misconceptions.all()],
    )


@private_page
def drafts(request: HttpRequest, pk: int) -> HttpResponse:
    edition = Edition.with_drafts(own_course(request, pk))
    # What a draft needs comes before it, so the first page can always be accepted whole.
    waiting = [*edition.drafts.values(), *edition.unfit]
    page = Paginator(waiting, DRAFTS_A_PAGE).get_page(request.GET.get("page"))
    return _render(
        request,
        edition.course,
        "drafts",
        page=page,
        rows=[_draft(edition, each) for each in page],
        fitting=[each.pk for each in page if each not in edition.unfit],
    )


def _draft(edition: Edition, draft: Draft) -> dict[str, Any]:
    unfit = edition.unfit.get(draft, "")
    found = [] if unfit else described.differences(edition, draft)
    return {
        "draft": draft,
        "ids": [draft.pk],
        "title": described.title(edition, draft),
        "unfit": unfit,
        "question": _unchanged_question(edition, draft) if not unfit else [],
        "changes": [(each.label, html(each.before), html(each.after)) for each in found],
    }


def _unchanged_question(edition: Edition, draft: Draft) -> list[str]:
    """A hint or a tag is judged by the question that it is for."""
    if draft.kind != "question" or draft.is_new:
        return []
    facts = described.question_facts(edition, edition.parts["question"][draft.key])
    return [html(text) for text in list(facts.values())[:2]]


@private_page
def check(request: HttpRequest, pk: int) -> HttpResponse:
    edition = Edition(own_course(request, pk))
    order = WorkOrder(edition)
    steps = [(step, _place(edition, step)) for step in order.steps()]
    return _render(
        request,
        edition.course,
        "check",
        order=order,
        is_short=any(step.rule == "too_few_items" for step, _url in steps),
        classroom=edition.course.classrooms.filter(
            teacher=signed_in(request), archived=False
        ).first(),
        faults=[(step, url) for step, url in steps if step.serious],
        advice=[(step, url) for step, url in steps if not step.serious],
    )


def _place(edition: Edition, step: Step) -> str:
    """The page on which a person does what the step asks of an agent."""
    pk, kind = edition.course.pk, step.tool.removeprefix("draft_")
    if step.rule in ("untagged", "no_hint", "no_misconception") and kind != "misconception":
        lacks = {"untagged": "dimension", "no_hint": "hints"}.get(step.rule, "misconception")
        module = edition.parts["question"][step.questions[0]].module.slug
        return reverse("mastery:bank", args=[pk], query={"module": module, "lacks": lacks})
    if kind == "lesson":
        return reverse("mastery:import_notes", args=[pk], query=step.arguments)
    if kind == "tag_questions":
        return str(edition.parts["question"][step.questions[0]].get_absolute_url())
    if key := step.arguments.get(kind):
        return reverse("mastery:edit_part", args=[pk, kind, edition.parts[kind][key].pk])
    return reverse("mastery:new_part", args=[pk, kind], query=step.arguments)
