"""The first admin, and how they bring everyone else in."""

import csv
import io
from pathlib import Path

import pytest
from django.contrib.auth.models import Group
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command
from django.test import Client

from handrail.accounts import demo
from handrail.accounts.models import User
from handrail.accounts.people_table import read_people
from handrail.files import UnusableFile
from handrail.pages.accounts import first_admin
from tests.support import at_once, person

PEOPLE = (Path(__file__).parent / "people.csv").read_bytes()
USERS = "/admin/accounts/user/"
PASSWORD = "correct horse battery"


def account(name):
    return {"username": name, "password1": PASSWORD, "password2": PASSWORD}


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def preview(client, content, **more):
    return client.post(USERS + "import/", {"file": SimpleUploadedFile("p.csv", content), **more})


def act(client, action, *users):
    return client.post(USERS, {"action": action, "_selected_action": [u.pk for u in users]})


@pytest.fixture
def head(site_db):
    return signed_in(person("head", "admin"))


def test_only_the_printed_link_makes_the_admin_and_only_once(site_db, client):
    link = first_admin.link()
    welcome = client.get("/").text
    assert "no admin yet" in welcome
    assert "/accounts/setup/" not in welcome
    assert client.post(link[:-3] + "/", account("early")).status_code == 404

    racing = [lambda name=name: Client().post(link, account(name)).status_code for name in "ab"]
    assert sorted(at_once(*racing)) == [302, 404]
    assert User.objects.get().roles == {"admin"}
    assert "no admin yet" not in client.get("/").text


def test_the_admin_link_expires(site_db, client, monkeypatch):
    link = first_admin.link()
    assert client.get(link).status_code == 200
    monkeypatch.setattr(first_admin, "LINK_SECONDS", -1)
    assert client.get(link).status_code == 404


def test_a_preview_stores_nothing_and_saving_twice_is_saving_once(head):
    shown = preview(head, PEOPLE, role="student")
    assert "Zoë Müller" in shown.text
    assert User.objects.count() == 1
    for _ in range(2):
        head.post(USERS + "import/", {"people": shown.context["people"]})
    assert {user.username: set(user.roles) for user in User.objects.all()} == {
        "head": {"admin"},
        "ada": {"teacher", "manager"},
        "00417": {"student"},
        "zoe@example.org": {"staff"},
        "minjun": {"student"},
    }
    assert not User.objects.get(username="ada").has_usable_password()


def test_an_import_corrects_and_adds_but_takes_nothing_away(head):
    User.objects.filter(pk=person("Ada", "staff").pk).update(email="a@example.org", last_name="L")
    for table in (b"username,email,role\nADA,,teacher", b"email,role\nA@example.org,manager"):
        head.post(USERS + "import/", {"people": preview(head, table).context["people"]})
    ada = User.objects.exclude(username="head").get()
    assert (ada.username, ada.last_name) == ("Ada", "L")
    assert ada.roles == {"staff", "teacher", "manager"}


def test_each_faulty_row_is_named_and_left_out():
    table = "user,email,role\nok,,\nOK,,\ntwo words,,\nb,not-mail,\nc,,wizard\n,,staff\n1.2E+11,,"
    reading = read_people(table.encode(), "p.csv")
    assert [each.username for each in reading.people] == ["ok"]
    words = ["row 2 too", "no spaces", "not an email", "not a role", "neither", "rounded"]
    for row, (problem, word) in enumerate(zip(reading.problems, words, strict=True), 3):
        assert problem.where == f"p.csv, row {row}"
        assert word in problem.text
    with pytest.raises(UnusableFile, match="username or email"):
        read_people(b"name,role\nAda,staff", "p.csv")


def test_a_name_keeps_no_control_characters():
    table = b'user,name\nada,"\x1b[32mAda\n Example\x1b[0m"'
    (ada,) = read_people(table, "p.csv", encoding="utf-8").people
    assert ada.first_name == "Ada Example"


def test_only_an_admin_imports_or_erases(site_db):
    teacher, other = signed_in(person("t", "teacher")), person("other")
    erasure = teacher.post(f"{USERS}{other.pk}/delete/", {"confirmed": 1})
    for response in (preview(teacher, PEOPLE), erasure):
        assert response["Location"].startswith("/admin/login/")
    assert User.objects.filter(pk=other.pk).exists()


def test_roles_are_given_and_taken_but_an_admin_keeps_their_own(head):
    ada, me = person("ada"), User.objects.get(username="head")
    act(head, "give_admin", ada)
    assert ada.has_role("admin")
    act(head, "take_admin", ada, me)
    assert (ada.has_role("admin"), me.has_role("admin")) == (False, True)


def test_a_password_link_works_once_by_download_or_by_mail(head, client, mailoutbox):
    ada, bo = person("ada", "student"), person("bo")
    User.objects.filter(pk=ada.pk).update(email="ada@example.org")
    act(head, "email_links", ada, bo)
    assert "Not sent to bo" in head.get(USERS).text
    (row,) = csv.DictReader(io.StringIO(act(head, "download_links", ada).content.decode()))

    form = client.get(mailoutbox[0].body.split()[-1]).url
    client.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert client.get("/accounts/data/").status_code == 200
    assert User.objects.get(pk=ada.pk).check_password(PASSWORD)
    assert "no longer works" in Client().get(row["link"]).text


@pytest.mark.parametrize("kept", ["is_active", "groups"])
def test_the_only_admin_stays_an_active_admin(head, kept):
    me = User.objects.get(username="head")
    ticks = {"is_active": "on", "groups": Group.objects.get(name="admin").pk}
    url, form = f"{USERS}{me.pk}/change/", {"username": "head", kept: ticks[kept]}
    assert "only admin" in head.post(url, form).text
    assert list(User.admins()) == [me]
    other = person("other", "admin")
    head.post(url, form)
    assert list(User.admins()) == [other]


def test_printed_links_stay_closed_when_the_admin_is_lost(site_db, client):
    earlier, used = first_admin.link(), first_admin.link()
    Client().post(used, account("head"))
    User.objects.all().delete()
    codes = [client.get(link).status_code for link in (earlier, used, first_admin.link())]
    assert codes == [404, 404, 200]


def test_the_demo_has_no_admin_on_a_site_that_has_a_real_one(head, settings):
    settings.DEMO = True
    demo.switch_on()
    demo.yield_to_real_admin()
    assert list(demo.buttons()) == ["student", "adviser", "manager", "staff", "teacher"]
    assert [each.username for each in User.admins()] == ["head"]


CZECH = "username,name\njiri,Jiří Dvořák\n".encode("cp1250")


def test_a_preview_names_its_encoding_and_reads_the_file_again_in_another(head):
    shown = preview(head, CZECH, encoding="windows-1252", role="staff")
    assert "read as Western European (Windows-1252)" in shown.text
    assert "Jiøí Dvoøák" in shown.text

    def again(encoding):
        form = {"carried": shown.context["carried"], "encoding": encoding}
        return head.post(USERS + "import/", form)

    assert "choose another encoding" in again("utf-8").text
    head.post(USERS + "import/", {"people": again("windows-1250").context["people"]})
    jiri = User.objects.get(username="jiri")
    assert (jiri.first_name, jiri.roles) == ("Jiří Dvořák", {"staff"})


def test_the_command_takes_an_encoding(site_db, tmp_path):
    (path := tmp_path / "people.csv").write_bytes(CZECH)
    call_command("import_people", path, "--encoding", "windows-1250", stdout=io.StringIO())
    assert User.objects.get().first_name == "Jiří Dvořák"
