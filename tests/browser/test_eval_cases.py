"""The eval cases, replayed with no model on a fresh copy of each demo document, by every way in."""

import re

import pytest

from tests.evals import ways
from tests.evals.documents import OWNERS, fresh_demo_document
from tests.evals.expected import cases, matches
from tests.site import Site

# The origin in a list of changes, a row's id in a link, and how long a solve took.
INCIDENTAL = re.compile(
    r', (api|mcp|webmcp|inspector):|/\d+/files/\d+|"seconds": ?[\d.e-]+|"trace": ?\[(\[.*?\])?\]'
)
EVENTS = "result = list(Document.objects.get(pk=id).events.values_list('kind', 'payload'))"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("evals")
    with Site(folder, demo=False, DJANGO_SETTINGS_MODULE="tests.evals.settings") as running:
        yield running


def replay(site, app, way, new_page):
    document, replies = fresh_demo_document(site, app), []
    with way(document, new_page) as call:
        for case in cases(app):
            for expected in case["expectedCall"]:
                reply = call(expected["functionName"], expected["arguments"])
                assert matches(reply, expected["result"]), (way.__name__, case["name"], reply)
                text = INCIDENTAL.sub("", reply["text"])
                replies.append((reply["status"], text, reply["version"], reply["next"]))
    events = site.python(EVENTS, id=document.id)
    return replies, [(kind, INCIDENTAL.sub("", payload)) for kind, payload in events]


BROWSER = [ways.webmcp, ways.small_host, ways.inspector]
ROUNDS = [
    *(pytest.param(app, [ways.mcp], id=app) for app in OWNERS if app != "mastery"),
    pytest.param("mastery", [ways.mcp, *BROWSER], id="mastery"),
    *(
        pytest.param(app, BROWSER, id=f"{app} in a browser", marks=pytest.mark.exhaustive)
        for app in OWNERS
        if app != "mastery"
    ),
]


@pytest.mark.parametrize(("app", "others"), ROUNDS)
def test_every_way_in_gives_the_expected_replies_and_the_same_events(site, new_page, app, others):
    replies, events = replay(site, app, ways.api, new_page)
    for way in others:
        assert replay(site, app, way, new_page) == (replies, events), way.__name__


def test_a_reply_that_differs_does_not_match():
    reply = {"status": "ok", "text": "3 lines", "next": [{"tool": "a"}]}
    assert matches(reply, {"text": {"$pattern": r"^\d"}, "next": [{"tool": "a"}]})
    for other in ({"status": "refused"}, {"text": {"$contains": "4"}}, {"next": []}, {"data": 1}):
        assert not matches(reply, other)
