"""Talking to the assistant over HTTP, in this process. Each turn is answered before `ask` ends."""

import uuid
from html import unescape

import pytest
from django.test import Client
from django.utils.html import strip_tags

from handrail.assistant import answering
from handrail.assistant.models import Turn
from tests.model_server import ModelServer


@pytest.fixture
def model(settings, monkeypatch):
    monkeypatch.setattr(answering, "start", answering.answer)
    monkeypatch.setattr(answering, "CHECK_SECONDS", 0)
    with ModelServer() as server:
        settings.MODEL_URL = server.url
        yield server


class Chat:
    def __init__(self, model, user, document):
        self.model, self.user, self.document = model, user, document
        self.url = f"{document.get_absolute_url()}assistant"
        self.client = Client()
        self.client.force_login(user)

    def post(self, **fields):
        return self.client.post(self.url, fields)

    def ask(self, text, *script, key=None):
        """What the panel then says: the conversation, or why nothing was sent."""
        self.model.script[:] = script
        answer = self.post(do="send", text=text, key=key or uuid.uuid4().hex).json()
        return answer.get("problem") or _words(answer["html"])

    @property
    def state(self):
        return self.client.get(self.url).json()

    @property
    def shown(self):
        return _words(self.state["html"])

    @property
    def turn(self):
        return Turn.objects.filter(user=self.user, document=self.document).latest("pk")


def _words(html):
    return " ".join(unescape(strip_tags(html)).split())
