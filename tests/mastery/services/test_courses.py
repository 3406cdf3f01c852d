"""Importing a course's folder again keeps what was edited on the site."""

import io
import zipfile

import pytest

from mastery.formats.folder import read_course
from mastery.models import Concept, Course, Lesson, Misconception, Module
from mastery.services.courses import store_course
from tests.mastery.views.test_authoring import signed_in, upload, url_of

pytestmark = pytest.mark.django_db

FOLDER = {
    "course.md": "---\nexam_size: 8\n---\n# Tides",
    "1-moon/module.md": "---\nsittings: 2\n---\n# The Moon",
    "1-moon/1-pull.md": "# Pull\n\nThe Moon pulls. {#pull}\n\nWater follows.",
    "1-moon/concepts.md": "## Gravity {#gravity}\nsee: pull\n### One bulge {#one}\nThere are two.",
}
EDITS = [
    (Course, "exam_size", 5, ("size: 8", "size: 9"), 9),
    (Course, "exam_minutes", 30, ("size: 8", "size: 8\nexam_minutes: 20"), 20),
    (Module, "sittings", 4, ("sittings: 2", "sittings: 1"), 1),
    (Lesson, "body", "Mine. {#pull}", ("\n\nWater follows.", ""), "The Moon pulls. {#pull}"),
    (Concept, "name", "Attraction", ("Gravity", "Gravitation"), "Gravitation"),
    (Misconception, "contrast", "Count them.", ("There are two.", "Two."), "Two."),
]


def folder(change=("", "")):
    return {name: text.replace(*change).encode() for name, text in FOLDER.items()}


def load(change=("", ""), **options):
    result = store_course(read_course(folder(change)), **options)[1]
    return [each.kind for each in result.changes]


def value(model, name):
    return getattr(model.objects.get(), name)


def save_by_hand(client, **changes):
    lesson = Lesson.objects.get()
    form = {"module": lesson.module_id, "title": lesson.title, "position": 1}
    form |= {"body": lesson.body.replace("\n", "\r\n"), **changes}
    assert client.post(url_of(lesson), form).status_code == 302


@pytest.mark.parametrize(("model", "name", "edit", "change", "theirs"), EDITS)
def test_an_edit_is_kept_and_a_clash_is_named_until_the_file_wins(
    model, name, edit, change, theirs
):
    assert load() == load() == []
    model.objects.update(**{name: edit})
    assert "clash" not in load()
    assert load(change) == load(change) == ["clash"]
    assert value(model, name) == edit
    assert load(change, overwrite=True) == ["updated"]
    assert (value(model, name), load(change)) == (theirs, [])


def test_a_lesson_renamed_by_hand_takes_the_files_new_text():
    client = signed_in()
    load()
    Course.objects.get().teachers.add(client.session["_auth_user_id"])
    save_by_hand(client, title="Tug")
    assert load(("follows", "rises")) == ["kept", "updated"]
    assert value(Lesson, "title") == "Tug"
    assert value(Lesson, "body").endswith("Water rises.")


def test_with_no_record_of_the_last_import_the_log_tells_what_was_edited():
    client = signed_in()
    load()
    Course.objects.get().teachers.add(client.session["_auth_user_id"])
    save_by_hand(client, body="Mine. {#pull}")
    for model in (Lesson, Module):
        model.objects.update(imported=None)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, text in folder(("sittings: 2", "sittings: 1")).items():
            archive.writestr(name, text)
    assert "Text: “Mine. {#pull}” here" in upload(client, data.getvalue(), "tides.zip").text
    assert "here: 1 (Lesson “Pull”)" in upload(client, data.getvalue(), "tides.zip", save=1).text
    assert (value(Lesson, "body"), value(Module, "sittings")) == ("Mine. {#pull}", 1)
