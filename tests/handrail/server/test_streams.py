"""Who is told of which change. Time is passed in, so nothing here waits."""

import json
from datetime import timedelta
from http.client import HTTPConnection

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from handrail.accounts.models import User
from handrail.actions.run import run
from handrail.changes import announce
from handrail.changes.models import Change
from handrail.changes.reader import Reader
from handrail.server.streams.audience import (
    ALIVE,
    ALIVE_SECONDS,
    END,
    READY,
    TOLD_A_SECOND,
    TOLD_AT_ONCE,
    Audience,
    Listener,
    Notice,
)
from tests.notebook.actions import notebook
from tests.rota.cast import Cafe
from tests.site import PATIENCE
from tests.support import person


class Browser:
    def __init__(self, user):
        self.user, self.client, self._heard = user, Client(), []
        self.client.force_login(user)
        key = self.client.session.session_key
        self.listener = Listener(user.pk, key, user.password, self._heard.append)

    def heard(self):
        return {each._replace(key="") for each in self.heard_with_keys()}

    def heard_with_keys(self):
        heard, self._heard[:] = set(self._heard), []
        return heard


def listening(*browsers):
    audience = Audience(0)
    audience.admit([each.listener for each in browsers])
    assert all(each.heard() == {READY} for each in browsers)
    return audience


@pytest.fixture
def reader(agent):
    return Browser(agent.document.members.create(user=person("reader"), role="reader").user)


def test_a_write_is_told_to_members_and_a_read_only_to_its_caller(agent, reader):
    author, outsider = Browser(agent.user), Browser(person("outsider"))
    audience, document = listening(author, reader, outsider), agent.document.pk
    agent.ok("add_line", text="one")
    audience.attend(0)
    assert (author.heard(), reader.heard()) == ({Notice("own")}, {Notice("write", document)})
    agent.ok("read_notes")
    assert agent("add_line", text="one").status == "refused"
    audience.attend(1)
    reads = {Notice("read", document, tool) for tool in ("read_notes", "add_line")}
    assert (author.heard(), reader.heard()) == (reads, set())
    assert outsider.heard() == set()


def test_only_its_author_is_told_a_writes_key(agent, reader):
    author, document = Browser(agent.user), agent.document.pk
    audience = listening(author, reader)
    run(notebook, document, "add_line", '{"text": "a"}', user=agent.user, origin="page", key="k1")
    audience.attend(0)
    assert author.heard_with_keys() == {Notice("own", key="k1")}
    assert reader.heard_with_keys() == {Notice("write", document)}


def test_new_availability_is_told_to_the_manager_and_not_to_colleagues(db):
    cafe = Cafe()
    ana, ben = cafe.staff("S1"), cafe.staff("S2")
    browsers = [Browser(each.user) for each in (cafe.manager, ana, ben)]
    audience = listening(*browsers)
    ana.ok("set_availability", cannot=[{"day": "mon", "shifts": ["close"]}])
    audience.attend(0)
    told = [{Notice("write", ana.document.pk)}, {Notice("own")}, set()]
    assert [each.heard() for each in browsers] == told


def deactivate(browser):
    browser.user.is_active = False
    browser.user.save()


def change_password(browser):
    browser.user.set_unusable_password()
    browser.user.save()


@pytest.mark.parametrize(
    "end",
    [
        lambda browser: browser.client.post("/accounts/logout/"),
        lambda browser: browser.user.memberships.all().delete(),
        lambda browser: browser.user.delete(),
        deactivate,
        change_password,
    ],
)
def test_access_that_ends_ends_the_stream(agent, reader, end):
    audience = listening(reader)
    end(reader)
    agent.ok("add_line", text="one")
    audience.attend(0)
    assert reader.heard() == {END}


@pytest.mark.parametrize(
    "end",
    [
        lambda: Session.objects.update(expire_date=timezone.now()),
        lambda: User.objects.update(is_active=False),
        lambda: User.objects.update(password="another"),
    ],
)
def test_access_that_ends_unannounced_is_found_at_the_next_heartbeat(reader, end):
    audience = listening(reader)
    audience.attend(ALIVE_SECONDS)
    assert reader.heard() == {ALIVE}
    end()
    audience.attend(2 * ALIVE_SECONDS)
    assert reader.heard() == {END}


def test_a_sign_out_while_the_stream_opens_is_not_missed(reader):
    reader.client.logout()
    Audience(0).admit([reader.listener])
    assert reader.heard() == {END}


def test_many_members_take_turns_and_each_hears_of_the_last_change(agent):
    members = agent.document.members
    browsers = [
        Browser(members.create(user=person(f"reader-{number}"), role="reader").user)
        for number in range(TOLD_AT_ONCE + TOLD_A_SECOND)
    ]
    audience = listening(*browsers)
    announce.changed(agent.document.pk)
    audience.attend(0)
    assert sum(bool(each.heard()) for each in browsers) == TOLD_AT_ONCE
    announce.changed(agent.document.pk)
    audience.attend(1)
    assert all(each.heard() for each in browsers[TOLD_AT_ONCE:])
    audience.attend(10)
    assert all(each.heard() for each in browsers[:TOLD_AT_ONCE])


def test_a_change_that_commits_after_a_later_one_is_read_once(db):
    first = Change.objects.create(kind="write", document_id=1).pk
    Change.objects.create(pk=first + 2, kind="write", document_id=2)
    reader = Reader(0)
    Change.objects.create(pk=first + 4, kind="write", document_id=3)
    assert [each.document_id for each in reader.read(0)] == [3]
    Change.objects.create(pk=first + 1, kind="write", document_id=4)
    Change.objects.create(pk=first + 3, kind="write", document_id=5)
    assert [each.document_id for each in reader.read(1)] == [4, 5]
    assert reader.read(2) == []


def test_old_changes_are_forgotten_but_for_the_newest(db):
    for document in (1, 2):
        announce.changed(document)
    Change.objects.update(at=timezone.now() - announce.KEPT_FOR - timedelta(seconds=1))
    announce.forget_old()
    assert Change.objects.get().document_id == 2


def test_a_real_stream_hears_another_process_and_ends_with_its_membership(site):
    notes = site.person("student").create("notebook")
    reader = site.person().join(notes, "reader").person
    connection = HTTPConnection("127.0.0.1", site.port, timeout=PATIENCE)
    connection.request("GET", "/events", headers={"Cookie": f"sessionid={reader.session()}"})
    notices = (json.loads(line[5:]) for line in connection.getresponse() if line.strip())
    assert next(notices)["kind"] == "ready"
    site.python("from handrail.changes import announce; announce.changed(id)", id=notes.id)
    assert Notice("write", notes.id)._asdict() in notices
    site.python("person(name).memberships.all().delete()", name=reader.name)
    assert len([each for each, _ in zip(notices, range(4), strict=False)]) < 4
    connection.close()
