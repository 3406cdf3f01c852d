"""What was said and done in a conversation, in no server's format. People appear as handles."""

from uuid import uuid4

from pydantic import BaseModel, Field

from handrail.actions import Reply, Status


class ToolCall(BaseModel):
    name: str
    arguments: str
    """JSON, as the model wrote it."""
    id: str = Field(default_factory=lambda: uuid4().hex[:9])
    """What the model's server calls it."""
    key: str = Field(default_factory=lambda: uuid4().hex)
    """Its idempotency key, by which the call log knows it."""
    status: Status | None = None
    """None if it was not run. `result` then says why."""
    proposed: bool = False
    """It waits in a batch, which is reviewed later, and not on a card."""
    result: str = ""
    """What the model is told."""
    message: str = ""
    """What the person reads."""

    def settle(self, reply: Reply) -> None:
        self.status, self.result = reply.status, reply.for_a_model()
        self.proposed = reply.status == Status.AWAITING_APPROVAL and "batch" in (reply.data or {})
        self.message = "\n".join(each.text for each in reply.for_a_person(str))


class Step(BaseModel):
    """One response of the model. With no calls, it is the answer."""

    text: str = ""
    calls: list[ToolCall] = []


class Exchange(BaseModel):
    """One message of the person's, and all that came of it."""

    prompt: str
    steps: list[Step] = []

    @property
    def calls(self) -> list[ToolCall]:
        """Those that were run."""
        return [call for step in self.steps for call in step.calls if call.status]
