"""The refusals that any call can meet, whatever its workbench."""

from collections.abc import Sequence
from http import HTTPStatus

from django.utils.translation import gettext as _

from handrail.actions.reply import Declined, Fault, Invalid, Refusal
from handrail.actions.wording import nearest


def signed_out() -> Refusal:
    fault = Fault(
        rule="sign_in",
        message=_("You are signed out. Sign in again, and then reload this page."),
        reason=_("The caller is not signed in, or its token is not valid."),
        remedy=_("Sign in and reload the page, or send a current bearer token."),
    )
    return Refusal(fault, http_status=HTTPStatus.UNAUTHORIZED)


def no_access() -> Refusal:
    fault = Fault(
        rule="not_found",
        reason=_("There is nothing here that you can open."),
        remedy=_("Check the address, or ask the document's owner to invite you."),
    )
    return Refusal(fault, http_status=HTTPStatus.NOT_FOUND)


def unknown_tool(name: str, tools: Sequence[str]) -> Refusal:
    fault = Fault(
        rule="unknown_tool",
        message=_("This page is out of date. Reload it."),
        reason=_("There is no tool `%(name)s`.") % {"name": name},
        remedy=_("The nearest are: %(names)s.") % {"names": ", ".join(nearest(name, tools))},
    )
    return Invalid(fault, http_status=HTTPStatus.NOT_FOUND)


def key_reused() -> Refusal:
    return Invalid(
        Fault(
            rule="idempotency_key",
            message=_("This page is out of date. Reload it."),
            reason=_("This idempotency key was already used for another request."),
            remedy=_("Use a new key for each new request, and the same key only to repeat one."),
        )
    )


def sealed() -> Refusal:
    return Refusal(
        Fault(
            rule="sealed",
            message=_("Earlier answers cannot be shown just now."),
            reason=_("That call was answered earlier, and earlier replies are sealed just now."),
            remedy=_("Use the tools that exist now."),
        )
    )


def stale(version: int) -> Refusal:
    fault = Fault(
        rule="stale_version",
        message=_(
            "Someone changed this while you were typing, so your change was not saved. "
            "Check what they did, and then save again."
        ),
        reason=_("The document has changed since you read it, and is now at version %(version)d.")
        % {"version": version},
        remedy=_("Read it again, then repeat the call if it still makes sense."),
    )
    return Refusal(fault, http_status=HTTPStatus.PRECONDITION_FAILED)


def overtaken() -> Refusal:
    return Refusal(
        Fault(
            rule="overtaken",
            message=_("Something changed while this was being worked out. Try again."),
            reason=_(
                "The document changed while this was being worked out, so the result is void."
            ),
            remedy=_("Call again."),
        )
    )


def cancelled() -> Refusal:
    reason = _("The call was cancelled.")
    return Declined(
        Fault(
            rule="cancelled",
            message=_("Cancelled. Nothing was changed."),
            reason=reason,
            remedy=_("Call again if it is wanted."),
        )
    )


def declined() -> Refusal:
    remedy = _("Ask them what they want instead.")
    return Declined(
        Fault(
            rule="declined",
            message=_("You declined, so nothing was changed."),
            reason=_("The person declined."),
            remedy=remedy,
        )
    )


def approval_expired() -> Refusal:
    return Declined(
        Fault(
            rule="approval_expired",
            message=_("It was not approved in time, so nothing was changed."),
            reason=_("Nobody answered the approval in time."),
            remedy=_("Call again when the person is there to answer."),
        )
    )


def approval_outdated() -> Refusal:
    return Refusal(
        Fault(
            rule="approval_outdated",
            message=_("Something changed after you were asked, so nothing was done. Try again."),
            reason=_("The document changed after the card was shown, so the approval is void."),
            remedy=_("Call again for a new card."),
        )
    )


def cannot_be_proposed() -> Refusal:
    fault = Fault(
        rule="level",
        reason=_("Your role only proposes, and this change cannot wait in a batch."),
        remedy=_("Ask the document's owner to make it."),
    )
    return Refusal(fault, http_status=HTTPStatus.FORBIDDEN)


def batch_first(url: str) -> Refusal:
    return Refusal(
        Fault(
            rule="batch_first",
            message=_("Proposed changes are waiting. Review those first."),
            reason=_("This change needs an approval of its own, and earlier proposals still wait."),
            remedy=_("Ask the person to review those first, at %(url)s") % {"url": url},
        )
    )


def job_kept_dying(attempts: int) -> Refusal:
    fault = Fault(
        rule="job_failed",
        reason=_(
            "The worker stopped during each of %(attempts)d attempts, so the job was given up."
        )
        % {"attempts": attempts},
        remedy=_("Try a smaller request, and tell the site's admin."),
    )
    return Refusal(fault, http_status=HTTPStatus.SERVICE_UNAVAILABLE)


def too_many_jobs(waiting: int) -> Refusal:
    fault = Fault(
        rule="too_many_jobs",
        message=_(
            "Too much of your work is already waiting. Let some of it end, or cancel some, "
            "and try again."
        ),
        reason=_("You already have %(count)d calls waiting for a worker.") % {"count": waiting},
        remedy=_("Wait for some to end, or cancel some, then call again."),
    )
    return Refusal(fault, http_status=HTTPStatus.TOO_MANY_REQUESTS)


def try_again() -> Refusal:
    fault = Fault(
        rule="try_again",
        message=_("The site cannot save just now. Try again in a moment."),
        reason=_("The site's database is unavailable or full just now."),
        remedy=_("Try again in a moment, with the same idempotency key."),
    )
    return Refusal(fault, http_status=HTTPStatus.SERVICE_UNAVAILABLE)


def our_fault() -> Refusal:
    fault = Fault(
        rule="server_error",
        message=_(
            "Something went wrong on our side, and it has been logged. Tell the site's "
            "admin if it happens again."
        ),
        reason=_("Handrail failed on this call. The fault is ours, and has been logged."),
        remedy=_("Tell the site's admin if it happens again."),
    )
    return Refusal(fault, http_status=HTTPStatus.INTERNAL_SERVER_ERROR)
