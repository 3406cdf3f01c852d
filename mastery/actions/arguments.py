"""Arguments and checks that several tools share."""

from collections.abc import Collection, Iterable
from typing import Annotated

from django.utils.translation import gettext as _
from pydantic import BeforeValidator, Field

from handrail.actions import Invalid, Next, Refusal, Viewer, nearest
from mastery.engine.presentation import OPTION_ID
from mastery.engine.record import Record
from mastery.engine.similarity import COPIED, caches_an_answer, words
from mastery.models import Module
from mastery.services import delivery
from mastery.services.context import RecordContext

PAGE_LENGTH = 1400

Response = Annotated[
    list[Annotated[str, Field(max_length=500)]],
    Field(max_length=100, description="Option ids, or the text typed. The question says which."),
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value),
]

ROUTE = Next(tool="request_next_action")


def one_of(name: str, names: Collection[str], what: str) -> str:
    if name in names:
        return name
    reason = {
        "module": _("There is no such module."),
        "concept": _("There is no such concept."),
        "anchor": _("There is no such anchor."),
        "misconception": _("There is no such misconception."),
    }[what]
    remedy = _("Leave it out.")
    if names:
        remedy = _("The nearest are: %(names)s.") % {"names": ", ".join(nearest(name, names, 5))}
    raise Invalid.of(f"unknown_{what}", reason, remedy, message=reason, field=what)


def reached_module(context: RecordContext, slug: str | None) -> Module:
    reached = {each.slug: each for each in context.syllabus.reached(context.record)}
    return reached[one_of(slug, reached, "module")] if slug else context.module


def shown_texts(viewer: Viewer[Record]) -> list[str]:
    """Without repeats. It reads every question that was served, so ask through `cached`."""
    return list(dict.fromkeys(delivery.shown_texts(viewer.document)))


def refuse_answers_in(
    context: RecordContext, texts: Iterable[str], copied: int = COPIED, field: str = ""
) -> None:
    texts, shown = list(texts), context.viewer.cached(shown_texts)
    may_name_one = any(OPTION_ID.search(words(text)) for text in texts)
    ids = list(delivery.option_ids(context.viewer.document)) if may_name_one else []
    lesson = " ".join(context.syllabus.paragraphs[anchor][1].text for anchor in context.anchors)
    if any(caches_an_answer(text, ids, shown, lesson, copied) for text in texts):
        raise Refusal.of(
            "answer_cache",
            _("It names a question or an answer, or copies from a question."),
            _("Keep to how the learner thinks, and leave questions and options out."),
            message=_("Leave the questions and their answers out of this."),
            field=field,
        )
