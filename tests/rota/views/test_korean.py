"""A rota in Korean: pages, replies, events, mail and downloads."""

import re
from html import unescape

import pytest
from django.core import mail

from rota.engine.rules import KINDS
from tests.rota.actions.test_files import export
from tests.rota.cast import FRI, MON, TUE, Cafe, slot, upload

# What the manager typed, and words that are the same in Korean.
KEPT = re.compile(
    r"Corner cafe \(demo data\)|\b(open|mid|close|keyholder|barista|food_safety|boss|worker\S*)|"
    r"Working Time Regulations|Directive|Europe/London|CSV|XLSX|JSON|Enter|Delete|EU|EC|AI|http\S+",
    re.ASCII,
)
# The names of encodings, and the English headings that a staff file may have.
FILES_OWN_WORDS = r'(?s)<select name="encoding".*?</select>|<form id="import-staff".*?</p>'


def english(text):
    return sorted(set(re.findall(r"[A-Za-z]{2,}", KEPT.sub("", text))))


def speak_korean(user):
    user.language = "ko"
    user.save()


@pytest.fixture
def cafe(site_db):
    cafe = Cafe()
    for number, name in enumerate("가나다라마바사아자차", 1):
        cafe.row(f"S{number}").update(name=f"김{name}", note="")
    return cafe


def test_no_page_has_english(cafe):
    speak_korean(cafe.page.user)
    speak_korean(cafe.tom.user)
    cafe.published().staff("S4").ok("offer_swap", date=TUE, shift="mid")
    cafe.tom.ok("request_time_off", date=FRI)
    cafe.page.ok("edit_roster", add=[slot("S3", MON, "open")])
    cafe.show_private()
    pages = [cafe.html(tab=tab) for tab in ("roster", "people", "shifts", "requests", "files")]
    pages += [re.sub('<option lang="en".*?</option>', "", cafe.html(tab="pay"))]
    pages += [cafe.html(tab="rules", kind=kind) for kind in KINDS]
    for html in [*pages, cafe.html(cafe.staff("S2", page=True))]:
        content = html[html.index('<div id="content"') : html.index("</main>")]
        content = re.sub(FILES_OWN_WORDS, "", content)
        assert english(unescape(re.sub("<[^>]*>", " ", content))) == []


def test_replies_and_events_have_no_english(cafe):
    speak_korean(cafe.page.user)
    replies = [cafe.page(tool) for tool in ("solve_roster", "describe_roster", "list_constraints")]
    replies += [cafe.page("set_shift", shift="MID", start="09:00", end="10:00")]
    assert english(" ".join(each.text for reply in replies for each in reply.messages)) == []
    steps = cafe.page.ok("list_actions").data["steps"]
    assert english(" ".join(line for step in steps for line in step["sentences"])) == []


def test_each_email_is_in_its_readers_language(cafe):
    speak_korean(cafe.tom.user)
    for handle in ("S1", "S2"):
        cafe.row(handle).update(email=f"{handle}@example.org")
    cafe.published()
    letters = {each.to[0]: f"{each.subject} {each.body}" for each in mail.outbox}
    assert "All your shifts" in letters["S1@example.org"]
    assert english(letters["S2@example.org"]) == []


def test_downloads_have_korean_headings_and_import_unchanged(cafe):
    speak_korean(cafe.page.user)
    cafe.manager.ok("set_person", person="S1", start_date="2030-01-07")
    before = cafe.drafted().manager.state
    staff, roster = (export(cafe.page, f"{name}.csv").content for name in ("staff", "roster"))
    assert [english(each.decode().splitlines()[0]) for each in (staff, roster)] == [[], []]

    cafe.row("S1").update(pay=1)
    cafe.manager.ok("set_person", person="S1", start_date="2031-01-06")
    reply = cafe.page.ok("import_staff", file=upload(staff))
    cafe.page.ok("import_shifts", file=upload(roster))
    assert (reply.data["problems"], str(cafe.row("S1").get().pay)) == ([], "15.40")
    assert cafe.manager.state == before
