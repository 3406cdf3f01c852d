"""What a change of a catalogue would do to the plans that follow it."""

from collections.abc import Callable, Collection, Iterator

from pydantic import BaseModel

from handrail.history.models import Document, StoredEvent
from planner import models
from planner.engine.answers import Status
from planner.engine.catalogue import Catalogue
from planner.engine.check import distinct_faults
from planner.engine.plan import Goal
from planner.engine.resolve import resolve
from planner.engine.search import Search
from planner.events import CatalogueChosen
from planner.services import catalogues
from planner.state import PlanState
from planner.workbench import planner

SECONDS_PER_PLAN = 20
BATCH_SIZE = 500


class AffectedPlan(BaseModel):
    student: str
    plan: str
    breaks: list[str] = []
    """The rules that its courses would newly break."""
    closes: list[str] = []
    """Protected tracks that are open now, and proved closed after."""
    unknown: list[str] = []
    """Protected tracks on which a search ran out of time."""


class Impact(BaseModel):
    plans: int = 0
    harms: list[AffectedPlan] = []

    @property
    def broken(self) -> int:
        return sum(bool(harm.breaks) for harm in self.harms)

    @property
    def closed(self) -> int:
        return sum(len(harm.closes) for harm in self.harms)

    def lines(self) -> Iterator[str]:
        yield f"It breaks {self.broken} of {self.plans} plans."
        for harm in self.harms:
            whose = f"  {harm.student}, “{harm.plan}”:"
            yield from (f"{whose} {reason}" for reason in harm.breaks)
            yield from (f"{whose} closes the protected track {name}." for name in harm.closes)
            yield from (f"{whose} ran out of time on {name}." for name in harm.unknown)


def ever_followed(editions: Collection[int]) -> list[int]:
    """The plans that have ever chosen one of these catalogues."""
    choices = StoredEvent.objects.filter(
        document__workbench=planner.name, kind=CatalogueChosen.kind
    )
    return sorted(
        {
            plan
            for plan, payload in choices.values_list("document_id", "payload")
            if CatalogueChosen.model_validate_json(payload).catalogue in editions
        }
    )


def followers(edition: models.Catalogue) -> Iterator[tuple[Document, PlanState]]:
    """The plans that follow it now. Each batch is read whole: an open read blocks SQLite."""
    plans = ever_followed([edition.pk])
    for start in range(0, len(plans), BATCH_SIZE):
        batch = Document.objects.filter(pk__in=plans[start : start + BATCH_SIZE])
        for document in batch.order_by("pk"):
            state = planner.stream.state_of(document)
            if state.catalogue == edition.pk:
                yield document, state


def impact_of(
    edition: models.Catalogue, after: Catalogue, cancelled: Callable[[], bool] | None = None
) -> Impact:
    """It searches, so only a worker or a command may call it."""
    before = catalogues.load(edition)
    impact = Impact()
    for document, state in followers(edition):
        impact.plans += 1
        old, new = (_PlanCheck(catalogue, state, cancelled) for catalogue in (before, after))
        owner = document.members.filter(role=planner.owner_role).first()
        harm = AffectedPlan(student=str(owner.user) if owner else "", plan=document.title)
        known = old.faults()
        harm.breaks = [reason for key, reason in new.faults().items() if key not in known]
        for code, protection in state.protected.items():
            _judge(harm, protection.name, (code,), old, new)
        if state.together and len(state.protected) > 1 and not harm.closes:
            names = " + ".join(protection.name for protection in state.protected.values())
            _judge(harm, names, tuple(state.protected), old, new)
        if harm.breaks or harm.closes or harm.unknown:
            impact.harms.append(harm)
        if cancelled and cancelled():
            break
    return impact


class _PlanCheck:
    """One plan under one state of its catalogue."""

    def __init__(
        self, catalogue: Catalogue, state: PlanState, cancelled: Callable[[], bool] | None
    ) -> None:
        self.catalogue = resolve(catalogue, state.degree)
        self.plan = state.plan(self.catalogue)
        self.cancelled = cancelled

    def faults(self) -> dict[tuple[object, str], str]:
        return distinct_faults(self.catalogue, self.plan, self.plan.courses)

    def status(self, codes: tuple[str, ...]) -> Status:
        tracks = self.catalogue.tracks
        if not tracks.keys() >= set(codes):
            return Status.CLOSED
        search = Search(self.catalogue, seconds=SECONDS_PER_PLAN, cancelled=self.cancelled)
        return search.status(self.plan, Goal(tuple(tracks[code] for code in codes)))


def _judge(
    harm: AffectedPlan, name: str, codes: tuple[str, ...], old: _PlanCheck, new: _PlanCheck
) -> None:
    after = new.status(codes)
    if after is not Status.OPEN and (before := old.status(codes)) is not Status.CLOSED:
        proved = (before, after) == (Status.OPEN, Status.CLOSED)
        (harm.closes if proved else harm.unknown).append(name)
