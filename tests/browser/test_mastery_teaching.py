import uuid

import pytest
from playwright.sync_api import expect

from tests.browser.test_mastery import press
from tests.support import shared

BANK = rb"""Solve \(x^2 \= 49\) for positive x. {#7}

Capital of Peru? {=Lima ~Quito ~Cusco}

Never closed {=a ~b
"""


@pytest.mark.usefixtures("both_ways")
def test_a_teacher_previews_a_bank_imports_it_mends_a_key_and_starts_a_class(site, page, sign_in):
    sign_in(page, site.person("teacher"))
    page.goto(f"{site.url}/mastery/new/")
    page.get_by_role("link", name="Import a question bank").click()
    page.wait_for_load_state()
    page.locator("#id_file").set_input_files(
        {"name": "Week 1.gift", "mimeType": "text/plain", "buffer": BANK}
    )
    expect(page.get_by_role("status")).to_contain_text("2 to import, 1 skipped")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("main")).to_contain_text("Add gate questions")
    check = page.url

    page.get_by_role("link", name="Questions", exact=True).click()
    page.get_by_role("link", name="Capital of Peru?").click()
    page.get_by_label("Answers").fill("- [x] Lima, on the coast\n- [ ] Quito")
    page.get_by_role("button", name="Preview without saving").click()
    expect(page.get_by_role("region", name="Preview")).to_contain_text("Key: Lima, on the coast")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("was saved")).to_be_visible()

    page.goto(check)
    page.get_by_role("link", name="Start a class").click()
    page.get_by_label("Title").fill("Form 4")
    page.get_by_label("Course").select_option(label="Week 1")
    page.get_by_role("button", name="Create").click()
    page.get_by_label("Learners, one to a line").fill("Ada")
    page.get_by_role("button", name="Make their links").click()
    expect(page.get_by_label("Invitation links")).to_contain_text("/mastery/join/")


def test_the_demo_teacher_goes_from_the_heat_map_to_a_learners_record(site, page, sign_in):
    sign_in(page, site.account("teacher"))
    page.goto(site.url)
    page.get_by_role("link", name="Demo class 1").click()
    expect(page.locator("#heat-map")).to_contain_text("Demo learner B")
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    page.locator("#heat-map").get_by_role("link", name="Demo learner B").click()
    page.get_by_role("link", name="Record and overrides").click()
    expect(page.get_by_role("button", name="Override")).to_be_visible()


FILL_THE_GATE = """
    from mastery.engine.questions import DIMENSIONS
    from mastery.models import Module, Question
    from tests.mastery.school import choice
    module = Module.objects.get(course__teachers__username=teacher)
    for number in range(16 - module.questions.count()):
        Question.objects.create(module=module, item=choice(f"bay {number}", 0), tagged=False)
    for place, row in enumerate(module.questions.all()):
        row.pool, row.dimension = "gate", DIMENSIONS[place % 4]
        row.save()
"""


def test_a_d2l_bank_goes_from_import_through_a_passed_gate_to_a_regrade(site, new_page, sign_in):
    """The real export has three questions, so thirteen invented ones fill the sitting."""
    bank = shared("mastery/qti12/real/d2l_week01.zip")
    teacher, page, learner = site.person("teacher"), new_page(), new_page()
    sign_in(page, teacher)
    page.goto(f"{site.url}/mastery/courses/import/")
    page.locator("#id_file").set_input_files(bank)
    expect(page.get_by_role("status")).to_contain_text("3 to import, 0 skipped")
    page.get_by_role("button", name="Import").click()
    page.get_by_role("link", name="Start a class").click()
    site.python(FILL_THE_GATE, teacher=teacher.name)
    page.get_by_label("Title").fill("Calculus")
    page.get_by_label("Course").select_option(index=1)
    page.get_by_role("button", name="Create").click()
    page.get_by_label("Learners, one to a line").fill("Ada")
    page.get_by_role("button", name="Make their links").click()
    link = page.get_by_label("Invitation links").input_value().split()[-1]

    sign_in(learner, site.person("student"))
    learner.goto(link)
    learner.get_by_label("I am Ada").check()
    learner.get_by_role("button", name="Join as").click()
    press(learner, "Start a sitting")
    press(learner, "Begin")
    for done in range(16):
        expect(learner.locator("#answered")).to_have_text(f"{done} of 16 answered")
        item = learner.locator("#paper .item:visible")
        is_invented = "Which buoy" in item.inner_text()
        (item.get_by_label("amber") if is_invented else item.get_by_role("radio").nth(1)).check()
        press(learner, "Lock in this answer")
    press(learner, "Hand in")
    expect(learner.locator("#gate .badge")).to_contain_text("Open")
    expect(learner.locator("#gate .ledger li").first).to_contain_text("4 / 4")

    page.get_by_role("link", name="Calculus").click()
    page.get_by_role("link", name="Questions").click()
    page.locator("tr", has_text="If the graph below represents").get_by_role("link").first.click()
    page.get_by_role("link", name="Edit the question").click()
    answers = page.get_by_label("Answers")
    moved = answers.input_value().replace("[x]", "[ ]").replace("[ ]", "[x]", 1)
    answers.fill(moved)
    page.get_by_role("button", name="Save", exact=True).click()
    page.goto(site.url)
    page.get_by_role("link", name="Calculus").click()
    page.get_by_role("link", name="Questions").click()
    page.get_by_role("button", name="Regrade the class").click()
    expect(page.get_by_text("Marks changed: 1. Learners affected: 1.")).to_be_visible()
    expect(learner.locator("#gate .ledger li").first).to_contain_text("3 / 4")


A_FULL_RECORD = """
    from handrail.actions import perform
    from mastery.services import enrolling
    from mastery.engine import grading
    from mastery.models import Question
    from tests.mastery.school import classroom
    room = classroom(slug, teacher=slug)
    room.teacher = User.objects.get(username=teacher)
    room.save()
    room.course.teachers.add(room.teacher)
    Question.objects.filter(module__course=room.course).update(name="SECRET name")
    ada = User.objects.get(username=name)
    record = enrolling.enrol(room, ada)
    perform(ada, record, "get_current_question")
    row = record.servings.get()
    perform(ada, record, "submit_answer", answer=grading.right_response(row.item, row.seed))
    perform(ada, record, "log_coaching_note", note="SECRET note")
    perform(ada, record, "set_lesson_aim", aim="SECRET aim")
    perform(room.teacher, record, "override_gate", decision="open", reason="SECRET reason")
    perform(ada, record, "start_exam")
"""


def test_no_page_prints_a_note_a_reason_a_link_or_a_key(site, new_page, sign_in):
    teacher, ada, page, hers = (
        site.person("teacher"),
        site.person("student"),
        new_page(),
        new_page(),
    )
    site.python(A_FULL_RECORD, slug=uuid.uuid4().hex, teacher=teacher.name, name=ada.name)
    (record,) = ada.documents("mastery")

    def check(tab, private, public):
        expect(tab.locator("body")).to_contain_text(public)
        private = tab.get_by_text(private) if isinstance(private, str) else private
        expect(private.first).to_be_visible()
        tab.emulate_media(media="print")
        expect(private.locator("visible=true")).to_have_count(0)
        printed = tab.locator("body").inner_text()
        assert public in printed
        assert not [each for each in ("SECRET", "amber", "/join/") if each in printed]
        tab.emulate_media(media="screen")

    sign_in(page, teacher)
    page.goto(record.url)
    check(page, "SECRET reason", "Evidence")
    page.get_by_label("Why more time").fill("The site was down.")
    press(page, "Give more time")
    expect(page.locator("#model")).to_contain_text("The teacher gave more time.")
    sign_in(hers, ada)
    hers.goto(record.url)
    check(hers, "Which buoy", "0 of 4 answered")
    page.get_by_label("Why it is void").fill("The site was down.")
    press(page, "Void it")
    expect(hers.locator("#gate")).to_be_visible()
    press(hers, "Start practice")
    hers.locator("#practice").get_by_label("amber").check()
    press(hers, "Check my answer")
    check(hers, "amber paint", "Why tides happen")
    hers.get_by_role("link", name="Your model").click()
    check(hers, "SECRET note", "Evidence")

    page.get_by_role("link", name="Form 4").click()
    page.get_by_role("link", name="Questions").click()
    check(page, "The amber buoy", "Used in")
    page.get_by_role("link", name="People").click()
    page.get_by_label("Learners, one to a line").fill("Bo")
    page.get_by_role("button", name="Make their links").click()
    check(page, page.get_by_label("Invitation links"), "Invitations made")
