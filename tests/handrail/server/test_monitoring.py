"""Logs, metrics, and jobs in the admin site."""

import json
import logging
from datetime import timedelta
from unittest.mock import patch

import pytest
from django.db import OperationalError
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from handrail.jobs.models import Job
from handrail.server import counters
from handrail.server.logs import Formatter
from tests.support import at_once, person

PRIVATE = "Ada is ill"


@pytest.fixture
def logged(caplog):
    def logged(name, *message, verbatim=False):
        try:
            raise ValueError(PRIVATE) from OSError(28, PRIVATE)
        except ValueError as error:
            logging.getLogger(name).exception(*[error if x is ... else x for x in message])
        return Formatter(["handrail"], verbatim).format(caplog.records[-1])

    return logged


@pytest.mark.parametrize(
    ("name", "message", "expected"),
    [
        ("handrail.jobs", ["Job %s failed: %s", 7, ...], "Job 7 failed: ValueError 28"),
        ("django.request", ["Error at %s", PRIVATE], "Error at %s"),
        ("library", [f"Error at {PRIVATE}"], ""),
    ],
)
def test_a_log_line_says_what_and_where_but_quotes_nobody(logged, name, message, expected):
    text = logged(name, *message)
    line = json.loads(text)
    assert PRIVATE not in text
    assert (line["level"], line["logger"], line["message"]) == ("error", name, expected)
    assert [error["kind"] for error in line["errors"]] == ["ValueError 28", "OSError 28"]
    assert line["errors"][0]["stack"][-1].endswith(" logged")


def test_a_librarys_fixed_sentence_is_kept(caplog):
    caplog.handler.setFormatter(Formatter(["handrail"]))
    logging.getLogger("library").warning("This is insecure.")
    logging.getLogger("library").warning(f"This is {PRIVATE}.")
    messages = [json.loads(line)["message"] for line in caplog.text.splitlines()]
    assert messages == ["This is insecure.", ""]


def test_debugging_keeps_an_errors_text(logged):
    assert json.loads(logged("library", "Oh", verbatim=True))["errors"][0]["text"] == PRIVATE


@pytest.fixture
def scrape(client, settings):
    settings.METRICS_TOKEN = "let me in"

    def scrape(name, **labels):
        text = client.get("/metrics", headers={"Authorization": "Bearer let me in"}).text
        samples = [s for family in text_string_to_metric_families(text) for s in family.samples]
        (value,) = (s.value for s in samples if (s.name, s.labels) == (f"handrail_{name}", labels))
        return value

    return scrape


@pytest.fixture
def parked(agent):
    """A call whose job no worker has taken."""
    with patch("celery.canvas.Signature.apply_async"):
        agent.ok("add_line", text=PRIVATE)
        return agent.post("count_words", prefer="wait=0")


@pytest.mark.parametrize(("token", "given"), [("", "Bearer "), ("", ""), ("a", "Bearer é")])
def test_metrics_are_for_the_token_and_for_admins(client, db, settings, token, given):
    settings.METRICS_TOKEN = token
    for user, status in [(None, 401), (person("t", "teacher"), 401), (person("a", "admin"), 200)]:
        if user:
            client.force_login(user)
        assert client.get("/metrics", headers={"Authorization": given}).status_code == status


def test_no_request_is_miscounted_by_a_race_or_an_absent_database(site_db, scrape):
    def serve():
        for seconds in (0.01, 0.3, 60):
            counters.count("/r", 200, seconds)
            counters.save()

    counters.count("/r", 200, 1)
    with (
        patch.object(counters, "_write", side_effect=OperationalError),
        pytest.raises(OperationalError),
    ):
        counters.save()
    at_once(serve, serve, serve)
    series = {"route": "/r", "status": "200"}
    buckets = [scrape("request_seconds_bucket", **series, le=le) for le in ("0.01", "1.0", "+Inf")]
    assert buckets == [3, 7, 10]
    assert scrape("request_seconds_sum", **series) == pytest.approx(181.93)


def test_metrics_show_a_waiting_job(parked, scrape):
    Job.objects.update(created_at=timezone.now() - timedelta(hours=1))
    assert [scrape("jobs", queue=queue, status="queued") for queue in ("quick", "long")] == [1, 0]
    assert scrape("job_wait_seconds", queue="quick") >= 3600
    assert scrape("workers", queue="quick") == 0


def test_an_admin_sees_and_cancels_a_job_but_cannot_read_or_delete_it(agent, parked, client):
    job, jobs = Job.objects.get(), "/admin/jobs/job/"
    assert PRIVATE in job.question
    client.force_login(person("teacher", "teacher"))
    assert client.get(jobs)["Location"].startswith("/admin/login/")
    client.force_login(person("admin", "admin"))
    for address in (jobs, f"{jobs}{job.pk}/change/"):
        page = client.get(address).text
        assert job.task in page
        assert PRIVATE not in page
    assert client.post(f"{jobs}{job.pk}/delete/", {"post": "yes"}).status_code == 403
    client.post(jobs, {"action": "cancel_jobs", "_selected_action": job.pk})
    assert Job.objects.get().status == "cancelled"
    assert agent.follow(parked).status not in ("working", "ok")
