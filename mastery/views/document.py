"""A record's page: the lesson and practice, "Your model", or the paper that is under way."""

from dataclasses import dataclass
from itertools import groupby
from typing import Any

from django.contrib.auth.decorators import login_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.safestring import SafeString
from django.views.decorators.http import require_safe

from handrail.actions import Viewer
from handrail.pages.viewing import signed_in, viewer_of
from mastery.actions.coaching import reviews
from mastery.actions.debrief import playlist
from mastery.actions.papers import SITTING_MINUTES, borrowing, exam_items
from mastery.engine import gate, interview, labels
from mastery.engine.debrief import Scene
from mastery.engine.odds import NEEDED
from mastery.engine.record import Paper, Record
from mastery.models import Module, Note
from mastery.replies import feedback, learner_model
from mastery.services import delivery
from mastery.services.context import Desk, desk_of
from mastery.views.fields import Fields, html, inline
from mastery.workbench import mastery


@dataclass(frozen=True)
class Reading:
    """One module's lessons, each as its title and its paragraphs by anchor."""

    module: Module
    lessons: list[tuple[str, list[tuple[str, SafeString]]]]


@mastery.page
def page(viewer: Viewer[Record]) -> dict[str, Any]:
    desk = desk_of(viewer)
    if not desk.is_ready:
        return {"screen": "mastery/empty.html"}
    if not desk.is_learner:
        return {"screen": "mastery/teacher.html", **_standing(desk), **_papers(desk)}
    if paper := desk.record.paper:
        return {"screen": "mastery/paper.html", **_paper(desk, paper)}
    if desk.elsewhere:
        return {"screen": "mastery/elsewhere.html", "elsewhere": desk.elsewhere}
    return {"screen": "mastery/study.html", **_standing(desk), **_practice(desk), **_study(desk)}


def _study(desk: Desk) -> dict[str, Any]:
    schedule, route = reviews(desk), desk.route()
    repeated = route.misconception if route.move == "coach" else None
    ledger = gate.ledger(desk.record, desk.module.pk)
    practised = {each.concept for each in desk.syllabus.pool(desk.module, "practice")}
    concepts, names = desk.syllabus.concepts.values(), desk.syllabus.dimensions(desk.module)
    gate_pool = desk.syllabus.pool(desk.module, "gate")
    exams = desk.record.marked("exam", desk.module.pk)
    typed = {each.about: each.text for each in desk.noted(Note.Kind.EXPLAINED, desk.module)}
    return {
        "topics": [(e.slug, labels.topic(e.name)) for e in concepts if e.slug in practised],
        "focus": learner_model.focus_names(desk),
        "drill_name": names.get(route.dimension) if route.dimension else "",
        "repeats": gate.will_repeat_items(desk.record, desk.module.pk, gate_pool),
        "sitting": gate.standing_sitting(desk.record, desk.module.pk),
        "exam": exams[-1] if exams else None,
        "exam_size": desk.syllabus.exam_size(desk.module)[0],
        "borrowing": borrowing(desk.syllabus, desk.module),
        "prompts": [(key, text, typed.get(key, "")) for key, text in interview.prompts().items()],
        "typed": bool(typed),
        "readings": [_reading(desk, each) for each in desk.syllabus.reached(desk.record)],
        "aim": desk.aim,
        "route": route,
        "contrast": html(desk.syllabus.belief(repeated).contrast) if repeated else "",
        "short_in": [names[e.dimension] for e in ledger if e.lacks and e.score is not None],
        "obstacle": desk.syllabus.obstacle(desk.record, desk.module, desk.viewer.now),
        "sitting_minutes": SITTING_MINUTES,
        "reviews": schedule,
        "due": sum(each.is_due for each in schedule),
        "playlist": _playlist(desk),
        "narrated": next(reversed(desk.noted(Note.Kind.NARRATION)), None),
        "exam_items": exam_items(desk, desk.exam) if desk.exam else [],
    }


def _standing(desk: Desk) -> dict[str, Any]:
    anchors, names = desk.anchors, desk.syllabus.dimensions(desk.module)
    return {
        "desk": desk,
        "where": learner_model.where(desk),
        "gate_label": labels.gate(desk.gate),
        "ledger": [(names[e.dimension], e) for e in gate.ledger(desk.record, desk.module.pk)],
        "dealt": learner_model.dealt_notice() if desk.is_dealt else "",
        "needed": NEEDED,
        "model": learner_model.sections(desk),
        "reached": desk.syllabus.reached(desk.record),
        "concepts": [e for e in desk.syllabus.concepts.values() if e.anchor in anchors],
    }


def _papers(desk: Desk) -> dict[str, Any]:
    """The sittings and exams that the teacher can void, newest first."""
    titles = {each.pk: each.title for each in desk.syllabus.modules}
    papers = [
        (place, paper, titles.get(paper.module, ""), learner_model.paper_line(desk, paper))
        for place, paper in enumerate(desk.record.papers, 1)
        if not paper.void
    ]
    return {"papers": papers[::-1]}


def _playlist(desk: Desk) -> list[tuple[Scene, str, list[tuple[str, int]]]]:
    """Each scene, its narration, and its scores by name."""
    names = desk.syllabus.dimensions(desk.debriefed or desk.module)
    return [
        (scene, narration, [(names[key], score) for key, score in (scene.scores or {}).items()])
        for scene, narration in playlist(desk)
    ]


def _reading(desk: Desk, module: Module) -> Reading:
    found = [desk.syllabus.paragraphs[anchor] for anchor in desk.syllabus.anchors(module)]
    lessons = [
        (lesson.title, [(paragraph.anchor, html(paragraph.text)) for _, paragraph in pairs])
        for lesson, pairs in groupby(found, key=lambda pair: pair[0])
    ]
    return Reading(module, lessons)


def _practice(desk: Desk) -> dict[str, Any]:
    practice = desk.on_show
    if practice is None:
        return {}
    row = desk.serving(practice.serving)
    said = feedback.feedback(desk, practice, row) if practice.tries else None
    hint = feedback.hint(desk, practice, row, practice.hints) if practice.hints else None
    return {
        "practice": practice,
        "tests": desk.dimension_of(practice),
        "comment": html(said.comment) if said and said.comment else "",
        "fields": Fields(row.shown),
        "said": said,
        "given": inline(delivery.given(row, row.responses[-1])) if said else "",
        "explanation": html(said.explanation) if said and said.explanation else "",
        "hint": hint,
        "hint_html": html(hint.text) if hint else "",
        "next_rung": feedback.next_rung(practice),
    }


def _paper(desk: Desk, paper: Paper) -> dict[str, Any]:
    left = desk.seconds_left(paper)
    rows = desk.viewer.document.servings.filter(number__gte=paper.items[0].serving)
    fields = {row.number: Fields(row.shown) for row in rows}
    waiting = [(n, item) for n, item in enumerate(paper.items, 1) if left and not item.answered]
    return {
        "paper": paper,
        "where": desk.module.title,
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
    syllabus = desk_of(viewer_of(request, mastery.name, document.pk)).syllabus
    anchors = {each.slug: each.anchor for each in syllabus.concepts.values()}
    anchor = syllabus.known(anchors.get(name, "")) or syllabus.known(name)
    if anchor is None:
        raise Http404
    return redirect(f"{document.get_absolute_url()}#p-{anchor}")
