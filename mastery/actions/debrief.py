"""The debrief that follows an exam or a completed module."""

from collections.abc import Iterator
from typing import Annotated

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Fault, Input, Next, Refusal
from mastery.actions.arguments import ROUTE, refuse_answers_in
from mastery.actions.conditions import COACHING, LEARNERS, when
from mastery.engine import debrief
from mastery.engine.record import Record
from mastery.models import Note
from mastery.services.context import Desk, desk_of
from mastery.workbench import mastery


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


def playlist(desk: Desk) -> list[tuple[debrief.Scene, str]]:
    """The scenes in the coach's order, with their narration. None that it left out is dropped."""
    scenes = {scene.id: scene for scene in desk.scenes()}
    # A regrade can change a scene after it was narrated, and the narration then lapses.
    narrated = [
        (scenes.pop(note.about), note.text)
        for note in desk.noted(Note.Kind.NARRATION)
        if note.about in scenes and scenes[note.about].fact == note.quote
    ]
    return [*narrated, *((scene, "") for scene in scenes.values())]


def scene_lines(desk: Desk) -> list[str]:
    lines = [f"- {scene.id}: {scene.title}. {scene.fact}" for scene, _ in playlist(desk)]
    return [_("The debrief on the page has these scenes:"), *lines] if lines else []


NARRATE = Next(tool="compose_debrief", why="To order and narrate the scenes, if you wish.")


def debrief_answer(desk: Desk, opening: str) -> Answer[Debrief]:
    data = Debrief(scenes=[scene for scene, _ in playlist(desk)])
    return Answer("\n".join([opening, *scene_lines(desk)]), data, [NARRATE, ROUTE], message=opening)


DEBRIEFING = when(
    lambda desk: desk.record.debrief_of is not None,
    gettext_lazy("It follows an exam or a completed module."),
)


@mastery.action(
    gettext_lazy("Narrate the debrief"),
    writes=True,
    roles=LEARNERS,
    when=[*COACHING, DEBRIEFING],
    text_says_all=True,
)
def compose_debrief(call: Call[Record], args: Script) -> Answer[Debrief]:
    """Order and narrate the debrief's scenes, which then play on the page. A scene or a claim that
    the learner's record does not support is refused."""
    desk = desk_of(call)
    scenes = {scene.id: scene for scene in desk.scenes()}
    if faults := list(_faults(args, scenes, desk.names)):
        raise Refusal(*faults)
    refuse_answers_in(desk, [each.narration for each in args.scenes])
    desk.notes(Note.Kind.NARRATION).delete()
    for each in args.scenes:
        fact = scenes[each.scene].fact
        desk.note(Note.Kind.NARRATION, each.narration, about=each.scene, quote=fact)
    played = debrief_answer(desk, _("The page is playing your debrief."))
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
