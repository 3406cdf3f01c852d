"""Every role against every route."""

from urllib.parse import urlsplit

import pytest
from django.urls import resolve

from handrail.accounts.roles import ROLES
from handrail.actions import workbench_named
from tests.access import routes
from tests.access.visiting import send, visit
from tests.access.world import SITE_ROLES

KINDS = [routes.pages, routes.admin_pages, routes.api_routes]


def is_let_in(response):
    assert response.status_code < 500 or response.wsgi_request.path == "/healthz", response.exc_info
    to = urlsplit(response.get("Location", "")).path
    sent_away = to in ("/accounts/login/", "/admin/login/") and "next=" in response["Location"]
    # The admin site answers for a row that one may not see by going back to its index.
    no_such_row = to == "/admin/" and response.wsgi_request.path.count("/") > 3
    return not (response.status_code in (401, 403, 404, 405) or sent_away or no_such_row)


def test_the_matrix_has_every_route_and_every_role(world):
    paths = [each.path.format(**world.names) for kind in KINDS for each in kind()]
    visited = {resolve(urlsplit(path).path).route for path in paths}
    assert set(routes.url_list()) - visited == set(), "Add these to tests/access/routes.py."
    assert set(ROLES) <= set(SITE_ROLES)
    for app, members in routes.MEMBERS.items():
        bench = workbench_named(app)
        assert {*members.values(), *bench.assigned_roles} == set(bench.roles)


@pytest.mark.parametrize("kind", KINDS)
def test_only_those_who_should_get_in_do(world, kind):
    wrong = []
    for each in kind():
        path = each.path.format(**world.names)
        let_in = {role for role in routes.EVERYONE if is_let_in(visit(world, role, path))}
        if let_in - each.allowed or (each.allowed - let_in and not each.at_most):
            wrong.append(f"{path[:80]} lets in {sorted(let_in)}")
    assert not wrong, "\n".join(wrong)


def test_a_post_opens_no_page_that_is_closed(world):
    for each in routes.pages():
        path = each.path.format(**world.names)
        for role in routes.EVERYONE - each.allowed if "?" not in path else ():
            assert not is_let_in(send(world, role, "POST", path)), (role, path)
