"""An approval's own page, where its card is also answered from a document's page."""

from django.core.exceptions import BadRequest
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone

from handrail.actions import log
from handrail.actions.approving import answer
from handrail.actions.cancel import cancel
from handrail.approvals import proof
from handrail.approvals.models import Approval, Given
from handrail.pages.viewing import private_form, signed_in, viewer_of


@private_form
def approval(request: HttpRequest, pk: int) -> HttpResponse:
    mine = Approval.objects.filter(call__user=signed_in(request)).select_related("call__document")
    asked = get_object_or_404(mine, pk=pk)
    viewer = viewer_of(request, asked.call.document.workbench, asked.call.document_id)
    if asked.call.agent and not asked.call.agent.is_live:
        cancel(asked.call)
        asked.refresh_from_db()
    if request.method == "POST":
        choice = request.POST.get("answer")
        if choice not in ("approve", "decline"):
            raise BadRequest("The answer must be approve or decline.")
        approve = choice == "approve"
        if given_by := proof.given(request, purpose=asked.purpose) if approve else Given.CLICK:
            answer(asked, approve=approve, given_by=given_by)
        return redirect(asked)
    reply = None if log.is_private(asked.call) else viewer.reread(log.reply_of(asked.call))
    context = {
        "viewer": viewer,
        "approval": asked,
        "document": viewer.document,
        "open": asked.status == Approval.Status.PENDING and asked.expires_at > timezone.now(),
        "outcome": viewer.messages(reply) if reply else [],
    }
    return render(request, "handrail/approval.html", context)
