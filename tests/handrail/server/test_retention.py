"""What pruning removes, and all that must outlive it."""

import json
import os
import time
from datetime import timedelta
from uuid import uuid4

import pytest
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.core.exceptions import FieldError
from django.core.management import call_command
from django.db.models.functions import Length
from django.utils import timezone
from oauth2_provider.models import AccessToken, Application, RefreshToken

from handrail.actions import batch_review
from handrail.agents.models import Connection
from handrail.approvals.models import Approval, Batch, Given, Proposal
from handrail.db import batches
from handrail.history.models import CallRecord
from handrail.jobs.models import Job
from handrail.server import retention
from tests.notebook.actions import notebook
from tests.planner.samples import started
from tests.support import Agent, decide, rules

pytestmark = pytest.mark.usefixtures("site_db")


def prune(days=31):
    return retention.prune(timezone.now() + timedelta(days=days))


@pytest.fixture
def notes(agent):
    """With enough in them that every reply is long."""
    for _ in range(4):
        agent.ok("add_line", text=uuid4().hex + uuid4().hex)
    return agent


def test_a_repeat_under_an_old_key_has_no_second_effect(notes):
    def add():
        return notes.post("add_line", '{"text": "once"}', idempotency_key="k")

    first = add()
    notes.ok("undo_to", version=4)
    notes.ok("add_line", text="later")
    prune(days=29)
    assert add() == first
    record = CallRecord.objects.values("user", "action", "arguments", "status", "updated_at")
    before = list(record.order_by("pk"))

    assert prune()["replies"] > 0
    again = add()
    assert (again.status, again.http_status, again.version, again.data) == ("ok", 200, 5, None)
    assert "no longer kept" in again.text
    assert "once" not in notes.state.lines
    assert list(record.order_by("pk")) == before
    assert rules(notes.post("add_line", '{"text": "b"}', idempotency_key="k")) == [
        "idempotency_key"
    ]
    assert not any(prune().values())


def test_an_old_refusal_keeps_its_status_and_the_form_of_a_refusal(agent):
    body = json.dumps({uuid4().hex: 1 for _ in range(5)})
    assert agent.post("add_line", body, idempotency_key="k").http_status == 422
    prune()
    again = agent.post("add_line", body, idempotency_key="k")
    assert (again.status, again.http_status, rules(again)) == ("invalid", 422, ["pruned"])


def test_starting_a_document_again_gives_the_same_one(agent):
    title, key = {"title": "".join(uuid4().hex for _ in range(6))}, {"Idempotency-Key": "k"}

    def start():
        return agent.client.post("/api/notebook/", title, "application/json", headers=key).json()

    first = start()
    prune()
    assert start() == first


def test_the_page_keeps_the_last_answer_and_explains_older_ones(notes):
    decide(notes("publish_notes"))
    decide(notes("publish_notes"))
    notes.ok("read_notes")
    last = notes.ok("read_notes")
    prune(days=400)
    page = Agent(notes.user, notes.document, page=True).client
    html = page.get(notes.document.get_absolute_url()).text
    assert f"api read: {last.text}" in html
    assert "This succeeded at the time." in html
    card = page.get(Approval.objects.earliest("pk").get_absolute_url()).text
    assert "This succeeded at the time." in card

    CallRecord.objects.latest("pk").delete()
    assert "api read:" not in page.get(notes.document.get_absolute_url()).text


def test_a_proposal_that_waits_a_year_loses_nothing(notes):
    notes.ok("count_words")
    proposer = Agent(notes.user, notes.document, level=2)
    proposer("add_line", text="proposed")
    waiting = proposer("count_words")
    assert prune(days=400)["jobs"] == 1
    assert Job.objects.get().call_id == waiting.data["call"]
    assert proposer.follow(waiting).text == waiting.text

    assert batch_review.accept(Batch.objects.get(), steps_shown=2, given_by=Given.CLICK)
    assert proposer.follow(waiting).data["words"] == 5
    prune()
    assert not Job.objects.exists()
    assert set(Proposal.objects.values_list("reply", flat=True)) == {""}
    page = Agent(notes.user, notes.document, page=True).client
    assert "proposed" in page.get(Batch.objects.get().get_absolute_url()).text


def test_a_job_that_has_not_run_stays(agent, no_worker):
    agent.post("count_words", prefer="wait=0")
    prune()
    assert Job.objects.get().status == "queued"


def test_a_plan_s_page_asks_again_for_what_a_worker_had_found():
    sample = started()
    me = Agent(sample.user, sample.document, page=True)

    def asks():
        me.client.force_login(me.user)  # A month ends the session too.
        html = me.client.get(me.document.get_absolute_url()).text
        return any("data-ask" in tag and '"plan_status"' in tag for tag in html.split("<"))

    before = me.ok("plan_status")
    assert not asks()
    prune()
    assert asks()
    assert me.ok("plan_status").data == before.data
    assert not asks()


def test_only_what_has_expired_goes(agent, settings, tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(batches, "MAX_ROWS", 2)
    now = timezone.now()
    for days in (-3, -2, -1, 1):
        Session.objects.create(session_key=str(days), expire_date=now + timedelta(days=days))
    cache.clear()
    cache.set("over", 1, timeout=-5)
    cache.set("current", 1, timeout=600)
    settings.CELERY_BROKER_TRANSPORT_OPTIONS = {"folder": str(tmp_path)}
    (tmp_path / "quick").mkdir()
    for name, hours in (("a.claimed", 25), ("b.message", 1)):
        (path := tmp_path / "quick" / name).touch()
        os.utime(path, (time.time() - hours * 3600,) * 2)

    call_command("prune", "--json")
    pruned = {kind: n for kind, n in json.loads(capsys.readouterr().out).items() if n}
    assert pruned == {"sessions": 3, "cache entries": 1, "messages": 1}
    assert (Session.objects.get().pk, cache.get("current")) == ("1", 1)
    assert [path.name for path in tmp_path.glob("*/*")] == ["b.message"]


def test_an_agent_that_was_idle_keeps_the_token_with_which_it_refreshes(agent):
    now, client = timezone.now(), Application.objects.create(name="Client")

    def pair(name, *, used=None, ended=None):
        family, owner = uuid4(), {"user": agent.user, "application": client}
        Connection.objects.create(user=agent.user, token_family=family, revoked_at=ended)
        access = AccessToken.objects.create(token=name, expires=now, **owner)
        RefreshToken.objects.create(
            token=name, access_token=access, token_family=family, revoked=used, **owner
        )
        return access.pk

    idle = pair("idle")
    pair("used", used=now)
    pair("ended", ended=now)
    assert prune(days=29)["tokens"] == 0
    prune(days=400)
    assert RefreshToken.objects.get().access_token_id == AccessToken.objects.get().pk == idle


def test_a_batch_holds_little_text(notes, monkeypatch):
    monkeypatch.setattr(batches, "MAX_CHARACTERS", 1)
    found = batches.batches(CallRecord.objects.all(), Length("reply"))
    assert [batch.count() for batch in found] == [1] * 4


def test_another_release_s_snapshots_are_thinned_and_made_usable(agent):
    for number in range(8):
        agent.ok("add_line", text=f"line {number}")
    for version in (2, 4, 6, 8):
        agent.document.snapshots.create(version=version, shape="old", state="?" * 60)
    prune(days=0)
    kept = agent.document.snapshots.order_by("version")
    assert [(each.version, each.shape) for each in kept] == [
        (version, notebook.stream.shape) for version in (4, 6, 8)
    ]
    assert [len(json.loads(each.state)["lines"]) for each in kept] == [4, 6, 8]


@pytest.mark.parametrize("text", ["", "short", "zlib:not really", "긴 글 " * 500])
def test_a_compressed_column_gives_back_what_it_was_given(site_db, text):
    Job.objects.create(question=text)
    job = Job.objects.annotate(size=Length("question")).get(question=text)
    assert job.question == text
    assert job.size < 100
    with pytest.raises(FieldError):
        Job.objects.filter(question__contains="글")
