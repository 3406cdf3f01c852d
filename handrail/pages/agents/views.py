"""The "Connected agents" page. It takes a session, so no token can widen its own access."""

from dataclasses import dataclass

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from handrail.actions import Status, log, revoking, workbenches
from handrail.actions.starting import CREATE_DOCUMENT
from handrail.agents import tokens
from handrail.agents.models import Connection, Level, ceiling
from handrail.approvals import proof
from handrail.history.models import CallRecord, Document
from handrail.pages.agents.forms import TokenForm
from handrail.pages.viewing import signed_in

CALLS_SHOWN = 8
_OUTCOMES = {
    Status.OK: gettext_lazy("done"),
    Status.REFUSED: gettext_lazy("refused"),
    Status.INVALID: gettext_lazy("refused"),
    Status.WORKING: gettext_lazy("under way"),
    Status.AWAITING_APPROVAL: gettext_lazy("pending"),
    Status.DECLINED: gettext_lazy("declined"),
}


@dataclass(frozen=True)
class Shown:
    connection: Connection

    @property
    def workbenches(self) -> list[str]:
        names = self.connection.workbenches or ()
        return [str(each.title) for each in workbenches() if each.name in names]

    @property
    def documents(self) -> list[str]:
        mine = Document.objects.filter(members__user=self.connection.user_id)
        return list(
            mine.filter(pk__in=self.connection.document_ids).values_list("title", flat=True)
        )

    @property
    def calls(self) -> list[tuple[CallRecord, str, str]]:
        """Each with what it did and how it ended, in the page's words."""
        latest = self.connection.calls.select_related("document").order_by("-pk")[:CALLS_SHOWN]
        return [(call, _title(call), str(_OUTCOMES[Status(call.status)])) for call in latest]


def _title(call: CallRecord) -> str:
    if call.action == CREATE_DOCUMENT and call.status == Status.OK:
        return _("Start a document")
    action = log.action_of(call)
    return str(action.title) if action else _("Something that this site does not offer")


@login_required
@never_cache
def agents(request: HttpRequest) -> HttpResponse:
    user = signed_in(request)
    form, token = TokenForm(request.POST or None, user=user), None
    if form.is_valid() and proof.given(request):
        token = tokens.issue(form.connection(form.cleaned_data["name"]))
        form = TokenForm(user=user)
    ceilings = [(each.title, ceiling(user, each.name)) for each in workbenches()]
    context = {
        "agents": [
            Shown(each) for each in Connection.objects.live().filter(user=user).order_by("-pk")
        ],
        "ceilings": [(title, level.label) for title, level in ceilings if level < Level.ACT],
        "form": form,
        "token": token,
        "mcp_url": f"{settings.SITE_URL}/mcp",
    }
    return render(request, "agents/agents.html", context)


@login_required
@require_POST
def revoke(request: HttpRequest, pk: int) -> HttpResponse:
    revoking.revoke(Connection.objects.filter(user=signed_in(request), pk=pk))
    messages.success(request, _("That agent no longer has access."))
    return redirect("agents")
