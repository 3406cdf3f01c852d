"""Checking many swaps, which is too much for a web process."""

import time
from datetime import date
from hashlib import sha256

from django.utils.translation import get_language, override
from pydantic import BaseModel

from handrail.actions import Running, Viewer
from handrail.history.models import Member
from rota.engine.entities import Assignment
from rota.engine.results import Swap
from rota.engine.swaps import find_swaps
from rota.services import swapping
from rota.services.drafts import coming, first_open_day
from rota.services.problems import as_published, excerpt
from rota.services.swapping import broken_later
from rota.state import RotaState
from rota.tasks.what_if import QUICK_SECONDS
from rota.workbench import rota

MAX_SWAPS = 60


class SwapSearchInput(BaseModel):
    state: RotaState
    on: date
    give: Assignment
    from_day: int


class LegalSwaps(BaseModel):
    swaps: list[Swap]
    complete: bool


@rota.task("short", reuse=lambda found: found.complete)
def legal_swaps(payload: SwapSearchInput, job: Running) -> LegalSwaps:
    state, swaps, ends = payload.state, [], time.monotonic() + QUICK_SECONDS
    publication = state.publication_on(payload.on)
    assert publication is not None
    problem = as_published(state, publication)
    for verdict in find_swaps(problem, publication.roster, payload.give, from_day=payload.from_day):
        if not broken_later(state, publication, verdict.roster):
            swaps.append(verdict.swap)
        if len(swaps) == MAX_SWAPS or time.monotonic() > ends or job.cancelled():
            return LegalSwaps(swaps=swaps, complete=False)
    return LegalSwaps(swaps=swaps, complete=True)


class OffersInput(BaseModel):
    """All the staff ask this, so it holds only a digest of what the answer rests on."""

    member: int
    handle: str
    offers: list[int]
    today: date
    rests_on: str
    language: str


def offers_input(viewer: Viewer[RotaState], handle: str) -> OffersInput:
    state, today = viewer.state, first_open_day(viewer.state, viewer.now)
    first = min((each.period.start for each in coming(state, viewer.now)), default=today)
    near = excerpt(state, first, max(first, state.published[-1].period.last))
    return OffersInput(
        member=viewer.member.pk,
        handle=handle,
        offers=[each.pk for each in swapping.unclaimed(viewer, handle)],
        today=today,
        rests_on=sha256(near.model_dump_json().encode()).hexdigest(),
        language=get_language(),
    )


class Verdicts(BaseModel):
    verdicts: list[swapping.OfferVerdict]
    current: bool
    """False if the rota changed before the worker read it."""


@rota.task("quick", reuse=lambda found: found.current)
def judge_offers(payload: OffersInput, job: Running) -> Verdicts:
    member = Member.objects.select_related("document").filter(pk=payload.member).first()
    if member is None:
        return Verdicts(verdicts=[], current=False)
    viewer = Viewer(rota, member, rota.stream.state_of(member.document))
    with override(payload.language):
        current = offers_input(viewer, payload.handle) == payload
        return Verdicts(verdicts=swapping.verdicts_for(viewer, payload.handle), current=current)
