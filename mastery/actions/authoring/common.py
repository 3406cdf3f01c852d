"""Who gets the tools on a course, how they name its parts, and how a draft is answered."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Annotated, Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field, StringConstraints

from handrail.actions import Answer, Call, Fault, Invalid, Next, Refusal, Viewer, When, nearest
from mastery import events
from mastery.engine.record import Record
from mastery.models import Course, Module
from mastery.services import drafts
from mastery.services.documents import course_of
from mastery.services.editing import may_see_keys
from mastery.services.edition import Edition, Kind, Unfit
from mastery.workbench import AUTHOR, mastery

MAX_DRAFTS = 2000

Id = Annotated[str, Field(max_length=100)]
"""Blank, it clears a link or leaves the default."""
RequiredId = Annotated[str, Field(min_length=1, max_length=100)]
Title = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=200)]


def _sees_keys(viewer: Viewer[Record]) -> bool:
    is_course = hasattr(viewer.document, "mastery_course")
    return is_course and may_see_keys(viewer.user, course_of(viewer))


SEES_KEYS = When[Record](
    _sees_keys,
    gettext_lazy(
        "It needs the teacher's role, and is not for a learner in a class of this course."
    ),
)
course_action = partial(mastery.action, roles=[AUTHOR], when=[SEES_KEYS], untrusted=True)


class Drafted(BaseModel):
    ids: list[str]
    """Of the parts that were written."""
    drafts: int
    """How many wait for the teacher, in all."""
    review_url: str


def edition_of(call: Call[Record]) -> Edition:
    return Edition.with_drafts(course_of(call))


def review_url(course: Course) -> str:
    return settings.SITE_URL + reverse("mastery:drafts", args=[course.pk])


def unknown(edition: Edition, **named: str | Iterable[str] | None) -> list[Fault]:
    """A fault for each id that the course lacks. A keyword is a kind of part, or `anchor`."""
    faults = []
    for kind, ids in named.items():
        known: Mapping[str, Any] = edition.anchors() if kind == "anchor" else edition.parts[kind]
        given = [ids] if isinstance(ids, str) else ids or ()
        for each in dict.fromkeys(each for each in given if each and each not in known):
            reason = _("The course has no %(kind)s `%(id)s`.") % {"kind": kind, "id": each}
            near = ", ".join(nearest(each, known)) or _("none")
            remedy = _("The nearest are: %(names)s.") % {"names": near}
            if kind in ("module", "concept", "misconception"):
                remedy += " " + _("draft_%(kind)s adds one.") % {"kind": kind}
            faults.append(Fault(rule=f"unknown_{kind}", reason=reason, remedy=remedy, field=kind))
    return faults


def require(edition: Edition, *others: Fault, **named: str | Iterable[str] | None) -> None:
    if faults := [*others, *unknown(edition, **named)]:
        raise Invalid(*faults)


def missing(**needed: object) -> list[Fault]:
    """For a new part, a fault for each of these arguments that was left out."""
    reason, remedy = _("A new one needs `%(name)s`."), _("Give it, or name the one to edit.")
    return [
        Fault(rule="missing", reason=reason % {"name": name}, remedy=remedy, field=name)
        for name, value in needed.items()
        if not value
    ]


def only_module(edition: Edition) -> str | None:
    """The default for a new part's module, where there is no choice."""
    modules: list[Module] = edition.modules
    return modules[0].slug if len(modules) == 1 else None


def given(args: BaseModel, *names: str) -> dict[str, Any]:
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def write(edition: Edition, kind: Kind, key: str, values: Mapping[str, Any]) -> None:
    if len(edition.drafts) >= MAX_DRAFTS and not edition.is_draft(kind, key):
        reason = _("A course holds at most %(count)d drafts.") % {"count": MAX_DRAFTS}
        raise Refusal.of("too_many_drafts", reason, _("Ask the teacher to review them first."))
    try:
        drafts.write(edition, kind, key, values)
    except Unfit as error:
        raise Invalid.of("unfit", str(error), _("Mend that, and call again.")) from error


def drafted(call: Call[Record], edition: Edition, ids: list[str], text: str) -> Answer[Drafted]:
    call.record(events.DraftsChanged(how="written", count=len(ids)))
    result = Drafted(
        ids=ids, drafts=edition.course.drafts.count(), review_url=review_url(edition.course)
    )
    waiting = _("Drafts that wait for the teacher: %(drafts)d. Learners meet none of them yet.")
    step = Next(tool="check_bank", why=_("It says what to do next."))
    return Answer(f"{text}\n{waiting % dict(result)}", result, [step])
