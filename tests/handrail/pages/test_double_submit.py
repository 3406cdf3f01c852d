"""A form acts once, on a double click, a reload or Back."""

import re
from copy import deepcopy
from datetime import timedelta
from functools import partial
from pathlib import Path

import pytest
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.http import HttpResponse
from django.test import Client
from django.urls import URLResolver, get_resolver

from handrail.accounts.models import Invitation, User
from handrail.agents.models import Connection, ExposedOrigin
from handrail.history.models import Document, Submission
from handrail.pages.submissions import ActOnce
from tests.notebook.actions import notebook
from tests.support import at_once, person

pytestmark = pytest.mark.usefixtures("site_db")


def browser(user=None):
    client = Client(enforce_csrf_checks=True)
    if user:
        client.force_login(user)
    return client


def form_at(client, url, **fields):
    token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', client.get(url).text)[1]
    return {"csrfmiddlewaretoken": token, **fields}


def twin(client):
    """The same browser, with a second request on its way."""
    other = browser()
    other.cookies = deepcopy(client.cookies)
    return other


def let_pass(time):
    Submission.objects.update(
        answered_at=F("answered_at") - time, expires_at=F("expires_at") - time
    )


def test_a_double_click_makes_one_document_and_both_clicks_lead_to_it():
    client = browser(person("ada", "student"))
    form = form_at(client, "/notebook/new/", title="Notes")
    clicks = [partial(twin(client).post, "/notebook/new/", form) for _ in range(4)]
    led_to = {response["Location"] for response in at_once(*clicks)}
    assert led_to == {Document.objects.get().get_absolute_url()}


def test_other_values_or_a_fresh_page_act_again():
    client = browser(person("ada", "student"))
    form = form_at(client, "/notebook/new/", title="Notes")
    client.post("/notebook/new/", form)
    client.post("/notebook/new/", {**form, "title": "Others"})
    client.post("/notebook/new/", form_at(client, "/notebook/new/", title="Notes"))
    assert sorted(each.title for each in Document.objects.all()) == ["Notes", "Notes", "Others"]


def test_a_page_that_back_fetched_anew_acts_only_on_other_values():
    client = browser(person("ada", "student"))
    first = form_at(client, "/notebook/new/", title="Notes")
    client.post("/notebook/new/", first)
    again = form_at(client, "/notebook/new/", earlier_tokens=first["csrfmiddlewaretoken"])
    assert client.post("/notebook/new/", {**again, "title": "Notes"}).status_code == 409
    assert client.post("/notebook/new/", {**again, "title": "Others"}).status_code == 302
    assert Document.objects.count() == 2


def test_a_file_counts_by_its_content_and_still_reaches_the_view(rf):
    read = []

    def view(request):
        read.append(request.FILES["file"].read())
        return HttpResponse()

    large = b"x" * (settings.FILE_UPLOAD_MAX_MEMORY_SIZE + 1)
    for content in (b"one", b"one", b"two", large, large):
        form = {"csrfmiddlewaretoken": "t" * 64, "file": SimpleUploadedFile("a.csv", content)}
        ActOnce(view)(request := rf.post("/import/", form))
        request.close()
    assert read == [b"one", b"two", large]


class Inviting:
    def __init__(self):
        owner = person("ada", "student")
        self.client = browser(owner)
        self.url = notebook.create(owner, "Notes").get_absolute_url() + "members/"
        self.form = form_at(self.client, self.url, role="reader")
        self.secret = re.search(r"/accounts/join/([\w-]+)/", self.send().text)[1]

    def send(self):
        return self.client.post(self.url, self.form)


def test_a_reload_shows_the_same_secret_which_is_not_stored_in_the_clear():
    inviting = Inviting()
    assert inviting.secret in inviting.send().text
    assert Invitation.objects.count() == 1
    stored = str(list(Submission.objects.values()))
    assert inviting.secret not in stored
    assert inviting.form["csrfmiddlewaretoken"] not in stored


def test_a_later_reload_says_that_the_form_was_sent_and_the_response_is_gone():
    inviting = Inviting()
    let_pass(timedelta(hours=1))
    again = inviting.send()
    assert (again.status_code, Invitation.objects.count()) == (409, 1)
    assert "This form was already sent" in again.text
    assert Submission.objects.get().response == ""


def test_back_after_signing_out_shows_no_secret():
    inviting = Inviting()
    inviting.client.logout()
    again = inviting.send()
    assert (again.status_code, inviting.secret in again.text) == (409, False)


def test_old_submissions_are_forgotten():
    inviting = Inviting()
    let_pass(timedelta(days=31))
    inviting.client.post(inviting.url, form_at(inviting.client, inviting.url, role="reader"))
    assert Submission.objects.count() == 1


def test_a_token_is_made_once():
    client, url = browser(person("ada", "student")), "/accounts/agents/"
    form = form_at(client, url, name="Mine", level=3, workbenches="notebook", days=30)
    assert client.post(url, form).text == client.post(url, form).text
    assert Connection.objects.count() == 1


def test_a_double_click_on_joining_signs_in_whether_or_not_the_first_cookies_arrived():
    url, client = f"/accounts/join/{Inviting().secret}/", browser()
    password = "a long walk home"
    form = form_at(client, url, username="bo", password1=password, password2=password)
    early = twin(client)
    client.post(url, form)
    for each in (early, client):
        assert each.get(each.post(url, form)["Location"]).status_code == 200
    assert User.objects.filter(username="bo").count() == 1


def test_the_admin_site_acts_once():
    client, url = browser(person("root", "admin")), "/admin/agents/exposedorigin/add/"
    form = form_at(client, url, origin="https://portal.example")
    assert [client.post(url, form).status_code for _ in range(2)] == [302, 302]
    assert "handrail/back.js" in client.get(url).text
    assert ExposedOrigin.objects.count() == 1


def test_a_form_that_was_turned_away_can_be_sent_again():
    client = browser(person("ada"))
    form = form_at(client, "/", title="Notes")
    assert client.post("/notebook/new/", form).status_code == 403
    person("ada", "student")
    assert client.post("/notebook/new/", form).status_code == 302


def escaping(html):
    """The forms that post without the token by which a repeat is known."""
    forms = re.findall(r"<form\b.*?</form>", html, re.DOTALL | re.IGNORECASE)
    posts = re.compile(r"""method=["']?post""", re.IGNORECASE)
    forms = [form for form in forms if "data-leaves-site" not in form]
    without = [form for form in forms if posts.search(form) and "{% csrf_token %}" not in form]
    return without + re.findall(r"<[^>]*\bhx-(?:post|put|patch|delete)\b[^>]*>", html)


def test_no_template_has_a_form_that_escapes():
    assert escaping('<form method="POST"><button></form> <a hx-post="/">') != []
    templates = list(Path(settings.TEMPLATES[0]["DIRS"][0]).rglob("*.html"))
    assert templates
    assert {each.name: found for each in templates if (found := escaping(each.read_text()))} == {}


def exempt(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from exempt(each.url_patterns, prefix + str(each.pattern))
        elif getattr(each.callback, "csrf_exempt", False):
            yield prefix + str(each.pattern)


def test_only_routes_for_programs_take_a_post_without_the_token():
    routes = list(exempt(get_resolver().url_patterns))
    assert routes
    for_programs = ("api/", "oauth/", ".well-known", "lti/")
    assert [each for each in routes if not each.startswith(for_programs)] == []
