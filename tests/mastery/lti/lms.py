"""A learning platform on a local port. lti1p3platform makes and checks all of its messages."""

import json
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from html import escape
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from urllib.parse import parse_qsl, urlsplit

from jwcrypto.jwk import JWK
from lti1p3platform.ltiplatform import LTI1P3PlatformConfAbstract
from lti1p3platform.membership import Context
from lti1p3platform.message_launch import LTIAdvantageMessageLaunchAbstract
from lti1p3platform.oidc_login import OIDCLoginAbstract
from lti1p3platform.registration import Registration
from lti1p3platform.request import Request
from lti1p3platform.response import generate_next_link
from lti1p3platform.score import UpdateScoreStatus
from lti1p3platform.service_connector import AssignmentsGradesService, NamesRoleProvisioningService

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/membership#"
CLAIM = "https://purl.imsglobal.org/spec/lti/claim/"
PAGE_SIZE = 2


@cache
def key_pair(name):
    key = JWK.generate(kty="RSA", size=2048)
    return key.export_to_pem(private_key=True, password=None).decode(), key.export_to_pem().decode()


@dataclass
class Visit:
    """Someone opens an activity. `claims` go into the ID token as they are."""

    user: str
    role: str = "Learner"
    choosing: bool = False
    lifetime: int = 300
    claims: dict = field(default_factory=dict)


class Lms(LTI1P3PlatformConfAbstract):
    def init_platform_config(self, url, tool):
        self.url, self.tool = url, tool
        self.visits, self.items, self.members, self.scores = [], [], [], []
        self.outage = False
        private, public = key_pair("platform")
        self._registration = (
            Registration()
            .set_iss(url)
            .set_client_id("handrail")
            .set_deployment_id("1")
            .set_oidc_login_url(f"{tool}/lti/login")
            .set_launch_url(f"{tool}/lti/launch")
            .set_deeplink_launch_url(f"{tool}/lti/launch")
            .set_tool_key_set_url(f"{tool}/lti/jwks")
            .set_platform_private_key(private)
            .set_platform_public_key(public)
        )

    def get_registration_by_params(self, **kwargs):
        return self._registration

    @property
    def settings(self):
        """What the site's admin copies."""
        urls = {f"{name}_url": f"{self.url}/{name}" for name in ("login", "token", "keys")}
        names = {"name": "Lyceum", "issuer": self.url, "client_id": "handrail"}
        return {**names, **urls, "deployments": "1", "enabled": True}

    def start(self, visit):
        """The address at the tool to which the platform sends the browser."""
        self.visits.append(visit)
        login = _Login(None, self)
        login.set_lti_message_hint(hint=len(self.visits))
        return login.initiate_login(visit.user)

    def authenticate(self, query):
        """The form that the platform has the browser post to the tool."""
        visit = self.visits[int(query["lti_message_hint"]) - 1]
        launch = _Launch(_Request({"get_data": query}), self)
        email = f"{visit.user}@school.example"
        launch.set_user_data(visit.user, [ROLE + visit.role], visit.user.title(), email)
        launch.set_launch_context_claim("c1", context_title="Oceans 101")
        launch.set_id_token_expiration(visit.lifetime)
        launch.set_nrps(f"{self.url}/members")
        if visit.choosing:
            launch.set_dl(f"{self.url}/return", extra_data="opaque")
        else:
            item = self.items[-1] if self.items else {}
            launch.set_resource_link_claim("r1", title=item.get("title"))
            launch.set_custom_parameters_claim(item.get("custom", {}))
            launch.set_ags(f"{self.url}/items", f"{self.url}/items/1?type_id=7")
        launch.set_extra_claims(visit.claims)
        return launch.lti_launch()


class _Request(Request):
    def build_metadata(self, request):
        return request


class _Login(OIDCLoginAbstract):
    def set_lti_message_hint(self, hint):
        self._lti_message_hint = str(hint)

    def get_redirect(self, url):
        return url


class _Launch(LTIAdvantageMessageLaunchAbstract):
    def render_launch_form(self, launch_data):
        return launch_data


class _Gradebook(AssignmentsGradesService):
    find_lineitems = find_lineitem = create_lineitem = None
    update_lineitem = delete_lineitem = get_results = None

    def update_score(self, line_item_id, score):
        self.platform_config.scores.append(score)
        return UpdateScoreStatus.SUCCESS


class _Roster(NamesRoleProvisioningService):
    def get_context_by_id(self):
        return Context(id="c1", label="O101", title="Oceans 101")

    def get_member_data_page(self, page, limit):
        members = self.platform_config.members
        content = members[(page - 1) * limit : page * limit]
        return {"content": content, "has_next": page * limit < len(members)}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        lms, url = self.server.lms, urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        request = {"method": self.command, "headers": self.headers}
        if lms.outage:
            return self.reply({}, 503)
        match url.path:
            case "/keys":
                self.reply(lms.get_jwks())
            case "/token":
                self.reply(lms.get_access_token(dict(parse_qsl(body))))
            case "/items/1/scores" if query == {"type_id": "7"}:
                book = _Gradebook(_Request(request | {"json": json.loads(body)}), lms, lms.url)
                self.reply({}, book.handle_resp(book.handle_update_score, line_item_id="1").code)
            case "/members":
                page = {"page": int(query.get("page", 1)), "limit": PAGE_SIZE}
                roster = _Roster(_Request(request | {"get_data": page}), lms, f"{lms.url}/members")
                answer = roster.handle_resp(roster.handle_get_members)
                more = (answer.result or {}).pop("next", "")
                self.reply(answer.result, answer.code, Link=more and generate_next_link(more))
            case "/course":
                start = lms.start(Visit(query["user"], query["role"], "choosing" in query))
                self.reply(f'<iframe title="Tool" width=700 height=500 src="{escape(start)}">')
            case "/login":
                form = lms.authenticate(query)
                action = form.pop("launch_url")
                fields = "".join(f'<input type=hidden name={k} value="{form[k]}">' for k in form)
                submit = "<script>document.forms[0].submit()</script>"
                self.reply(f'<form method=post action="{action}">{fields}</form>{submit}')
            case "/return":
                lms.items += lms.validate_deeplinking_resp(dict(parse_qsl(body)))
                self.reply("Added to the course.")
            case _:
                self.reply({}, 404)
        return None

    do_POST = do_GET

    def reply(self, content, status=200, **headers):
        is_page = isinstance(content, str)
        self.send_response(status)
        headers["Content-Type"] = "text/html" if is_page else "application/json"
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write((content if is_page else json.dumps(content)).encode())

    def log_message(self, *args):
        pass


@contextmanager
def running(tool):
    """To a browser, 127.0.0.1 is another site than the tool's localhost."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as server:
        server.lms = Lms(url=f"http://127.0.0.1:{server.server_port}", tool=tool)
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        try:
            yield server.lms
        finally:
            server.shutdown()
