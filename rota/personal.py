"""What rotas hold about a person. A rota is the business's, and keeps only their handle."""

from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Viewer
from handrail.history.access import lock
from handrail.personal import PersonalData, Refused, Rows
from rota.models import Employee, Offer
from rota.services import notices, people
from rota.services.swapping import UNSETTLED
from rota.state import RotaState
from rota.workbench import rota


def _is(user: User) -> Q:
    return Q(pk__in=Employee.objects.signed_in_as(user))


def _of(user: User) -> Q:
    return Q(employee__in=Employee.objects.signed_in_as(user))


def _is_for(user: User) -> Q:
    return _of(user) | Q(manager__user=user)


def _content(viewer: Viewer[RotaState]) -> dict[str, Any]:
    if viewer.member.pk and people.hides_names(viewer):
        raise Refused(
            _("%(document)s hides names. Show them on its page first.")
            % {"document": viewer.document}
        )
    rows = people.employees(viewer.document).filter(_is(viewer.user))
    handles = list(rows.values_list("handle", flat=True))
    offers = Offer.objects.filter(Q(giver__in=handles) | Q(taker__in=handles))
    return {
        "shifts": [
            {"shift": duty.shift, "role": duty.role, "start": duty.start, "end": duty.end}
            for publication in viewer.state.published
            for handle in handles
            for duty in notices.duties(publication)[handle]
        ],
        "days_off": [day for handle in handles for day in people.days_off(viewer.state, handle)],
        "offers": list(offers.filter(document=viewer.document).values("date", "shift", "status")),
    }


def _hand_over(user: User, successor: User | None) -> None:
    """A manager's invitations go with them, and may be all that links staff to their accounts."""
    for row in Employee.objects.filter(account=None, invitation__created_by=user):
        row.account = row.user
        row.save(update_fields=["account"])


def _blank(rows: QuerySet[Employee]) -> None:
    for row in list(rows):
        lock(row.document_id)
        theirs = Q(giver=row.handle) | Q(taker=row.handle)
        waiting = Offer.objects.filter(status__in=UNSETTLED)
        waiting.filter(theirs, document=row.document_id).update(status=Offer.Status.CLOSED)
        people.blank(row)


PERSONAL_DATA = PersonalData(
    workbench=rota,
    rows=[
        Rows("rota.TimeOff", _of, "first last shifts kind reason withdrawn"),
        Rows("rota.BirthDate", _of, "born"),
        Rows("rota.Notice", _is_for, "subject body created_at"),
        Rows(
            "rota.Employee", _is, "document handle name email note pay role_pay allowance", _blank
        ),
        Rows("rota.Feed", "member__user", "created_at"),
    ],
    dependent="Budget Explanation Offer Screen",
    own=lambda user: Q(pk__in=[]),
    content=_content,
    hand_over=_hand_over,
)
