"""Who gets in at each route. A route that is in the URL list and not here fails the tests."""

import re
from dataclasses import dataclass

from django.contrib import admin
from django.urls import URLResolver, get_resolver

from handrail.actions import workbenches
from tests.access.world import SITE_ROLES

SIGNED_IN = set(SITE_ROLES)
EVERYONE = SIGNED_IN | {"anonymous"}
TEACHERS = {"teacher", "stranger"}
ADMIN_SITE = {"admin"}
MEMBERS = {
    "planner": {"student": "owner", "adviser": "adviser", "reader": "reader"},
    "rota": {"manager": "manager", "staff": "staff"},
    "mastery": {"teacher": "teacher", "student": "learner"},
    "lessonplan": {
        "teacher": "owner",
        "adviser": "commenter",
        "reader": "reader",
        "copier": "copier",
    },
}
PLAN, ROTA, RECORD, LESSON = map(set, MEMBERS.values())
OWNERS = {app: {next(iter(members))} for app, members in MEMBERS.items()}
CONSENT = "?client_id={client}&response_type=code&code_challenge_method=S256&code_challenge="


@dataclass(frozen=True)
class Visit:
    """`path` has the world's names in braces."""

    path: str
    allowed: set
    at_most: bool = False
    """Some of those allowed may be turned away too."""


def _each_app(path, allowed):
    return {f"/{app}/{{{app}}}/{path}": set(allowed[app]) for app in MEMBERS}


def _same(allowed, *paths):
    return dict.fromkeys(paths, allowed)


# By address. Each is resolved, to find the route that it stands for.
PAGES = {
    **_same(EVERYONE, "/", "/healthz", "/api/openapi.json", "/accounts/language/"),
    **_same(EVERYONE, "/accounts/login/", "/accounts/logout/", "/accounts/signup/"),
    **_same(EVERYONE, "/accounts/inactive/", "/oauth/register/"),
    **_same(EVERYONE, "/oauth/token/", "/oauth/revoke/"),
    **_same(
        EVERYONE,
        "/.well-known/oauth-authorization-server",
        "/.well-known/oauth-authorization-server/mcp",
        "/.well-known/oauth-protected-resource",
        "/.well-known/oauth-protected-resource/mcp",
    ),
    # The address is the secret.
    **_same(EVERYONE, "/accounts/join/{join}/", "/mastery/join/{seat}/"),
    "/rota/calendar/{feed}.ics": EVERYONE,
    **_same(EVERYONE, "/mastery/calendar/{agenda}.ics", "/mastery/reminders/{unsubscribe}/"),
    "{password}": EVERYONE,
    # These are closed unless a site has no admin, or has a sign-in provider.
    **_same(set(), "/accounts/setup/guess/", "/accounts/oidc/confirm/"),
    **_same(EVERYONE, "/accounts/reset/", "/accounts/reset/1-guess/"),
    **_same(set(), "/accounts/oidc/", "/accounts/oidc/callback/"),
    "/metrics": {"admin"},
    "/events": SIGNED_IN,
    **_same(SIGNED_IN, "/accounts/data/", "/accounts/confirm/"),
    **_same(SIGNED_IN, "/documents/", "/documents/delete/"),
    **{f"/documents/delete/?item={app}-{{{app}}}": set(MEMBERS[app]) for app in MEMBERS},
    "/documents/delete/?item=mastery-class-{class}": {"teacher"},
    # These take a token of their own, and no session.
    "/oauth/register/{client}/": set(),
    "/api/": set(),
    **_same(SIGNED_IN, "/accounts/password/change/", "/accounts/password/set/"),
    **_same(SIGNED_IN, "/accounts/agents/", "/accounts/agents/{agent}/revoke/"),
    **_same(SIGNED_IN, "/accounts/approvals/", "/accounts/passkeys/"),
    "/accounts/passkeys/challenge/": SIGNED_IN,
    "/accounts/passkeys/{passkey}/remove/": {"student"},
    "/oauth/authorize/" + CONSENT + "x" * 43: SIGNED_IN,
    "/approvals/{approval}/": {"manager"},
    "/proposals/{batch}/": {"student", "adviser"},
    **_each_app("", MEMBERS),
    **_each_app("live", MEMBERS),
    **_each_app("assistant", MEMBERS),
    "/planner/{planner}/inspect/list_actions": PLAN,
    "/mastery/{mastery}/inspect/get_learner_state": RECORD,
    **_each_app("members/", OWNERS),
    "/planner/{planner}/members/{member}/remove/": {"student"},
    "/planner/{planner}/members/invitations/{invitation}/revoke/": {"student"},
    "/planner/new/": {"student", "stranger"},
    **_same(SIGNED_IN, "/planner/shared/?{link}", "/planner/compare/"),
    "/planner/{planner}/copy": {"student"},
    **_same(PLAN, "/planner/{planner}/plan.csv", "/planner/{planner}/plan.xlsx"),
    **_same(PLAN, *(f"/planner/{{planner}}/?view={view}" for view in ("track", "setup", "share"))),
    "/planner/{planner}/?view=adviser": PLAN,
    **_same(
        {"assigned"},
        *(f"/planner/{{caseload}}/{page}" for page in ("", "?view=demand", "?student={user}")),
    ),
    "/planner/{planner}/?course=A1&q=a": PLAN,
    "/rota/{rota}/private/": ROTA,
    "/rota/new/": {"manager", "stranger"},
    **_same(
        ROTA,
        *(
            f"/rota/{{rota}}/?tab={tab}"
            for tab in ("rules", "people", "pay", "shifts", "requests", "files")
        ),
    ),
    **_same(
        {"manager"},
        *(
            f"/rota/{{rota}}/export/{name}"
            for name in ("roster.csv", "roster.xlsx", "roster.json", "staff.csv", "staff.xlsx")
        ),
        "/rota/{rota}/export/pay.csv",
        "/rota/{rota}/export/pay.xlsx",
    ),
    "/mastery/classes/{class}/platform/": {"teacher"},
    "/lti/jwks": EVERYONE,
    # These take a platform's signed message or a ticket, and no session.
    **_same(set(), "/lti/login", "/lti/launch", "/lti/open", "/lti/enter", "/lti/choose"),
    "/mastery/new/": TEACHERS,
    "/mastery/images/{image}": SIGNED_IN,
    "/mastery/concepts/{slug}/tidal-bulges/": {"student"},
    **_same(
        {"teacher"},
        *(
            f"/mastery/classes/{{class}}/{page}"
            for page in (
                *(
                    "",
                    "marks.csv",
                    "questions/",
                    "questions/{question}/cancel/",
                    "regrade/",
                    "try/",
                ),
                "same/{serving}/0/",
                *("marks-canvas.csv", "marks-moodle.csv", "questions/{question}/", "settings/"),
                *("modules/", "modules/odds/", "people/roster/", "people/email/"),
                "people/{enrolment}/",
                *("people/", "people/{invitation}/revoke/", "people/{enrolment}/remove/"),
            )
        ),
    ),
    **_same(SIGNED_IN, "/lessonplan/", "/lessonplan/coverage/"),
    "/lessonplan/submissions/": SIGNED_IN,
    **_same(
        {"teacher", "adviser"},
        *(f"/lessonplan/submissions/{{submission}}{it}" for it in ("/", "/styles", ".hwpx")),
        "/lessonplan/submissions/{submission}/signed.pdf",
    ),
    **_same(TEACHERS, "/lessonplan/new/", "/lessonplan/forms/", "/lessonplan/import/"),
    **_same({"teacher"}, *(f"/lessonplan/forms/{{form}}/{it}" for it in ("", "styles", "delete"))),
    "/lessonplan/{lessonplan}/pictures/": {"teacher"},
    "/lessonplan/{lessonplan}/pictures/{picture}": LESSON,
    **_same(TEACHERS, "/lessonplan/units/", "/lessonplan/weeks/"),
    **_same({"teacher"}, "/lessonplan/{lessonplan}/unit/", "/lessonplan/units/{unit}.hwpx"),
    **_same({"teacher"}, "/lessonplan/weeks/{week}/", "/lessonplan/weeks/{week}.hwpx"),
    "/lessonplan/{lessonplan}/standards?query=물": LESSON,
    **_same(
        LESSON,
        *(f"/lessonplan/{{lessonplan}}/files/{{export}}{it}" for it in (".hwpx", "/", "/styles")),
    ),
    **_same(ADMIN_SITE, "/admin/", "/admin/login/", "/admin/jsi18n/", "/admin/mastery/"),
    **_same(ADMIN_SITE, "/admin/password_change/", "/admin/password_change/done/"),
    "/admin/logout/": EVERYONE,
    **_same(set(), "/admin/autocomplete/", "/admin/r/0/0/", "/admin/nothing/"),
    **_same(
        {"admin"},
        "/admin/accounts/user/{user}/password/",
        "/admin/accounts/user/import/",
        "/admin/planner/catalogue/import/",
        "/admin/planner/catalogue/review/{review}/",
        "/admin/planner/catalogue/{catalogue}/health/",
        "/admin/planner/catalogue/{catalogue}/edition/",
        "/admin/planner/catalogue/{catalogue}/demand/",
        "/admin/planner/advisee/import/",
        "/admin/planner/catalogue/{catalogue}/unread/",
    ),
    **_same(TEACHERS | {"admin"}, "/mastery/courses/new/", "/mastery/courses/import/"),
    **_same(
        {"teacher"},
        *(
            "/mastery/courses/{course}/" + page
            for page in (
                *("", "questions/", "concepts/", "drafts/", "drafts/{draft}/", "check/"),
                *("settings/", "import/", "notes/", "questions/tag/", "questions/export/"),
                *("lesson/new/", "question/{question}/", "question/{question}/delete/"),
            )
        ),
    ),
}


def pages():
    return [Visit(path, allowed) for path, allowed in PAGES.items()]


def admin_pages():
    """Django's own pages for each model."""
    for model in admin.site._registry:
        base = f"/admin/{model._meta.app_label}/{model._meta.model_name}/"
        yield Visit(base, ADMIN_SITE)
        yield Visit(f"{base}add/", ADMIN_SITE, at_most=True)
        row = getattr(model._default_manager.first(), "pk", 1)
        for page in ("", "change/", "history/", "delete/"):
            yield Visit(f"{base}{row}/{page}", ADMIN_SITE, True)


def api_routes():
    for bench in workbenches():
        members = MEMBERS.get(bench.name, {})
        base = f"/api/{bench.name}/" + (f"{{{bench.name}}}" if members else "1")
        yield Visit(f"/api/{bench.name}/", SIGNED_IN)
        yield Visit(f"{base}/tools", set(members))
        yield Visit(f"{base}/calls/1", set(members), at_most=True)
        yield Visit(f"{base}/no_such_tool", set())
        for action in bench.actions.values():
            allowed = {name for name, role in members.items() if role in action.roles}
            yield Visit(f"{base}/{action.name}", allowed)


def url_list(patterns=None, prefix=""):
    """Each route, as `ResolverMatch.route` spells it."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        route = prefix + re.sub(r"^\^", "", str(pattern.pattern))
        if isinstance(pattern, URLResolver):
            yield from url_list(pattern.url_patterns, route)
        else:
            yield route
