"""Lists, tables, turns and pictures, as they are written, shown and kept."""

import base64
import json
from io import BytesIO
from random import Random

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.urls import reverse
from lxml import html
from PIL import Image

from handrail.files import UnusableFile
from handrail.history.models import Document
from handrail.personal.erasing import erase
from handrail.personal.exporting import export
from lessonplan.engine.record import Turn
from lessonplan.engine.sections import pictures_in
from lessonplan.events import LineAdded
from lessonplan.formats.builtin_form import blocks_of
from lessonplan.formats.hwpx_writer import write_hwpx
from lessonplan.formats.layout import Text
from lessonplan.formats.pictures import key_of
from lessonplan.models import Picture
from lessonplan.services import pictures as stored_pictures
from lessonplan.state import PlanState
from tests.lessonplan.editors import bare_editors, teacher
from tests.lessonplan.formats.plans import SURVEY, open_class, picture, water
from tests.lessonplan.pages import browser, upload

pytestmark = pytest.mark.django_db


@pytest.fixture
def editors():
    return bare_editors()


def owner(editors):
    return editors.document.members.get().user


def send(editors, content):
    address = reverse("lessonplan_add_picture", args=[editors.document.pk])
    return browser(owner(editors)).post(address, {"file": SimpleUploadedFile("a.png", content)})


def page(editors):
    return html.fromstring(browser(owner(editors)).get(editors.document.get_absolute_url()).text)


def test_an_agents_table_is_one_line_that_is_drawn_reviewed_and_locked_whole(editors):
    editors.agent("update_section", section="intent", lines=SURVEY.split("\n"))
    editors.page("update_section", section="intent", lines=["| <b> | 1 | 2 |"], append=True)
    editors.agent("update_section", section="intent", lines=["| c | 3 | 4 |"], append=True)
    (table,) = page(editors).xpath("//*[@id='lines-intent']//*[contains(@class, 'pending')]//table")
    assert [row[0].text for row in table.iter("tr")] == ["문항", "실험을 좋아한다", "<b>", "c"]
    editors.review(keep=False)
    assert editors.texts("intent") == [f"{SURVEY}\n| <b> | 1 | 2 |"]
    editors.page("lock_section", section="intent")
    more = editors.agent("update_section", section="intent", lines=["| d |"], append=True)
    assert more.status == "refused"


def test_a_line_with_its_own_number_gets_no_bullet_and_is_nested(editors):
    editors.page("update_section", section="materials", lines=["1. 모둠", "가. 컵", "①자", "얼음"])
    lines = page(editors).xpath("//*[@id='lines-materials']/li/div[1]")
    assert ["bulleted" in line.classes for line in lines] == [False, False, False, True]
    assert lines[1].find_class("depth-1")[0].text_content() == "가. 컵"


def test_text_that_was_stored_before_markdown_prints_as_it_was_typed(editors):
    typed = [
        "* 별",
        "  - 빼기",
        "| a | b |",
        "| c | d |",
        "---",
        "\\- 하나",
        "![](picture:" + "0" * 16 + ")",
    ]
    state, cell = PlanState(kind="detailed"), editors.lines("standards")[0].cells["text"]
    for id, text in enumerate(typed, 1):
        stored = {
            "section": "learners",
            "line": id,
            "values": {"text": text},
            "mark": {"by": "hand"},
        }
        LineAdded.model_validate(stored).apply(state, cell)
    assert blocks_of(state.record())[2 : 2 + len(typed)] == [Text(text) for text in typed]


def test_each_turn_has_its_own_boxes_and_only_an_edit_of_the_same_turn_conflicts(editors):
    editors.page("add_activity", stage="closing", content="묻기\n---\n또 묻기", students="답")
    id = editors.lines("activities")[-1].id

    def write(field, turn, text, base):
        editors.page("write_field", line=id, field=field, turn=turn, text=text, base=base)
        return editors.lines("activities")[-1].cells[field]

    write("students", 2, "끝 답", "")
    write("content", 0, "먼저 묻기", "묻기")
    assert not write("content", 1, "다시\n---", "또 묻기").rivals
    assert editors.agent.state.record().activities[-1].turns == [
        Turn("먼저 묻기", "답"),
        Turn("다시\n\\---", ""),
        Turn("", "끝 답"),
    ]
    assert page(editors).get_element_by_id(f"box-{id}-students-2-text").text.strip() == "끝 답"
    assert write("content", 0, "늦은 글", "묻기").rivals


def test_a_picture_is_shown_copied_exported_and_deleted_with_its_plan(editors):
    line = send(editors, picture()).json()["line"]
    send(editors, picture("red"))
    editors.page("update_section", section="intent", lines=[line])
    shown = Picture.objects.earliest("pk")
    (source,) = page(editors).xpath("//*[@id='lines-intent']//img/@src")
    assert browser(owner(editors)).get(source).content == bytes(shown.content)
    assert browser(teacher("other")).get(source).status_code == 404

    rows = json.loads(export(owner(editors)))["tables"]["lessonplan.Picture"]
    assert base64.b64encode(shown.content).decode() in json.dumps(rows)
    copy = editors.page("copy_lesson_plan").data["id"]
    Document.objects.filter(pk=editors.document.pk).delete()
    assert list(Picture.objects.values_list("document", "key")) == [(copy, shown.key)]


@pytest.mark.parametrize("address", ["picture:0123456789abcdef", "cat.png"])
def test_an_agent_can_show_only_the_plans_own_pictures(editors, address):
    reply = editors.agent("update_section", section="intent", lines=["글", f"![]({address})"])
    assert "not one of this plan's" in reply.text
    assert editors.texts("intent") == []


def test_a_damaged_picture_is_refused_in_the_teachers_language(editors):
    user = owner(editors)
    user.language = "ko"
    user.save()
    response = send(editors, picture()[:300])
    assert (response.status_code, Picture.objects.count()) == (422, 0)
    assert "손상" in response.json()["problem"]


def test_importing_keeps_the_pictures():
    plan, pictures = open_class()
    upload(browser(teacher()), "lessonplan_import", write_hwpx(plan, pictures))
    assert set(Picture.objects.values_list("key", flat=True)) == set(pictures_in(plan))


def test_a_plan_with_all_the_pictures_that_it_may_keep_can_be_imported(editors):
    noise, kept = Random(0), {}
    with pytest.raises(UnusableFile, match="20 MB of pictures"):  # noqa: PT012
        while True:
            image = Image.frombytes("RGB", (700, 700), noise.randbytes(700 * 700 * 3))
            image.save(file := BytesIO(), "JPEG", quality=95)
            stored_pictures.store(
                editors.document, new := {key_of(file.getvalue()): file.getvalue()}
            )
            kept |= new
    lines = [f"![](picture:{key})" for key in kept]
    other = teacher("other")
    upload(browser(other), "lessonplan_import", write_hwpx(water(intent=lines * 2), kept))
    assert stored_pictures.keys_of(other.memberships.get().document) == set(kept)


def test_erasing_a_teacher_deletes_their_pictures_and_no_others(editors):
    send(editors, picture())
    plan, pictures = open_class()
    upload(browser(other := teacher("other")), "lessonplan_import", write_hwpx(plan, pictures))
    assert Picture.objects.count() == 3
    erase([other])
    assert [row.document for row in Picture.objects.all()] == [editors.document]


@pytest.mark.django_db(transaction=True)
def test_a_restored_backup_has_the_pictures(editors, tmp_path, settings):
    settings.DATA_DIR = tmp_path / "data"
    send(editors, picture())
    before = list(Picture.objects.values())
    call_command("backup", str(tmp_path / "site.backup"))
    Picture.objects.get().delete()
    call_command("restore", str(tmp_path / "site.backup"), "--replace")
    assert list(Picture.objects.values()) == before
