"""Which of a document's snapshots are worth keeping.

The newest are kept, since an undo seldom goes far. An older one is kept only if it is smaller than
the events since the one before it. So the old ones together are smaller than the events, however
the state grows, and a fold reads about a snapshot's worth of events at most.
"""

from django.db.models import Sum
from django.db.models.functions import Length

from handrail.history.models import Document

NEWEST_KEPT = 2


def old_versions(document: Document) -> list[int]:
    """Those of all its snapshots but the newest, oldest first."""
    versions = document.snapshots.order_by("version").values_list("version", flat=True)
    return list(versions)[:-NEWEST_KEPT]


def drop_if_wasteful(document: Document, version: int) -> None:
    """Go from old to new, since a snapshot that is dropped adds to the next one's events."""
    earlier = document.snapshots.filter(version__lt=version).order_by("version")
    start = earlier.values_list("version", flat=True).last() or 0
    events = document.events.filter(version__gt=start, version__lte=version)
    spared = events.aggregate(size=Sum(Length("payload"), default=0))["size"]
    snapshot = document.snapshots.filter(version=version).alias(size=Length("state"))
    snapshot.filter(size__gt=spared).delete()
