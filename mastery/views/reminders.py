"""What reaches a learner with the site closed. Each address is its own key, with no sign-in."""

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils import timezone, translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_safe

from handrail.accounts.secrets import digest
from mastery.models import Enrolment
from mastery.services import mail
from mastery.services.agenda import Agenda


@never_cache
@require_safe
def feed(request: HttpRequest, secret: str) -> HttpResponse:
    rows = Enrolment.objects.present().filter(user__is_active=True)
    enrolment = get_object_or_404(rows, feed_digest=digest(secret))
    with translation.override(enrolment.user.language or translation.get_language()):
        body = Agenda(enrolment, timezone.now()).calendar()
    return HttpResponse(body, "text/calendar; charset=utf-8")


@never_cache
@require_http_methods(["GET", "POST"])
def unsubscribe(request: HttpRequest, token: str) -> HttpResponse:
    """Only a POST acts, since mail programs fetch links to preview them."""
    if (enrolment := mail.unsubscriber(token)) is None:
        raise Http404
    if request.method == "POST":
        enrolment.wants_mail = False
        enrolment.save(update_fields=["wants_mail"])
    return render(request, "mastery/unsubscribe.html", {"enrolment": enrolment})
