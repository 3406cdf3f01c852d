import json
from io import StringIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command

from handrail.accounts.models import User
from planner.models import Advisee
from planner.services import assigning
from tests.support import person

URL = "/admin/planner/advisee/import/"


@pytest.fixture
def people(db):
    found = {name: person(name, "student") for name in ("s1", "s2", "s3")}
    found |= {name: person(name, "adviser") for name in ("old", "new")}
    User.objects.filter(username="s2").update(email="Two@example.org")
    assigning.assign({found[name].pk: [found["old"].pk] for name in ("s1", "s2", "s3")})
    return found


def stored():
    return sorted(Advisee.objects.values_list("student__username", "adviser__username"))


def test_the_preview_saves_nothing_and_saving_changes_only_the_students_named(people, client):
    client.force_login(person("registrar", "admin"))
    before = stored()
    table = "Student;Student email;Advisor\nAda;S1;new\nBo;two@example.org;old, new\n"
    preview = client.post(URL, {"file": SimpleUploadedFile("a.csv", table.encode("utf-16"))})
    assert (preview.context["changed"], stored()) == (2, before)
    client.post(URL, {"changes": preview.context["changes"]})
    assert stored() == [("s1", "new"), ("s2", "new"), ("s2", "old"), ("s3", "old")]
    assert people["new"].memberships.get().role == "caseload"


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        ("s1,nobody", "No active account"),
        ("s1,s3", "does not have the role Adviser"),
        ("s1,", "names no adviser"),
        ("s1,s1", "their own adviser"),
    ],
)
def test_a_student_with_a_faulty_row_keeps_their_advisers(people, tmp_path, row, problem):
    (file := tmp_path / "a.csv").write_text(f"student,adviser\ns1,new\n{row}\ns2,new\n")
    call_command("import_caseloads", file, json=True, stdout=(out := StringIO()))
    assert problem in json.loads(out.getvalue())["problems"][0]["text"]
    assert stored() == [("s1", "old"), ("s2", "new"), ("s3", "old")]


def test_a_file_with_no_usable_row_is_refused(people, tmp_path):
    (file := tmp_path / "a.csv").write_text("student,adviser\nAda Example,new\n")
    with pytest.raises(CommandError, match=r"row 2.*Ada Example"):
        call_command("import_caseloads", file)
