import re
from urllib.parse import parse_qsl, urlsplit

import pytest
import requests
from django.test import Client

from mastery.models import LtiKey, LtiPlatform
from tests.mastery.lti.lms import Visit, key_pair, running
from tests.mastery.school import classroom


@pytest.fixture
def lms(db, settings):
    LtiKey.objects.create(**dict(zip(("private", "public"), key_pair("site"), strict=True)))
    with running(settings.SITE_URL) as started:
        started.row = LtiPlatform.objects.create(**started.settings)
        started.get_registration().set_tool_key_set(Client().get("/lti/jwks").json())
        yield started


@pytest.fixture
def room(lms):
    """A class whose teacher has added its first module to the platform's course."""
    room = classroom(modules=2)
    lms.row.identities.create(subject="tess", user=room.teacher)
    browser = Browser(lms, framed=True)
    page = browser.launch(Visit("tess", "Instructor", choosing=True))
    module = f"{room.pk}-{room.course.modules.first().pk}"
    page = browser.post("/lti/choose", ticket=field(page, "ticket"), module=module)
    requests.post(f"{lms.url}/return", {"JWT": field(page, "JWT")}, timeout=30).raise_for_status()
    return room


def field(page, name):
    return re.search(f'name="{name}" value="([^"]*)"', page.text)[1]


class Browser:
    """In a frame it has no cookies, as where third-party cookies are blocked."""

    def __init__(self, lms, *, framed=False):
        self.lms, self.framed = lms, framed
        self.client = Client(headers={"Sec-Fetch-Dest": "iframe" if framed else "document"})

    def form(self, visit):
        """What the platform gives the browser to post."""
        login = urlsplit(self.lms.start(visit))
        onward = self.client.get(f"{login.path}?{login.query}")["Location"]
        form = self.lms.authenticate(dict(parse_qsl(urlsplit(onward).query)))
        assert form.pop("launch_url") == f"{self.lms.tool}/lti/launch"
        return form

    def launch(self, visit):
        return self.post("/lti/launch", **self.form(visit))

    def post(self, path, origin="http://testserver", **form):
        if self.framed:
            self.client.cookies.clear()
        return self.client.post(path, form, follow=True, headers={"Origin": origin})

    @property
    def user(self):
        user = self.client.get("/").wsgi_request.user
        return user if user.is_authenticated else None
