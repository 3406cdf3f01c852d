"""Signing in through oidc-provider, a real OpenID provider, started here."""

import re
import subprocess
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest
import requests
from django.contrib.auth import get_user
from django.core import mail
from django.test import Client

from config.environment import Oidc
from handrail.accounts.models import User
from handrail.approvals.models import Approval
from tests.notebook.actions import notebook
from tests.services import free_port, npm_install, wait_for
from tests.support import Agent, person

CALLBACK = "http://testserver/accounts/oidc/callback/"
ADA = {"email": "Ada@example.org", "email_verified": True}
ENTRA = {"tid": "a tenant", "email": "lovelace@example.org", "preferred_username": ADA["email"]}


@pytest.fixture(scope="module")
def provider():
    folder, port = Path(__file__).with_name("provider"), free_port()
    npm_install(folder)

    def answers():
        assert node.poll() is None
        with suppress(requests.ConnectionError):
            return requests.get(f"{url}/jwks").ok

    url = f"http://127.0.0.1:{port}"
    with subprocess.Popen(["node", folder / "provider.mjs", str(port), CALLBACK]) as node:
        try:
            wait_for(answers)
            yield url
        finally:
            node.terminate()


@pytest.fixture(autouse=True)
def configure(settings, provider, db):
    def configure(**changes):
        usual = Oidc(provider, "handrail", "secret", "Example School", "email", "")
        settings.OIDC = oidc = replace(usual, **changes)
        settings.SOCIALACCOUNT_PROVIDERS = {"openid_connect": {"APPS": [oidc.for_allauth()]}}

    configure()
    return configure


@pytest.fixture
def ada():
    user = person("ada", "teacher")
    user.email = "ada@example.org"
    user.save()
    return user


@pytest.fixture
def visit_provider(provider):
    def visit(client, sub, *, address=None, browser=None, **claims):
        """Fill in the provider's forms, and return the address that it sends people back to.

        A `browser` that has been there before is remembered by the provider.
        """
        requests.put(f"{provider}/people/{sub}", json=claims).raise_for_status()
        address = address or client.get("/accounts/oidc/?next=/accounts/agents/").url
        browser = browser or requests.Session()
        while not address.startswith(CALLBACK):
            response = browser.get(address, allow_redirects=False)
            if prompt := re.search(r'name="prompt" value="(\w+)"', response.text):
                form = {"prompt": prompt[1], "login": sub, "password": "any"}
                response = browser.post(address, form, allow_redirects=False)
            address = response.next.url
        return address

    return visit


@pytest.fixture
def sign_in(visit_provider):
    def sign_in(sub, **claims):
        """Who is then signed in, and the page that they see."""
        client = Client()
        page = client.get(visit_provider(client, sub, **claims), follow=True)
        return get_user(client), page

    return sign_in


def test_a_verified_address_finds_the_account_once_and_the_subject_ever_after(ada, sign_in):
    assert "Sign in with Example School" in Client().get("/accounts/login/").text
    user, page = sign_in("1", **ADA)
    assert (user, page.request["PATH_INFO"]) == (ada, "/accounts/agents/")
    assert sign_in("1", email="new@example.org")[0] == ada
    heir, page = sign_in("2", **ADA)
    assert heir.is_anonymous
    assert "has your address" in page.text


@pytest.mark.parametrize(
    "claims",
    [{**ADA, "email_verified": False}, {"preferred_username": "ada"}, {**ADA, "email": "b@c.org"}],
)
def test_anyone_else_is_turned_away(ada, sign_in, claims):
    user, page = sign_in("1", **claims)
    assert user.is_anonymous
    assert "no account here yet" in page.text
    assert User.objects.count() == 1


def test_another_claim_can_name_the_account(ada, sign_in, configure):
    configure(match="preferred_username")
    assert sign_in("1", preferred_username="ada@example.org")[0] == ada


def test_with_a_role_set_a_newcomer_gets_an_account_of_their_own(ada, sign_in, configure):
    configure(role="student")
    user = sign_in("1", email="bo@example.org", given_name="Bo")[0]
    assert user.username != "ada"
    assert (user.roles, user.email, user.first_name) == ({"student"}, "", "Bo")
    assert not user.has_usable_password()


def test_entra_finds_the_account_by_its_sign_in_name(ada, sign_in, configure):
    configure(role="student")
    assert sign_in("1", **ENTRA)[0] == ada
    newcomer = sign_in("2", tid="a tenant", preferred_username="bo@example.org")[0]
    assert (newcomer.username, newcomer.roles) == ("bo", {"student"})


@pytest.mark.parametrize(
    "claims",
    [
        {"email": "ADA@example.org"},
        {"email": "ada@example.org", "email_verified": False},
        {"preferred_username": "ada"},
        {"email": "grace@example.org"},
        {**ENTRA, "email": "ada@example.org", "preferred_username": "other@example.org"},
        {**ENTRA, "idp": "https://another.example"},
        {},
    ],
)
def test_an_unconfirmed_name_opens_no_account_and_makes_no_second(ada, sign_in, configure, claims):
    configure(role="student")
    person("grace")
    user, page = sign_in("1", **claims)
    assert user.is_anonymous
    assert "admin" in str(*page.context["messages"])
    assert User.objects.count() == 2


@pytest.mark.parametrize("claims", [ADA, ENTRA, {"email": ADA["email"]}])
def test_a_deactivated_person_stays_out(ada, sign_in, configure, claims):
    configure(role="student")
    User.objects.update(is_active=False)
    assert sign_in("1", **claims)[0].is_anonymous
    assert User.objects.count() == 1


def test_the_same_subject_at_another_provider_is_someone_else(ada, sign_in):
    sign_in("1", **ADA)
    earlier = {"id_token": {"iss": "https://earlier.example"}}
    ada.socialaccount_set.update(extra_data=earlier)
    assert sign_in("2", **ADA)[0] == ada
    ada.socialaccount_set.update(extra_data=earlier)
    assert sign_in("2", **{**ADA, "email": "bo@example.org"})[0].is_anonymous


def test_the_way_back_works_only_in_the_browser_that_set_out(ada, visit_provider, client):
    address = visit_provider(Client(), "1", **ADA)
    assert "did not finish" in client.get(address, follow=True).text
    assert get_user(client).is_anonymous


def test_a_wrong_secret_or_an_absent_provider_gets_a_sentence(ada, sign_in, configure, client):
    configure(secret="wrong")
    assert "did not finish" in sign_in("1", **ADA)[1].text
    configure(url=f"http://127.0.0.1:{free_port()}")
    assert "did not finish" in client.get("/accounts/oidc/", follow=True).text


def test_a_password_link_is_no_way_round_the_provider(ada, sign_in, client, settings):
    settings.EMAIL_HOST = "localhost"
    sign_in("1", **ADA)
    assert client.post("/accounts/reset/", {"email": ada.email}).status_code == 302
    assert mail.outbox == []


def test_with_no_provider_there_is_no_such_page(client, settings):
    settings.OIDC = None
    assert "Sign in with" not in client.get("/accounts/login/").text
    assert client.get("/accounts/oidc/").status_code == client.get(CALLBACK).status_code == 404


class TestAfterAnAgentsCall:
    @pytest.fixture(autouse=True)
    def signed_in(self, ada, visit_provider):
        person("ada", "student")
        self.agent = Agent(ada, notebook.create(ada, "Notes"))
        self.client = self.agent.client = Client()
        self.browser = requests.Session()

        def visit(address=None):
            back = visit_provider(self.client, "1", address=address, browser=self.browser, **ADA)
            return self.client.get(back, follow=True)

        self.visit = visit
        visit()
        self.agent.ok("add_line", text="a")
        self.cards = [
            self.agent.post("publish_notes", handrail_origin="webmcp").data["url"] for _ in "12"
        ]

    def ask_provider(self):
        link = self.client.get(self.cards[0]).context["ways"].provider_url
        return self.client.get(link).url

    def approve(self, card):
        self.client.post(self.cards[card], {"answer": "approve"})
        return Approval.objects.order_by("pk")[card].given_by

    def test_a_fresh_sign_in_approves_the_one_card_that_it_was_for(self):
        assert self.approve(0) == ""
        address = self.ask_provider()
        assert "prompt=login" in address
        assert "confirmed that it is you" in self.visit(address).text
        assert (self.approve(1), self.approve(0)) == ("", "provider")

    def test_a_sign_in_that_the_provider_remembers_neither_approves_nor_sheds_the_mark(self):
        time.sleep(2)  # The provider counts in whole seconds.
        silent = self.ask_provider().replace("prompt=login", "").replace("max_age=0", "max_age=99")
        assert "did not say that you signed in just now" in self.visit(silent).text
        assert self.approve(0) == ""
        self.client.post("/accounts/logout/")
        self.visit()
        assert get_user(self.client).username == "ada"
        assert self.approve(0) == ""

    def test_another_persons_sign_in_confirms_nothing(self, visit_provider):
        back = visit_provider(self.client, "2", address=self.ask_provider())
        assert "confirms nothing" in self.client.get(back, follow=True).text
        assert self.approve(0) == ""

    def test_a_sign_in_that_asked_for_the_password_starts_unmarked(self):
        self.client.post("/accounts/logout/")
        self.browser = requests.Session()
        self.visit()
        assert self.approve(0) == "click"


def test_a_first_password_or_passkey_takes_a_fresh_sign_in(ada, visit_provider):
    client = Client()
    client.get(visit_provider(client, "1", **ADA))
    assert client.get("/accounts/approvals/").context["to_add"] == "password"
    chosen = dict.fromkeys(["password1", "password2"], "an agent's own choice")
    refused = client.post("/accounts/password/set/", chosen)
    assert not get_user(client).has_usable_password()
    client.get(visit_provider(client, "1", address=client.get(refused.url).url, **ADA))
    client.post("/accounts/password/set/", chosen)
    assert get_user(client).has_usable_password()
