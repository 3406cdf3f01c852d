"""A batch of proposals, as one before-and-after view."""

from copy import deepcopy
from dataclasses import replace
from difflib import SequenceMatcher
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest, PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from handrail.actions import Viewer, batch_review, faults
from handrail.actions.cancel import close_batch
from handrail.approvals import proof
from handrail.approvals.models import Batch, Proposal
from handrail.pages.viewing import private_form, signed_in, viewer_of


@private_form
def batch_page(request: HttpRequest, pk: int) -> HttpResponse:
    document = get_object_or_404(Batch, pk=pk, document__members__user=signed_in(request)).document
    viewer = viewer_of(request, document.workbench, document.pk)
    batch = get_object_or_404(batch_review.batches_of(viewer), pk=pk)
    if batch.merged_into:
        return redirect(batch.merged_into)
    batch_review.close_if_void(batch)
    if request.method == "POST":
        return _answer(request, viewer, batch)
    proposals = list(batch.proposals.all())
    context = {
        "batch": batch,
        "document": document,
        "steps": [_sentences(viewer, each) for each in proposals],
        "rows": _before_and_after(viewer, batch),
        "outdated": batch.version != document.version,
        "purpose": _purpose(batch, len(proposals)),
        "may_accept": batch_review.may_accept(viewer),
    }
    return render(request, "approvals/batch.html", context)


def _answer(request: HttpRequest, viewer: Viewer[Any], batch: Batch) -> HttpResponse:
    if batch.status != Batch.Status.PENDING:
        return redirect(batch)
    choice, steps = request.POST.get("answer"), request.POST.get("steps", "")
    if choice == "decline":
        close_batch(batch, faults.declined)
        return redirect(batch)
    if not batch_review.may_accept(viewer) and choice == "accept":
        raise PermissionDenied
    if choice == "check":
        for reply in batch_review.check_again(batch):
            why = (message.text for message in viewer.messages(reply))
            messages.warning(request, " ".join([_("One proposal no longer works."), *why]))
        return redirect(batch)
    if choice != "accept" or not steps.isdecimal():
        raise BadRequest("The answer must be accept, decline or check.")
    given_by = proof.given(request, purpose=_purpose(batch, steps))
    if given_by and not batch_review.accept(batch, steps_shown=int(steps[:9]), given_by=given_by):
        messages.error(request, _("Nothing was changed, because this is no longer what you saw."))
    return redirect(batch)


def _sentences(viewer: Viewer[Any], proposal: Proposal) -> list[str]:
    stream = viewer.workbench.stream
    return [viewer.display(stream.read(row).describe()) for row in proposal.events()]


def _purpose(batch: Batch, steps: int | str) -> str:
    """A proof does not cover a step that is proposed after it was given."""
    return f"batch {batch.pk} of {steps}"


def _before_and_after(viewer: Viewer[Any], batch: Batch) -> list[tuple[list[str], list[str]]]:
    """Each run of lines in the document's outline that differs."""
    before = replace(viewer, state=viewer.workbench.stream.fold(viewer.document, batch.version))
    after = replace(viewer, state=deepcopy(before.state))
    after.apply(batch.events())
    old, new = ([*map(each.display, each.workbench.outline(each))] for each in (before, after))
    changes = SequenceMatcher(a=old, b=new, autojunk=False).get_opcodes()
    return [(old[a:b], new[c:d]) for kind, a, b, c, d in changes if kind != "equal"]
