"""A job's life, one step at a time. The same on real workers is tested on a served site."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from handrail.actions.sweep import sweep
from handrail.actions.worker import work
from handrail.jobs.models import Job
from tests.notebook.actions import notebook
from tests.support import Agent, at_once, person, rules


def start(agent, seconds=0):
    parked = agent.post("count_words", f'{{"seconds": {seconds}}}', prefer="wait=0")
    assert (parked.status, parked.http_status) == ("working", 202)
    return parked


def go_quiet(**fields):
    Job.objects.update(seen_at=timezone.now() - timedelta(hours=1), **fields)


def once_it_reports(then):
    def wait():
        while not any(job.latest.text for job in Job.objects.filter(status="running")):
            time.sleep(0.02)
        return then()

    return wait


def test_a_message_delivered_twice_lands_once(agent, no_worker):
    parked = start(agent)
    at_once(lambda: work("quick"), lambda: work("quick"))
    assert agent.follow(parked).text == "0 words."
    assert (agent.document.events.count(), Job.objects.get().attempt) == (1, 1)


def test_a_result_for_input_that_has_changed_does_not_land(agent, no_worker):
    parked = start(agent)
    agent.ok("add_line", text="two words")
    work("quick")
    assert (agent.follow(parked).status, agent.state.words) == ("working", None)
    work("quick")
    assert agent.state.words == 2


def test_an_edit_that_leaves_the_input_alone_costs_no_second_job(agent, no_worker):
    parked = start(agent)
    agent.ok("lock_notes")
    work("quick")
    assert agent.follow(parked).status == "ok"


def test_a_call_that_is_always_overtaken_ends(agent, no_worker):
    parked = start(agent)
    for number, queue in enumerate(no_worker):
        agent.ok("add_line", text=f"line {number}")
        work(queue)
    assert rules(agent.follow(parked)) == ["overtaken"]


def test_the_same_question_is_not_worked_out_twice(agent):
    agent.ok("count_words")
    agent.ok("count_words")
    assert Job.objects.count() == 1


def test_a_task_that_raises_ends_its_call(agent):
    agent.ok("add_line", text="crash")
    assert rules(agent("count_words")) == ["server_error"]
    assert Job.objects.get().status == "failed"


def test_a_queued_job_can_be_cancelled(agent, no_worker):
    parked = start(agent)
    agent.client.delete(f"{agent.base}/calls/{parked.data['call']}")
    work("quick")
    assert rules(agent.follow(parked)) == ["cancelled"]
    assert Job.objects.get().attempt == 0


def test_a_running_job_reports_progress_and_can_be_cancelled(agent, no_worker):
    parked = start(agent, seconds=60)
    cancel = once_it_reports(lambda: agent.ok("cancel_call", call=parked.data["call"]))
    at_once(lambda: work("quick"), cancel)
    assert rules(agent.follow(parked)) == ["cancelled"]
    assert agent.state.words is None


def test_a_worker_that_lost_its_lease_cannot_land(agent, no_worker):
    parked = start(agent, seconds=60)
    at_once(lambda: work("quick"), once_it_reports(lambda: Job.objects.update(attempt=2)))
    assert (agent.follow(parked).status, agent.state.words) == ("working", None)


@pytest.mark.parametrize("status", ["queued", "running"])
def test_the_sweep_wakes_a_worker_for_a_job_that_has_gone_quiet(agent, no_worker, status):
    parked = start(agent)
    sweep()
    assert len(no_worker) == 1
    go_quiet(status=status)
    sweep()
    work("quick")
    assert agent.follow(parked).status == "ok"


def test_a_job_that_always_kills_its_worker_is_given_up(agent, no_worker, settings):
    parked = start(agent)
    go_quiet(status="running", attempt=settings.JOB_MAX_ATTEMPTS)
    sweep()
    assert rules(agent.follow(parked)) == ["job_failed"]


def another_person(name):
    user = person(name, "student")
    return Agent(user, notebook.create(user, "Notes"))


def test_people_take_turns_however_many_jobs_each_has(agent, no_worker):
    people = {agent: 4, another_person("bo"): 2, another_person("cy"): 1}
    for each, jobs in people.items():
        for _ in range(jobs):
            start(each)
    for queue in no_worker:
        work(queue)
    served = Job.objects.order_by("finished_at").values_list("call__user__username", flat=True)
    assert list(served) == ["owner", "bo", "cy", "owner", "bo", "owner", "owner"]


def test_one_person_never_holds_a_second_worker_and_is_not_forgotten(agent, no_worker):
    first, second = start(agent, seconds=60), start(agent)

    def second_worker():
        while not Job.objects.filter(status="running").exists():
            time.sleep(0.02)
        work("quick")
        left = agent.follow(second).status
        no_worker.clear()
        agent.ok("cancel_call", call=first.data["call"])
        return left

    assert at_once(lambda: work("quick"), second_worker)[1] == "working"
    assert no_worker == ["quick"]
    work("quick")
    assert agent.follow(second).status == "ok"


def test_a_person_with_too_many_jobs_is_refused_and_others_are_not(agent, no_worker, settings):
    settings.JOBS_A_PERSON = 1
    start(agent)
    refused = agent("count_words")
    assert (refused.http_status, rules(refused)) == (429, ["too_many_jobs"])
    start(another_person("bo"))
