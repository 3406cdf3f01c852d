"""A bank as teachers have them, with feedback and categories but no tags, coaches at once."""

from collections import Counter
from importlib import import_module
from itertools import cycle

import pytest
from django.apps import apps
from django.urls import reverse

from mastery.engine.comments import tells_the_key
from mastery.engine.questions import DIMENSIONS
from mastery.formats.detect import read_questions
from mastery.models import Classroom
from mastery.services import banks
from tests.mastery.school import Learner
from tests.mastery.views.test_classes import browser
from tests.support import Agent, decide, person

pytestmark = pytest.mark.django_db

TOPICS = {"Membranes": 17, "Enzymes": 12, "Genes": 16, "Cells": 13}
QUESTION = (
    "Where does step {n} of {topic} happen? {{=In the mitochondria#Yes. "
    "~In the nucleus#That holds the DNA. ~In the wall#No, think of mitochondria. "
    "####Respiration needs its folds.}}"
)


def load(module, topics, name="biology.gift"):
    gift = "\n\n".join(
        text
        for topic, size in topics.items()
        for text in [
            f"$CATEGORY: {topic}",
            *(QUESTION.format(n=n, topic=topic) for n in range(size)),
        ]
    )
    banks.store_questions(module, read_questions(gift.encode(), name))


@pytest.fixture
def module():
    course = banks.new_course("Biology")
    course.teachers.add(person("teacher", "teacher"))
    return banks.module_named(course, "Life")


def learner(module):
    course = module.course
    return Learner(
        Classroom.objects.create(title="A", course=course, teacher=course.teachers.get())
    )


def pick(ada, word):
    options = ada.agent.ok("get_current_question").data["options"]
    return ada.agent.ok("submit_answer", answer=[e["id"] for e in options if word in e["text"]])


def pools(module):
    counts = Counter(module.questions.values_list("pool", flat=True))
    return counts["practice"], counts["gate"], counts["exam"]


def test_feedback_that_tells_the_key_waits_until_the_tries_are_spent(module):
    load(module, TOPICS)
    ada = learner(module)
    first = pick(ada, "wall")
    assert (first.data.get("comment"), first.data["explanation"]) == (None, None)
    assert "think of" not in ada.html() + ada.agent.ok("get_current_context").text
    for said in (pick(ada, "nucleus").text, ada.html()):
        assert all(each in said for each in ("holds the DNA", "think of mito", "needs its folds"))
    assert pick(ada, "nucleus").data["comment"] == "That holds the DNA."


def test_a_topic_is_passed_off_as_neither_a_hint_nor_a_misconception(module):
    load(module, TOPICS)
    ada = learner(module)
    ada.agent.ok("get_current_question")
    assert ada.agent.ok("get_hint").data["rung"] == ada.agent.state.question.hints == 0
    miss = pick(ada, "nucleus").data
    assert (miss["misconception"], miss["topic"]["id"]) == (None, "gap:membranes")
    assert ada.route == "continue"
    assert (
        'data-tool="get_hint"'
        not in ada.html().partition('id="practice"')[2].partition("</section")[0]
    )


@pytest.mark.parametrize(
    ("gift", "text", "tells"),
    [
        ("Q? {=The Calvin cycle ~The Krebs cycle}", "Calvin found it.", True),
        ("Q? {=The Calvin cycle ~The Krebs cycle}", "That cycle burns sugar.", False),
        ("Q? {=Lima ~Quito}", "The correct answer is the other one.", True),
        ("Q? {=Lima ~Quito}", "That is not the correct answer.", False),
        ("Q? {#7:0.5}", "It comes to 7.", True),
        ("Q? {=port -> red =starboard -> green}", "Port is red.", True),
        ("Q? {=port -> red =starboard -> green}", "Think of red wine.", False),
    ],
)
def test_what_counts_as_telling_the_key(gift, text, tells):
    (entry,) = read_questions(gift.encode(), "bank.gift").entries
    assert tells_the_key(entry.question, "seed", text) == tells


def test_the_gate_goes_by_topic_and_says_so(module):
    for name, size in TOPICS.items():
        load(module, {name: size}, f"{name}.gift")
    ada = learner(module)
    assert "the gate goes by topic" in ada.html()
    result = ada.sit(connections=2).text
    assert "the gate goes by topic" in result
    assert "Enzymes: 2 of 4" in result
    assert "fell short in Enzymes" in ada.html()
    drill = ada.agent.ok("request_next_action").next[0]
    ada.agent.ok(drill.tool, **drill.arguments)
    assert "Enzymes" in ada.agent.ok("get_current_question").data["stem"]


def test_the_teacher_sets_the_share_and_no_practised_question_reaches_a_paper(module):
    load(module, TOPICS)
    author = Agent(module.course.teachers.get(), module.course.document)
    assert pools(module) == (19, 32, 7)
    said = author.ok("set_practice_share", module="life", percent=50).text
    assert "can fill 1 of its 3 sittings" in said
    assert pools(module) == (29, 19, 10)

    ada = learner(module)
    for _ in range(3):
        ada.answer(True)
    chosen = module.questions.filter(pool="gate").first()
    module.questions.filter(pk=chosen.pk).update(pool="practice")
    parts = dict(module.questions.values_list("pk", "dimension"))
    parked = author("set_practice_share", module="life", percent=1)
    assert pools(module) == (30, 18, 10)
    decide(parked)
    practised = {each.question for each in ada.agent.state.practice}
    kept = module.questions.filter(pool="practice").values_list("pk", flat=True)
    assert set(kept) == practised | {chosen.pk}
    assert dict(module.questions.values_list("pk", "dimension")) == parts


def test_a_bank_that_an_earlier_release_dealt_can_be_sorted_by_topic(module):
    load(module, TOPICS)
    for place, (row, part) in enumerate(zip(module.questions.all(), cycle(DIMENSIONS))):
        row.dimension, row.pool, row.dealt_pool = part, "gate" if place % 12 else "practice", ""
        row.save()
    import_module("mastery.migrations.0009_coach_any_bank_and_lti").mark_dealt_pools(apps, None)
    ada = learner(module)
    assert "goes by topic" not in ada.html()
    Agent(ada.room.teacher, module.course.document).ok("set_practice_share", module="life")
    assert pools(module) == (19, 32, 7)
    assert "goes by topic" in ada.html()


def test_the_check_of_a_short_gate_leads_to_its_settings_and_counts_by_no_dimension(module):
    load(module, TOPICS)
    teacher, url = module.course.teachers.get(), reverse("mastery:check", args=[module.course_id])
    page = browser(teacher).get(url).text
    assert "Start a class, and set its gate" in page
    assert "<td>32</td>" in page
    room = Classroom.objects.create(title="Biology 1", course=module.course, teacher=teacher)
    assert f"{room.get_absolute_url()}modules/#gate-settings" in browser(teacher).get(url).text


def test_hints_come_before_dimensions_and_the_card_shows_what_is_accepted(module):
    load(module, TOPICS)
    teacher, course = module.course.teachers.get(), module.course
    agent = Agent(teacher, course.document)
    steps = agent.ok("check_bank").data["steps"]
    order = [each["rule"] for each in steps]
    assert order.index("no_hint") < order.index("untagged") < order.index("too_few_items")
    agent.ok("draft_question", **steps[order.index("no_hint")]["arguments"], hints=["Think ATP."])
    Agent(teacher, course.document, page=True)("accept_drafts", drafts=[course.drafts.get().pk])
    assert "Think ATP." in browser(teacher).get(course.get_absolute_url()).text


def test_feedback_that_gives_the_key_in_other_words_gets_through_as_the_docs_say(module):
    load(module, {"Cells": 1})
    question = module.questions.get().item
    assert tells_the_key(question, "seed", "No, think of mitochondria.")
    assert not tells_the_key(question, "seed", "No, think of the powerhouse.")
