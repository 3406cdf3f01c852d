"""From a first miss, through the gate, to the exam's debrief: by WebMCP, and by hand."""

import json
import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.test_bundle import call, registered
from tests.mastery.actions.test_gate import OPEN, SHUT, TESTING
from tests.mastery.school import COLOURS, TEACH_BACK, rubric
from tests.site import wait_for

ENROL = """
    from mastery.services import enrolling
    from tests.mastery.school import classroom, one_of_each_type, practise_with
    room = classroom(slug, modules=2, teacher=slug)
    if every_type:
        practise_with(room, one_of_each_type())
    enrolling.enrol(room, User.objects.get(username=name))
"""


@pytest.fixture
def study(site, sign_in):
    def open_record(page, every_type=False):
        ada = site.person("student")
        site.python(ENROL, slug=uuid.uuid4().hex, name=ada.name, every_type=every_type)
        (record,) = ada.documents("mastery")
        sign_in(page, ada)
        page.goto(record.url)
        return record

    return open_record


def press(page, name):
    page.locator("#content").get_by_role("button", name=name, exact=True).click()


def choose(form, right):
    """A stem ends in a number, from which the test's course takes the key."""
    number = int(form.locator(".stem").inner_text().strip()[-2])
    form.get_by_label(COLOURS[(number + (not right)) % 4]).check()


def answer_paper(page, size, misses=0):
    for done in range(size):
        expect(page.locator("#answered")).to_have_text(f"{done} of {size} answered")
        choose(page.locator("#paper .item:visible"), right=done >= misses)
        press(page, "Lock in this answer")
    expect(page.locator("#done")).to_be_visible()


def has_tools(tab, names):
    wait_for(lambda: set(registered(tab)) == names)


def test_an_agent_coaches_while_its_tools_come_and_go(webmcp_page, study):
    tab = webmcp_page
    study(tab)
    has_tools(tab, SHUT)
    options = call(tab, "get_current_question")["data"]["options"]
    wrong = next(each["id"] for each in options if "blue" in each["text"])
    assert "one-bulge myth" in call(tab, "submit_answer", answer=[wrong])["text"]
    expect(tab.locator("#p-bulges.pointed")).to_be_in_viewport()
    assert call(tab, "request_next_action")["text"].startswith("Next: hint.")
    call(tab, "get_hint")
    expect(tab.locator("#hint")).to_contain_text("where the water goes")

    press(tab, "Start a sitting")
    press(tab, "Begin")
    has_tools(tab, TESTING)
    answer_paper(tab, 16, misses=1)
    assert "buoy" not in json.dumps(call(tab, "get_exam_status"))
    assert "advance_module" in call(tab, "submit_exam")["text"]
    has_tools(tab, OPEN)
    tab.locator("#teach-back summary").click()
    for name, words in (TEACH_BACK | {"transfer": "Monkeys like to eat ripe bananas."}).items():
        tab.locator(f"#teach-back [name={name}]").fill(words)
    press(tab, "Save my teach-back")
    expect(tab.locator("#teach-back .field-error")).to_contain_text("too little of the lesson")
    tab.get_by_label("Use an idea").fill(TEACH_BACK["transfer"])
    press(tab, "Save my teach-back")
    expect(tab.locator("#teach-back summary")).to_contain_text("Waiting for your coach")
    assert "confirms the gate" in call(tab, "score_rubric", scores=rubric(3))["text"]

    assert call(tab, "start_exam")["status"] == "ok"
    has_tools(tab, TESTING)
    expect(tab.locator("#paper")).to_be_in_viewport()
    answer_paper(tab, 4, misses=1)
    call(tab, "submit_exam")
    has_tools(tab, OPEN | {"get_exam_debrief", "compose_debrief"})
    assert "3 of 4 right" in call(tab, "get_exam_debrief")["text"]
    call(tab, "compose_debrief", scenes=[{"scene": "exam", "narration": "Three of four. Good."}])
    expect(tab.locator(".scene").first).to_contain_text("Three of four. Good.")


@pytest.mark.usefixtures("both_ways")
def test_a_learner_with_no_agent_makes_the_same_journey_on_a_phone(new_page, study, axe):
    page = new_page(viewport={"width": 390, "height": 700})
    record = study(page)
    press(page, "Start practice")
    choose(page.locator("#practice form").first, right=False)
    press(page, "Check my answer")
    expect(page.locator("#p-bulges.pointed")).to_be_in_viewport()
    page.get_by_role("link", name="Back to the question").click()
    expect(page.locator("#misconception")).to_have_text("The one-bulge myth")
    choose(page.locator("#practice form").first, right=True)
    press(page, "Check my answer")
    expect(page.locator("#feedback")).to_contain_text("amber paint")

    press(page, "Start a sitting")
    press(page, "Begin")
    expect(page.locator("#clock")).to_contain_text("left")
    page.reload()
    assert "bulge" not in page.content()
    assert not axe(page)
    answer_paper(page, 16)
    press(page, "Hand in")
    expect(page.locator("#gate .badge")).to_contain_text("Open")
    assert set(record.tools()) == OPEN

    press(page, "Take the exam")
    press(page, "Begin")
    answer_paper(page, 4)
    press(page, "Hand in")
    expect(page.locator("#exam-mark")).to_have_text("Your exam: 4 of 4 right.")
    expect(page.locator("#scene-practice")).to_contain_text("In practice you got 0 of 1")
    press(page, "Next")  # This also pauses it, wherever it had played to.
    while not page.locator("#scene-exam").is_visible():
        press(page, "Next")
    expect(page.locator(".scene:visible")).to_contain_text("You got 4 of 4 right")
    page.emulate_media(reduced_motion="reduce")  # Text that is fading in has too little contrast.
    assert not axe(page)
    page.emulate_media(reduced_motion="no-preference")
    press(page, "Complete the module")
    expect(page.locator("#lesson")).to_contain_text("What only part 2 teaches")
    assert page.evaluate("() => document.documentElement.scrollWidth") <= 390

    with page.expect_event("load"):  # Its scripts must have run before a button works.
        page.get_by_role("link", name="Your model").click()
    with page.expect_download() as saved:
        press(page, "Export")
    assert json.loads(saved.value.path().read_text())["format"] == "handrail-mastery-record/1"


@pytest.mark.usefixtures("both_ways")
def test_every_type_of_question_can_be_answered_on_the_page(page, study, axe):
    study(page, every_type=True)
    form = page.locator("#practice form").first

    def order():
        for place, colour in enumerate(COLOURS):
            while colour not in form.locator(".order li").nth(place).inner_text():
                form.get_by_role("button", name=f"Move up: {colour}").press("Enter")

    def number():
        height = form.locator(".stem").inner_text().split()[-2]
        form.get_by_label("Your answer").fill(f"{height}00 cm")

    def cloze():
        form.get_by_label("Gap 1").select_option(label="amber")
        form.get_by_label("Gap 2").fill("amber")

    def match():
        for place, colour in enumerate(COLOURS):
            form.get_by_label(f"Buoy {place}").select_option(label=colour)

    press(page, "Start practice")
    for fill in (
        lambda: [form.get_by_label(colour).check() for colour in COLOURS[:2]],
        lambda: form.get_by_label("True").check(),
        lambda: form.get_by_label("Your answer").fill("Amber"),
        *(number, match, order, cloze),
    ):
        expect(page.locator("#practice form .stem")).to_be_visible()
        fill()
        assert not axe(page)
        press(page, "Check my answer")
        expect(page.locator("#feedback .good")).to_be_visible()
        expect(page.get_by_role("button", name="Next question").first).to_be_focused()
        page.keyboard.press("Enter")
