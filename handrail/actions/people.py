"""Someone whom pages show by name, and agents know only by a handle."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Person:
    handle: str
    name: str
    aliases: tuple[str, ...] = ()
    """What else stands for them, and only when written whole: a username, an email address."""
