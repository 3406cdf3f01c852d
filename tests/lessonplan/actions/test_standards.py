"""Importing standards, finding them however they are typed, and seeing which are covered."""

import io
import unicodedata

import pytest
from django.core.management import call_command
from django.test import Client
from django.urls import reverse

from handrail.files import UnusableFile
from lessonplan.engine.standards import key, split_code
from lessonplan.formats.standards import read_standards
from lessonplan.models import Standard
from lessonplan.services import standards
from tests.lessonplan.editors import bare_editors, demo_editors
from tests.support import person, rules, shared

pytestmark = pytest.mark.django_db


def load(path):
    call_command("import_standards", path, stdout=io.StringIO())


def codes(*terms):
    return [each.code for each in standards.search(*terms).standards]


def test_it_finds_a_standard_however_it_is_typed():
    demo_editors()
    ways = {
        "4과10-02": [
            "[4과10-02]",
            "4과 10-02",
            "4과10–2",
            "4과1002",
            "【４과１０－０２】",
            "얼음 증발",
        ],
        "12미적Ⅰ-01-01": ["12미적I-01-01", "12미적1-01-01", "12 미적 i 01 01", "미적분I 극한"],
        "4국01-01": ["듣기⋅말하기", "듣기ㆍ말하기", "듣기 말하기", "듣기･말하기", "중요한내용"],
        "9수01-01": ["9수01", "중1 수학", unicodedata.normalize("NFD", "소인수분해")],
    }
    for code, typed in ways.items():
        assert {way: codes(way) for way in typed} == {way: [code] for way in typed}
    assert codes("", "수학", "중2") == ["9수01-01"]
    assert codes("", "과학", "6학년") == []


def test_an_unknown_code_is_not_in_our_list_and_can_still_be_used():
    editors = bare_editors()
    assert "not in our list" in editors.agent.ok("search_standards", query="4과99-01").text
    reply = editors.agent.ok("update_section", section="standards", lines=["[4과99-01] 우리 문장"])
    assert "not in our list, and was kept as given" in reply.text
    assert editors.lines("standards")[0].values == {"code": "4과99-01", "text": "우리 문장"}


def test_a_plan_keeps_its_text_when_the_list_changes():
    editors = bare_editors()
    Standard.objects.update(text="다른 문장")
    assert editors.texts("standards")[0].startswith("물이 얼 때")


def test_it_shows_what_a_teachers_plans_cover():
    editors = demo_editors()
    for covered, expected in [(True, ["4과10-02"]), (False, ["4과10-01", "4과10-03"])]:
        found = editors.agent.ok("search_standards", subject="과학", covered=covered).data[
            "standards"
        ]
        assert [each["code"] for each in found] == expected
    assert "1 of 3 covered" in editors.page.client.get("/lessonplan/coverage/").text


def test_the_national_list_loads_twice_over_and_every_code_finds_its_row():
    for _ in range(2):
        load(shared("lessonplan/standards"))
    rows = list(Standard.objects.all())
    assert len(rows) == 3250
    assert sum(row.doubtful for row in rows) == 249
    for row in rows:
        typed = row.code.replace("Ⅱ", "II").replace("Ⅰ", "I")
        assert key(split_code(f"[{typed}] 문장")[0]) == row.code_key
    assert len({row.code_key for row in rows}) == len({row.code for row in rows})


def test_a_code_of_two_courses_is_asked_about_and_a_doubtful_text_is_warned_of(tmp_path):
    (tmp_path / "own.csv").write_text(
        "code,course,text,check\n12심독01-01,심화 독일어,가,review\n12심독01-01,영어 독해,나,\n"
    )
    editors = bare_editors()
    load(tmp_path)
    asked = editors.agent("update_section", section="standards", lines=["12심독01-01"])
    assert rules(asked) == ["which_standard"]
    reply = editors.agent.ok(
        "update_section", section="standards", lines=["12심독01-01 심화 독일어"]
    )
    assert editors.texts("standards") == ["가"]
    assert "may be damaged" in reply.text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "cp949", "utf-16"])
def test_it_reads_a_schools_own_table_with_codes_inside_the_text(encoding):
    table = "우리 학교 성취기준\n\n교과\t성취기준\n생태\t[생태-1] 텃밭을 가꾼다.\n"
    [row] = read_standards(table.encode(encoding), "own.tsv", "학교").standards
    assert (row.code, row.text, row.course) == ("생태-1", "텃밭을 가꾼다.", "생태")


def test_a_faulty_table_is_refused_with_every_fault():
    table = "code,text\n4과01-01,가\n4과01-01,나\n,다\n4과01-02,\n"
    with pytest.raises(UnusableFile, match=r"(?s)another text in row 2.*no code.*has no text"):
        read_standards(table.encode(), "own.csv", "2022")


def test_the_command_reads_the_encoding_that_it_is_given_and_names_it(tmp_path):
    (path := tmp_path / "own.csv").write_bytes("code,text\nA-1,물\n".encode("johab"))
    call_command("import_standards", path, encoding="johab", stdout=(out := io.StringIO()))
    assert "own.csv was read as johab" in out.getvalue()
    assert Standard.objects.get().text == "물"


@pytest.mark.parametrize(
    ("code", "added"),
    [("[4과10-02]", []), ("4과 10-02", []), ("[ ]", []), ("[4과10-09]", ["4과10-09"])],
)
def test_admin_takes_a_code_in_brackets_and_explains_one_that_is_there(code, added):
    bare_editors()
    admin, browser = person("admin"), Client()
    admin.is_staff = admin.is_superuser = True
    admin.save()
    browser.force_login(admin)
    form = {"code": code, "text": "새 문장", "course": "과학", "edition": "2022"}
    response = browser.post(reverse("admin:lessonplan_standard_add"), form)
    assert [row.code for row in Standard.objects.filter(text="새 문장")] == added
    assert added or "code" in response.context["adminform"].form.errors
