"""A record's page: the lesson and practice, "Your model", or the paper that is under way."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from handrail.actions import Viewer
from handrail.pages.viewing import signed_in, viewer_of
from mastery.engine import gate, interview, labels
from mastery.engine.debrief import Scene
from mastery.engine.record import Paper, Record
from mastery.events import Answered
from mastery.models import Module, Note
from mastery.replies import feedback, learner_model
from mastery.replies.debrief import exam_items, playlist
from mastery.replies.learner_model import reviews, short_exam_notice
from mastery.services import delivery, mail
from mastery.services.context import RecordContext
from mastery.views.fields import Fields, html, inline
from mastery.views.paper_review import open_papers
from mastery.workbench import mastery


@dataclass(frozen=True)
class ModuleLessons:
    """All that module.html reads."""

    slug: str
    title: str
    is_current: bool
    lessons: tuple[tuple[str, tuple[tuple[str, SafeString], ...]], ...]
    """Each as its title and its paragraphs by anchor."""
    pointed: str
    leads_back: bool
    """Whether the paragraph that is pointed at has a link to the question."""


@mastery.page
def page(viewer: Viewer[Record]) -> dict[str, Any]:
    context = RecordContext(viewer)
    if not context.is_ready:
        return {"screen": "mastery/empty.html"}
    if not context.is_learner:
        return {"screen": "mastery/teacher.html", **_summary(context), **_papers(context)}
    if context.record.paper and viewer.document.archived and not context.elsewhere:
        return {"screen": "mastery/model.html", **_summary(context)}
    if paper := context.record.paper:
        return {"screen": "mastery/paper.html", **_paper(context, paper)}
    if context.elsewhere:
        return {"screen": "mastery/elsewhere.html", "elsewhere": context.elsewhere}
    study = _summary(context) | _practice(context) | _study(context)
    return {"screen": "mastery/study.html", **study}


def _study(context: RecordContext) -> dict[str, Any]:
    schedule, route = reviews(context), context.route()
    rule, enrolment = context.module.gate_rule, context.enrolment
    repeated = route.misconception if route.move == "coach" else None
    practised = {each.concept for each in context.pool("practice")}
    concepts, names = context.syllabus.concepts.values(), context.dimensions
    exams = context.record.marked("exam", context.module.pk)
    typed = {each.about: each.text for each in context.notes(Note.Kind.EXPLAINED, context.module)}
    return {
        "topics": [(e.slug, labels.topic(e.name)) for e in concepts if e.slug in practised],
        "focus": learner_model.focus_names(context),
        "drill_name": names.get(route.dimension) if route.dimension else "",
        "repeats": gate.will_repeat_items(
            context.record, context.module.pk, context.pool("gate"), rule
        ),
        "sitting": gate.deciding_sitting(context.record, context.module.pk),
        "exam": exams[-1] if exams else None,
        "exam_size": context.syllabus.exam_size(context.module)[0],
        "short_exam_notice": short_exam_notice(context.syllabus, context.module),
        "prompts": [(key, text, typed.get(key, "")) for key, text in interview.prompts().items()],
        "typed": bool(typed),
        "modules": [_lessons(context, each) for each in context.syllabus.reached(context.record)],
        "open_papers": open_papers(context),
        "aim": context.aim,
        "pointed_on_purpose": partial(_was_pointed_on_purpose, context),
        "route": route,
        "contrast": html(context.syllabus.belief(repeated).contrast) if repeated else "",
        "short_in": [names[e.dimension] for e in context.ledger if e.lacks and e.score is not None],
        "obstacle": context.syllabus.obstacle(context.record, context.module, context.viewer.now),
        "sitting_minutes": enrolment.minutes_for(context.module.gate_minutes),
        "exam_minutes": enrolment.minutes_for(context.syllabus.course.exam_minutes),
        "part_credit": labels.part_credit(exams[-1]) if exams else "",
        "out_of_dates": context.syllabus.timetable.obstacle(context.module.pk, context.viewer.now),
        "sends_mail": mail.has_server() and enrolment.classroom.reminds,
        "reviews": schedule,
        "due": sum(each.is_due for each in schedule),
        "playlist": _playlist(context),
        "narrated": next(reversed(context.notes(Note.Kind.NARRATION)), None),
        "exam_items": exam_items(context, context.exam) if context.exam else [],
    }


def _was_pointed_on_purpose(context: RecordContext) -> bool:
    """And not by a miss, for which no tab should leave the view that it is on."""
    pointer, events = context.record.pointer, context.viewer.document.events
    return not (pointer and events.filter(version=pointer.version, kind=Answered.kind).exists())


def _summary(context: RecordContext) -> dict[str, Any]:
    anchors, names = context.anchors, context.dimensions
    return {
        "context": context,
        "where": learner_model.where(context),
        "gate_label": labels.gate(context.gate),
        "ledger": [(names[e.dimension], e) for e in context.ledger],
        "untagged": learner_model.untagged_notice(context.syllabus, context.module),
        "rule": context.module.gate_rule,
        "dates": learner_model.dates(context),
        "deciding": gate.deciding_sitting(context.record, context.module.pk),
        "model": partial(learner_model.sections, context),  # Most screens do not show it.
        "reached": context.syllabus.reached(context.record),
        "concepts": [e for e in context.syllabus.concepts.values() if e.anchor in anchors],
    }


def _papers(context: RecordContext) -> dict[str, Any]:
    """The sittings and exams that the teacher can void, newest first."""
    titles = {each.pk: each.title for each in context.syllabus.modules}
    papers = [
        (place, paper, titles.get(paper.module, ""), learner_model.paper_line(context, paper))
        for place, paper in enumerate(context.record.papers, 1)
        if not paper.void
    ]
    return {"papers": papers[::-1]}


def _playlist(context: RecordContext) -> list[tuple[Scene, str, list[tuple[str, int]]]]:
    """Each scene, its narration, and its scores by name."""
    names = context.syllabus.dimensions(context.debriefed or context.module)
    return [
        (scene, narration, [(names[key], score) for key, score in (scene.scores or {}).items()])
        for scene, narration in playlist(context)
    ]


def _lessons(context: RecordContext, module: Module) -> ModuleLessons:
    anchors, pointer = context.syllabus.anchors(module), context.record.pointer
    found = [context.syllabus.paragraphs[anchor] for anchor in anchors]
    lessons = tuple(
        (lesson.title, tuple((paragraph.anchor, html(paragraph.text)) for _, paragraph in pairs))
        for lesson, pairs in groupby(found, key=lambda pair: pair[0])
    )
    pointed = pointer.anchor if pointer and pointer.anchor in anchors else ""
    leads_back = bool(pointed and context.shown_practice)
    is_current = module == context.module
    return ModuleLessons(module.slug, module.title, is_current, lessons, pointed, leads_back)


def _practice(context: RecordContext) -> dict[str, Any]:
    practice = context.shown_practice
    if practice is None:
        return {}
    row = context.served_question(practice.serving)
    said = feedback.feedback(context, practice, row) if practice.tries else None
    hint = feedback.hint(context, practice, row, practice.hints) if practice.hints else None
    return {
        "practice": practice,
        "tests": context.dimension_of(practice),
        "comment": html(said.comment) if said and said.comment else "",
        "fields": Fields(row.shown),
        "said": said,
        "given": inline(delivery.given(row, row.responses[-1])) if said else "",
        "explanation": html(said.explanation) if said and said.explanation else "",
        "hint": hint,
        "hint_html": html(hint.text) if hint else "",
        "has_hint": feedback.next_hint(context, practice, row) is not None,
    }


def _paper(context: RecordContext, paper: Paper) -> dict[str, Any]:
    left = context.seconds_left(paper)
    rows = context.viewer.document.servings.filter(number__gte=paper.items[0].serving)
    fields = {row.number: Fields(row.shown) for row in rows}
    waiting = [(n, item) for n, item in enumerate(paper.items, 1) if left and not item.answered]
    return {
        "paper": paper,
        "where": context.module.title,
        "seconds_left": round(left),
        "answered": sum(item.answered for item in paper.items),
        "waiting": [(place, item, fields[item.serving]) for place, item in waiting],
    }


@login_required
@require_safe
def concept(request: HttpRequest, course: str, name: str) -> HttpResponse:
    """A concept's or paragraph's deep link opens it in the visitor's own record."""
    enrolments = signed_in(request).enrolments.exclude(document=None)
    document = get_object_or_404(enrolments, course__slug=course).document
    assert document is not None
    syllabus = RecordContext(viewer_of(request, mastery.name, document.pk)).syllabus
    anchors = {each.slug: each.anchor for each in syllabus.concepts.values()}
    anchor = syllabus.known(anchors.get(name, "")) or syllabus.known(name)
    if anchor is None:
        raise Http404
    return redirect(f"{document.get_absolute_url()}#p-{anchor}")
