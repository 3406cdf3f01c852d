import io
import json

import pytest
from django.core.management import call_command
from django.utils import translation

from mastery.engine import grading, presentation, rekeying
from mastery.formats.detect import read_questions
from mastery.models import Course, Module, Question
from mastery.services import banks
from tests.mastery.views.test_authoring import edit, signed_in, upload

pytestmark = pytest.mark.django_db

PERU = "What is the capital of Peru? {~Limma =Quito ~La Paz ~Bogota}"
OTHERS = "\n\nSix sevens? {#42}\n\nIce floats on water. {T}\n"
KEY_MOVED = "- [x] Limma\n- [ ] Quito\n- [ ] La Paz\n- [ ] Bogota"


class Teacher:
    def __init__(self):
        self.client = signed_in()
        self.sends(PERU)
        self.row = Question.objects.first()

    def sends(self, text, name="bank.gift", others=OTHERS, save=True, **fields):
        fields |= {"save": 1} if save else {}
        return upload(self.client, (text + others).encode(), name, **fields).text

    def edits(self, **changes):
        assert "was saved" in edit(self.client, self.row, **changes)

    @property
    def item(self):
        return Question.objects.get(pk=self.row.pk).item


@pytest.fixture
def teacher():
    return Teacher()


def test_the_same_file_again_keeps_a_key_that_was_fixed_in_admin(teacher):
    teacher.edits(answers=KEY_MOVED)
    assert "Key: “Limma” here, “Quito” in the file." in teacher.sends(PERU, save=False)
    assert "0 new, 0 updated, 3 unchanged" in teacher.sends(PERU)
    assert grading.key(teacher.item) == ["Limma"]


def test_a_key_fixed_in_admin_and_an_option_mended_in_the_file_are_both_kept(teacher):
    teacher.edits(answers=KEY_MOVED)
    teacher.sends(PERU.replace("Limma", "Lima"))
    assert (grading.key(teacher.item), Question.objects.count()) == (["Lima"], 3)


def test_a_clash_is_named_until_the_teacher_lets_the_file_win(teacher):
    teacher.edits(answers=KEY_MOVED)
    other = PERU.replace("=Quito ~La", "~Quito =La")
    assert "left as they are here: 1" in teacher.sends(other)
    assert grading.key(teacher.item) == ["Limma"]
    assert "Key: “Limma” here, “La Paz” in the file." in teacher.sends(other, save=False)
    teacher.sends(other, overwrite="on")
    assert grading.key(teacher.item) == ["La Paz"]


def test_an_answer_is_regraded_after_an_import_mends_its_option_and_moves_the_key(teacher):
    served, mended = teacher.item, PERU.replace("~Limma =", "=Lima ~")
    preview = teacher.sends(mended, save=False)
    assert "Key: “Quito” becomes “Lima”. Option: “Limma” becomes “Lima”." in preview
    assert teacher.item == served
    teacher.sends(mended)
    today = rekeying.rekeyed(served, teacher.item, "s")
    assert grading.grade(today, "s", [presentation.option_id("s", "Limma")]).right


@pytest.mark.parametrize("name", ["bank.gift", "bank (1).gift", "final version.txt"])
@pytest.mark.parametrize(
    "text",
    [
        PERU.replace("capital", "capitol"),
        PERU.replace("What is the capital of Peru", "Which city is the capital of Peru"),
        PERU.replace("Bogota", "Santiago"),
        f"::Peru:: {PERU}",
    ],
)
def test_an_edited_question_stays_itself_whatever_the_file_is_called(teacher, name, text):
    page = teacher.sends(text, name, course=Course.objects.get().pk)
    assert "0 new, 1 updated, 2 unchanged" in page
    assert Module.objects.count() == 1
    assert teacher.item.stem == read_questions(text.encode(), name).entries[0].question.stem


def test_a_second_download_of_the_file_finds_its_course(teacher):
    assert "0 new, 0 updated, 3 unchanged" in teacher.sends(PERU, "bank (1).gift")
    assert Course.objects.count() == 1


@pytest.mark.parametrize(
    "text",
    [
        "What is the capital of Bolivia? {~Limma ~Quito =La Paz ~Bogota}",
        "Six eights? {#48}",
        "Oil floats on water. {T}",
        "Dry ice floats on water. {T}",
    ],
)
def test_a_similar_question_from_another_file_overwrites_nothing(teacher, text):
    place = {"course": Course.objects.get().pk, "module": "bank"}
    assert "1 new, 0 updated" in teacher.sends(text, "more.gift", others="", **place)


def test_a_question_that_left_the_file_is_named_and_kept(teacher):
    replaced = "What is the capital of Bolivia? {~Limma ~Quito =La Paz ~Bogota}"
    page = teacher.sends(replaced, save=False)
    assert "1 new, 0 updated, 2 unchanged" in page
    assert "capital of Peru?:</strong> It is no longer in the file" in page


def test_a_question_that_was_reworded_and_moved_in_admin_is_still_found(teacher):
    elsewhere = banks.module_named(Course.objects.get(), "Elsewhere")
    teacher.edits(stem="Name the seat of government.", module=elsewhere.pk, pool="exam")
    assert "0 new, 0 updated, 3 unchanged" in teacher.sends(PERU)
    assert elsewhere.questions.get(pool="exam").item.stem == "Name the seat of government."


def test_with_no_record_of_the_last_import_an_edit_in_admin_is_not_reverted(teacher):
    teacher.edits(answers=KEY_MOVED)
    Question.objects.update(imported=None)
    page = teacher.sends(PERU, others=OTHERS.replace("42", "43"))
    assert "0 new, 1 updated, 2 unchanged" in page
    assert grading.key(teacher.item) == ["Limma"]


def test_the_command_compares_without_saving(teacher, tmp_path):
    path, out = tmp_path / "bank (2).gift", io.StringIO()
    path.write_text(PERU + OTHERS.replace("42", "43"))
    call_command("import_questions", path, "--compare", "--json", stdout=out)
    [change] = json.loads(out.getvalue())["changes"]
    assert (change["kind"], change["text"]) == ("updated", "Key: “42” becomes “43”.")
    assert grading.key(Question.objects.all()[1].item) == ["42"]


def test_the_preview_names_the_encoding_and_takes_another():
    data = "Město? {=Plzeň ~Řím}".encode("windows-1250")
    page = upload(signed_in(), data, encoding="windows-1250").text
    assert "Encoding: windows-1250" in page
    assert "Plzeň" in page
    assert "is not valid utf-8" in upload(signed_in(), data, encoding="utf-8").text


def test_the_preview_is_in_the_teachers_language(teacher, settings):
    teacher.client.cookies[settings.LANGUAGE_COOKIE_NAME] = "ko"
    with translation.override("en"):  # A request leaves its language active.
        page = teacher.sends(PERU.replace("~Limma =", "=Limma ~") + "\n\nDiscuss. {}", save=False)
    assert "정답: “Quito” → “Limma”." in page
    assert "서술형 문항이라" in page


def test_both_commands_take_an_encoding(tmp_path):
    (tmp_path / "one").mkdir()
    (tmp_path / "course.md").write_text("# Města", "iso-8859-2")
    file = tmp_path / "one" / "questions.gift"
    file.write_text("Město? {=Šumperk ~Řím}", "iso-8859-2")
    call_command("import_course", tmp_path, encoding="iso-8859-2", stdout=io.StringIO())
    call_command("import_questions", file, encoding="iso-8859-2", stdout=io.StringIO())
    assert [grading.key(row.item) for row in Question.objects.all()] == [["Šumperk"]] * 2
    assert Course.objects.filter(title="Města").exists()
