import re
from datetime import timedelta

import pytest
from django.contrib import admin
from django.core.cache import cache
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from handrail.accounts import demo
from handrail.accounts.models import Invitation, User
from handrail.agents import tokens
from handrail.agents.models import Connection
from handrail.history import invitations
from tests.notebook.actions import notebook
from tests.support import at_once, person

PASSWORD = "a long walk by the river"
NEWCOMER = {"username": "newcomer", "password1": PASSWORD, "password2": PASSWORD}


@pytest.fixture(autouse=True)
def _no_earlier_attempts(site_db):
    cache.clear()


@pytest.fixture
def document():
    return notebook.create(person("ada", "student"), "Notes")


@pytest.fixture
def page(document):
    return reverse("members", args=["notebook", document.pk])


@pytest.fixture
def link(page):
    return link_in(as_("ada").post(page, {"role": "reader"}))


def as_(name, *site_roles):
    client = Client()
    client.force_login(person(name, *site_roles))
    return client


def link_in(response):
    return re.search(r"/accounts/join/[\w-]+/", response.text)[0]


def test_nobody_signs_up_uninvited(client):
    assert "by invitation" in client.post("/accounts/signup/", NEWCOMER).text
    assert not User.objects.exists()


def test_five_wrong_passwords_stop_even_the_right_one(client):
    User.objects.create_user("ada", password=PASSWORD)

    def signs_in(password):
        form = {"login": "ada", "password": password}
        return Client().post("/accounts/login/", form).status_code == 302

    assert signs_in(PASSWORD)
    assert not any(signs_in("wrong") for _ in range(5))
    assert not signs_in(PASSWORD)


def test_the_admin_site_has_no_sign_in_of_its_own(client):
    User.objects.create_superuser("root", password=PASSWORD)
    response = client.post("/admin/login/", {"username": "root", "password": PASSWORD})
    assert response.url.startswith("/accounts/login/")
    assert "_auth_user_id" not in client.session


@pytest.mark.parametrize("on", [True, False])
def test_demo_sign_in_exists_only_in_the_demo(client, settings, on):
    demo.switch_on()
    settings.DEMO = on
    buttons = re.findall(r'name="demo" value="(\w+)"', client.get("/accounts/login/").text)
    assert buttons == ["student", "adviser", "manager", "staff", "teacher", "admin"] * on
    assert client.post("/accounts/login/", {"demo": "admin"}).status_code == (302 if on else 403)


def test_the_demo_never_takes_over_a_real_account():
    person("admin")
    with pytest.raises(demo.NameTaken):
        demo.switch_on()


def test_all_that_the_demo_let_in_ends_with_it():
    boss = demo.switch_on()["admin"]
    token = tokens.issue(Connection(user=boss))
    used, unused = (invitations.issue(Invitation(created_by=boss, site_role="admin")) for _ in "12")
    newcomer = Client()
    newcomer.post(used, NEWCOMER)
    assert newcomer.get("/admin/").status_code == 200
    demo.switch_off()
    assert newcomer.get("/admin/").status_code == 302
    assert tokens.by_personal_token(token) is None
    assert Client().get(unused).status_code == 404


def test_an_admin_opens_every_model_and_a_student_none():
    boss, student = as_("boss", "admin"), as_("ada", "student")
    for model in admin.site._registry:
        url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
        page = boss.get(url, follow=True)  # A model with one row leads straight to it.
        assert page.status_code == 200
        assert page.request["PATH_INFO"].startswith(url)
        assert student.get(url).url.startswith("/admin/login/")


def test_an_admin_invites_to_a_site_role(client):
    form = {"site_role": "teacher"}
    made = as_("boss", "admin").post("/admin/accounts/invitation/add/", form, follow=True)
    client.post(link_in(made), NEWCOMER)
    assert User.objects.get(username="newcomer").roles == {"teacher"}


def test_a_link_makes_one_member_and_is_not_stored(client, document, link):
    assert link.split("/")[-2] not in str(Invitation.objects.values().get())
    assert "Join Notes" in client.get(link).text
    assert as_("ada").post(link).url == document.get_absolute_url()
    assert client.post(link, NEWCOMER).url == document.get_absolute_url()
    assert document.members.get(user__username="newcomer").role == "reader"
    assert as_("late").post(link).status_code == 404


def test_of_two_who_accept_at_once_one_joins(document, link):
    clients = [as_("bo"), as_("cy")]
    at_once(*(lambda client=client: client.post(link) for client in clients))
    assert document.members.count() == 2


def test_a_weak_password_does_not_spend_the_link(client, link):
    response = client.post(link, NEWCOMER | {"password1": "123", "password2": "123"})
    assert "too short" in response.text
    assert Invitation.objects.usable().exists()


def test_an_expired_link_is_refused(client, link):
    Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.post(link, NEWCOMER).status_code == 404


def test_a_revoked_link_is_refused(client, page, link):
    as_("ada").post(f"{page}invitations/{Invitation.objects.get().pk}/revoke/")
    assert client.post(link, NEWCOMER).status_code == 404


@pytest.mark.parametrize("route", ["", "1/remove/", "invitations/1/revoke/"])
def test_only_an_owner_manages_members(document, page, route):
    document.members.create(user=person("reader"), role="reader")
    assert as_("outsider", "admin").post(page + route).status_code == 404
    assert as_("reader").post(page + route).status_code == 403


def test_a_removed_owner_loses_the_document_and_their_links(document, page):
    second = document.members.create(user=person("bo"), role="owner")
    link = link_in(as_("bo").post(page, {"role": "owner"}))
    assert as_("bo").post(f"{page}{second.pk}/remove/").status_code == 404
    as_("ada").post(f"{page}{second.pk}/remove/")
    assert as_("bo").get(page).status_code == 404
    assert as_("bo").post(link).status_code == 404


def test_a_person_changes_their_password():
    User.objects.create_user("ada", password="old")
    ada = as_("ada")
    assert ada.get("/accounts/password/change/").status_code == 200
    ada.post("/accounts/password/change/", NEWCOMER | {"oldpassword": "old"})
    assert person("ada").check_password(PASSWORD)
