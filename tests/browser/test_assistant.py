"""Each workbench's journey through the assistant, on a phone with no WebMCP."""

import re
from threading import Event

import pytest
from playwright.sync_api import expect

from tests.model_server import ModelServer, fail, say, use, use_all
from tests.rota.cast import FRI, MON
from tests.site import PATIENCE, Remote, Site

PHONE = {"viewport": {"width": 390, "height": 800}, "has_touch": True}
START_SITTING = """
    from handrail.actions.run import perform_or_raise
    perform_or_raise(person(name), Document.objects.get(pk=id), "start_sitting")
"""


@pytest.fixture(scope="module")
def model():
    with ModelServer() as server:
        yield server


@pytest.fixture(scope="module")
def site(model, tmp_path_factory):
    named = {"HANDRAIL_MODEL_URL": model.url, "HANDRAIL_MODEL": "stand-in"}
    with Site(tmp_path_factory.mktemp("assistant"), demo=False, **named) as site:
        yield site


class Phone:
    def __init__(self, page, model):
        self.page, self.model = page, model
        self.box = page.locator("#assistant-text")
        self.turns = page.locator("#assistant-log article")
        self.last = self.turns.last

    def send(self, text, *script):
        self.model.script[:] = script
        self.box.fill(text)
        self.box.press("Enter")
        expect(self.box).to_have_value("")

    def ask(self, text, *script):
        self.send(text, *script)
        self.ends("answered")

    def ends(self, status):
        expect(self.last).to_have_attribute("data-status", status)
        assert self.page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=True).click()

    def shows_calls(self, *outcomes):
        expect(self.last.locator(".badge")).to_have_text(outcomes)


@pytest.fixture
def visit(new_page, sign_in, model):
    def open_as(remote):
        page = new_page(**PHONE)
        sign_in(page, remote.person)
        page.goto(remote.url)
        return Phone(page, model)

    return open_as


def test_a_student_sees_what_a_course_closes_and_adds_it(site, visit, model):
    ada = site.person("student")
    site.python("from planner.demo import seed; seed({'student': person(name)})", name=ada.name)
    phone = visit(ada.documents("planner")[0])
    phone.press("Agent panel")
    expect(phone.page.get_by_label("Ask the assistant")).to_be_in_viewport()
    expect(phone.page.locator("#assistant")).to_contain_text("model stand-in at 127.0.0.1")
    phone.ask("What would NUM-201 close?", use("what_this_closes", course="NUM-201"), say("One."))
    assert "Graphics" in model.last_message
    adding = [use("add_course", course="TEST-202", term=term) for term in (3, 4)]
    phone.ask("Add TEST-202 as early as you can", *adding, say("It is in **term 4**."))
    phone.shows_calls("refused", "done")
    expect(phone.last.locator("strong")).to_have_text("term 4")
    expect(phone.page.locator("#timeline li").first).to_contain_text("by the assistant")
    phone.page.reload()
    expect(phone.turns).to_have_count(2)


def test_a_manager_gives_a_day_off_by_name_solves_and_approves_publishing(site, visit, model, axe):
    boss = site.person("manager")
    code = """
        from datetime import date
        from rota.demo.documents import add_cafe
        result = add_cafe(person(boss), person(boss + "-tom"), date.fromisoformat(start)).pk
    """
    phone = visit(Remote(boss, "rota", site.python(code, boss=boss.name, start=MON)))
    off = {"kind": "time_off", "people": ["S3"], "days": [FRI]}
    script = [use("set_constraint", rule=off), use("solve_roster"), use("publish_roster")]
    phone.send("Give Tanaka Friday off, and publish", *script, say("S3 has Friday off."))
    phone.shows_calls("done", "done", "awaiting approval")
    expect(phone.page.locator("#tray")).to_contain_text("Asked by Handrail's assistant.")
    phone.press("Approve")
    phone.ends("answered")
    phone.shows_calls("done", "done", "done")
    expect(phone.last).to_contain_text("Tanaka has Friday off.")
    assert "Tanaka" not in model.heard
    assert axe(phone.page) == []


def test_a_learner_practises_and_a_sitting_closes_the_conversation(site, visit):
    ada = site.person("student")
    code = """
        from tests.mastery.school import Learner, classroom
        result = Learner(classroom(name, teacher=name + "-teacher"), name).document.pk
    """
    record = Remote(ada, "mastery", site.python(code, name=ada.name))
    phone = visit(record)

    def first_option(request):
        return use("submit_answer", answer=re.findall(r"\bo[0-9a-f]{9}\b", str(request))[:1])

    phone.ask("Give me a question", use("get_current_question"), say("Which is it?"))
    expect(phone.page.get_by_role("main").get_by_role("radio").first).to_be_visible()
    phone.ask("The first one", first_option, say("Let us look at why."))
    phone.shows_calls("done")
    site.python(START_SITTING, name=ada.name, id=record.id)
    expect(phone.page.get_by_text("The assistant is closed until")).to_be_visible()
    expect(phone.box).to_be_hidden()
    assert "Let us look at why" not in phone.page.content()
    record("submit_exam", leave_blank=True)
    phone.press("Approve")
    expect(phone.turns).to_have_count(2)


def test_a_teacher_finishes_a_lesson_plan_and_exports_it(site, visit, model):
    kim = site.person("teacher")
    site.python("from lessonplan.demo import seed_plans; seed_plans(person(name))", name=kim.name)
    phone = visit(kim.documents("lessonplan")[0])
    closing = use("add_activity", stage="closing", content="배운 내용 정리하기", minutes=5)
    phone.ask(
        "정리 활동을 넣고 빈 곳을 채워 줘", closing, use("request_standard_enrichment"), say("네.")
    )
    expect(phone.page.get_by_role("main")).to_contain_text("배운 내용 정리하기")

    def link(request):
        return say("받으세요: " + re.search(r"http\S+\w", request["messages"][-1]["content"])[0])

    phone.send("내보내 줘", use("export_hwpx"), link)
    phone.press("승인")
    phone.ends("answered")
    with phone.page.expect_download() as arriving:
        phone.last.get_by_role("link").click()
    assert arriving.value.suggested_filename.endswith(".hwpx")


def test_a_model_that_is_slow_failing_or_cut_off(site, visit, model):
    notes = site.person("student").create("notebook")
    phone, rest = visit(notes), Event()
    phone.send("Hello", say("First words. ", rest, "![x](http://127.0.0.1/x.png) <b>Last</b>."))
    expect(phone.last).to_contain_text("First words.")
    phone.box.fill("Typed meanwhile")
    rest.set()
    phone.ends("answered")
    expect(phone.last).to_contain_text("<b>Last</b>. This answer used no tool")
    expect(phone.last.locator("img, a, b")).to_have_count(0)
    expect(phone.box).to_have_value("Typed meanwhile")

    phone.send("Slow", say("Thinking. ", Event()))
    expect(phone.last).to_contain_text("Thinking.")
    phone.press("Stop")
    phone.ends("stopped")
    assert model.hung_up.wait(PATIENCE)

    phone.send("Down", fail(503))
    expect(phone.last).to_contain_text("The model's server is down")
    cut = use_all(("add_line", '{"text": "two"}'), finish=None)
    phone.send("Add two lines", use("add_line", text="one"), cut)
    expect(phone.last).to_contain_text("cut off. Try again. The steps marked as done stand.")
    expect(phone.page.locator("#lines li")).to_have_text(["one"])
