"""A site as an institution runs it: behind a TLS proxy, on machines that share only two servers."""

import json
import re
from io import BytesIO
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
import requests
from oauth2_provider.models import Application

from tests import services
from tests.lessonplan.formats.school_forms import school_form
from tests.site import Site, wait_for
from tests.support import person

HOST = "handrail.example.org"
PUBLIC = {"HANDRAIL_URL": f"https://{HOST}"}
PROXY = {"Host": HOST, "X-Forwarded-Proto": "https"}


@pytest.fixture(scope="module")
def machines(tmp_path_factory):
    """One with two web processes and no worker, and one with a worker alone."""
    with services.postgresql() as database, services.redis_server() as broker:

        def machine(options, **more):
            servers = {"DATABASE_URL": database.url, "REDIS_URL": broker.url}
            folder = tmp_path_factory.mktemp("machine")
            return Site(folder, demo=False, options=options.split(), **PUBLIC, **servers, **more)

        watched = {"HANDRAIL_LOG": "info", "HANDRAIL_METRICS_TOKEN": "scraper"}
        with (
            machine("--web 2 --quick 0 --long 0", **watched) as front,
            machine("--web 0 --long 0") as back,
        ):
            yield front, back


def through_proxy(site, method, path, headers=(), **options):
    headers = {**PROXY, **dict(headers)}
    return requests.request(
        method, site.url + path, headers=headers, allow_redirects=False, timeout=120, **options
    )


def test_an_upload_to_one_machine_is_in_the_export_that_another_makes(machines):
    front, back = machines
    code = "from tests.lessonplan import samples; result = samples.finished().document.pk"
    plan, teacher = back.python(code), back.account("teacher")
    # The session is signed on the machine that will not read it.
    csrf = "x" * 32
    browser = {
        "Cookie": f"sessionid={teacher.session()}; csrftoken={csrf}",
        "X-CSRFToken": csrf,
        "Origin": f"https://{HOST}",
    }

    def send(method, path, **options):
        return through_proxy(front, method, path, browser, **options)

    file = {"file": ("form.hwpx", school_form("values below", "hwpx"))}
    form = send("POST", "/lessonplan/forms/", files=file).headers["Location"]
    assert send("POST", form, data={"name": "Ours", "kinds": "brief"}).status_code == 302
    base = f"/api/lessonplan/{plan}"
    reply = send("POST", f"{base}/export_hwpx", json={}).json()
    if reply["status"] == "working":
        follow = f"{base}/calls/{reply['data']['call']}"
        wait_for(lambda: send("GET", follow).status_code != 202)
        reply = send("GET", follow).json()
    assert "Ours" in reply["text"]
    assert reply["data"]["url"].startswith(f"https://{HOST}/")
    download = send("GET", urlsplit(reply["data"]["url"]).path)
    assert "Contents/section0.xml" in ZipFile(BytesIO(download.content)).namelist()


def test_only_probes_may_come_without_tls(machines):
    front = machines[0]
    assert front.request("GET", "/").headers["Location"] == f"https://{HOST}/"
    assert front.request("GET", "/healthz").json()["queues"] == ["quick"]
    page = through_proxy(front, "GET", "/accounts/login/")
    assert "Secure" in page.headers["Set-Cookie"]
    assert "max-age=31536000" in page.headers["Strict-Transport-Security"]


def test_each_request_is_logged_and_counted_once_without_its_address(machines):
    front, route = machines[0], "/accounts/join/<slug:secret>/"
    answers = [through_proxy(front, "GET", "/accounts/join/hush/?q=hush") for _ in range(30)]

    def counted():
        text = front.request("GET", "/metrics", None, {"Authorization": "Bearer scraper"}).body
        return re.findall(rf'_count{{route="{route}",status="404"}} (\d+)', text.decode())

    wait_for(lambda: counted() == ["30"])
    log = front.log.read_text()
    lines = [json.loads(line) for line in log.splitlines() if route in line]
    assert {line["request"] for line in lines} == {each.headers["X-Request-Id"] for each in answers}
    assert len(lines) == 30
    assert "hush" not in log


def test_djangos_deployment_checks_find_nothing(tmp_path):
    site = Site(tmp_path, **PUBLIC, DJANGO_SETTINGS_MODULE="config.settings")
    result = site.run("check", "--deploy", "--fail-level=WARNING")
    assert result.returncode == 0, result.stderr


@pytest.mark.parametrize("named", [True, False])
@pytest.mark.parametrize(
    ("address", "status"),
    [("https://agent.example/", 200), ("http://127.0.0.1:9/", 200), ("http://agent.example/", 400)],
)
def test_an_oauth_code_travels_in_the_clear_only_on_loopback(client, db, address, status, named):
    agent = Application.objects.create(
        client_type="public", authorization_grant_type="authorization-code", redirect_uris=address
    )
    client.force_login(person("ada", "student"))
    query = {"client_id": agent.client_id, "response_type": "code"}
    query |= {"code_challenge": "c" * 43, "code_challenge_method": "S256"}
    query |= {"redirect_uri": address} if named else {}
    assert client.get("/oauth/authorize/", query).status_code == status
