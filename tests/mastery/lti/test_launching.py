"""Who a launch signs in, and which launches are refused."""

import time

import jwt
import pytest
from django.test import Client

from handrail.accounts.models import User
from mastery.models import Classroom, LtiPlatform
from mastery.services import enrolling
from tests.mastery.lti.conftest import Browser, field
from tests.mastery.lti.lms import CLAIM, ROLE, Visit, key_pair
from tests.mastery.school import classroom
from tests.support import person


def test_a_learner_lands_in_their_record_with_no_sign_in(lms, room):
    assert [(e["title"], e["lineItem"]["scoreMaximum"]) for e in lms.items] == [("Part 1", 100)]
    first, second = Browser(lms), Browser(lms)
    pages = [each.launch(Visit("ada")) for each in (first, second)]
    enrolment = room.enrolments.get()
    assert {page.request["PATH_INFO"] for page in pages} == {enrolment.document.get_absolute_url()}
    assert first.user == second.user == enrolment.user
    assert (enrolment.name, enrolment.email) == ("Ada", "ada@school.example")
    assert (first.user.roles, first.user.email) == ({"student"}, "")


def test_a_link_to_a_later_module_does_not_skip_the_gate(lms, room):
    later = {CLAIM + "custom": {"course": "tides", "module": "part-2"}}
    page = Browser(lms).launch(Visit("ada", claims=later)).text
    assert "“Part 2” opens once you have completed" in page
    assert "Module 1 of 2" in page


def test_a_frame_signs_nobody_in_and_its_ticket_works_once_from_our_own_page(lms, room):
    frame, tab = Browser(lms, framed=True), Browser(lms)
    page = frame.launch(Visit("ada"))
    assert "sessionid" not in page.cookies
    assert "X-Frame-Options" not in page
    assert page["Content-Security-Policy"].endswith(f"frame-ancestors {lms.url}")
    ticket = field(page, "ticket")
    assert tab.post("/lti/choose", ticket=ticket).status_code == 403
    assert tab.post("/lti/open", origin=lms.url, ticket=ticket).status_code == 403
    assert tab.user is None
    assert "Start practice" in tab.post("/lti/open", ticket=ticket).text
    assert Browser(lms).post("/lti/open", ticket=ticket).status_code == 403


def test_forged_replayed_and_expired_launches_are_refused(lms, room, monkeypatch):
    browser = Browser(lms)

    def refusal(form, sender=browser):
        page = sender.post("/lti/launch", **form)
        assert (page.status_code, sender.user) == (403, None)
        return page.text

    good, other = browser.form(Visit("ada")), browser.form(Visit("ada"))
    claims = jwt.decode(good["id_token"], options={"verify_signature": False})
    header = {"kid": jwt.get_unverified_header(good["id_token"])["kid"]}
    private = key_pair("platform")[0]

    def signed(key=private, algorithm="RS256", without="", **changes):
        kept = {name: value for name, value in (claims | changes).items() if name != without}
        return good | {"id_token": jwt.encode(kept, key, algorithm, header)}

    forgeries = [
        signed(key_pair("site")[0]),
        signed(None, "none"),
        signed("x" * 32, "HS256"),
        signed(without="exp"),
        signed(without="sub"),
        signed(nonce="made up"),
        signed(aud=["handrail", "another"], azp="another"),
        good | {"state": other["state"]},
        good | {"id_token": "a.b.c"},
        {},
    ]
    assert all("could not be verified" in refusal(each) for each in forgeries)
    assert "not registered" in refusal(signed(aud="another"))
    assert "not registered" in refusal(signed(iss="https://elsewhere.example"))
    assert "deployment “2”" in refusal(signed(**{CLAIM + "deployment_id": "2"}))
    assert "expired" in refusal(browser.form(Visit("ada", lifetime=-1)))
    assert "did not begin in this browser" in refusal(other, Browser(lms))
    with monkeypatch.context() as later:
        now = time.time()
        later.setattr(time, "time", lambda: now + 301)
        assert "expired" in refusal(signed(exp=int(now) + 3600))
    assert not room.enrolments.exists()

    assert browser.post("/lti/launch", **good).status_code == 200
    thief = Browser(lms)
    thief.client.cookies[f"lti1p3-{good['state']}"] = good["state"]
    assert "already used" in refusal(good, thief)
    assert "already used" in refusal(good, Browser(lms, framed=True))


def test_an_email_opens_no_account_until_its_owner_proves_it(lms, room):
    ada = User.objects.create_user("ada", "ADA@school.example", "a long password")
    mallory = Browser(lms)
    page = mallory.launch(Visit("mallory", claims={"email": ada.email, "email_verified": True}))
    assert "Do you have an account here?" in page.text
    mallory.post("/lti/enter", account="this", password="a long password")
    assert mallory.user is None
    mallory.post("/lti/enter", account="new")
    assert mallory.user not in (None, ada)

    browser = Browser(lms)
    browser.client.force_login(ada)
    browser.launch(Visit("ada"))
    assert "needs your password" in browser.post("/lti/enter", account="this").text
    assert not ada.lti_identities.exists()
    browser.post("/lti/enter", account="this", password="a long password")
    fresh = Browser(lms)
    fresh.launch(Visit("ada"))
    assert fresh.user == ada


def test_a_launch_opens_no_admin_and_nobody_who_was_shut_out(lms, room):
    lms.row.identities.create(subject="root", user=person("root", "admin"))
    browser = Browser(lms)
    assert "takes its own sign-in" in browser.launch(Visit("root", "Instructor")).text
    assert browser.user is None
    Browser(lms).launch(Visit("ada"))
    enrolling.remove(room.enrolments.get())
    assert "no longer in this class" in Browser(lms).launch(Visit("ada")).text
    User.objects.filter(enrolments__isnull=False).update(is_active=False)
    assert "switched off" in browser.launch(Visit("ada")).text
    assert browser.user is None


def test_only_a_teacher_chooses_and_only_among_their_own_courses(lms):
    mine, theirs = classroom(), classroom("waves", teacher="other")
    lms.row.identities.create(subject="tess", user=mine.teacher)
    browser = Browser(lms)
    assert "has yet to open" in Browser(lms).launch(Visit("ada")).text
    assistant = {
        CLAIM + "roles": [ROLE + "Instructor", ROLE[:-1] + "/Instructor#TeachingAssistant"]
    }
    for visit in (Visit("ada", choosing=True), Visit("al", choosing=True, claims=assistant)):
        assert "Only a teacher" in Browser(lms, framed=True).launch(visit).text
    page = browser.launch(Visit("tess", "Instructor"))
    assert "Waves" not in page.text
    ticket = field(page, "ticket")
    for prefix in ("new", theirs.pk):
        browser.post(
            "/lti/choose", ticket=ticket, module=f"{prefix}-{theirs.course.modules.get().pk}"
        )
    assert not lms.row.courses.exists()
    page = browser.post("/lti/choose", ticket=ticket, module=f"new-{mine.course.modules.get().pk}")
    started = Classroom.objects.get(title="Oceans 101", teacher=mine.teacher)
    assert page.request["PATH_INFO"] == started.get_absolute_url()
    lms.row.identities.create(subject="otto", user=theirs.teacher)
    assert "invite you as an assistant" in Browser(lms).launch(Visit("otto", "Instructor")).text


@pytest.mark.parametrize(
    ("change", "is_saved"),
    [({}, True), ({"keys_url": "http://lms.example/keys"}, False), ({"addresses": "*"}, False)],
)
def test_an_admin_registers_a_platform(lms, change, is_saved):
    client, url = Client(), "/admin/mastery/ltiplatform/add/"
    client.force_login(person("root", "admin"))
    assert f"{lms.tool}/lti/jwks" in client.get(url).text
    client.post(url, lms.settings | {"client_id": "second"} | change)
    assert LtiPlatform.objects.filter(client_id="second").exists() == is_saved
