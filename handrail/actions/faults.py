"""The refusals that any call can meet, whatever its workbench."""

from collections.abc import Sequence
from http import HTTPStatus

from django.utils.translation import gettext as _

from handrail.actions.reply import Declined, Invalid, Refusal
from handrail.actions.wording import nearest


def signed_out() -> Refusal:
    return Refusal.of(
        "sign_in",
        _("The caller is not signed in, or its token is not valid."),
        _("Sign in and reload the page, or send a current bearer token."),
        message=_("You are signed out. Sign in again, and then reload this page."),
        http_status=HTTPStatus.UNAUTHORIZED,
    )


def no_access() -> Refusal:
    return Refusal.of(
        "not_found",
        _("There is nothing here that you can open."),
        _("Check the address, or ask the document's owner to invite you."),
        http_status=HTTPStatus.NOT_FOUND,
    )


def unknown_tool(name: str, tools: Sequence[str]) -> Refusal:
    return Invalid.of(
        "unknown_tool",
        _("There is no tool `%(name)s`.") % {"name": name},
        _("The nearest are: %(names)s.") % {"names": ", ".join(nearest(name, tools))},
        message=_("This page is out of date. Reload it."),
        http_status=HTTPStatus.NOT_FOUND,
    )


def key_reused() -> Refusal:
    return Invalid.of(
        "idempotency_key",
        _("This idempotency key was already used for another request."),
        _("Use a new key for each new request, and the same key only to repeat one."),
        message=_("This page is out of date. Reload it."),
    )


def sealed() -> Refusal:
    return Refusal.of(
        "sealed",
        _("That call was answered earlier, and earlier replies are sealed just now."),
        _("Use the tools that exist now."),
        message=_("Earlier answers cannot be shown just now."),
    )


def reasons_pruned() -> Refusal:
    return Refusal.of(
        "pruned",
        _("This call did not succeed at the time, and the reasons are no longer kept."),
        _("To try again, call with a new idempotency key."),
        message=_("This was not done, and the reasons are no longer kept."),
    )


def stale(version: int) -> Refusal:
    return Refusal.of(
        "stale_version",
        _("The document has changed since you read it, and is now at version %(version)d.")
        % {"version": version},
        _("Read it again, then repeat the call if it still makes sense."),
        message=_(
            "This was changed in another tab or by someone else, so your change was not saved. "
            "Check what changed, and then save again."
        ),
        http_status=HTTPStatus.PRECONDITION_FAILED,
    )


def overtaken() -> Refusal:
    return Refusal.of(
        "overtaken",
        _("The document changed while this was being worked out, so the result is void."),
        _("Call again."),
        message=_("Something changed while this was being worked out. Try again."),
    )


def cancelled() -> Refusal:
    return Declined.of(
        "cancelled",
        _("The call was cancelled."),
        _("Call again if it is wanted."),
        message=_("Cancelled. Nothing was changed."),
    )


def declined() -> Refusal:
    return Declined.of(
        "declined",
        _("The person declined."),
        _("Ask them what they want instead."),
        message=_("You declined, so nothing was changed."),
    )


def approval_expired() -> Refusal:
    return Declined.of(
        "approval_expired",
        _("Nobody answered the approval in time."),
        _("Call again when the person is there to answer."),
        message=_("It was not approved in time, so nothing was changed."),
    )


def approval_outdated() -> Refusal:
    return Refusal.of(
        "approval_outdated",
        _("The document changed after the card was shown, so the approval is void."),
        _("Call again for a new card."),
        message=_("Something changed after you were asked, so nothing was done. Try again."),
    )


def cannot_be_proposed() -> Refusal:
    return Refusal.of(
        "level",
        _("Your role only proposes, and this change cannot wait in a batch."),
        _("Ask the document's owner to make it."),
        http_status=HTTPStatus.FORBIDDEN,
    )


def batch_first(url: str) -> Refusal:
    return Refusal.of(
        "batch_first",
        _("This change needs an approval of its own, and earlier proposals still wait."),
        _("Ask the person to review those first, at %(url)s") % {"url": url},
        message=_("Proposed changes are waiting. Review those first."),
    )


def job_kept_dying(attempts: int) -> Refusal:
    return Refusal.of(
        "job_failed",
        _("The worker stopped during each of %(attempts)d attempts, so the job was given up.")
        % {"attempts": attempts},
        _("Try a smaller request, and tell the site's admin."),
        http_status=HTTPStatus.SERVICE_UNAVAILABLE,
    )


def too_many_jobs(waiting: int) -> Refusal:
    return Refusal.of(
        "too_many_jobs",
        _("You already have %(count)d calls waiting for a worker.") % {"count": waiting},
        _("Wait for some to end, or cancel some, then call again."),
        message=_(
            "Too much of your work is already waiting. Let some of it end, or cancel some, "
            "and try again."
        ),
        http_status=HTTPStatus.TOO_MANY_REQUESTS,
    )


def try_again() -> Refusal:
    return Refusal.of(
        "try_again",
        _("The site's database is unavailable or full just now."),
        _("Try again in a moment, with the same idempotency key."),
        message=_("The site cannot save just now. Try again in a moment."),
        http_status=HTTPStatus.SERVICE_UNAVAILABLE,
    )


def our_fault() -> Refusal:
    return Refusal.of(
        "server_error",
        _("Handrail failed on this call. The fault is ours, and has been logged."),
        _("Tell the site's admin if it happens again."),
        message=_(
            "Something went wrong on our side, and it has been logged. Tell the site's "
            "admin if it happens again."
        ),
        http_status=HTTPStatus.INTERNAL_SERVER_ERROR,
    )
