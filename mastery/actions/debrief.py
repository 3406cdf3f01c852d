"""The debrief that follows an exam or a completed module."""

from collections.abc import Iterator
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Fault, Input, Next, Refusal
from mastery.actions.arguments import ROUTE, refuse_answers_in
from mastery.actions.conditions import COACHING, learner_action, when
from mastery.engine import debrief
from mastery.engine.record import Record
from mastery.models import Note
from mastery.replies.debrief import playlist, scene_lines
from mastery.services.context import RecordContext


class Narrated(Input):
    scene: Annotated[str, Field(max_length=250, description="The scene's id.")]
    narration: Annotated[
        str, Field(max_length=300, description="A sentence or two, said to the learner.")
    ] = ""


class Script(Input):
    scenes: Annotated[
        list[Narrated], Field(min_length=1, max_length=12, description="In the order to play.")
    ]


class Debrief(BaseModel):
    scenes: list[debrief.Scene]


NARRATE = Next(tool="compose_debrief", why="To order and narrate the scenes, if you wish.")


def debrief_answer(context: RecordContext, opening: str) -> Answer[Debrief]:
    data = Debrief(scenes=[scene for scene, _ in playlist(context)])
    text = "\n".join([opening, *scene_lines(context)])
    return Answer(text, data, [NARRATE, ROUTE], message=opening)


DEBRIEFING = when(
    lambda context: context.record.debrief_of is not None,
    gettext_lazy("It follows an exam or a completed module."),
)


@learner_action(
    gettext_lazy("Narrate the debrief"),
    writes=True,
    when=[*COACHING, DEBRIEFING],
    text_says_all=True,
)
def compose_debrief(call: Call[Record], args: Script) -> Answer[Debrief]:
    """Order and narrate the debrief's scenes, which then play on the page. A scene or a claim that
    the learner's record does not support is refused."""
    context = RecordContext(call)
    scenes = {scene.id: scene for scene in context.scenes()}
    if faults := list(_faults(args, scenes, context.names)):
        raise Refusal(*faults)
    refuse_answers_in(context, [each.narration for each in args.scenes])
    context.delete_notes(Note.Kind.NARRATION)
    for each in args.scenes:
        fact = scenes[each.scene].fact
        context.add_note(Note.Kind.NARRATION, each.narration, about=each.scene, quote=fact)
    played = debrief_answer(context, _("The page is playing your debrief."))
    return Answer(played.text, played.data, [ROUTE])


def _faults(
    script: Script, scenes: dict[str, debrief.Scene], names: dict[str, str]
) -> Iterator[Fault]:
    ids = [each.scene for each in script.scenes]
    for place, each in enumerate(script.scenes):
        scene = scenes.get(each.scene)
        if scene is None:
            reason = _("The record does not support scene %(number)d.") % {"number": place + 1}
            remedy = _("It supports: %(scenes)s.") % {"scenes": ", ".join(scenes)}
            yield Fault(rule="unsupported_claim", reason=reason, remedy=remedy)
        elif each.scene in ids[:place]:
            yield Fault(
                rule="repeat",
                reason=_("%(scene)s comes twice.") % {"scene": scene.id},
                remedy=_("Give it once."),
            )
        elif claims := list(debrief.unsupported(each.narration, scene, names)):
            reason = _("The narration of %(scene)s %(claims)s.") % {
                "scene": scene.id,
                "claims": "; ".join(claims),
            }
            remedy = _("The record says only: %(fact)s") % {"fact": scene.fact}
            yield Fault(rule="unsupported_claim", reason=reason, remedy=remedy)
