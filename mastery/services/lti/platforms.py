"""A registered platform in the library's terms, and calls to its services."""

import time
from typing import Any

import requests
from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext as _
from jwcrypto.jwk import JWK
from pylti1p3.deployment import Deployment
from pylti1p3.exception import LtiException, LtiServiceException
from pylti1p3.registration import Registration
from pylti1p3.service_connector import ServiceConnector
from pylti1p3.tool_config.abstract import ToolConfAbstract

from mastery.models import LtiKey, LtiPlatform

TIMEOUT_SECONDS = 10
# The library indexes into a platform's JSON without checking its shape.
FAILURES = (
    LtiException,
    requests.RequestException,
    AttributeError,
    KeyError,
    TypeError,
    ValueError,
)


def address(name: str) -> str:
    return settings.SITE_URL + reverse(f"lti_{name}")


def site_key() -> LtiKey:
    """It is made when it is first needed."""
    if key := LtiKey.objects.first():
        return key
    pair = JWK.generate(kty="RSA", size=2048)
    private = pair.export_to_pem(private_key=True, password=None).decode()
    halves = {"private": private, "public": pair.export_to_pem().decode()}
    return LtiKey.objects.get_or_create(pk=1, defaults=halves)[0]


def key_set() -> dict[str, Any]:
    return {"keys": [Registration.get_jwk(site_key().public)]}


def registration(platform: LtiPlatform) -> Registration:
    key = site_key()
    return (
        Registration()
        .set_issuer(platform.issuer)
        .set_client_id(platform.client_id)
        .set_auth_login_url(platform.login_url)
        .set_auth_token_url(platform.token_url)
        .set_auth_audience(platform.audience)
        .set_key_set_url(platform.keys_url)
        .set_tool_private_key(key.private)
        .set_tool_public_key(key.public)
    )


class OnePlatform(ToolConfAbstract[Any]):
    """The library's view of the registrations, narrowed to the one that a message names."""

    def __init__(self, platform: LtiPlatform) -> None:
        self.platform = platform

    def find_registration_by_issuer(self, iss: str, *args: Any, **kwargs: Any) -> Registration:
        return registration(self.platform)

    def find_deployment(self, iss: str, deployment_id: str) -> Deployment | None:
        is_known = deployment_id in map(str.strip, self.platform.deployments.splitlines())
        return Deployment().set_deployment_id(deployment_id) if is_known else None

    def find_registration_by_params(self, iss: str, *args: Any, **kwargs: Any) -> Registration:
        return self.find_registration_by_issuer(iss)

    def find_deployment_by_params(
        self, iss: str, deployment_id: str, *args: Any, **kwargs: Any
    ) -> Deployment | None:
        return self.find_deployment(iss, deployment_id)


class Http(requests.Session):
    """The library sets no timeout. Canvas refuses a client that does not name itself."""

    def __init__(self) -> None:
        super().__init__()
        self.headers["User-Agent"] = "Handrail"
        self.next_page: str | None = None
        """From the last response. The library misses it unless `rel` is quoted and comes first."""

    def send(self, request: requests.PreparedRequest, **kwargs: Any) -> requests.Response:
        kwargs["timeout"] = TIMEOUT_SECONDS
        response = super().send(request, **kwargs)
        self.next_page = response.links.get("next", {}).get("url")
        return response


class Connector(ServiceConnector):
    """Keeps its own access tokens. The library's cache shares them between an issuer's clients."""

    def __init__(self, platform: LtiPlatform, http: Http) -> None:
        super().__init__(registration(platform), http)
        self._tokens: dict[str, tuple[str, float]] = {}

    def _get_cached_access_token(self, scope_key: str) -> str | None:
        token, expiry = self._tokens.get(scope_key, ("", 0))
        return token if time.monotonic() < expiry else None

    def _cache_access_token(self, scope_key: str, access_token: str, expires_in: float) -> None:
        self._tokens[scope_key] = access_token, time.monotonic() + float(expires_in) / 2


def cause(error: Exception) -> str:
    """A code for why a call failed. It is stored, and `explain` words it for its reader."""
    if isinstance(error, LtiServiceException):
        return str(error.response.status_code)
    is_down = isinstance(error, requests.ConnectionError | requests.Timeout)
    return "unreachable" if is_down else "unreadable"


def explain(code: str) -> str:
    if code == "unreachable":
        return _("The platform could not be reached.")
    if code.isdigit() and int(code) >= 400:
        return _("The platform answered with error %(status)s.") % {"status": code}
    return _("The platform's answer could not be read.")
