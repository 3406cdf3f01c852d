"""A rota's page. It replaces the shared view because what it shows depends on the query."""

from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from handrail.pages.approvals import presence
from handrail.pages.document import render_document
from handrail.pages.status import status_of
from handrail.pages.viewing import private_page, viewer_of
from rota.models import Feed
from rota.services import people
from rota.views import private
from rota.views.manager import ManagerPage
from rota.views.panel import RotaPanel
from rota.views.staff import StaffPage
from rota.workbench import MANAGER, rota


@private_page
def page(request: HttpRequest, id: int) -> HttpResponse:
    viewer = viewer_of(request, rota.name, id)
    hidden, names = people.hides_names(viewer), people.labels_for(viewer)
    seconds = 0 if hidden else private.seconds_left(request, viewer.document)
    manages = viewer.member.role == MANAGER
    context = {
        "page_status": status_of(viewer),
        "page": (
            ManagerPage(viewer, names, request.GET, shows_private=bool(seconds))
            if manages
            else StaffPage(viewer, names, request.GET)
        ),
        "names": names,
        "hidden": hidden,
        "private": seconds,
        "private_seconds": private.SHOWN_SECONDS,
        "feed": Feed.objects.filter(member=viewer.member).first(),
        "panel": RotaPanel(viewer, hidden),
    }
    template = "rota/manager.html" if manages else "rota/staff.html"
    return render_document(request, viewer, template, context)


@login_required
@require_POST
def switch_private(request: HttpRequest, id: int) -> HttpResponse:
    """Show or hide private fields, and go back to the page with the query that it had."""
    document = viewer_of(request, rota.name, id).document
    back = f"{document.get_absolute_url()}?{request.GET.urlencode()}".rstrip("?")
    if "show" not in request.POST:
        private.hide(request, document)
        return redirect(back)
    private.show(request, document)
    return redirect(back if presence.is_confirmed(request) else presence.url(back))
