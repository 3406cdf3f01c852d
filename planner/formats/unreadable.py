"""Why a written requirement gave no rule."""

from planner.engine.rules import Rule


class Unreadable(ValueError):
    """The message is a sentence without its full stop."""


class Ambiguous(Unreadable):
    """It looks like a rule, and only its author can say which."""

    least: Rule | None = None
    """What every reading of it requires."""
