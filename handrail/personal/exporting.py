"""A person's data as one JSON file. It holds nothing that is another's, and no secret or key."""

import json
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from django.db.models import Q
from django.http import HttpResponse
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Viewer
from handrail.assistant.access import is_sealed
from handrail.backup.values import as_json
from handrail.history.models import Document, Member, StoredEvent
from handrail.personal import core_data
from handrail.personal.declaration import PersonalData, Refused, of_workbenches


def export(user: User) -> str:
    if is_sealed(user):
        raise _sealed()
    declared = of_workbenches()
    tables: defaultdict[str, list[Any]] = defaultdict(list)
    for rows in [*core_data.ROWS, *(rows for each in declared for rows in each.rows)]:
        if rows.shows and (found := list(rows.about(user).values("pk", *rows.shows.split()))):
            tables[rows.label] += found
    data = {
        "format": "handrail-personal-data",
        "version": 1,
        "made_at": timezone.now(),
        "account": {name: getattr(user, name) for name in core_data.ACCOUNT.split()},
        "documents": [document for each in declared for document in _documents(each, user)],
        "tables": tables,
    }
    return json.dumps(data, default=as_json, ensure_ascii=False, indent=1)


def download(user: User) -> HttpResponse:
    disposition = content_disposition_header(True, f"handrail-{user.username}.json")
    headers = {"Content-Disposition": disposition, "Cache-Control": "no-store"}
    return HttpResponse(export(user), "application/json", headers=headers)


def _sealed() -> Refused:
    return Refused(_("An exam or a sitting is under way. Try again when it has ended."))


def _documents(declared: PersonalData, user: User) -> Iterator[dict[str, Any]]:
    """Those that they are in, that are about them, or that they once changed."""
    workbench = declared.workbench
    members = {each.document_id: each for each in user.memberships.all()}
    changed = StoredEvent.objects.filter(author=user).values("document")
    theirs = Q(pk__in=members) | Q(pk__in=declared.erased_with(user)) | Q(pk__in=changed)
    for document in Document.objects.filter(theirs, workbench=workbench.name).order_by("pk"):
        member = members.get(document.pk) or Member(user=user)
        member.document = document
        viewer = Viewer(workbench, member, workbench.stream.state_of(document))
        if workbench.sealed_before(viewer):
            raise _sealed()
        yield {
            "id": document.pk,
            "workbench": workbench.name,
            "title": document.title,
            "role": member.role or None,
            "content": (declared.content or _all_for_an_owner)(viewer),
            "changes": [
                {"at": row.at, "origin": row.origin, "text": workbench.stream.read(row).describe()}
                for row in document.events.filter(author=user)
            ],
        }


def _all_for_an_owner(viewer: Viewer[Any]) -> dict[str, Any]:
    if viewer.member.role != viewer.workbench.owner_role:
        return {}
    events = viewer.document.events.values("version", "kind", "schema_version", "payload", "at")
    return {
        "state": viewer.state.model_dump(mode="json"),
        "events": [{**each, "payload": json.loads(each["payload"])} for each in events],
    }
