"""No one person's work stalls another's, and a job that has to wait says so."""

import os
import sys
from threading import Event

import pytest
from celery import current_app

from handrail.actions import tasks
from handrail.actions.sweep import sweep
from handrail.actions.worker import work
from handrail.jobs import background, priority
from handrail.jobs.models import Job
from handrail.server import health, spares
from handrail.server.spares import Demand, Policy
from tests.handrail.jobs.test_jobs import go_quiet, once_it_reports, start
from tests.services import PATIENCE, wait_for
from tests.support import at_once

BUSY, WAITED_FOR = Demand(free=0, waiting=False), Demand(free=0, waiting=True)


@pytest.fixture
def letter(monkeypatch, site_db, no_worker):
    monkeypatch.setattr(background, "TASKS", {})
    return background.background_task("tests.letter", "mail")


def page(agent):
    agent.client.force_login(agent.user)
    return agent.client.get(agent.document.get_absolute_url()).text


def test_a_queued_job_says_so_until_it_runs(agent, no_worker):
    parked = start(agent, seconds=60)
    assert parked.data["queued"]
    assert parked.text.startswith("Queued. It starts when its turn comes.")
    assert "Queued." in page(agent)

    def look():
        seen = agent.follow(parked), page(agent)
        agent.ok("cancel_call", call=parked.data["call"])
        return seen

    reply, html = at_once(lambda: work("quick"), once_it_reports(look))[1]
    assert (reply.data["queued"], reply.text[:13]) == (False, "Still working")
    assert "Queued." not in html


def test_a_job_with_no_worker_says_so_and_is_logged_once(agent, no_worker, caplog):
    parked = start(agent)
    health.note_alive(1, "long")
    health.flag_unserved_jobs()
    health.flag_unserved_jobs()
    assert "no worker is running" in agent.follow(parked).text
    assert "no worker is running" in page(agent)
    assert caplog.messages == ["No worker takes quick jobs: run `serve` with --quick 1"]
    health.note_alive(2, "quick")
    health.flag_unserved_jobs()
    assert "no worker is running" not in agent.follow(parked).text


def test_a_quick_worker_goes_on_while_its_mail_waits_for_the_server(agent, letter, monkeypatch):
    server_answers = Event()
    mail = letter(lambda row_id, cancelled: server_answers.wait(PATIENCE))
    jobs, parked = [mail.enqueue(row) for row in range(3)], start(agent)
    monkeypatch.setitem(current_app.conf, "CELERY_TASK_ALWAYS_EAGER", False)
    try:
        tasks.run_job("mail")
        wait_for(Job.objects.filter(pk=jobs[0].pk, status="running").exists)
        tasks.run_job("quick")
        assert agent.follow(parked).status == "ok"
        assert not Job.objects.filter(queue="mail", status="done").exists()
    finally:
        server_answers.set()
        tasks._mail_thread.submit(int).result()
    assert Job.objects.filter(queue="mail", status="done").count() == 3


def test_a_mailing_is_one_wake_up_and_takes_turns_with_another(letter, no_worker):
    sent = []
    mail = letter(lambda row_id, cancelled: sent.append(row_id))
    for row, owner in enumerate([1, 1, 1, 2]):
        mail.enqueue(row, owner=owner)
    assert no_worker == ["mail"]
    go_quiet()
    sweep()
    assert no_worker == ["mail", "mail"]
    tasks.run_job("mail")
    assert sent == [0, 3, 1, 2]


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere nice belongs to the process")
def test_only_the_search_gives_way(monkeypatch):
    monkeypatch.setattr(priority, "_thread", None)
    before = os.nice(0)
    priority.start(1)
    assert (priority.run_low(lambda: os.nice(0)), os.nice(0)) == (min(before + 1, 19), before)
    priority._thread.shutdown()


def test_a_spare_is_wanted_only_for_a_job_whose_turn_has_come(site_db):
    health.note_alive(1, "long")
    assert Demand.now() == Demand(free=1, waiting=False)
    Job.objects.create(queue="long", turn="ward", status="running")
    Job.objects.create(queue="long", turn="ward")
    assert Demand.now() == BUSY
    Job.objects.create(queue="short", turn="cafe")
    assert Demand.now() == WAITED_FOR


@pytest.mark.parametrize(
    ("demand", "seconds"), [(BUSY, spares.START_AFTER), (WAITED_FOR, spares.START_IF_WAITED_FOR)]
)
def test_a_spare_starts_once_all_have_been_busy_for_a_while(demand, seconds):
    policy = Policy(limit=3)
    assert policy.to_start(demand, [], 0) is None
    assert policy.to_start(Demand(free=1, waiting=False), [], 1) is None
    assert policy.to_start(demand, [], 100) is None
    assert policy.to_start(demand, [], 100 + seconds) == "long"


def test_the_last_spare_is_kept_for_short_jobs():
    policy, started = Policy(limit=3), []
    for now in range(100):
        started += filter(None, [policy.to_start(WAITED_FOR, started, now)])
    assert started == ["long", "long", "short"]


@pytest.mark.parametrize(
    ("free", "kinds", "retired"),
    [
        (1, ["long"], None),
        (2, ["long"], "long"),
        (0, ["long", "short"], None),
        (1, ["long", "short"], "short"),
        (2, [], None),
    ],
)
def test_a_spare_goes_when_another_worker_has_been_free_for_a_while(free, kinds, retired):
    policy, demand = Policy(limit=3), Demand(free, waiting=False)
    assert policy.to_retire(demand, kinds, 0) is None
    assert policy.to_retire(demand, kinds, spares.RETIRE_AFTER) == retired
