"""The registrar's queue of what an import did not read."""

import pytest
from django.test import Client

from handrail.accounts.models import User
from planner.engine.rules import Permission
from planner.formats.requisites import write_requisites
from planner.models import Catalogue, Course
from planner.services import catalogues, imports, unread
from tests.planner.small import add, imported, plan_from

AMBIGUOUS = "A1 or B1 and C1"
FILES = {
    "c.csv": f"""code,credits,requires
A1,3,
B1,3,
C1,3,A1 or consent
D1,3,An audition
D2,3,A1. An audition is required.
E1,3,A portfolio
E2,3,E1
F1,3,{AMBIGUOUS}
G1,3,Z9
G2,3,A1 or Z8
""".encode(),
    "t.csv": b"track,courses\nT,E2\n",
}


@pytest.fixture
def registrar(site_db):
    client = Client()
    client.force_login(User.objects.create_superuser("registrar"))
    return client


def address():
    return f"/admin/planner/catalogue/{Catalogue.objects.get().pk}/unread/"


def mend(registrar, wording, choice="rule", means=""):
    form = {"wording": wording, "choice": choice, "means": means}
    return registrar.post(address(), form, follow=True)


def rule(code, edition=""):
    return catalogues.load(Catalogue.objects.get(edition=edition)).courses[code].requires


def test_wordings_are_grouped_and_the_most_harmful_come_first(registrar):
    imported(FILES)
    page = registrar.get(address()).context["page"]
    assert [(w.text, [c.code for c in w.courses]) for w in page] == [
        (AMBIGUOUS, ["F1"]),
        ("Z9", ["G1"]),
        ("A portfolio", ["E1"]),
        ("An audition", ["D1", "D2"]),
    ]


def test_each_way_of_mending_changes_every_course_with_that_wording(registrar):
    edition = imported(FILES)
    assert "Courses mended: 2." in mend(registrar, "An audition", means="B1").text
    mend(registrar, "A portfolio", "by_hand")
    mend(registrar, "Z9", "strike")
    page = mend(registrar, AMBIGUOUS, means="(A1 or B1) and C1")
    assert [write_requisites(rule(code)) for code in ("D1", "D2", "G1")] == ["B1", "A1 and B1", ""]
    assert rule("E1") == Permission("A portfolio")
    assert "Every rule has been read." in page.text
    edition.refresh_from_db()
    assert not unread.queue(edition)


@pytest.mark.parametrize(
    ("means", "why"), [(AMBIGUOUS, "add brackets"), ("", "Write the rule"), ("Q7", "has no Q7")]
)
def test_a_mend_that_is_no_better_is_refused(registrar, means, why):
    revision = imported(FILES).revision
    assert why in mend(registrar, "A portfolio", means=means).text
    assert Catalogue.objects.get().revision == revision


def test_a_mend_survives_imports_and_new_editions_until_the_text_changes(registrar):
    imported(FILES)
    mend(registrar, "An audition", means="B1")
    catalogues.copy(imported(FILES), "next")
    imported(FILES, edition="next")
    assert write_requisites(rule("D1")) == write_requisites(rule("D1", "next")) == "B1"

    imported({"c.csv": b"code,credits,requires\nD1,3,C1\n"})
    assert (write_requisites(rule("D1")), write_requisites(rule("D2"))) == ("C1", "A1 and B1")


def test_a_rule_edited_on_the_courses_page_survives_too(registrar):
    imported(FILES)
    url = f"/admin/planner/course/{Course.objects.get(code='E1').pk}/change/"
    form = {"code": "E1", "title": "E", "credits": 3, "repeats": 1, "requires": "B1"}
    form |= {"requires_text": "A portfolio", "years": "odd years", "credit_options": "2 or 4"}
    assert registrar.post(url, form).status_code == 302
    course = Course.objects.get(code="E1")
    assert (course.credits, course.max_credits, course.years[0]["parity"]) == (2, 4, "odd")
    assert 'value="odd years"' in registrar.get(url).text
    imported(FILES)
    assert write_requisites(rule("E1")) == "B1"


def test_a_mend_that_may_break_a_plan_is_shown_before_it_is_saved(registrar):
    add(plan_from(FILES), A1=1)
    before = rule("E1")
    details = mend(registrar, "A portfolio", means="B1").context["review"].details
    assert rule("E1") == before
    registrar.post(details["action"], dict(details["form"]))
    assert write_requisites(rule("E1")) == "B1"


def test_a_mended_ambiguous_rule_is_only_what_was_written_and_warns_no_more(registrar):
    imported(FILES)
    mend(registrar, AMBIGUOUS, means="(A1 or B1) and C1")
    assert write_requisites(rule("F1")) == "(A1 or B1) and C1"
    problems = map(str, imports.prepare(FILES, imports.Target()).parsed.problems)
    assert [text for text in problems if "F1" in text] == [
        "F1: It keeps the rule that was mended here."
    ]
