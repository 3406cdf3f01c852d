"""Pruning what the site no longer needs, by the rule in docs/admins/storage.md.

Every step can be repeated, cut short, or run on several machines at once.
"""

from datetime import datetime, timedelta
from pathlib import Path

from django.conf import settings
from django.contrib.sessions.models import Session
from django.db import connection
from django.db.models import Exists, OuterRef, Q
from django.db.models.functions import Length
from django.utils import timezone
from oauth2_provider.models import AccessToken, Grant, RefreshToken

from handrail.actions import Status, log, workbenches
from handrail.actions.reply import UNFINISHED
from handrail.actions.starting import CREATE_DOCUMENT
from handrail.agents.models import Connection
from handrail.approvals.models import Batch, Proposal
from handrail.db.batches import MAX_ROWS, batches, delete_in_batches, resting_after
from handrail.history import snapshots
from handrail.history.models import CallRecord, Document, Snapshot, Submission
from handrail.jobs import broker
from handrail.jobs.models import Job

KEPT_FOR = timedelta(days=30)
MESSAGES_KEPT_FOR = timedelta(days=1)
SHORT_REPLY_LENGTH = 300


def prune(now: datetime | None = None) -> dict[str, int]:
    """Says how many it pruned of each kind."""
    now = now or timezone.now()
    cutoff = now - KEPT_FOR
    return {
        "replies": _replies(cutoff) + _proposed_replies(cutoff),
        "jobs": _jobs(cutoff),
        "sessions": delete_in_batches(Session.objects.filter(expire_date__lt=now)),
        "tokens": _tokens(now, cutoff),
        "forms": delete_in_batches(Submission.objects.filter(expires_at__lt=now)),
        "cache entries": _cache_entries(now),
        "messages": _messages(),
        "snapshots": _snapshots(),
    }


def _replies(cutoff: datetime) -> int:
    """A page may show a person's last answer from a tool, so that one stays."""
    later = CallRecord.objects.filter(
        document=OuterRef("document"),
        user=OuterRef("user"),
        action=OuterRef("action"),
        status=Status.OK,
        updated_at__gt=OuterRef("updated_at"),
    )
    old = (
        CallRecord.objects.alias(size=Length("reply"))
        .filter(updated_at__lt=cutoff, size__gt=SHORT_REPLY_LENGTH)
        .exclude(status__in=UNFINISHED)
        .exclude(action=CREATE_DOCUMENT)  # A repeat needs the id in it.
        .filter(~Q(status=Status.OK) | Exists(later))
    )
    count = 0
    for batch in batches(old, Length("reply")):
        records = list(batch.only("reply"))
        for record in records:
            record.reply = log.outline(record)
        # Unlike save(), this leaves `updated_at`, by which pages find the last answer.
        count += CallRecord.objects.bulk_update(records, ["reply"])
    return count


def _proposed_replies(cutoff: datetime) -> int:
    """Only accepting a batch reads them."""
    old = Proposal.objects.filter(batch__answered_at__lt=cutoff).exclude(reply="")
    settled = old.exclude(batch__status=Batch.Status.PENDING)
    return sum(batch.update(reply="") for batch in batches(settled, Length("reply")))


def _jobs(cutoff: datetime) -> int:
    """A call that still waits, in a batch for one, will need its results again."""
    old = Job.objects.filter(finished_at__lt=cutoff).exclude(call__status__in=UNFINISHED)
    return delete_in_batches(old, Length("question") + Length("result") + Length("progress"))


def _tokens(now: datetime, cutoff: datetime) -> int:
    """A used refresh token stays for a while, since seeing it again shows that it was stolen."""
    ended = Connection.objects.filter(Q(revoked_at__lt=cutoff) | Q(expires_at__lt=cutoff))
    useless = Q(revoked__lt=cutoff) | Q(token_family__in=ended.values("token_family"))
    return (
        delete_in_batches(RefreshToken.objects.filter(useless))
        + delete_in_batches(AccessToken.objects.filter(expires__lt=cutoff, refresh_token=None))
        + delete_in_batches(Grant.objects.filter(expires__lt=now))
    )


def _cache_entries(now: datetime) -> int:
    """Django's cache has no call for this, and culls only when its table is full."""
    table = connection.ops.quote_name(str(settings.CACHES["default"]["LOCATION"]))
    expired = f"SELECT cache_key FROM {table} WHERE expires < %s LIMIT {MAX_ROWS}"
    moment = connection.ops.adapt_datetimefield_value(now)
    count = 0
    while True:
        with resting_after(), connection.cursor() as cursor:
            cursor.execute(f"DELETE FROM {table} WHERE cache_key IN ({expired})", [moment])
            if not cursor.rowcount:
                return count
            count += cursor.rowcount


def _messages() -> int:
    folder = settings.CELERY_BROKER_TRANSPORT_OPTIONS.get("folder")
    seconds = MESSAGES_KEPT_FOR.total_seconds()
    return broker.remove_older(Path(str(folder)), seconds) if folder else 0


def _snapshots() -> int:
    """Another release's: thin them, and make the rest usable again. New ones thin themselves."""
    count = 0
    for workbench in workbenches():
        stream = workbench.stream
        outdated = Snapshot.objects.filter(document__workbench=workbench.name).exclude(
            shape=stream.shape
        )
        for pk in set(outdated.values_list("document", flat=True)):
            document = Document(pk=pk)
            own = outdated.filter(document=pk).order_by("version")
            count += own.count()
            for version in snapshots.old_versions(document):
                with resting_after():
                    snapshots.drop_if_wasteful(document, version)
            for version in list(own.values_list("version", flat=True)):
                with resting_after():
                    state = stream.fold(document, version).model_dump_json()
                    own.filter(version=version).update(shape=stream.shape, state=state)
    return count
