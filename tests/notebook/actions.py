"""The smallest workbench that uses all of the shared package. It exists only in tests."""

import time
from typing import Annotated

from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Event, Input, Refusal, Running, When, Workbench
from handrail.actions.common import WhichVersion, add_call_tools, add_list_actions, undo


class Notes(BaseModel):
    lines: list[str] = []
    locked: bool = False
    words: int | None = None


notebook = Workbench(
    name="notebook",
    title="Notebook",
    noun="notebook",
    blurb="Keep a few lines.",
    kickoff="Help me keep notes.",
    state=Notes,
    roles={"owner": "owner", "reader": "reader", "adviser": "adviser"},
    proposers={"adviser"},
    outline=lambda viewer: viewer.state.lines,
    creators={"student"},
    limits=lambda notes: {"lock": "No line can be added."} if notes.locked else {},
)


@notebook.event
class LineAdded(Event[Notes]):
    kind = "line_added"
    schema_version = 2

    text: str

    def apply(self, state, stamp):
        state.lines.append(self.text)

    def describe(self):
        return f"Added {self.text}."

    @classmethod
    def upgrade(cls, payload, schema_version):
        return {"text": payload["line"]}


@notebook.event
class LockSet(Event[Notes]):
    kind = "lock_set"

    locked: bool

    def apply(self, state, stamp):
        state.locked = self.locked

    def describe(self):
        return "Locked." if self.locked else "Unlocked."


@notebook.event
class Counted(Event[Notes]):
    kind = "counted"

    words: int

    def apply(self, state, stamp):
        state.words = self.words

    def describe(self):
        return f"Counted {self.words} words."


@notebook.event
class Published(Event[Notes]):
    kind = "published"
    permanent = True

    def apply(self, state, stamp):
        pass

    def describe(self):
        return "Published."


class Line(Input):
    text: Annotated[str, Field(min_length=1, max_length=80, description="The line.")]


class Pace(Input):
    seconds: Annotated[float, Field(ge=0, le=600, description="How long the count takes.")] = 0


class Text(BaseModel):
    lines: list[str]
    seconds: float


class Count(BaseModel):
    words: int


@notebook.task("quick", reuse=lambda count: True)
def count(text: Text, job: Running) -> Count:
    if "crash" in text.lines:
        raise RuntimeError("The task was asked to fail.")
    ends = time.monotonic() + text.seconds
    while (left := ends - time.monotonic()) > 0 and not job.cancelled():
        job.report("Counting", 1 - left / text.seconds)
        time.sleep(0.02)
    return Count(words=sum(len(line.split()) for line in text.lines))


UNLOCKED = When(lambda viewer: not viewer.state.locked, "Unlock the notebook first.")
LOCKED = When(lambda viewer: viewer.state.locked, "Lock the notebook first.")


def shown(call: Call[Notes]) -> Answer[Notes]:
    return Answer(f"{len(call.state.lines)} lines: {'; '.join(call.state.lines)}", call.state)


@notebook.action("Read", writes=False, roles=["owner", "reader"], text_says_all=True)
def read_notes(call: Call[Notes], args: Input) -> Answer[Notes]:
    """Read every line."""
    return shown(call)


@notebook.action("Add a line", writes=True, roles=["owner", "adviser"], when=[UNLOCKED])
def add_line(call: Call[Notes], args: Line) -> Answer[Notes]:
    """Add a line at the end."""
    if args.text in call.state.lines:
        raise Refusal.of("repeat", "That line is there.", "Write another.")
    call.record(LineAdded(text=args.text))
    return shown(call)


@notebook.action("Lock", writes=True, when=[UNLOCKED])
def lock_notes(call: Call[Notes], args: Input) -> Answer[Notes]:
    """Stop anyone from adding lines."""
    call.record(LockSet(locked=True))
    return shown(call)


@notebook.action("Unlock", writes=True, when=[LOCKED], approval=True)
def unlock_notes(call: Call[Notes], args: Input) -> Answer[Notes]:
    """Allow new lines again."""
    call.record(LockSet(locked=False))
    return shown(call)


@notebook.action("Count words", writes=True)
def count_words(call: Call[Notes], args: Pace) -> Answer[Notes]:
    """Count the words, in a worker, and keep the count."""
    found = call.compute(count, Text(lines=call.state.lines, seconds=args.seconds))
    call.record(Counted(words=found.words))
    return Answer(f"{found.words} words.", call.state)


@notebook.action("Publish", writes=True, approval=True)
def publish_notes(call: Call[Notes], args: Input) -> Answer[Notes]:
    """Publish the lines. This cannot be undone."""
    call.confirm("Publish the notebook", call.state.lines)
    call.record(Published())
    return shown(call)


@notebook.action(
    "Rename",
    writes=True,
    roles=["owner", "adviser"],
    withheld="A title may hold a name.",
    private=True,
)
def rename_notes(call: Call[Notes], args: Line) -> Answer[Line]:
    """Give the notebook another title."""
    call.document.title = args.text
    call.document.save(update_fields=["title"])
    return Answer(f"It is now {args.text}.", args)


@notebook.action("Undo", writes=True, approval=True)
def undo_to(call: Call[Notes], args: WhichVersion) -> Answer[Notes]:
    """Return the notebook to an earlier version."""
    return Answer(f"{undo(call, args.version)} {shown(call).text}", call.state)


add_list_actions(notebook)
add_call_tools(notebook)
