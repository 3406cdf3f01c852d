"""Share links, copies, advisers and downloads."""

import csv
import io
import zlib
from base64 import urlsafe_b64encode
from html import unescape
from urllib.parse import urlsplit

import openpyxl
import pytest
from django.test import Client

from handrail.files import UnusableFile
from handrail.pages import archiving
from planner.demo.catalogue import CATALOGUE
from planner.formats.link import Shared, Step, decode
from planner.models import Catalogue, Course
from planner.services import catalogues
from planner.views.shelf import SHELF
from planner.workbench import planner
from tests.support import Agent, person, rules

FIRST_RELEASE = (
    "1.eNqrVirJLMlJVbJSClHSUUpOLEnMyU8vBfGdgfziktSCYiWr6GilxJSU-OT80qLiVCWd"
    "aiUoy0opIMjfXdfQwBCotiS1KFfJyrA2NrYWAIeRGr4"
)


@pytest.fixture
def ada(site_db):
    catalogues.store(CATALOGUE)
    user = person("ada", "student")
    agent = Agent(user, planner.create(user, "=Mine"))
    first = [{"course": code, "term": 1} for code in ("PROG-101", "CALC-101", "COMP-101")]
    agent.ok("apply_route", courses=first)
    return agent


def browser(user):
    client = Client()
    client.force_login(user)
    return client


def text_of(response):
    return unescape(response.content.decode())


def opened(payload):
    """The reader's copy, and the page that they land on."""
    reader = person("ben", "student")
    response = browser(reader).post(f"/planner/shared/?plan={payload}", follow=True)
    return Agent(reader, reader.memberships.get().document).state, text_of(response)


def payload_of(reply):
    return urlsplit(reply.data["url"]).query.removeprefix("plan=")


def encode(shared):
    """A link as release 0.1.0 made it."""
    return "1." + urlsafe_b64encode(zlib.compress(shared.model_dump_json().encode())).decode()


def by_hand(*steps):
    return encode(Shared(title="T", catalogue=CATALOGUE.name, steps=[Step(*s) for s in steps]))


def add(course, term):
    return "add_course", {"course": course, "term": term}


def test_a_link_rebuilds_all_of_a_plan_in_the_edition_that_it_follows(ada):
    ada.ok("set_plan", terms=8, credit_cap=24)
    ada.ok("set_summer_term", after_term=2)
    ada.ok("set_term", term=5, credit_cap=0)
    ada.ok("record_transfer", course="LIN-102", credits=6)
    ada.ok("record_waiver", course="DISC-101", waives="course")
    ada.ok("record_waiver", course="DB-201")
    ada.ok("add_course", course="DB-201", term=2)
    ada.ok("record_result", course="PROG-101", result="completed")
    ada.ok("record_result", course="COMP-101", result="failed")
    ada.ok("add_course", course="COMP-101", term=4)
    ada.ok("protect_track", track="GRAPHICS")
    ada.ok("protect_track", track="SOFTWARE", together=True)
    link = payload_of(ada.ok("share_plan", results=True))
    catalogues.store(CATALOGUE, edition="2027")

    copy, page = opened(link)
    dates = {"protected": {"__all__": {"since"}}}
    assert copy.model_dump(exclude=dates) == ada.state.model_dump(exclude=dates)
    assert "This is your own copy." in page


def test_a_link_leaves_results_out_unless_asked(ada):
    ada.ok("record_result", course="COMP-101", result="failed")
    ada.ok("record_result", course="PROG-101", result="completed")
    link = payload_of(ada.ok("share_plan"))
    preview = text_of(browser(person("guest")).get(f"/planner/shared/?plan={link}"))
    assert [word for word in ("COMP-101", "Failed", "completed") if word in preview] == []
    copy, _ = opened(link)
    assert not copy.courses["PROG-101"].completed
    assert (copy.failed, copy.terms, copy.first_open_term) == ([], ada.state.terms, 2)


def test_a_link_edited_by_hand_builds_only_what_the_rules_allow(ada):
    copy, page = opened(
        by_hand(
            ("protect_track", {"track": "DATA"}),
            *(add("PROG-101", 1), add("ML-302", 1), add("NO-SUCH", 1), add("STAT-110", 2)),
            add("CALC-101", "two"),
            ("protect_track", {"track": "DATA", "release": True}),
            ("undo_to", {"version": 0}),
        )
    )
    assert (copy.terms, list(copy.protected)) == ({"PROG-101": 1}, ["DATA"])
    for named in ("ML-301", "no course “NO-SUCH”", "protect", "needs an approval"):
        assert named in page
    assert "A link may not take this step." in page
    assert "Added ML-302 to term 1. →" in page


def test_looking_at_a_link_makes_no_copy_and_only_a_student_can(ada):
    address, guest = f"/planner/shared/?plan={payload_of(ada.ok('share_plan'))}", person("guest")
    assert "PROG-101" in text_of(browser(guest).get(address))
    assert browser(guest).post(address).status_code == 403
    assert browser(ada.user).get(address).status_code == 200
    assert (guest.memberships.count(), ada.user.memberships.count()) == (0, 1)


def test_a_link_shows_no_later_change_and_can_be_taken_back(ada):
    first = ada.ok("share_plan").data
    assert ada.ok("share_plan").data == first
    ada.ok("add_course", course="DISC-101", term=1)
    second, ben = ada.ok("share_plan").data, browser(person("ben", "student"))
    assert "DISC-101" not in text_of(ben.get(first["url"]))

    ada.ok("revoke_link", link=first["link"])
    assert "taken back" in text_of(ben.get(first["url"]))
    assert [ben.post(each["url"]).status_code for each in (first, second)] == [400, 302]
    ada.ok("revoke_link")
    assert ben.get(second["url"]).status_code == 400


@pytest.mark.parametrize("old", [True, False], ids=["made by 0.1.0", "stored"])
def test_a_link_outlives_a_rename_even_if_another_catalogue_takes_the_name(ada, old):
    link = by_hand(add("PROG-101", 1)) if old else payload_of(ada.ok("share_plan"))
    edition = Catalogue.objects.get()
    edition.name, edition.edition = "Renamed", "2026"
    edition.save()
    catalogues.store(CATALOGUE)
    copy, _ = opened(link)
    assert (copy.catalogue, copy.terms["PROG-101"]) == (edition.pk, 1)


def test_a_copy_keeps_a_completed_course_whose_prerequisite_was_edited(ada):
    ada.ok("record_result", course="PROG-101", result="completed")
    course = Course.objects.get(code="PROG-101")
    course.requires = {"course": "DISC-101"}
    course.save()
    browser(ada.user).post(f"{ada.document.get_absolute_url()}copy")
    assert Agent(ada.user, ada.user.memberships.latest("pk").document).state == ada.state
    assert ada.user.memberships.count() == 2


def test_nobody_copies_a_plan_that_is_not_theirs(ada):
    ben = person("ben", "student")
    mine = Agent(ben, planner.create(ben, "Mine"), page=True)
    assert rules(mine("copy_plan", plan=ada.document.pk)) == ["no_source"]


def test_a_link_from_the_first_release_still_reads():
    assert decode(FIRST_RELEASE).steps == [add("PROG-101", 1)]


@pytest.mark.parametrize(
    ("payload", "cause"),
    [("", "cut short"), (FIRST_RELEASE[:-3], "cut short"), ("1.é", "damaged"), ("3.x", "later")],
)
def test_a_link_that_cannot_be_read_says_why(payload, cause):
    with pytest.raises(UnusableFile, match=cause):
        decode(payload)


def test_a_link_to_another_sites_catalogue_makes_nothing(ada):
    link = encode(Shared(title="T", catalogue="Elsewhere", steps=[]))
    response = browser(ada.user).post(f"/planner/shared/?plan={link}")
    assert (response.status_code, ada.user.memberships.count()) == (400, 1)
    assert "“Elsewhere”" in text_of(response)


def test_an_adviser_proposes_and_a_reader_only_reads(ada):
    adviser, reader = person("adviser"), person("reader")
    ada.document.members.create(user=adviser, role="adviser")
    ada.document.members.create(user=reader, role="reader")
    pick, address = {"course": "DISC-101", "term": 1}, ada.document.get_absolute_url()

    assert Agent(adviser, ada.document, page=True)("add_course", **pick).data["batch"]
    assert "prerequisite" in rules(
        Agent(adviser, ada.document)("add_course", course="ML-302", term=6)
    )
    assert Agent(reader, ada.document)("add_course", **pick).status == "refused"
    assert "DISC-101" not in ada.state.courses
    assert 'id="course-DISC-101"' in text_of(browser(adviser).get(address))
    page = text_of(browser(reader).get(f"{address}?course=PROG-101"))
    assert 'id="course-PROG-101"' in page
    assert 'data-tool="add_course"' not in page
    assert 'data-tool="move_course"' not in page


def test_the_downloads_hold_the_plan_and_are_for_members_only(ada):
    ada.ok("record_transfer", course="LIN-102", credits=3)
    ada.ok("record_result", course="COMP-101", result="failed")
    address, client = f"{ada.document.get_absolute_url()}plan", browser(ada.user)

    rows = list(
        csv.DictReader(io.StringIO(client.get(f"{address}.csv").content.decode("utf-8-sig")))
    )
    assert [(r["term"], r["code"], r["credits"], r["status"]) for r in rows] == [
        ("0", "", "3", "transferred"),
        ("0", "LIN-102", "6", "transferred"),
        ("1", "CALC-101", "6", "planned"),
        ("1", "PROG-101", "6", "planned"),
        ("1", "COMP-101", "0", "failed"),
    ]
    assert rows[-1]["title"] == CATALOGUE.courses["COMP-101"].title
    book = openpyxl.load_workbook(io.BytesIO(client.get(f"{address}.xlsx").content))
    assert sum(cell.value for cell in book["Courses"]["E"][1:]) == book["About"]["E2"].value == 21
    assert {row[0]: row[3] for row in book["Tracks"].values}["SYSTEMS"] == "closed"
    assert (book["About"]["A2"].value, book["About"]["A2"].data_type) == ("=Mine", "s")
    assert browser(person("outsider")).get(f"{address}.csv").status_code == 404


def test_nobody_compares_a_plan_that_is_not_theirs(ada):
    ben = person("ben", "student")
    mine = [planner.create(ben, title).pk for title in ("One", "Two")]
    page = text_of(browser(ben).get("/planner/compare/", {"plan": [*mine, ada.document.pk, "x"]}))
    assert "Two" in page
    assert "PROG-101" not in page


@pytest.mark.parametrize(
    "query",
    ["view=track&track=none", "term=x&page=99&in=none&course=none", "pick=9:X&pick=&q=%01zzz"],
)
def test_an_address_edited_by_hand_still_gives_the_page(ada, query):
    assert browser(ada.user).get(f"{ada.document.get_absolute_url()}?{query}").status_code == 200


def test_the_link_of_an_archived_plan_can_be_seen_and_taken_back(ada):
    url = ada.ok("share_plan").data["url"]
    archiving.archive(ada.document)
    page = text_of(browser(ada.user).get(f"{ada.document.get_absolute_url()}?view=share"))
    assert (url in page, 'data-tool="share_plan"' in page) == (True, False)
    Agent(ada.user, ada.document, page=True).ok("revoke_link")
    assert browser(ada.user).get(url).status_code == 400


def test_deleting_a_plan_ends_its_links_as_its_page_says(ada):
    url = ada.ok("share_plan").data["url"]
    assert "links stop working" in str(SHELF.losses[0])
    ada.document.delete()
    assert browser(ada.user).get(url).status_code == 400
