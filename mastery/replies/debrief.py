"""A debrief's scenes, and how each item of an exam went. The page and the tools share them."""

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

from mastery.engine import debrief, labels
from mastery.engine.questions import Dimension
from mastery.engine.record import Paper
from mastery.models import Note
from mastery.services.context import RecordContext


def playlist(context: RecordContext) -> list[tuple[debrief.Scene, str]]:
    """The scenes in the coach's order, with their narration. Those it left out come last."""
    scenes = {scene.id: scene for scene in context.scenes()}
    # A regrade can change a scene after it was narrated, and the narration then lapses.
    narrated = [
        (scenes.pop(note.about), note.text)
        for note in context.notes(Note.Kind.NARRATION)
        if note.about in scenes and scenes[note.about].fact == note.quote
    ]
    return [*narrated, *((scene, "") for scene in scenes.values())]


def scene_lines(context: RecordContext) -> list[str]:
    lines = [f"- {scene.id}: {scene.title}. {scene.fact}" for scene, _ in playlist(context)]
    return [_("The debrief on the page has these scenes:"), *lines] if lines else []


class ExamItem(BaseModel):
    item: int
    dimension: Dimension
    outcome: str
    misconception: str | None
    anchor: str | None
    tests: str = Field(default="", exclude=True)
    """The dimension's name, if the question's author gave one."""

    @property
    def outcome_label(self) -> str:
        return labels.outcome(self.outcome)

    def __str__(self) -> str:
        why = f": {self.misconception}" if self.misconception else ""
        where = f" (#{self.anchor})" if self.anchor else ""
        went = ", ".join(filter(None, [self.tests, self.outcome_label]))
        return f"{self.item}. {went}{why}{where}."


def exam_items(context: RecordContext, exam: Paper) -> list[ExamItem]:
    """How each item went. The items themselves stay unshown, since the exam may be retaken."""
    found = []
    for place, item in enumerate(exam.items, 1):
        key = item.mark.misconception if item.mark else None
        belief = context.syllabus.belief(key) if key else None
        found.append(
            ExamItem(
                item=place,
                dimension=item.dimension,
                outcome=item.outcome,
                tests=context.dimension_of(item),
                misconception=belief.name if belief else None,
                anchor=belief.anchor if belief else None,
            )
        )
    return found
