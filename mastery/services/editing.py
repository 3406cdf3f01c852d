"""What a teacher's own edits and an agent's drafts have in common."""

from collections.abc import Collection, Iterable
from itertools import count
from typing import Any

from django.contrib.admin.models import CHANGE, LogEntry
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from mastery.engine import anchors
from mastery.formats.entries import slug_of
from mastery.formats.notes import in_paragraphs
from mastery.models import Course, Enrolment, Lesson, Module, Question, Serving
from mastery.services.banks import courses_of
from mastery.services.edition import Edition, Part


def may_see_keys(user: User, course: Course) -> bool:
    """Being named as its teacher is not enough for someone who also takes it from another."""
    taking = Enrolment.objects.filter(user=user, course=course, classroom__archived=False)
    return courses_of(user).contains(course) and not taking.learners().present().exists()


def unused_slug(name: str, taken: Collection[str], fallback: str) -> str:
    stem = slug_of(name)[:60].strip("-") or fallback
    slugs = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(slug for slug in slugs if slug not in taken)


def next_position(rows: Iterable[Module | Lesson]) -> int:
    return max((each.position for each in rows), default=0) + 1


def lesson_values(
    edition: Edition, key: str, module: Module, title: str, text: str
) -> dict[str, Any]:
    """The fields of a new or edited lesson, in which each paragraph keeps its anchor."""
    earlier = edition.parts["lesson"].get(key)
    slugs = {each.slug for each in edition.parts["lesson"].values()}
    slug = earlier.slug if earlier else unused_slug(title, slugs, "lesson")
    old, taken = edition.paragraphs.get(key, []), edition.anchors(outside=key)
    if not earlier or text != earlier.body:
        text = anchors.anchored(text if earlier else in_paragraphs(text), slug, old, taken)
    siblings = edition.lessons(module)
    position = siblings[key].position if key in siblings else next_position(siblings.values())
    return {"module": module.slug, "slug": slug, "title": title, "body": text, "position": position}


def store_lessons(
    module: Module, lessons: Iterable[tuple[str, str]], teacher: User
) -> list[tuple[Lesson, bool]]:
    """Save each title and text. Gives each lesson, and whether it replaced one of that title."""
    edition = Edition(module.course)
    replaceable = edition.lessons(module)
    stored = []
    for place, (title, text) in enumerate(lessons):
        same = next((key for key, each in replaceable.items() if each.title == title), "")
        replaceable.pop(same, None)
        key = same or f"new-{place}"
        lesson = edition.change("lesson", key, lesson_values(edition, key, module, title, text))
        assert isinstance(lesson, Lesson)
        lesson.save()
        if same:
            note_edit(lesson, teacher)
        stored.append((lesson, bool(same)))
    return stored


def note_edit(row: Part | Course, teacher: User) -> None:
    """An import that left no record of its file looks in this log for what was edited since."""
    LogEntry.objects.log_actions(teacher.pk, [row], CHANGE)


def why_kept(row: Part) -> str:
    """Why a part cannot be deleted, or "" if it can."""
    if isinstance(row, Question) and row.servings.exists():
        return _(
            "Learners have been served it, and their marks depend on it. "
            "Cancel the question instead. It then counts against nobody."
        )
    if isinstance(row, Module):
        served = Serving.objects.filter(question__module=row)
        if learners := served.values("document").distinct().count():
            return _("Records of learners who have worked on it: %(count)d") % {"count": learners}
    return ""
