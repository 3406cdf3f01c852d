import io
import re
import zipfile
from html import unescape
from urllib.parse import urlencode

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client

from handrail.history.models import Document
from mastery.demo import FOLDERS
from mastery.engine import grading
from mastery.formats.detect import read_questions
from mastery.models import Concept, Course, Image, Lesson, Misconception, Module, Question
from tests.mastery import school
from tests.support import Agent, person

pytestmark = pytest.mark.django_db

IMPORT = "/mastery/courses/import/"
BANK = b"Capital of Peru? {=Lima ~Quito}\n\nBroken {=a ~b\n\nSix sevens? {#42}\n"
MODELS = (Module, Lesson, Concept, Misconception, Question)


def signed_in(name="teacher", role="teacher"):
    client = Client()
    client.force_login(person(name, role))
    return client


@pytest.fixture
def room():
    return school.classroom()


def upload(client, data=BANK, name="Quiz.txt", course=None, **fields):
    url = f"/mastery/courses/{course}/import/" if course else IMPORT
    return client.post(url, {"file": SimpleUploadedFile(name, data), **fields}, follow=True)


def url_of(row):
    course = row.module.course if isinstance(row, Lesson | Question) else row.course
    return f"{course.get_absolute_url()}{row._meta.model_name}/{row.pk}/"


def fields_at(client, url):
    form = client.get(url).context["form"]
    return {each.name: each.value() for each in form if each.value() not in (None, False)}


def edit(client, row, **changes):
    return client.post(url_of(row), fields_at(client, url_of(row)) | changes, follow=True).text


def chosen(page, rows, **query):
    course = rows[0].module.course.get_absolute_url()
    return f"{course}questions/{page}/?" + urlencode(
        {"question": [e.pk for e in rows], **query}, True
    )


def zipped(folder):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for file in folder.rglob("*.*"):
            archive.write(file, file.relative_to(folder.parent))
    return data.getvalue()


def test_a_teacher_opens_every_page_of_their_own_course_and_none_of_anothers(room):
    mine, theirs, base = signed_in(), signed_in("other"), room.course.get_absolute_url()
    elsewhere = school.classroom("sums", teacher="other").course.get_absolute_url()
    for model in MODELS:
        url = url_of(model.objects.order_by("pk").first())
        for page in (url, url + "delete/", f"{base}{model._meta.model_name}/new/"):
            assert [each.get(page).status_code for each in (mine, theirs)] == [200, 404]
        assert theirs.get(url.replace(base, elsewhere)).status_code == 404
    assert "questions for 1 of its 3 sittings" in mine.get(base + "check/").text
    assert upload(theirs, course=room.course.pk, save=1).status_code == 404


@pytest.mark.parametrize("role", ["student", "manager"])
def test_a_named_teacher_without_the_role_reaches_no_key(role):
    course, client = school.classroom().course, signed_in("outsider", role)
    course.teachers.add(person("outsider"))
    for url in (IMPORT, course.get_absolute_url() + "questions/", url_of(Question.objects.first())):
        assert client.get(url).status_code == 403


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
        assert "was saved" in edit(client, row)
    assert [row.item for row in rows.all()] == items


def test_a_question_is_previewed_without_being_saved_and_then_saved(room):
    client, row = signed_in(), Question.objects.first()
    changes = {"stem": "Halve $x$ = {{x}}.", "answers": "answer: numeric\r\n- [x] x/2"}
    page = edit(client, row, **changes, variables="x = 14", preview=1)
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
    page = edit(client, lesson, picture=SimpleUploadedFile("a.gif", b"GIF89a"), preview=1)
    assert f'<img src="{Image.objects.get()}"' in page
    assert f"]({Image.objects.get()})" in page
    assert "are named “a”" in edit(client, lesson, body="One {#a}\n\nTwo {#a}")
    assert Lesson.objects.get().body == lesson.body


def test_a_misconception_is_anchored_to_a_paragraph_of_its_own_course(room):
    client, row = signed_in(), Misconception.objects.first()
    assert "Select a valid choice" in edit(client, row, anchor="nowhere")
    edit(client, row, anchor="bays")
    assert Misconception.objects.first().anchor == "bays"


def test_questions_are_tagged_in_bulk(room):
    client, belief = signed_in(), Misconception.objects.first()
    Question.objects.update(tagged=False)
    rows = list(Question.objects.filter(pool="practice")[:3])
    assert "Questions to tag: 3" in client.get(chosen("tag", rows)).text
    client.post(chosen("tag", rows), {"dimension": "transfer", "misconception": belief.slug})
    tagged = Question.objects.filter(tagged=True, dimension="transfer", pool="practice")
    assert [row.item.misconception for row in tagged] == [belief.slug] * 3


def test_an_export_first_names_what_the_format_cannot_hold(room):
    school.practise_with(room, school.one_of_each_type())
    client, rows = signed_in(), Question.objects.filter(pool="practice")
    assert "cannot hold: 3" in client.get(chosen("export", rows, **{"as": "gift"})).text
    saved = client.get(chosen("export", rows, **{"as": "gift"}, confirmed=1))
    assert len(read_questions(saved.content, "questions.gift").entries) == 4


@pytest.mark.django_db(transaction=True)
def test_a_module_that_learners_have_worked_on_is_not_deleted(room):
    school.Learner(room).answer(right=True)
    url = url_of(Module.objects.get()) + "delete/"
    assert "learners who have worked on it: 1" in signed_in().post(url, {"post": "yes"}).text
    assert Module.objects.exists()


def test_a_course_is_written_from_nothing_by_hand():
    client = signed_in()
    base = client.post("/mastery/courses/new/", {"title": "Rivers"}).url
    parts = {
        "module": {"title": "Floods"},
        "lesson": {"title": "Rain", "body": "Rain fills rivers.\r\nRivers flood plains."},
        "concept": {"name": "Flooding", "anchor": "rain-2"},
        "misconception": {"name": "Only tides flood", "anchor": "rain-1"},
        "question": {"stem": "Why?", "answers": "- [x] Rain\n- [ ] Tides {#only-tides-flood}"},
    }
    for kind, fields in parts.items():
        url = f"{base}{kind}/new/"
        assert "was saved" in client.post(url, fields_at(client, url) | fields, follow=True).text
    assert Course.objects.get().paragraphs()["rain-2"][1].text == "Rivers flood plains."
    assert Question.objects.get().item.misconceptions() == {Misconception.objects.get().slug}
    for link in re.findall(r'</strong> <a href="([^"]+)"', client.get(base + "check/").text):
        assert client.get(unescape(link)).status_code == 200


def test_a_form_does_not_save_over_a_change_made_since_it_was_opened(room):
    client, lesson = signed_in(), Lesson.objects.get()
    opened = fields_at(client, url_of(lesson))
    Lesson.objects.update(title="A colleague's")
    assert "Somebody changed this" in client.post(url_of(lesson), opened).text
    assert Lesson.objects.get().title == "A colleague's"


def test_naming_a_teacher_gives_them_the_tools_and_removing_one_takes_them_away(room):
    client, url = signed_in(), room.course.get_absolute_url() + "settings/"
    other, first = (Agent(person(n, "teacher"), room.course.document) for n in ("other", "teacher"))
    person("ada", "student")
    assert "username: ada" in client.post(url, fields_at(client, url) | {"names": "ada"}).text
    client.post(url, fields_at(client, url) | {"names": "other", "title": "Seas"})
    assert [each("list_questions").http_status for each in (other, first)] == [200, 404]
    assert Course.objects.get().document.title == "Seas"


def test_notes_are_previewed_and_a_second_import_keeps_each_paragraphs_anchor(room):
    client, url = signed_in(), room.course.get_absolute_url() + "notes/"
    form = {"module": "Rivers", "text": "# Rain\n\nRain fills rivers.\n\nRivers flood plains."}
    assert "Lessons found: 1" in client.post(url, form).text
    assert Module.objects.count() == 1
    client.post(url, form | {"save": 1})
    form["text"] = form["text"].replace("Rain fills", "Clouds form first.\n\nRain fills")
    assert "It replaces" in client.post(url, form).text
    client.post(url, form | {"save": 1})
    anchors = [each.anchor for each in Lesson.objects.get(title="Rain").paragraphs()]
    assert anchors == ["rain-3", "rain-1", "rain-2"]


def test_a_course_is_deleted_only_once_no_class_takes_it(room):
    client = signed_in()
    item = {"item": f"mastery-course-{room.course.document_id}"}
    client.post("/documents/delete/", item)
    assert Course.objects.exists()
    room.delete()
    client.post("/documents/delete/", item)
    assert not Course.objects.exists()
    assert not Document.objects.exists()
