"""The two steps of a launch: sending the browser to the platform, and checking what comes back.

A frame may have no cookies, so nothing is kept in a session. The nonce is the site's signature on
the state and the platform, with the time, and it is remembered once it has been used.
"""

import logging
from dataclasses import dataclass
from typing import Any

import jwt
from django.core import signing
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from pydantic import ValidationError
from pylti1p3.contrib.django.cookie import DjangoCookieService
from pylti1p3.contrib.django.message_launch import DjangoMessageLaunch
from pylti1p3.contrib.django.oidc_login import DjangoOIDCLogin
from pylti1p3.contrib.django.request import DjangoRequest
from pylti1p3.exception import LtiKeyException
from pylti1p3.message_launch import MessageLaunch
from pylti1p3.session import SessionService

from handrail.accounts.secrets import digest, new_secret
from mastery.models import LtiPlatform
from mastery.services.lti import platforms
from mastery.services.lti.claims import Launch

logger = logging.getLogger(__name__)

NONCE_SECONDS = 300
TICKET_SECONDS = 1800
_MESSAGES = ("LtiResourceLinkRequest", "LtiDeepLinkingRequest")


class Refused(Exception):
    """Its text is for the person who launched."""


@dataclass(frozen=True)
class Verified:
    platform: LtiPlatform
    launch: Launch


class _NoSession(SessionService):
    def _set_value(self, key: str, value: object) -> None:
        pass


class _Login(DjangoOIDCLogin):
    def __init__(self, request: HttpRequest, platform: LtiPlatform) -> None:
        config: Any = platforms.OnePlatform(platform)
        session: Any = _NoSession(DjangoRequest(request))
        super().__init__(request, config, session_service=session)
        self._platform, self._random = platform, new_secret()

    def _get_uuid(self) -> str:
        return self._random

    def _generate_nonce(self) -> str:
        return _signer(self._platform, f"state-{self._random}").sign("n")


class _Launch(DjangoMessageLaunch):
    """`verify` checks the state and the nonce: the library would accept a nonce twice."""

    def validate_state(self) -> MessageLaunch[Any, Any, Any, Any]:
        return self

    def validate_nonce(self) -> MessageLaunch[Any, Any, Any, Any]:
        return self


def begin(request: HttpRequest) -> HttpResponse:
    given = request.POST or request.GET
    if not given.get("login_hint"):
        raise Refused(_("This address is for a learning platform. Open the activity from there."))
    platform = _registered(given.get("iss", ""), given.get("client_id"))
    return _Login(request, platform).redirect(platforms.address("launch"))


def verify(request: HttpRequest) -> Verified:
    """Check the signature, the addressee, the deployment and the age, and spend the nonce."""
    launch = _unverified(request)
    platform = _registered(launch.iss, launch.aud[0])
    if launch.azp not in (None, platform.client_id) or (len(launch.aud) > 1 and not launch.azp):
        raise _invalid("It is addressed to another tool.")
    if platforms.OnePlatform(platform).find_deployment(launch.iss, launch.deployment) is None:
        text = _("The deployment “%(id)s” is not registered here. Tell this site's admin.")
        raise Refused(text % {"id": launch.deployment})
    try:
        signer = _signer(platform, request.POST.get("state", ""))
        signer.unsign(launch.nonce, max_age=NONCE_SECONDS)
    except signing.SignatureExpired:
        raise out_of_date() from None
    except signing.BadSignature:
        raise _invalid("Its nonce is not the one that was issued with its state.") from None
    _check_token(request, platform)
    if not cache.add(f"lti-nonce-{digest(launch.nonce)}", True, 2 * NONCE_SECONDS):
        raise out_of_date()
    return Verified(platform, launch)


def began_in_this_browser(request: HttpRequest) -> bool:
    state = request.POST.get("state", "")
    cookies: Any = DjangoCookieService
    return bool(cookies(DjangoRequest(request)).get_cookie(state) == state)


def out_of_date() -> Refused:
    return Refused(_("This launch has expired or was already used. Open the activity again."))


def keep(verified: Verified, purpose: str) -> str:
    """A ticket that carries a verified launch to the next page, and is good for one purpose."""
    ticket = new_secret()
    kept = verified.platform.pk, verified.launch.model_dump_json()
    cache.set(_ticket_key(ticket, purpose), kept, TICKET_SECONDS)
    return ticket


def read(ticket: str, purpose: str) -> Verified:
    pk, launch = cache.get(_ticket_key(ticket, purpose), (None, ""))
    if platform := LtiPlatform.objects.filter(pk=pk, enabled=True).first():
        return Verified(platform, Launch.model_validate_json(launch))
    raise out_of_date()


def spend(ticket: str, purpose: str) -> Verified:
    verified = read(ticket, purpose)
    if not cache.delete(_ticket_key(ticket, purpose)):  # Of two that race, one deletes the row.
        raise out_of_date()
    return verified


def _ticket_key(ticket: str, purpose: str) -> str:
    return f"lti-{purpose}-{digest(ticket)}"


def _signer(platform: LtiPlatform, state: str) -> signing.TimestampSigner:
    return signing.TimestampSigner(salt=f"lti nonce {platform.pk} {state}")


def _registered(issuer: str, client_id: str | None) -> LtiPlatform:
    found = LtiPlatform.objects.filter(enabled=True, issuer=issuer)
    found = found.filter(client_id=client_id) if client_id else found
    if len(found) != 1:
        logger.warning("No one LTI platform has issuer %r and client %r", issuer, client_id)
        raise Refused(_("That learning platform is not registered here. Tell this site's admin."))
    return found[0]


def _unverified(request: HttpRequest) -> Launch:
    if code := request.POST.get("error"):
        logger.warning("An LTI platform refused a launch: %r", code[:100])
        raise Refused(_("The platform did not confirm who you are. Open the activity again."))
    try:
        claims = jwt.decode(request.POST.get("id_token", ""), options={"verify_signature": False})
        launch = Launch.model_validate(claims)
    except jwt.InvalidTokenError:
        raise _invalid("It has no readable ID token.") from None
    except ValidationError as error:
        raise _invalid(f"Bad claims: {[each['loc'] for each in error.errors()]}") from None
    if launch.message_type not in _MESSAGES:
        raise _invalid("It is neither a resource link nor a deep linking request.")
    return launch


def _check_token(request: HttpRequest, platform: LtiPlatform) -> None:
    library: Any = _Launch
    with platforms.Http() as http:
        session = _NoSession(DjangoRequest(request))
        config = platforms.OnePlatform(platform)
        message = library(request, config, session_service=session, requests_session=http)
        # The nonce proves that it is recent, so a platform's clock may run a little ahead.
        options = {"verify_aud": False, "verify_iat": False, "require": ["exp", "iat"]}
        try:
            message.set_jwt_verify_options(options).validate()
        except (*platforms.FAILURES, jwt.PyJWTError) as error:
            if isinstance(error.__cause__, jwt.ExpiredSignatureError):
                raise out_of_date() from None
            if isinstance(error, LtiKeyException) and error.__cause__:
                logger.warning("The keys of LTI platform %s could not be read", platform.pk)
                text = _("The platform's keys could not be read. Try again, or tell its admin.")
                raise Refused(text) from None
            raise _invalid(str(error)) from None


def _invalid(cause: str) -> Refused:
    logger.warning("An LTI launch was refused: %s", cause)
    return Refused(_("This launch could not be verified. Open the activity again."))
