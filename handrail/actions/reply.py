"""What a call answers with."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from http import HTTPStatus
from typing import Any, ClassVar, Generic, Self, TypeVar

from django.utils.translation import gettext as _
from pydantic import BaseModel, Field

Out = TypeVar("Out", bound=BaseModel, covariant=True)


class Status(StrEnum):
    OK = "ok"
    REFUSED = "refused"
    INVALID = "invalid"
    WORKING = "working"
    AWAITING_APPROVAL = "awaiting_approval"
    DECLINED = "declined"


UNFINISHED = (Status.WORKING, Status.AWAITING_APPROVAL)


class Next(BaseModel, frozen=True):
    """A call that would be a sensible next step. Many replies may share one."""

    tool: str
    arguments: dict[str, Any] = {}
    why: str = ""


class Message(BaseModel):
    """What a person reads on the page in place of a reply's text."""

    text: str
    field: str = ""
    """The name of the form field beside which it stands."""
    label: str = ""
    """What to call that field, where the form does not show it."""


class Reply(BaseModel):
    status: Status
    text: str
    data: dict[str, Any] | None = None
    version: int | None = None
    next: list[Next] = []
    http_status: int = Field(default=HTTPStatus.OK, exclude=True)
    messages: list[Message] = Field(default=[], exclude=True)
    """Empty where a person reads the text itself."""

    def stored(self) -> str:
        """As the call log keeps it. Agents get `model_dump`, which leaves the messages out."""
        return self.with_messages(self.messages) if self.messages else self.model_dump_json()

    def with_messages(self, messages: Sequence[Message]) -> str:
        listed = [message.model_dump(exclude_defaults=True) for message in messages]
        whole = {**self.model_dump(mode="json"), "messages": listed}
        return json.dumps(whole, ensure_ascii=False, separators=(",", ":"))

    def for_a_person(self, display: Callable[[str], str]) -> list[Message]:
        messages = self.messages or [Message(text=self.text)]
        return [each.model_copy(update={"text": display(each.text)}) for each in messages]

    def for_a_model(self) -> str:
        """The text with the next steps, since many clients show a model nothing else."""
        steps = [
            f"Next: {step.tool} {json.dumps(step.arguments, ensure_ascii=False)} {step.why}".strip()
            for step in self.next
        ]
        return "\n".join([self.text, *steps])


# One small output schema for all tools. Each tool's own would use up a host's budget.
REPLY_SCHEMA = {
    "type": "object",
    "properties": {
        "status": {"type": "string"},
        "text": {"type": "string"},
        "data": {},
        "version": {},
        "next": {"type": "array"},
    },
}


@dataclass(frozen=True)
class Answer(Generic[Out]):
    """What an action returns when it succeeds. A write's text gives the resulting state."""

    text: str
    data: Out
    next: Sequence[Next] = ()
    message: str = ""
    """What a person reads on the page, where `text` names a tool, an argument or an id."""


class Fault(BaseModel):
    """One reason for a refusal: the rule's id, how the call breaks it, and what would work."""

    rule: str
    reason: str
    remedy: str
    message: str = Field(default="", exclude=True)
    """What a person reads on the page, where `reason` or `remedy` is written for an agent."""
    field: str = Field(default="", exclude=True)
    """The argument at fault, such as `rule.min`. A form shows the message beside that field."""
    label: str = Field(default="", exclude=True)

    def for_a_person(self) -> Message:
        text = self.message or f"{self.reason} {self.remedy}".strip()
        return Message(text=text, field=self.field, label=self.label)


class Refusal(Exception):
    """Raise this in an action, with every fault at once. Whatever the action did is rolled back."""

    status: ClassVar[Status] = Status.REFUSED
    http_status: int = HTTPStatus.CONFLICT

    def __init__(
        self,
        *faults: Fault,
        data: BaseModel | None = None,
        next: Sequence[Next] = (),
        http_status: int | None = None,
    ) -> None:
        super().__init__(*faults)
        self.faults = faults
        self.data = data
        self.next = next
        self.http_status = http_status or self.http_status

    @classmethod
    def of(
        cls,
        rule: str,
        reason: str,
        remedy: str,
        *,
        message: str = "",
        field: str = "",
        next: Sequence[Next] = (),
        http_status: int | None = None,
    ) -> Self:
        """With a single `Fault`."""
        fault = Fault(rule=rule, reason=reason, remedy=remedy, message=message, field=field)
        return cls(fault, next=next, http_status=http_status)

    def reply(self, version: int | None = None) -> Reply:
        lines = [f"- {fault.reason} {fault.remedy} [{fault.rule}]" for fault in self.faults]
        data = self.data.model_dump(mode="json", by_alias=True) if self.data else {}
        return Reply(
            status=self.status,
            text="\n".join([_("Nothing was changed."), *lines]),
            data={**data, "faults": [fault.model_dump() for fault in self.faults]},
            version=version,
            next=list(self.next),
            http_status=self.http_status,
            messages=[fault.for_a_person() for fault in self.faults],
        )


class Invalid(Refusal):
    """The arguments make no sense: a wrong type, a number out of range, a name that nothing has."""

    status = Status.INVALID
    http_status = HTTPStatus.UNPROCESSABLE_ENTITY


class Declined(Refusal):
    """A person said no, let an approval lapse, or cancelled the job."""

    status = Status.DECLINED
