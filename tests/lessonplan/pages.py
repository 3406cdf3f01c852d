"""Using the lesson plan's pages as a signed-in teacher."""

from urllib.parse import urlsplit

from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.urls import reverse


def browser(user):
    client = Client()
    client.force_login(user)
    return client


def fetch(client, reply, key="url"):
    return client.get(urlsplit(reply.data[key]).path)


def upload(client, page, content, name="양식.hwpx"):
    return client.post(reverse(page), {"file": SimpleUploadedFile(name, content)}, follow=True)


def add_form(user, content, **answers):
    client = browser(user)
    form = upload(client, "lessonplan_forms", content).context["form"]
    answers = {"name": form.name, "kinds": ["brief"], **answers}
    assert client.post(form.get_absolute_url(), answers).status_code == 302
    return form
