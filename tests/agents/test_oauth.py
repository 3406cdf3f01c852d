"""OAuth's tokens and client metadata documents. The resolver and the network are stand-ins."""

import json
import socket
from base64 import urlsafe_b64encode
from datetime import timedelta
from functools import partial
from hashlib import sha256
from importlib import import_module
from io import BytesIO
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit
from uuid import uuid4

import pytest
import urllib3
from django.apps import apps
from django.core.cache import cache
from django.test import Client
from django.utils import timezone
from oauth2_provider import cimd
from oauth2_provider.models import Application, RefreshToken

from handrail.actions import revoking
from handrail.agents import tokens
from handrail.agents.models import Connection, Level
from tests.support import at_once, person

CALLBACK = "http://127.0.0.1:7777/back"
RESOURCE = "http://testserver/mcp"
CLIENT = "https://agent.example/client.json"
METADATA = {
    "client_id": CLIENT,
    "client_name": "Desk agent",
    "redirect_uris": [CALLBACK],
    "grant_types": ["authorization_code", "refresh_token", "urn:example:another-grant"],
}


@pytest.fixture(autouse=True)
def network(site_db, monkeypatch):
    """Names resolve to `addresses`. A connection is only noted, and answered with METADATA."""
    network = SimpleNamespace(addresses=["8.8.8.8"], connected=[])

    def resolve(host, port, **options):
        return [(0, 0, 0, "", (address, port)) for address in network.addresses]

    def connect(host, **options):
        network.connected.append(host)
        body, headers = BytesIO(json.dumps(METADATA).encode()), {"Content-Type": "application/json"}
        response = urllib3.HTTPResponse(body, headers, 200, preload_content=False)
        return SimpleNamespace(urlopen=lambda *_, **__: response, close=lambda: None)

    resolver = SimpleNamespace(getaddrinfo=resolve, gaierror=socket.gaierror, IPPROTO_TCP=6)
    monkeypatch.setattr(cimd, "socket", resolver)
    monkeypatch.setattr(urllib3, "HTTPSConnectionPool", connect)
    cache.clear()
    return network


@pytest.fixture
def browser(site_db, settings):
    settings.REGISTRATIONS_AN_HOUR = 0
    browser = Client()
    browser.force_login(person("ada", "student"))
    return browser


def request_for(verifier="", **more):
    challenge = urlsafe_b64encode(sha256(verifier.encode()).digest()).decode().rstrip("=")
    return {
        "client_id": CLIENT,
        "redirect_uri": CALLBACK,
        "response_type": "code",
        "scope": "mcp",
        "resource": RESOURCE,
        "code_challenge": challenge,
        "code_challenge_method": "S256",
        **more,
    }


def consent(browser, verifier, level=Level.ACT, **more):
    asked = request_for(verifier, **more)
    assert "<strong>agent.example</strong>" in browser.get("/oauth/authorize/", asked).text
    answer = browser.post("/oauth/authorize/", {**asked, "allow": "yes", "level": level, "days": 1})
    return parse_qs(urlsplit(answer["Location"]).query)["code"][0]


def post(**fields):
    return Client().post("/oauth/token/", {"client_id": CLIENT, **fields}).json()


def sign_in(browser, **more):
    verifier = uuid4().hex * 2
    code = consent(browser, verifier, **more)
    return post(
        grant_type="authorization_code", code=code, code_verifier=verifier, redirect_uri=CALLBACK
    )


def refresh(pair, **more):
    return post(grant_type="refresh_token", refresh_token=pair["refresh_token"], **more)


def connection_of(pair):
    return tokens.by_oauth_token(pair["access_token"], RESOURCE)


def test_refreshes_at_once_all_give_tokens_that_work(browser):
    pairs = at_once(*[partial(refresh, sign_in(browser))] * 3)
    assert [connection_of(pair) for pair in pairs] == [Connection.objects.get()] * 3
    assert not any(tokens.by_oauth_token(p["access_token"], "http://x.example/") for p in pairs)
    assert all(connection_of(refresh(pair)) for pair in pairs)
    assert set(RefreshToken.objects.values_list("token", flat=True)) == {""}


@pytest.mark.parametrize("how", ["later", "after its successor"])
def test_a_refresh_token_that_is_replayed_ends_all_that_came_from_it(browser, how):
    other_device, first = sign_in(browser), sign_in(browser)
    newest, sibling = refresh(first), refresh(first)
    if how == "later":
        used = RefreshToken.objects.exclude(revoked=None)
        used.update(revoked=timezone.now() - timedelta(minutes=1))
    else:
        newest = refresh(newest)
    assert refresh(first)["error"] == refresh(newest)["error"] == "invalid_grant"
    assert (connection_of(newest), connection_of(sibling)) == (None, None)
    assert connection_of(other_device)


def test_a_token_that_its_client_revoked_has_no_grace(browser):
    pair = sign_in(browser)
    Client().post("/oauth/revoke/", {"client_id": CLIENT, "token": pair["refresh_token"]})
    assert refresh(pair)["error"] == "invalid_grant"


def test_an_expired_connection_is_not_refreshed(browser):
    pair = sign_in(browser)
    Connection.objects.update(expires_at=timezone.now())
    assert refresh(pair)["error"] == "invalid_grant"


def test_offline_access_is_granted_and_listed_only_by_the_authorization_server(browser):
    assert connection_of(refresh(sign_in(browser, scope="mcp offline_access")))
    assert connection_of(refresh(sign_in(browser), scope="mcp offline_access"))
    assert refresh(sign_in(browser), scope="admin")["error"] == "invalid_scope"
    server = browser.get("/.well-known/oauth-authorization-server").json()
    assert server["scopes_supported"] == ["mcp", "offline_access"]
    assert server["client_id_metadata_document_supported"] is True
    resource = browser.get("/.well-known/oauth-protected-resource/mcp").json()
    assert resource["scopes_supported"] == ["mcp"]


def test_each_device_is_asked_and_has_a_connection_of_its_own(browser, network):
    laptop = sign_in(browser)
    phone = sign_in(browser, level=Level.READ, approval_prompt="auto")
    assert [connection_of(each).level for each in (laptop, phone)] == [Level.ACT, Level.READ]
    revoking.revoke(Connection.objects.filter(level=Level.READ))
    assert (connection_of(phone), refresh(phone)["error"]) == (None, "invalid_grant")
    assert connection_of(refresh(laptop)).name == "Desk agent"
    assert network.connected == ["8.8.8.8"]


def test_a_consent_that_is_sent_twice_makes_one_connection(browser):
    for _ in range(2):
        consent(browser, "v" * 50)
    assert Connection.objects.live().count() == 1


def test_a_name_with_any_private_address_is_never_connected_to(browser, network):
    private = ["127.0.0.1", "10.0.0.5", "192.168.1.1", "169.254.1.1", "100.64.0.1", "0.0.0.0"]
    for address in [*private, "::1", "fd00::1", "fe80::1", "::ffff:10.0.0.5", "64:ff9b::a00:5"]:
        network.addresses = ["8.8.8.8", address]
        cache.clear()
        assert browser.get("/oauth/authorize/", request_for()).status_code == 400, address
    assert (network.connected, Application.objects.count()) == ([], 0)


def test_one_address_can_cause_only_so_many_fetches(browser, network, settings):
    settings.REGISTRATIONS_AN_HOUR = 2
    for number in range(4):
        asked = request_for(client_id=f"https://agent.example/{number}.json")
        assert browser.get("/oauth/authorize/", asked, REMOTE_ADDR="192.0.2.9").status_code == 400
    assert len(network.connected) == 2


def test_tokens_from_before_families_were_stored_go_on_working(browser):
    pair = sign_in(browser)
    Connection.objects.update(token_family=None)
    migration = import_module("handrail.agents.migrations.0003_token_family")
    migration.join_tokens_to_connections(apps, None)
    assert connection_of(pair) == connection_of(refresh(pair)) == Connection.objects.get()
