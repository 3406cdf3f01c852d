from importlib import import_module
from types import SimpleNamespace

import pytest
from django.core import mail
from django.core.management import call_command
from django.test import Client

from handrail.accounts.models import User
from handrail.actions.run import outcome
from tests.access.world import build

run = import_module("handrail.actions.run")


@pytest.fixture(scope="package")
def built(django_db_setup, django_db_blocker):
    """Made once, with real commits. A test that takes `world` is rolled back to it."""
    with django_db_blocker.unblock():
        mail.outbox = []
        names = build("world")
        sessions = {"anonymous": ""}
        for role, name in names["people"].items():
            client = Client()
            client.force_login(User.objects.get(username=name))
            sessions[role] = client.cookies["sessionid"].value
    yield SimpleNamespace(names=names, sessions=sessions, mail=list(mail.outbox))
    with django_db_blocker.unblock():
        call_command("flush", interactive=False, verbosity=0)


@pytest.fixture
def world(built, db, monkeypatch, settings):
    settings.MODEL_URL = "https://model.invalid/v1"  # It opens the route. No message is sent.
    # Nothing commits, so no job starts, and a call that waited for one would wait in vain.
    monkeypatch.setattr(run, "outcome", lambda call, wait: outcome(call, 0))
    return built
