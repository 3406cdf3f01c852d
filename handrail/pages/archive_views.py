"""The pages that archive, restore and delete documents, one or many."""

from collections.abc import Iterable
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import BadRequest
from django.db import transaction
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from handrail.actions import workbench_named
from handrail.pages.approvals import presence
from handrail.pages.shelf import Item, shelf_of
from handrail.pages.viewing import private_form, signed_in

MAX_ITEMS = 500
MAX_TITLES = 3


@login_required
@require_POST
def organise(request: HttpRequest) -> HttpResponse:
    """Do to the ticked items what the pressed button says."""
    items, wanted = _chosen(request, request.POST.getlist("item")), request.POST.get("do")
    if not items:
        return redirect("home")
    if wanted == "delete":
        query = urlencode([("item", item.key) for item in items])
        return redirect(f"{reverse('delete_documents')}?{query}")
    if wanted == "archive":
        for item in items:
            item.archive()
        _tell(request, _("Archived: %(titles)s."), items)
        return redirect("home")
    if wanted != "restore":
        raise BadRequest("The choice must be archive, restore or delete.")
    restored = [item for item in items if item.restore()]
    _tell(request, _("Restored: %(titles)s."), restored)
    others = [item for item in items if item not in restored]
    _tell(request, _("Only its owner can restore: %(titles)s."), others, messages.WARNING)
    return redirect(items[0].url if "stay" in request.POST else "home")


@private_form
@presence.required  # It cannot be undone, and it ends every limit that the document had.
def delete(request: HttpRequest) -> HttpResponse:
    """Say what will go, and on a POST delete it. A person leaves whatever they do not own."""
    posted = request.method == "POST"
    items = _chosen(request, (request.POST if posted else request.GET).getlist("item"))
    if not items:
        return redirect("home")
    going = [item for item in items if not item.must_stay]
    deleted = [item for item in going if item.owned]
    left = [item for item in going if not item.owned]
    if not posted:
        kept = [item for item in items if item.must_stay]
        context = {"going": going, "deleted": deleted, "left": left, "kept": kept}
        return render(request, "handrail/delete.html", context)
    with transaction.atomic():
        # In one order everywhere, so that two of these cannot wait for each other's locks.
        for item in sorted(going, key=lambda item: item.key):
            item.delete()
    _tell(request, _("Deleted: %(titles)s."), deleted)
    _tell(request, _("You have left: %(titles)s."), left)
    return redirect("home")


def _chosen(request: HttpRequest, keys: Iterable[str]) -> list[Item]:
    """None, with a message, where there are too few or too many. A 404 if none is theirs."""
    keys = list(dict.fromkeys(keys))
    if not 0 < len(keys) <= MAX_ITEMS:
        text = _("Tick at least one document, and at most %(most)d.") % {"most": MAX_ITEMS}
        messages.warning(request, text)
        return []
    user, found = signed_in(request), []
    for key in keys:
        app, _hyphen, name = key.partition("-")
        if item := shelf_of(workbench_named(app)).find(user, name):
            found.append(item)
    if not found:
        raise Http404
    return found


def _tell(
    request: HttpRequest, text: str, items: list[Item], level: int = messages.SUCCESS
) -> None:
    titles = ", ".join(item.title for item in items[:MAX_TITLES])
    if more := len(items[MAX_TITLES:]):
        titles = _("%(titles)s and %(count)d more") % {"titles": titles, "count": more}
    if items:
        messages.add_message(request, level, text % {"titles": titles})
