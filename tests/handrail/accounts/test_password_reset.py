"""Mail, and a forgotten password, through a real SMTP server."""

import re
import runpy
import ssl
from contextlib import contextmanager
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult
from django.contrib.auth import get_user
from django.core.mail import send_mail

from tests.services import free_port
from tests.site import ROOT
from tests.support import person

pytestmark = [pytest.mark.usefixtures("db"), pytest.mark.filterwarnings("ignore:::aiosmtpd")]

RESET = "/accounts/reset/"


class Inbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def mail_server(settings, monkeypatch, tmp_path):
    """Starts one that wants a password, and takes the site's settings from HANDRAIL_SMTP_URL."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))
    kinds = {
        "smtp+tls": {"tls_context": context, "require_starttls": True},
        "smtps": {"ssl_context": context, "auth_require_tls": False},
        "smtp": {"auth_require_tls": False},
    }

    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"site", b"p@ss"), handled=False)

    @contextmanager
    def running(scheme="smtp+tls", password="p%40ss"):
        inbox, port = Inbox(), free_port()
        monkeypatch.setenv("HANDRAIL_SMTP_URL", f"{scheme}://site:{password}@127.0.0.1:{port}")
        for name, value in runpy.run_path(ROOT / "config" / "settings.py").items():
            if name.startswith("EMAIL_"):
                setattr(settings, name, value)
        options = {"authenticator": check, "auth_required": True, "ready_timeout": 60}
        server = Controller(inbox, "127.0.0.1", port, **options, **kinds[scheme])
        server.start()
        try:
            yield inbox
        finally:
            server.stop()

    return running


@pytest.fixture
def ada():
    user = person("ada")
    user.email = "ada@example.org"
    user.save()
    return user


@pytest.mark.parametrize("scheme", ["smtp+tls", "smtps", "smtp"])
def test_mail_arrives(mail_server, scheme):
    with mail_server(scheme) as inbox:
        send_mail("근무표", "Tuesday", None, ["ada@example.org"])
    assert [(each["Subject"], each["To"]) for each in inbox] == [("근무표", "ada@example.org")]


def test_a_mailed_link_sets_a_password_once(mail_server, client, ada, settings):
    with mail_server() as inbox:
        pages = [
            client.post(RESET, {"email": address}, follow=True)
            for address in ("nobody@example.org", "ADA@example.org")
        ]
    assert all("a link is on its way" in page.text for page in pages)
    (letter,) = inbox
    link = re.search(rf"{settings.SITE_URL}(/\S+)", letter.get_content())[1]
    password = "a long new password"
    client.post(client.get(link).url, {"password1": password, "password2": password})
    assert "used up" in client.get(link, follow=True).text
    client.post("/accounts/login/", {"login": "ada", "password": password})
    assert get_user(client) == ada


@pytest.mark.parametrize("address", ["ada@example.org", "nobody@example.org"])
def test_a_server_that_refuses_gets_the_same_sentence_for_anyone(mail_server, client, ada, address):
    with mail_server(password="wrong"):
        assert "cannot be sent just now" in client.post(RESET, {"email": address}).text


def test_an_address_with_capitals_gets_its_link(mail_server, client, ada):
    ada.email = "Ada.Lovelace@Example.org"
    ada.save()
    with mail_server() as inbox:
        for typed in (ada.email, ada.email.lower()):
            client.post(RESET, {"email": typed})
    assert [letter["To"].lower() for letter in inbox] == [ada.email.lower()] * 2


def test_with_no_server_the_page_says_whom_to_ask(client):
    assert RESET not in client.get("/accounts/login/").text
    assert "Ask its admin for a password link" in client.get(RESET).text
