"""A job that no call waits for lives and ends like any other."""

import pytest
from django.db import transaction
from django.db.models import F
from django.utils import translation

from handrail.actions.cancel import stop_jobs
from handrail.actions.sweep import sweep
from handrail.actions.worker import work
from handrail.jobs import background
from handrail.jobs.models import Job
from tests.handrail.jobs.test_jobs import go_quiet
from tests.services import wait_for
from tests.support import at_once

pytestmark = pytest.mark.usefixtures("site_db", "no_worker")


@pytest.fixture
def declare(monkeypatch):
    """Declares a task for the length of one test."""
    monkeypatch.setattr(background, "TASKS", {})
    return background.background_task("tests.task", "quick")


@pytest.fixture
def done():
    return []


@pytest.fixture
def task(declare, done):
    return declare(lambda row_id, cancelled: done.append(row_id))


def outcome():
    return Job.objects.values_list("status", "attempt").get()


def test_it_runs_once_however_often_it_is_queued_or_delivered(task, done, no_worker):
    assert task.enqueue(7) == task.enqueue(7)
    assert no_worker == ["quick"]
    at_once(lambda: work("quick"), lambda: work("quick"))
    assert (done, outcome()) == ([7], ("done", 1))


def test_no_worker_is_woken_for_a_job_that_is_rolled_back(task, no_worker):
    with transaction.atomic():
        task.enqueue(7)
        transaction.set_rollback(True)
    assert no_worker == []


def test_it_runs_in_the_language_in_which_it_was_queued(declare, done):
    task = declare(lambda row_id, cancelled: done.append(translation.get_language()))
    with translation.override("ko"):
        task.enqueue(7)
    work("quick")
    assert done == ["ko"]


def test_it_fails_when_its_function_raises(declare):
    declare(lambda row_id, cancelled: 1 / 0).enqueue(7)
    work("quick")
    assert outcome() == ("failed", 1)


@pytest.mark.parametrize(("status", "attempts"), [("queued", 0), ("running", 1)])
def test_it_is_revived_when_it_has_gone_quiet(task, done, no_worker, status, attempts):
    task.enqueue(7)
    sweep()
    assert len(no_worker) == 1
    go_quiet(status=status, attempt=attempts)
    sweep()
    assert len(no_worker) == 2
    work("quick")
    assert (done, outcome()) == ([7], ("done", attempts + 1))


def test_it_is_given_up_when_it_always_kills_its_worker(task, done, settings):
    first = task.enqueue(7)
    go_quiet(status="running", attempt=settings.JOB_MAX_ATTEMPTS)
    sweep()
    work("quick")
    assert (done, outcome()) == ([], ("failed", settings.JOB_MAX_ATTEMPTS))
    assert task.enqueue(7) != first


def test_it_can_be_cancelled_while_it_is_queued(task, done):
    task.enqueue(7)
    stop_jobs(Job.objects.all())
    work("quick")
    assert (done, outcome()) == ([], ("cancelled", 0))


def test_it_can_be_cancelled_while_it_runs(declare):
    def cancel():
        wait_for(lambda: outcome() == ("running", 1))
        assert stop_jobs(Job.objects.all())

    declare(lambda row_id, cancelled: wait_for(cancelled)).enqueue(7)
    at_once(lambda: work("quick"), cancel)
    assert outcome() == ("cancelled", 1)


def test_a_cancelled_job_whose_worker_dies_is_not_revived(task, done):
    task.enqueue(7)
    go_quiet(status="running", attempt=1, cancel_requested=True)
    sweep()
    work("quick")
    assert (done, outcome()) == ([], ("cancelled", 1))


def test_a_task_that_is_always_due_and_fails_is_tried_again_only_after_a_pause(declare):
    background.background_task("tests.due", "quick", is_due=lambda: True)(lambda *args: 1 / 0)
    background.enqueue_due()
    work("quick")
    background.enqueue_due()
    assert outcome() == ("failed", 1)
    Job.objects.update(finished_at=F("finished_at") - background.PAUSE_AFTER_FAILURE)
    background.enqueue_due()
    assert outcome() == ("queued", 0)
