"""/metrics, for Prometheus. Every figure is read from the database, and so is the whole site's."""

from collections import defaultdict
from collections.abc import Iterator
from http import HTTPStatus

from django import db
from django.conf import settings
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, generate_latest
from prometheus_client.core import GaugeMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.registry import Collector
from prometheus_client.utils import floatToGoString

from handrail.jobs.models import Job
from handrail.jobs.queues import QUEUES
from handrail.server import counters, health
from handrail.server.models import Tally


@require_safe
@never_cache
def metrics(request: HttpRequest) -> HttpResponse:
    try:
        if not _may_read(request):
            text = "Send HANDRAIL_METRICS_TOKEN as a bearer token, or sign in as an admin."
            challenge = {"WWW-Authenticate": "Bearer"}
            return HttpResponse(text, "text/plain", HTTPStatus.UNAUTHORIZED, headers=challenge)
        counters.save()
        return HttpResponse(generate_latest(Site()), CONTENT_TYPE_PLAIN_0_0_4)
    except db.Error:
        text = "The database is unavailable: try again."
        return HttpResponse(text, "text/plain", HTTPStatus.SERVICE_UNAVAILABLE)


def _may_read(request: HttpRequest) -> bool:
    given, token = request.headers.get("Authorization", ""), settings.METRICS_TOKEN
    if token and constant_time_compare(given, f"Bearer {token}"):
        return True
    return request.user.has_perm("jobs.view_job")


class Site(Collector):
    def collect(self) -> Iterator[Metric]:
        yield from (_requests(), _jobs(), _longest_wait(), _workers())


def _requests() -> Metric:
    family = HistogramMetricFamily(
        "handrail_request_seconds", "Time taken to answer requests.", labels=["route", "status"]
    )
    series = defaultdict(list)
    for row in Tally.objects.order_by("route", "status"):
        series[row.route, str(row.status)].append(row)
    for labels, rows in series.items():
        buckets = [
            (floatToGoString(most), sum(row.requests for row in rows if float(row.bound) <= most))  # type: ignore[no-untyped-call]
            for most in counters.BOUNDS
        ]
        family.add_metric(labels, buckets, sum(row.seconds for row in rows))
    return family


def _jobs() -> Metric:
    family = GaugeMetricFamily("handrail_jobs", "Jobs on record.", labels=["queue", "status"])
    rows = Job.objects.order_by().values_list("queue", "status").annotate(Count("pk"))
    counts = {(queue, status): number for queue, status, number in rows}
    for queue in QUEUES:
        for status in Job.Status.values:
            family.add_metric([queue, status], counts.get((queue, status), 0))
    return family


def _longest_wait() -> Metric:
    family = GaugeMetricFamily(
        "handrail_job_wait_seconds", "Age of the oldest queued job.", labels=["queue"]
    )
    queued = Job.objects.filter(status=Job.Status.QUEUED).order_by()
    oldest, now = dict(queued.values_list("queue").annotate(Min("created_at"))), timezone.now()
    for queue in QUEUES:
        family.add_metric([queue], (now - oldest.get(queue, now)).total_seconds())
    return family


def _workers() -> Metric:
    family = GaugeMetricFamily("handrail_workers", "Workers seen lately.", labels=["queue"])
    counts = health.workers_by_queue()
    for queue in QUEUES:
        family.add_metric([queue], counts[queue])
    return family
