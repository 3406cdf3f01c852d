"""Caseloads, approvals, grants and demand, on a track that is a chain of three courses."""

from datetime import UTC, datetime
from html import unescape

import pytest
from django.test import Client
from django.utils import timezone

from handrail.approvals.models import Approval
from handrail.history.models import CallRecord, Document
from handrail.jobs.background import enqueue_due
from handrail.jobs.models import Job
from handrail.personal.erasing import erase
from planner import models
from planner.engine.catalogue import Catalogue, Group, TermDates, Track
from planner.engine.rules import AnyOf, Permission, Prerequisite
from planner.engine.search import Search
from planner.services import assessments, catalogues
from planner.workbench import planner
from tests.handrail.pages.tabs import Tab, is_told
from tests.planner.small import CALENDAR, add, adviser_of, course, page_of
from tests.support import Agent, decide, person, rules

COURSES = [
    course("A"),
    course("B", Prerequisite("A")),
    course("C", Prerequisite("B")),
    course("X"),
    course("Y", AnyOf((Prerequisite("X"), Permission("Consent of the dean")))),
]
TRACK = Track("T", "Chain", (Group("Core", 4, (("C",),)),))
DATES = (TermDates("S1", "02-01", "06-15"), TermDates("S2", "08-01", "11-30"))


@pytest.fixture
def edition(site_db):
    courses = {each.code: each for each in COURSES}
    small = Catalogue("Small", courses, {"T": TRACK}, CALENDAR, 12, 4, term_dates=DATES)
    return catalogues.store(small)


def student(name, *, now=1, **terms):
    user = person(name, "student")
    plan = Agent(user, planner.create(user, "Plan"))
    plan.ok("declare_track", track="T")
    add(plan, **terms)
    if now > 1:
        plan.ok("set_plan", current_term=now)
    return plan


def listed(adviser):
    students = adviser.ok("list_caseload").data["students"]
    return [(each["student"], each["risk"], each["current"]) for each in students]


def checked(adviser):
    enqueue_due()
    return listed(adviser)


def approved(adviser, tool, **arguments):
    parked = adviser(tool, **arguments)
    assert decide(parked).status == "ok"


def test_the_page_and_the_tool_sort_by_risk_and_start_no_search(edition, monkeypatch):
    plans = [
        student("fine", A=1),
        student("broken", X=1, Y=2),
        student("due", now=2),
        student("closed", now=3),
    ]
    adviser = adviser_of(*(plan.user for plan in plans), person("idle", "student"))
    row = edition.courses.get(code="Y")
    row.terms = ["S1"]
    row.save()
    enqueue_due()

    monkeypatch.setattr(Search, "__init__", None)
    jobs = Job.objects.count()
    order = ["closed", "due", "broken", "idle", "fine"]
    risks = ["closed", "due", "broken", "no_plan", "none"]
    assert listed(adviser) == [(*each, True) for each in zip(order, risks, strict=True)]
    page = page_of(adviser)
    assert sorted(order, key=lambda name: page.index(f">{name}</a>")) == order
    assert "Chain closes unless A is added this term." in page
    assert "These break a rule: Y." in page
    assert "Would lose a track" in page_of(adviser, "view=demand")
    assert "Term 2: Y" in page_of(adviser, f"student={plans[1].user.pk}")
    assert "Credits earned" in page_of(adviser, f"student={plans[1].user.pk}")
    enqueue_due()
    assert Job.objects.count() == jobs


def test_a_row_says_that_it_is_not_current_until_a_job_has_checked_it(edition, monkeypatch):
    def today(*day):
        monkeypatch.setattr(timezone, "localdate", lambda *a: datetime(*day, tzinfo=UTC).date())

    today(2031, 3, 1)
    plan = student("ada")
    adviser = adviser_of(plan.user)
    assert listed(adviser) == [("ada", "unknown", False)]
    assert checked(adviser) == [("ada", "none", True)]

    plan.ok("set_plan", start_year=2031)
    assert listed(adviser) == [("ada", "none", False)]
    assert "Not current" in page_of(adviser)
    live = f"{adviser.document.get_absolute_url()}live"
    browser = Agent(adviser.user, adviser.document, page=True).client
    mark = browser.get(live).json()["mark"]
    assert checked(adviser) == [("ada", "none", True)]
    assert browser.get(live).json()["mark"] != mark, "An open page must notice."

    today(2031, 9, 1)
    assert listed(adviser) == [("ada", "none", False)]
    assert checked(adviser) == [("ada", "due", True)]

    edition.courses.get(code="B").delete()
    assert listed(adviser) == [("ada", "due", False)]
    assert checked(adviser) == [("ada", "closed", True)]


def test_plans_that_are_alike_share_a_search_and_one_fault_stops_no_other(edition, monkeypatch):
    plans = [student("a", A=1), student("b", A=1), student("c", A=2)]
    adviser, searched, real = (
        adviser_of(*(plan.user for plan in plans)),
        [],
        assessments.search_plan,
    )

    def search_plan(search, plan, terms):
        searched.append(plan.courses["A"])
        assert plan.courses["A"] == 1
        return real(search, plan, terms)

    monkeypatch.setattr(assessments, "search_plan", search_plan)
    assert checked(adviser) == [("c", "unknown", True), ("a", "none", True), ("b", "none", True)]
    assert sorted(searched) == [1, 2]


def test_an_adviser_reaches_only_their_own_students_and_only_while_they_are(edition):
    mine, theirs = student("mine"), student("theirs")
    adviser, other = adviser_of(mine.user), adviser_of(theirs.user, name="other")
    theirs.ok("submit_plan")
    theirs.document.members.create(user=mine.user, role="owner")
    theirs.document.members.create(user=adviser.user, role="adviser")
    assert [row[0] for row in checked(adviser)] == ["mine"]
    assert "not been submitted" in adviser.ok("review_plan", student="mine").text
    for tool, more in {
        "review_plan": {},
        "decide_plan": {"version": 1, "approve": True},
        "grant_waiver": {"course": "B"},
    }.items():
        assert adviser(tool, student="theirs", **more).text.count("no such student") == 1
        assert rules(Agent(adviser.user, theirs.document)(tool, student="theirs")) == ["role"]
    (client := Client()).force_login(adviser.user)
    url = adviser.document.get_absolute_url()
    assert client.get(url, {"student": theirs.user.pk}).status_code == 404
    assert not [c for c in CallRecord.objects.filter(user=adviser.user) if "mine" in c.reply]

    parked = adviser("grant_waiver", student="mine", course="B")
    adviser_of(mine.user, name="other")
    assert decide(parked).status == "invalid"
    assert listed(adviser) == []
    assert len(listed(other)) == 2
    other.user.groups.clear()
    assert listed(other) == []


def test_no_invitation_offers_the_caseload_role(edition):
    plan = student("ada")
    (client := Client()).force_login(plan.user)
    page = client.get(f"{plan.document.get_absolute_url()}members/").content.decode()
    assert 'value="reader"' in page
    assert 'value="caseload"' not in page


def test_a_version_is_approved_only_on_a_card_and_later_changes_show_against_it(edition):
    plan = student("ada", A=1, B=2)
    assert "submit_plan" not in plan.tools()
    adviser = adviser_of(plan.user)
    version = plan.ok("submit_plan").data["submitted_version"]
    plan.ok("move_course", course="B", term=3)
    decision = {"student": "ada", "version": version, "approve": True}

    for caller in (adviser, Agent(adviser.user, adviser.document, page=True)):
        decide(caller("decide_plan", **decision), approve=False)
    assert plan.ok("approval_status").data["approved_version"] is None

    parked = adviser("decide_plan", **decision, note="Good start.")
    assert "Term 2: B" in Approval.objects.get(call=parked.data["call"]).card.changes
    assert decide(parked).status == "ok"
    for text in (plan.ok("approval_status").text, adviser.ok("review_plan", student="ada").text):
        assert "No longer: Term 2: B\nNow: Term 3: B" in text
    assert "Good start." in page_of(plan, "view=adviser")
    assert rules(adviser("decide_plan", **decision)) == ["not_submitted"]

    second = plan.ok("submit_plan").data["submitted_version"]
    approved(adviser, "decide_plan", student="ada", version=second, approve=False)
    status = plan.ok("approval_status").data
    assert (status["submission"], status["approved_version"]) == ("returned", version)


def test_a_card_approves_nothing_once_the_student_has_submitted_again(edition):
    plan = student("ada", A=1)
    adviser = adviser_of(plan.user)
    version = plan.ok("submit_plan").data["submitted_version"]
    parked = adviser("decide_plan", student="ada", version=version, approve=True)
    add(plan, B=2)
    plan.ok("submit_plan")
    assert rules(decide(parked)) == ["not_submitted"]
    assert plan.ok("approval_status").data["approved_version"] is None


def test_a_students_waiver_is_a_what_if_until_their_adviser_grants_it(edition):
    plan = student("ada", now=3)
    assert "what-if" not in plan.ok("record_waiver", course="B").text
    adviser = adviser_of(plan.user)
    assert checked(adviser) == [("ada", "closed", True)]
    for text in (plan.ok("plan_status").text, plan.ok("audit_track").text, page_of(plan)):
        assert "what-if until an adviser grants: the prerequisites of B waived" in text

    parked = adviser("grant_waiver", student="ada", course="b")
    assert not models.Grant.objects.exists()
    decide(parked)
    assert listed(adviser) == [("ada", "closed", False)]
    assert checked(adviser) == [("ada", "due", True)]
    assert "what-if" not in plan.ok("plan_status").text

    plan.ok("record_waiver", course="B", withdraw=True)
    assert checked(adviser) == [("ada", "due", True)], "A grant holds even if it is not used."
    assert "Use it in this plan" in page_of(plan, "view=adviser")
    plan.ok("record_waiver", course="B")

    friend = person("friend", "student")
    plan.document.members.create(user=friend, role="reader")
    copy = Agent(friend, planner.create(friend, "Copy"), page=True)
    copy.ok("copy_plan", plan=plan.document.pk)
    assert "what-if" in copy.ok("plan_status").text
    assert rules(copy("submit_plan")) == ["no_adviser"]

    approved(adviser, "grant_waiver", student="ada", course="B", withdraw=True)
    assert checked(adviser) == [("ada", "closed", True)]


def test_a_permission_is_granted_by_its_words(edition):
    plan = student("ada")
    adviser = adviser_of(plan.user)
    assert "what-if" in plan.ok("record_permission", course="Y").text
    grant = {"student": "ada", "course": "Y", "waives": "condition"}
    assert "Consent of the dean" in adviser("grant_waiver", **grant, condition="tutor").text
    approved(adviser, "grant_waiver", **grant, condition="dean")
    assert plan.ok("approval_status").data["what_ifs"] == []


def test_demand_counts_each_student_once_and_who_would_lose_a_track(edition):
    # A student who is in term 2 with A under way needs B in term 3, planned or not.
    planned, unplanned = student("a", now=2, A=2, B=3, X=3), student("b", now=2, A=2)
    early = student("c", A=1, B=2)
    copy = Agent(planned.user, planner.create(planned.user, "Copy"), page=True)
    copy.ok("copy_plan", plan=planned.document.pk)
    adviser = adviser_of(unplanned.user, early.user)
    (registrar := Client()).force_login(person("registrar", "admin"))
    url = f"/admin/planner/catalogue/{edition.pk}/demand/"
    assert "are being checked: 3." in unescape(registrar.get(url).content.decode())

    enqueue_due()
    rows = registrar.get(url, {"csv": ""}).content.decode().splitlines()[1:]
    assert rows == ["S1,B,Course B,1,2,0,0", "S1,X,Course X,1,0,0,0", "S2,B,Course B,1,0,0,0"]
    own = adviser.ok("course_demand").data["courses"]
    assert [(c["term"], c["planned"], c["would_lose"]) for c in own] == [("S1", 0, 1), ("S2", 1, 0)]


def test_erasure_takes_a_students_cards_and_leaves_what_an_adviser_granted(edition):
    ada, bob = student("ada"), student("bob")
    adviser = adviser_of(ada.user, bob.user)
    for name in ("ada", "bob"):
        approved(adviser, "grant_waiver", student=name, course="B")
    erase([ada.user])
    assert ["(bob)" in each.shown for each in Approval.objects.all()] == [True]
    erase([adviser.user])
    assert list(Document.objects.all()) == [bob.document]
    assert list(models.Grant.objects.values_list("student", "adviser")) == [(bob.user.pk, None)]


def test_the_open_pages_of_a_student_and_their_adviser_follow_each_other(edition):
    plan = student("ada", A=1)
    adviser = adviser_of(plan.user)
    version = plan.ok("plan_status").version
    steps = [
        (adviser, lambda: plan.ok("submit_plan")),
        (
            plan,
            lambda: approved(adviser, "decide_plan", student="ada", version=version, approve=True),
        ),
        (plan, lambda: approved(adviser, "grant_waiver", student="ada", course="C")),
    ]
    for watcher, act in steps:
        assert is_told(watcher, act)


def test_an_open_plan_finds_that_its_catalogue_has_changed(edition):
    tab = Tab(student("ada", A=1))
    (row := edition.courses.get(code="A")).terms = ["S2"]
    row.save()
    assert tab.check()["outdated"]
