"""Opening a share link, and copying a plan."""

from django.contrib import messages
from django.contrib.auth.decorators import login_required
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from handrail.accounts.models import User
from handrail.actions import Status, perform
from handrail.files import UnusableFile
from handrail.pages.viewing import private_form, signed_in, viewer_of
from planner.formats.link import Shared, decode, token_in
from planner.models import ShareLink
from planner.replies.outline import outline
from planner.services.context import PlanContext
from planner.services.copies import plan_behind, stored_link
from planner.services.link_replay import edition_for, new_plan, replay
from planner.services.link_steps import sentence
from planner.workbench import planner


@private_form
def open_link(request: HttpRequest) -> HttpResponse:
    """Only a POST makes the copy: mail programs and chat previews open links unasked."""
    text = request.GET.get("plan", "")
    try:
        if (token := token_in(text)) is not None:
            return _open_stored(request, stored_link(token))
        return _open_whole(request, decode(text))
    except UnusableFile as error:
        return render(request, "planner/shared.html", {"problem": str(error)}, status=400)


@login_required
@require_POST
def copy_plan(request: HttpRequest, id: int) -> HttpResponse:
    viewer = viewer_of(request, planner.name, id)
    if PlanContext.find(viewer) is None:
        raise Http404
    return _copy(request, viewer.document.title, plan=id)


def _open_stored(request: HttpRequest, link: ShareLink) -> HttpResponse:
    if request.method == "POST":
        return _copy(request, link.title, token=link.token)
    plan = plan_behind(link)
    placed = sorted((term, code) for code, term in plan.terms.items() if term)
    notable = {code: each for code, each in plan.courses.items() if each.completed or not each.term}
    return _preview(
        request,
        title=link.title,
        catalogue=link.catalogue,
        courses=[{"course": code, "term": term} for term, code in placed],
        others=outline(plan.model_copy(update={"courses": notable})),
    )


def _open_whole(request: HttpRequest, shared: Shared) -> HttpResponse:
    edition = edition_for(shared)
    if request.method != "POST":
        return _preview(
            request,
            title=shared.title,
            catalogue=edition,
            courses=[step.arguments for step in shared.steps if step.tool == "add_course"],
            others=[sentence(step) for step in shared.steps if step.tool != "add_course"],
            unchecked=True,
        )
    copy = replay(_student(request), shared)
    if copy.rejected:
        messages.warning(request, _("This is your own copy. The rules rejected these steps:"))
    else:
        messages.success(request, _("This is your own copy. The rules accepted every step."))
    for line in copy.rejected:
        messages.warning(request, line)
    return redirect(copy.document)


def _preview(request: HttpRequest, **values: object) -> HttpResponse:
    values["may_create"] = signed_in(request).has_role(*planner.creators)
    return render(request, "planner/shared.html", values)


def _copy(request: HttpRequest, title: str, **source: object) -> HttpResponse:
    user = _student(request)
    document = new_plan(user, title)
    reply = perform(user, document, "copy_plan", **source)
    if reply.status != Status.OK:  # The source was deleted in the meantime.
        document.delete()
        raise Http404
    messages.success(request, _("This is your own copy."))
    return redirect(document)


def _student(request: HttpRequest) -> User:
    user = signed_in(request)
    if not user.has_role(*planner.creators):
        raise PermissionDenied(_("Keeping a plan of your own needs the role student."))
    return user
