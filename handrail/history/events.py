"""What an app subclasses to declare an event."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any, ClassVar, Generic, TypeVar

from django.utils.translation import gettext as _
from pydantic import BaseModel, ConfigDict

S = TypeVar("S", bound=BaseModel)


@dataclass(frozen=True)
class Stamp:
    """Who recorded an event, from where and when, and the version that it made."""

    version: int
    author_id: int
    origin: str
    at: datetime


class Event(BaseModel, Generic[S]):
    """A fact that an action has decided. Its fields are stored for good."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    kind: ClassVar[str]
    schema_version: ClassVar[int] = 1
    permanent: ClassVar[bool] = False
    """No undo can go back past a permanent event."""
    typed: ClassVar[bool] = False
    """A box on the page records one at each pause in typing. See `continues`."""

    def apply(self, state: S, stamp: Stamp) -> None:
        """Change `state` in place, from nothing but this event and its stamp. Never refuse."""
        raise NotImplementedError

    def describe(self) -> str:
        """One sentence for the timeline. Agents read it too."""
        raise NotImplementedError

    def continues(self, earlier: "Event[Any]") -> bool:
        """For a typed event: whether it and the one before it read as one entry in the history."""
        raise NotImplementedError

    @classmethod
    def upgrade(cls, payload: dict[str, Any], schema_version: int) -> dict[str, Any]:
        """Turn a payload stored under an older `schema_version` into today's fields."""
        raise NotImplementedError(f"{cls.__name__} cannot read schema version {schema_version}.")


class Undone(Event[Any]):
    """The state is again what it was at version `to`. The fold follows this; it is not applied."""

    kind = "undone"

    to: int

    def describe(self) -> str:
        return _("Went back to version %(version)d.") % {"version": self.to}
