"""What the events share."""

from handrail.actions import Event
from mastery.engine.record import Record


class Permanent(Event[Record]):
    permanent = True


def drop_question(state: Record) -> None:
    if state.question:
        state.question.dropped = True
