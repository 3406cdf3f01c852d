"""The inputs and results of the planner's tasks."""

from operator import not_

from pydantic import AliasChoices, BaseModel, Field

from planner.engine.answers import Closed, Narrowed, Status
from planner.engine.audit import Audit
from planner.engine.blocker import Blocker
from planner.engine.credits import Amount
from planner.engine.deadline import Deadline
from planner.engine.related import Graph
from planner.engine.repairs import Way
from planner.engine.route import Objective, Route
from planner.services.solver_input import SolverInput


class Query(BaseModel):
    # Stored jobs from release 0.1.0 have it under the name "situation".
    solver_input: SolverInput = Field(validation_alias=AliasChoices("solver_input", "situation"))


class Pick(Query):
    course: str
    term: int
    tracks: list[str] | None = None
    """The tracks to ask about, or None for all."""
    together: list[str] = []
    """Tracks that must stay possible together."""


class Candidates(Query):
    picks: list[tuple[str, int]]
    """Each is a course and a term."""


class TrackQuery(Query):
    track: str


class GoalQuery(Query):
    """Tracks to finish together and courses to take, while each set of `keep` stays possible."""

    tracks: list[str] = []
    courses: list[str] = []
    keep: list[list[str]] = []
    objective: Objective = "fewest_credits"


class Reach(BaseModel):
    """Whether a track can still be finished and, if it can, one checked way to do it."""

    status: Status = Status.UNKNOWN
    schedule: dict[str, int] = {}
    electives: dict[int, Amount] = {}
    assumed: list[str] = []
    """If there are any, it is open only if they hold. They are as few as can be."""
    unproved: bool = Field(default=False, exclude_if=not_)
    """True if time ran out first: `assumed` is enough, but fewer conditions may do."""
    sure: bool = False
    """Whether it is open with no condition, grades aside, on a course that is still to add."""
    terms_needed: int | None = None
    """For a track that only needs more terms: a number of terms in which it can be finished."""


class Survey(BaseModel):
    tracks: dict[str, Reach] = {}

    def of(self, track: str) -> Reach:
        return self.tracks.get(track, Reach())

    def having(self, status: Status) -> list[str]:
        return [code for code, reach in self.tracks.items() if reach.status == status]


class Effect(BaseModel):
    """What a pick does to the tracks."""

    closed: list[Closed] = []
    narrowed: list[Narrowed] = []
    still_open: list[str] = []
    unknown: list[str] = []
    complete: bool = False
    assumed: dict[str, list[str]] = {}
    """The unchecked conditions that each open track depends on."""
    unproved: list[str] = []
    """The open tracks for which time ran out before the fewest conditions were proved."""
    unsure: list[str] = []
    """The open tracks that the pick leaves to depend on a condition of a course still to add."""
    splits: bool = False
    """True if the pick may leave no one schedule that finishes all of `Pick.together`."""


class Preview(BaseModel):
    course: str
    term: int
    closed: list[str]
    unknown: list[str]
    unsure: list[str] = Field(default=[], exclude_if=not_)


class Previews(BaseModel):
    picks: list[Preview] = []
    complete: bool = False


class Deadlines(BaseModel):
    tracks: dict[str, Deadline | None] = {}
    """For each open track; None where it needs no further course."""
    complete: bool = False


class Detail(BaseModel):
    """All that is shown of one track. A part is None if time ran out before it was found."""

    status: Status = Status.UNKNOWN
    audit: Audit | None = None
    """Of a declared track, it covers all that is declared."""
    together: Reach | None = None
    """Whether all that the audit covers can be finished in one schedule."""
    stages: dict[str, str] = {}
    """Earned, in_progress or unverified, for each course that is more than planned."""
    graph: Graph | None = None
    deadline: Deadline | None = None
    complete: bool = False


class Proposal(BaseModel):
    route: Route = Route("timeout")
    status: Status = Status.UNKNOWN
    """Whether the goal can be met if the protections are ignored."""
    blocker: Blocker | None = None
    closes: list[str] = []
    major: str = ""
    """The major that it also finishes, where only minors were asked for."""


class Explanation(BaseModel):
    reach: Reach = Reach()
    blocker: Blocker | None = None
    ways: list[Way] = []
    complete: bool = False
