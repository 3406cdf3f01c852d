"""An open page, as its script checks and refreshes it."""

import json
import re

from handrail.changes.models import Change
from tests.support import Agent


class Tab:
    def __init__(self, agent):
        self.client = Agent(agent.user, agent.document, page=True).client
        self.url = agent.document.get_absolute_url()
        self.html = self.client.get(self.url).text

    def script(self, name):
        return json.loads(re.search(f'<script id="{name}"[^>]*>([^<]*)', self.html)[1])

    def check(self, *sections):
        status, replies = self.script("page-status"), self.script("replies-shown")
        query = {name: status[name] for name in ("mark", "activity")}
        query["reply"] = [f"{tool}:{stamp}" for tool, stamp in replies.items()]
        return self.client.get(self.url + "live", query, headers=on_show(sections)).json()

    def refresh(self, *sections):
        return self.client.get(self.url, headers=on_show(sections)).text


def on_show(sections):
    return {"Handrail-Refresh": "1", "Handrail-On-Show": " ".join(sections)}


def is_told(watcher, act):
    """Whether the watcher's page hears of the act, and would find it after a cut too."""
    tab = Tab(watcher)
    assert not tab.check()["outdated"]
    Change.objects.all().delete()
    act()
    heard = Change.objects.filter(document_id=watcher.document.pk, kind="write").exists()
    return heard and tab.check()["outdated"]
