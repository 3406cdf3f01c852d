"""A model at an OpenAI-compatible address, and the ways in which asking it can fail."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings

from handrail.assistant.transcript import ToolCall

Message = dict[str, Any]


@dataclass(frozen=True)
class Model:
    url: str
    name: str
    key: str = field(default="", repr=False)
    context: int = 32_768
    """How many tokens a request and its response may have together."""
    tools_in_prompt: bool = False
    """For a server or model with no `tools` parameter."""
    timeout: float = 120
    """Seconds of silence after which a request is given up."""
    repeatable: bool = False
    """Ask for temperature 0 and a bounded response. Some hosted models refuse both."""
    takes_response_format: bool = True
    """Assumed, until its server refuses one."""

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""


def site_model() -> Model | None:
    """The one that the admin named, if any."""
    if not settings.MODEL_URL:
        return None
    return Model(
        settings.MODEL_URL,
        settings.MODEL,
        settings.MODEL_KEY,
        settings.MODEL_CONTEXT,
        settings.MODEL_TOOLS == "prompt",
        settings.MODEL_TIMEOUT,
    )


@dataclass
class Completion:
    """A response, which grows as it streams in."""

    text: str = ""
    calls: list[ToolCall] = field(default_factory=list)
    open_calls: dict[int | None, ToolCall] = field(default_factory=dict)
    """The call that a piece with each index continues."""
    finish_reason: str = ""

    def __len__(self) -> int:
        return len(self.text) + sum(len(c.name + c.arguments) + 1 for c in self.calls)


class ModelError(Exception):
    """The model gave no usable response. The text is for an admin, and may quote its server."""


class Unreachable(ModelError):
    """No connection, or a fault on the server's side."""


class Rejected(ModelError):
    """The address, the key, the model's name or the request is not one that the server takes."""


class OverRate(ModelError):
    pass


class TooSlow(ModelError):
    pass


class CutOff(ModelError):
    """The response began, and did not come to its end."""


class Nonsense(ModelError):
    """Neither an answer nor a call that can be read."""


class TooLong(ModelError):
    """The conversation does not fit the model's context."""


class NoToolsParameter(Rejected):
    pass


class NoResponseFormat(Rejected):
    pass
