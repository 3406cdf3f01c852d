import json
from datetime import timedelta
from itertools import pairwise
from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef

from lessonplan.engine.typed_text import carries_on


def continues(earlier: Any, later: Any) -> bool:
    old, new = json.loads(earlier.payload), json.loads(later.payload)
    text = "new" if later.kind == "renamed" else "text"
    return (
        (earlier.document_id, earlier.author_id) == (later.document_id, later.author_id)
        and (earlier.version + 1, earlier.kind) == (later.version, later.kind)
        and later.at - earlier.at <= timedelta(minutes=10)
        and all(old.get(part) == new.get(part) for part in ("section", "line", "field"))
        and not new.get("contested")
        and carries_on(old[text], new[text])
    )


def find_runs(apps: Any, schema_editor: object) -> None:
    """In the plans that were typed before runs were noted."""
    events = apps.get_model("history", "StoredEvent").objects
    run_type = apps.get_model("history", "TypingRun")
    second = events.filter(document=OuterRef("document"), version=OuterRef("version"), position=1)
    typed = events.filter(
        ~Exists(second),
        document__workbench="lessonplan",
        kind__in=("field_written", "renamed"),
        origin="page",
    )
    runs: list[Any] = []
    for earlier, later in pairwise(typed.order_by("document", "version").iterator()):
        if not continues(earlier, later):
            continue
        if not runs or (runs[-1].document_id, runs[-1].last) != (
            later.document_id,
            earlier.version,
        ):
            runs.append(run_type(document_id=later.document_id, first=earlier.version))
        runs[-1].last = later.version
    run_type.objects.bulk_create(runs, batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("lessonplan", "0004_units_and_weeks"), ("history", "0007_storage")]

    operations = [migrations.RunPython(find_runs, migrations.RunPython.noop)]
