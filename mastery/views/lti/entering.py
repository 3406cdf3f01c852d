"""Signing in after a verified launch, and going on to what was launched."""

from django.contrib import messages
from django.contrib.auth import login, logout
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_http_methods

from handrail.accounts import agent_mark
from handrail.accounts.models import User
from handrail.accounts.roles import ADMIN
from handrail.approvals import proof
from handrail.approvals.models import Given
from handrail.history.models import Document
from mastery.models import Module
from mastery.services.context import RecordContext
from mastery.services.lti import accounts, courses, launching
from mastery.services.lti.launching import Refused, Verified
from mastery.views.lti import choosing, frames
from mastery.workbench import mastery

COOKIE = "lti_launch"


@sensitive_post_parameters()
@require_http_methods(["GET", "POST"])
@frames.shows_refusals
def enter(request: HttpRequest) -> HttpResponse:
    ticket = request.COOKIES.get(COOKIE, "")
    verified = launching.read(ticket, "enter")
    user = accounts.account_of(verified) or _first_launch(request, verified)
    if not isinstance(user, User):
        return user
    if request.user != user and (user.has_role(ADMIN) or user.is_superuser or user.is_staff):
        # A platform's admins can launch as anyone, and must not become this site's.
        if request.user.is_authenticated:
            logout(request)
        messages.info(request, _("An admin's account takes its own sign-in."))
        return redirect_to_login(request.path)
    launching.spend(ticket, "enter")
    if request.user != user:
        login(request, user)
        agent_mark.inherit(request, user)
    accounts.grant_role(verified, user)
    return _onward(request, verified, user)


def _first_launch(request: HttpRequest, verified: Verified) -> User | HttpResponse:
    """A new account, unless they may have one already. Then they are asked, and must prove it."""
    present = accounts.connectable(verified).filter(pk=request.user.pk or 0).first()
    choice = request.POST.get("account")
    if choice == "new" or not (present or accounts.may_have_one(verified)):
        return accounts.connect(verified, None)
    needs = _proof_needed(present) if present else Given.CLICK
    if choice == "this" and present and proof.given(request, needs):
        return accounts.connect(verified, present)
    context = {"platform": verified.platform, "launch": verified.launch, "present": present}
    return render(request, "mastery/lti/connect.html", context | {"needs": needs})


def _proof_needed(user: User) -> Given:
    """A session is not enough: someone else may have left it open on a shared computer."""
    least = Given.CLICK if proof.is_open_demo(user) else Given.PASSWORD
    return proof.strongest(least, proof.by_rule(user))


def _onward(request: HttpRequest, verified: Verified, user: User) -> HttpResponse:
    launch, course = verified.launch, courses.course_of(verified)
    if launch.is_deep_linking:
        text = _("You are signed in. Go back to %(platform)s to choose a module.")
        messages.success(request, text % {"platform": verified.platform})
        return redirect("home")
    if course:
        courses.note_roster(verified, course)
    link = courses.link_of(verified, course) if course else None
    if launch.teaches and (link is None or (link.line_item and link.module is None)):
        return choosing.offer(request, verified)
    if course is None or link is None:
        raise Refused(_("The teacher has yet to open this activity and choose its class."))
    if not launch.learns:
        return choosing.to_class(course, user)
    return _to_module(request, user, courses.admit(verified, course, user), link.module)


def _to_module(
    request: HttpRequest, user: User, document: Document, module: Module | None
) -> HttpResponse:
    context = RecordContext(mastery.open(user, document.pk))
    if module and module != context.module:
        text = _("“%(module)s” opens once you have completed the modules before it.")
        if module in context.syllabus.reached(context.record):
            text = _("You have moved on from “%(module)s”. Its lesson is further down this page.")
        messages.info(request, text % {"module": module.title})
    return redirect(document)
