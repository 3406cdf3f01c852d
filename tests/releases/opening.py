"""Use a site that an earlier release left. It runs in a process of its own, with real settings.

Arguments: the release's folder, where to back the opened site up, and perhaps a backup to restore.
"""

import json
import sys
from pathlib import Path

import django


def holds(now, then):
    """Whether `now` says all that `then` did. It may have gained fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def stored_state(workbench, document):
    """As the release cached it. In 0.1.0 a rota's rosters were lists, and they are text now."""
    text, *apart = document.cached_state.split("\n")
    then, rows = json.loads(text), dict(document.cached_fields.values_list("name", "text"))
    then |= {name: json.loads(rows[name]) for name, _digest in map(str.split, apart)}
    if workbench.name == "rota":
        state = workbench.state.model_validate(then)
        packed = {"drafts", "published", *(["rules"] if isinstance(then["rules"], list) else [])}
        then |= state.model_dump(mode="json", include=packed, exclude_unset=True)
    if workbench.name == "mastery" and "practice" in then:  # So little practice is all recent.
        then["recent"] = then.pop("practice")
    return then


def check_documents():
    from django.test import Client

    from handrail.actions import log, workbenches
    from handrail.history.models import Document, Snapshot

    Snapshot.objects.all().delete()  # So that every event is read.
    for workbench in workbenches():
        for document in Document.objects.filter(workbench=workbench.name, version__gt=0):
            folded = workbench.stream.fold(document, document.version).model_dump(mode="json")
            assert holds(folded, stored_state(workbench, document)), document
            for call in document.calls.all():
                assert log.reply_of(call).status == call.status
            for member in document.members.all():
                (client := Client()).force_login(member.user)
                assert client.get(document.get_absolute_url()).status_code == 200, member
    assert Document.objects.values("workbench").distinct().count() >= 4


def check_what_people_kept(known):
    from django.test import Client, override_settings

    from handrail.accounts.models import User
    from handrail.history.access import documents_of
    from planner.workbench import planner

    with override_settings(INVITATION_DAYS=100_000):
        assert Client().get(known["password_link"]).status_code == 302
    assert (
        Client().get("/api/planner/", headers={"Authorization": f"Bearer {known['token']}"}).json()
    )

    client, student = Client(), User.objects.get(username="student")
    client.cookies["sessionid"] = known["session"]
    before = documents_of(student, "planner").count()
    assert client.post(known["share_link"]).status_code == 302
    copy = documents_of(student, "planner")[before]
    assert planner.open(student, copy.pk).state.terms == known["shared_courses"]


def main(folder, saved, backup=None):
    from datetime import timedelta

    from celery import current_app
    from django.contrib.sessions.models import Session
    from django.core.management import call_command
    from django.test.utils import setup_test_environment
    from django.utils import timezone

    from handrail.server import storage
    from handrail.server.models import SiteKey

    setup_test_environment()
    current_app.conf.CELERY_TASK_ALWAYS_EAGER = True
    if backup:
        call_command("restore", backup)
        assert SiteKey.objects.exists(), "The site's other machines would not get its key."
    else:
        storage.prepare()
    call_command("backup", saved)
    Session.objects.update(expire_date=timezone.now() + timedelta(days=1))
    check_what_people_kept(json.loads((Path(folder) / "demo-secrets.json").read_text()))
    if not backup:  # A restored site is compared with this one, row for row.
        check_documents()


if __name__ == "__main__":
    django.setup()
    main(*sys.argv[1:])
