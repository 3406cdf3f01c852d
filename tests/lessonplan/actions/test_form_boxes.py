"""Filling the boxes that only the school's form has, and the contract that asks for them."""

import re

import pytest

from lessonplan.formats.forms.fill import fill
from lessonplan.models import Contract, SchoolForm
from tests.lessonplan import samples
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.school_forms import build
from tests.lessonplan.pages import add_form, browser
from tests.support import Agent

FORM = ["#수업 지원 |", "|", "단계 | 교수·학습 활동\n|"]


@pytest.fixture
def agent(db):
    sample = samples.finished()
    add_form(sample.user, build(FORM))
    return Agent(sample.user, sample.document)


def test_the_contract_asks_for_a_box_and_the_reply_says_how_to_fill_it(agent):
    Contract.editable().conditions.create(needs="form_boxes", box="수업지원")
    (step,) = agent("export_hwpx").next
    assert step.tool == "fill_form_box"
    assert not agent.ok(step.tool, **step.arguments, text="| 가 | 나 |\n|---|---|\n| | |").data[
        "ready"
    ]
    assert agent.ok(step.tool, **step.arguments, text="실무사 1명").data["ready"]
    (line,) = agent.state.lines("form_boxes")
    assert (line.values, line.pending) == ({"label": "수업 지원", "content": "실무사 1명"}, True)


def test_a_reading_and_a_refusal_name_the_forms_boxes(agent):
    assert "수업 지원" in agent.ok("read_lesson_plan", section="form_boxes").text
    assert "수업 지원" in agent("fill_form_box", box="없는 칸", text="글").text
    assert agent.state.lines("form_boxes") == []


def test_a_box_with_no_label_can_be_pointed_at_named_and_filled(agent):
    client, form = browser(agent.user), SchoolForm.objects.get()
    url = form.get_absolute_url()
    (address,) = re.findall(
        r'value="(\d+)" aria-label="[^"]*" title[^>]*>\+</button><div[^>]*><br>',
        client.get(url).text,
    )
    for _press in range(2):
        client.post(url, {"name": "양식", "point": address})
    client.post(url, {"name": "양식", "kinds": ["brief"], "name-1": "협의 내용"})
    agent.ok("fill_form_box", box="협의 내용", text="목요일에 모인다")
    form.refresh_from_db()
    assert [box.name for box in form.mapping.own_boxes] == ["수업 지원", "협의 내용"]
    content = fill(bytes(form.content), form.mapping, agent.state.record()).content
    assert inside.texts(content)[1] == {(0, 0): "목요일에 모인다"}


def test_a_form_of_several_lessons_that_was_stored_earlier_is_not_exported_into(agent):
    form = SchoolForm.objects.get()
    mapping = form.mapping
    mapping.places[0].guess = "topic"
    mapping.places *= 2
    SchoolForm.objects.update(stored_mapping=mapping.model_dump_json())
    assert agent("export_hwpx").data["faults"][0]["rule"] == "form"
