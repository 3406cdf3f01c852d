"""The queues, and which kind of worker serves each. docs/admins/load.md says what goes where."""

from typing import Literal, get_args

Queue = Literal["quick", "mail", "short", "long"]
QUEUES: tuple[Queue, ...] = get_args(Queue)

SERVED_BY: dict[str, tuple[Queue, ...]] = {
    "quick": ("quick", "mail"),
    "long": ("long", "short"),
    "short": ("short",),  # The last spare, which no long job may take.
}


def routed(queue: str) -> str:
    """The broker's queue for a wake-up. A quick worker passes those for mail to its thread."""
    return "quick" if queue == "mail" else queue
