import io
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from mastery.demo import FOLDERS
from mastery.engine import grading
from mastery.formats.detect import read_questions
from mastery.models import Concept, Course, Image, Lesson, Misconception, Module, Question
from tests.mastery import school
from tests.support import person

pytestmark = pytest.mark.django_db

IMPORT = "/admin/mastery/course/import/"
QUESTIONS = "/admin/mastery/question/"
BANK = b"Capital of Peru? {=Lima ~Quito}\n\nBroken {=a ~b\n\nSix sevens? {#42}\n"
MODELS = (Course, Module, Lesson, Concept, Misconception, Question)


def signed_in(name="teacher", role="teacher"):
    client = Client()
    client.force_login(person(name, role))
    return client


@pytest.fixture
def room():
    room = school.classroom()
    room.course.teachers.add(room.teacher)
    return room


def upload(client, data=BANK, name="Quiz.txt", **fields):
    return client.post(IMPORT, {"file": SimpleUploadedFile(name, data), **fields}, follow=True)


def edit(client, row, **changes):
    url = f"/admin/mastery/{row._meta.model_name}/{row.pk}/change/"
    form = client.get(url).context["adminform"].form
    fields = {each.name: each.value() for each in form if each.value() not in (None, False)}
    return client.post(url, fields | changes, follow=True).text


def act(client, action, rows, **fields):
    chosen = {"action": action, "_selected_action": [row.pk for row in rows]}
    return client.post(QUESTIONS, chosen | fields, follow=True)


def zipped(folder):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for file in folder.rglob("*.*"):
            archive.write(file, file.relative_to(folder.parent))
    return data.getvalue()


def test_a_teacher_opens_every_page_of_their_own_course_and_none_of_anothers(room):
    mine, theirs = signed_in(), signed_in("other")
    for model in MODELS:
        url, row = f"/admin/mastery/{model._meta.model_name}/", model.objects.first()
        for page in ("", "?q=buoy", "add/", f"{row.pk}/change/"):
            assert mine.get(url + page).status_code == 200
            assert "Tides" not in theirs.get(url + page, follow=True).text
    check = f"/admin/mastery/course/{room.course.pk}/check/"
    assert "questions for 1 of its 3 sittings" in mine.get(check).text
    assert theirs.get(check).status_code == 404
    assert "buoy" not in act(theirs, "export_gift", Question.objects.all()).text
    upload(theirs, course=room.course.pk, save=1)
    assert room.course.modules.count() == 1


@pytest.mark.parametrize("role", ["student", "manager"])
def test_no_other_role_reaches_a_bank_that_names_no_teacher(role):
    course, client = school.classroom().course, signed_in("outsider", role)
    for url in (QUESTIONS, IMPORT, f"/admin/mastery/course/{course.pk}/check/"):
        assert client.get(url).status_code in (302, 403, 404)


def test_a_preview_lists_keys_and_skipped_questions_and_saves_nothing():
    page = upload(signed_in()).text
    assert "2 to import, 1 skipped" in page
    assert "Quiz.txt, line 3" in page
    assert "Lima" in page
    assert not Course.objects.exists()
    assert "Quiz.txt holds no questions" in upload(signed_in(), b"Dear all,", save=1).text


def test_an_import_is_its_uploaders_alone_and_a_second_one_mends_keys_in_place():
    client = signed_in()
    assert "2 new, 0 updated, 0 unchanged" in upload(client, save=1).text
    course = Course.objects.get(teachers__username="teacher")
    mended = upload(client, BANK.replace(b"42", b"43"), course=course.pk, save=1)
    assert "0 new, 1 updated, 1 unchanged" in mended.text
    upload(signed_in("other"), save=1)
    assert Course.objects.get(teachers__username="other").slug == "quiz-2"


def test_a_zipped_course_loads_but_never_over_another_teachers():
    data = zipped(FOLDERS[1])
    assert "It passes the bank check" in upload(signed_in(), data, "c.zip", save=1).text
    assert "Set another slug" in upload(signed_in("other"), data, "c.zip", save=1).text


def test_saving_any_type_of_question_untouched_changes_nothing(room):
    hints = {"hints": ("Two\n\nparagraphs.", "One.")}
    items = [each.model_copy(update=hints) for each in school.one_of_each_type()]
    school.practise_with(room, items)
    client, rows = signed_in(), Question.objects.filter(pool="practice")
    for row in rows:
        assert "was changed successfully" in edit(client, row)
    assert [row.item for row in rows.all()] == items


def test_a_question_is_previewed_without_being_saved_and_then_saved(room):
    client, row = signed_in(), Question.objects.first()
    changes = {"stem": "Halve $x$ = {{x}}.", "answers": "answer: numeric\r\n- [x] x/2"}
    page = edit(client, row, **changes, variables="x = 14", _preview=1)
    assert "<math" in page
    assert "<strong>Key:</strong> 7" in page
    assert Question.objects.first().item == row.item
    edit(client, row, **changes, variables="x = 14")
    assert grading.key(Question.objects.first().item, "any") == ["7"]


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"answers": "- [ ] a\n- [ ] b"}, "No option is marked as right."),
        ({"answers": "- [x] a\n- [ ] b {#one-bugle}"}, "use one of: one-bulge, spring-season"),
        ({"variables": "x = many"}, "a = 1..9"),
        ({"picture": SimpleUploadedFile("a.png", b"text")}, "Choose a PNG"),
    ],
)
def test_a_mistake_in_a_question_is_named(room, changes, fault):
    row = Question.objects.first()
    assert fault in edit(signed_in(), row, **changes)
    assert Question.objects.first().item == row.item


def test_a_lessons_preview_keeps_its_new_picture_and_anchors_must_differ(room):
    client, lesson = signed_in(), Lesson.objects.get()
    page = edit(client, lesson, picture=SimpleUploadedFile("a.gif", b"GIF89a"), _preview=1)
    assert f'<img src="{Image.objects.get()}"' in page
    assert f"]({Image.objects.get()})" in page
    assert "are named “a”" in edit(client, lesson, body="One {#a}\n\nTwo {#a}")
    assert Lesson.objects.get().body == lesson.body


def test_a_misconception_is_anchored_to_a_paragraph_of_its_own_course(room):
    client, row = signed_in(), Misconception.objects.first()
    assert "Choose a paragraph of Tides" in edit(client, row, anchor="nowhere")
    edit(client, row, anchor="bays")
    assert Misconception.objects.first().anchor == "bays"


def test_questions_are_tagged_in_bulk(room):
    client, belief = signed_in(), Misconception.objects.first()
    Question.objects.update(tagged=False)
    rows = list(Question.objects.filter(pool="practice")[:3])
    assert "Questions to tag: 3" in act(client, "tag", rows).text
    act(client, "tag", rows, confirmed=1, dimension="transfer", misconception=belief.pk)
    tagged = Question.objects.filter(tagged=True, dimension="transfer", pool="practice")
    assert [row.item.misconception for row in tagged] == [belief.slug] * 3


def test_an_export_first_names_what_the_format_cannot_hold(room):
    school.practise_with(room, school.one_of_each_type())
    client, rows = signed_in(), Question.objects.filter(pool="practice")
    assert "cannot hold: 3" in act(client, "export_gift", rows).text
    saved = act(client, "export_gift", rows, confirmed=1)
    assert len(read_questions(saved.content, "questions.gift").entries) == 4


@pytest.mark.django_db(transaction=True)
def test_a_module_that_learners_have_worked_on_is_not_deleted(room):
    school.Learner(room).answer(right=True)
    url = f"/admin/mastery/module/{Module.objects.get().pk}/delete/"
    assert "learners who have worked on it: 1" in signed_in().post(url, {"post": "yes"}).text
    assert Module.objects.exists()
