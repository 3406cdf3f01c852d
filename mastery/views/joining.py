"""The page that an invitation to a class opens."""

from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.decorators.debug import sensitive_post_parameters

from handrail.accounts.models import User
from handrail.history import invitations
from handrail.pages.accounts.invitation import NewAccount, accept, gone
from mastery.models import Seat
from mastery.services import assistants, enrolling


@never_cache
@sensitive_post_parameters()
def join(request: HttpRequest, secret: str) -> HttpResponse:
    """Only a POST spends the link, since mail and chat programs fetch links to preview them.

    A link is one person's. A classmate cannot spend it, and an account that goes by another name
    has to say that it is that person's.
    """
    invitation = invitations.find(secret)
    seat = Seat.objects.filter(invitation=invitation).first() if invitation else None
    if seat is None:
        return gone(request)
    user = request.user if isinstance(request.user, User) else None
    if user == seat.classroom.teacher:
        return redirect(seat.classroom)  # A teacher who tries the link does not use it up.
    classroom, name = seat.classroom, seat.invitation.note
    context: dict[str, Any] = {"classroom": classroom, "name": name, "seat": seat}
    if user and (mine := enrolling.present(classroom).filter(user=user).first()):
        return render(request, "mastery/join.html", context | {"mine": mine})
    if user and (barred := _barred(seat, user)):
        return render(request, "mastery/join.html", context | {"barred": barred})
    posted = request.method == "POST"
    form = NewAccount(request.POST if posted else None, label_suffix="")
    stranger = user is not None and not enrolling.goes_by(user, name)
    if posted and (user or form.is_valid()) and (not stranger or "is_me" in request.POST):
        joiner = user or form.save(commit=False)
        return accept(request, seat.invitation, joiner, partial(enrolling.take_seat, seat))
    return render(request, "mastery/join.html", context | {"form": form, "stranger": stranger})


def _barred(seat: Seat, user: User) -> str:
    course = seat.classroom.course
    if seat.for_assistant and assistants.is_learner(user, course):
        return _("You are a learner in this course, so you cannot be an assistant in it.")
    if not seat.for_assistant and assistants.posts(user, course).exists():
        return _("You are an assistant in this course, so you cannot be a learner in it.")
    return ""
