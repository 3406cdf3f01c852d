"""What publishing here would break on another rota. Only a manager of both is told."""

from collections.abc import Iterator, Sequence

from django.utils.translation import gettext as _

from handrail.actions import Viewer
from handrail.history.models import Document
from rota.engine.wording import listed
from rota.events import Published
from rota.services.drafts import coming
from rota.services.other_rotas import seen_from_others
from rota.services.problems import cached_verdict
from rota.state import Publication, RotaState
from rota.workbench import MANAGER


def warnings(viewer: Viewer[RotaState], drafts: Sequence[Published]) -> Iterator[str]:
    """For the card only, since they name the other rota."""
    state, starts = viewer.state, {each.period.start for each in drafts}
    published = [each for each in state.published if each.period.start not in starts]
    published += (
        Publication(period=e.period, shifts=e.shifts, roster=e.roster, edition=0, at=viewer.now)
        for e in drafts
    )
    then = state.model_copy(update={"published": published})
    managed = Document.objects.filter(members__user=viewer.member.user_id, members__role=MANAGER)
    text = _(
        "Warning: with these shifts, %(people)s would break the rules of what is published in "
        "%(rota)s. You would have to repair that."
    )
    for other, handles, states in seen_from_others(viewer.document.pk, managed, (state, then)):
        before, after = (_breaches(viewer, each) for each in states)
        if people := sorted({handles[who] for who, _text in after - before if who in handles}):
            yield text % {"people": listed(people), "rota": other.title}


def _breaches(viewer: Viewer[RotaState], state: RotaState) -> set[tuple[str, str]]:
    verdicts = (cached_verdict(state, each, None) for each in coming(state, viewer.now))
    return {(who, b.text) for verdict in verdicts for b in verdict.broken for who in b.people}
