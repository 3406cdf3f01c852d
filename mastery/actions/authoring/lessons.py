"""Drafting modules, lessons, concepts and misconceptions."""

from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import Field, StringConstraints

from handrail.actions import Answer, Call, Input, untrusted
from mastery.actions.authoring import common
from mastery.actions.authoring.common import Drafted, Id, Title, course_action
from mastery.engine.record import Record
from mastery.formats.entries import slug_of
from mastery.formats.notes import MAX_LESSON_LENGTH
from mastery.replies.bank import excerpt
from mastery.services import drafts, editing
from mastery.services.edition import Edition, Kind

ANCHORS_LISTED = 12
EDITED = "The id of the one to edit. Leave it out to add one."

LessonText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_LESSON_LENGTH)
]


class ModuleDraft(Input):
    module: Annotated[Id | None, Field(description=EDITED)] = None
    title: Annotated[Title | None, Field(description="As learners read it.")] = None
    sittings: Annotated[
        int | None, Field(ge=1, le=10, description="How often a learner may sit its gate.")
    ] = None


class LessonDraft(Input):
    lesson: Annotated[Id | None, Field(description=EDITED)] = None
    module: Annotated[Id | None, Field(description="Its module's id, if there are several.")] = None
    title: Annotated[Title | None, Field(description="As learners read it.")] = None
    text: Annotated[
        LessonText | None,
        Field(description="The whole lesson in Markdown. Paragraphs get and keep their anchors."),
    ] = None


class ConceptDraft(Input):
    concept: Annotated[Id | None, Field(description=EDITED)] = None
    name: Annotated[Title | None, Field(description="The topic, as learners read it.")] = None
    anchor: Annotated[Id | None, Field(description="The paragraph that teaches it.")] = None


class MisconceptionDraft(Input):
    misconception: Annotated[Id | None, Field(description=EDITED)] = None
    name: Annotated[Title | None, Field(description="The belief, as a learner is told it.")] = None
    contrast: Annotated[
        str | None,
        Field(max_length=1000, description="How to tell it from the truth, without any answer."),
    ] = None
    concept: Annotated[Id | None, Field(description="The concept that it is about.")] = None
    anchor: Annotated[Id | None, Field(description="The paragraph that repairs it.")] = None


@course_action(gettext_lazy("Draft a module"), writes=True)
def draft_module(call: Call[Record], args: ModuleDraft) -> Answer[Drafted]:
    """Draft a new module, or a change to one. A module has lessons, questions and one gate."""
    edition = common.edition_of(call)
    lacking = [] if args.module else common.missing(title=args.title)
    common.require(edition, *lacking, module=args.module)
    values = common.given(args, "title", "sittings")
    key = args.module or _key_for(edition, "module", args.title or "")
    if key not in edition.parts["module"]:
        values["position"] = editing.next_position(edition.modules)
    common.write(edition, "module", key, values)
    return _answer(call, edition, "module", key)


@course_action(gettext_lazy("Draft a lesson"), writes=True)
def draft_lesson(call: Call[Record], args: LessonDraft) -> Answer[Drafted]:
    """Draft a new lesson from the teacher's notes, or a change to one. The reply gives its
    paragraphs' anchors, at which concepts and misconceptions point."""
    edition = common.edition_of(call)
    earlier = edition.parts["lesson"].get(args.lesson or "")
    slug = args.module or (earlier.module.slug if earlier else common.only_module(edition))
    lacking = [] if args.lesson else common.missing(module=slug, title=args.title, text=args.text)
    common.require(edition, *lacking, module=args.module, lesson=args.lesson)
    key, had = args.lesson or drafts.new_key(edition, "lesson"), set(edition.anchors())
    title, text = (
        args.title or getattr(earlier, "title", ""),
        args.text or getattr(earlier, "body", ""),
    )
    module = edition.parts["module"][slug or ""]
    common.write(edition, "lesson", key, editing.lesson_values(edition, key, module, title, text))
    paragraphs = edition.paragraphs[key]
    lines = [_("Paragraphs: %(count)d. read_lesson gives them all.") % {"count": len(paragraphs)}]
    lines += [f"{e.anchor}: {untrusted(excerpt(e.text, 40))}" for e in paragraphs[:ANCHORS_LISTED]]
    if gone := sorted(had - edition.anchors().keys()):
        lines.append(_("Anchors that went: %(names)s.") % {"names": ", ".join(gone[:10])})
    return _answer(call, edition, "lesson", key, *lines)


@course_action(gettext_lazy("Draft a concept"), writes=True)
def draft_concept(call: Call[Record], args: ConceptDraft) -> Answer[Drafted]:
    """Draft a new concept, or a change to one: a topic, with the paragraph that teaches it."""
    edition = common.edition_of(call)
    lacking = [] if args.concept else common.missing(name=args.name)
    common.require(edition, *lacking, concept=args.concept, anchor=args.anchor)
    key = args.concept or _key_for(edition, "concept", args.name or "")
    common.write(edition, "concept", key, common.given(args, "name", "anchor"))
    return _answer(call, edition, "concept", key)


@course_action(gettext_lazy("Draft a misconception"), writes=True)
def draft_misconception(call: Call[Record], args: MisconceptionDraft) -> Answer[Drafted]:
    """Draft a new misconception, or a change to one: a wrong belief that wrong answers can name,
    with the paragraph that repairs it."""
    edition = common.edition_of(call)
    lacking = [] if args.misconception else common.missing(name=args.name)
    common.require(edition, *lacking, **common.given(args, "misconception", "concept", "anchor"))
    key = args.misconception or _key_for(edition, "misconception", args.name or "")
    values = common.given(args, "name", "contrast", "anchor")
    if args.concept is not None:
        values["concept"] = args.concept or None
    common.write(edition, "misconception", key, values)
    return _answer(call, edition, "misconception", key)


def _key_for(edition: Edition, kind: Kind, name: str) -> str:
    """The part that has this name already, or else a new key."""
    for key, row in edition.parts[kind].items():
        if slug_of(name) and slug_of(row.title if kind == "module" else row.name) == slug_of(name):
            return key
    return editing.unused_slug(name, edition.parts[kind], kind)


def _answer(
    call: Call[Record], edition: Edition, kind: Kind, key: str, *lines: str
) -> Answer[Drafted]:
    text = _("Drafted the %(kind)s `%(id)s`.")
    if not edition.is_draft(kind, key):
        text = _("The %(kind)s `%(id)s` is already like that, so it has no draft.")
    return common.drafted(
        call, edition, [key], "\n".join([text % {"kind": kind, "id": key}, *lines])
    )
