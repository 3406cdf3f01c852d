"""Schemathesis over our own description. HANDRAIL_EXAMPLES=200 makes it a long run."""

import json
import os
import re

import pytest
import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, settings, strategies
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from handrail.actions import workbench_named
from tests.access.routes import MEMBERS
from tests.access.visiting import send

EXAMPLES = int(os.environ.get("HANDRAIL_EXAMPLES", "3"))


@pytest.mark.parametrize("app", MEMBERS)
def test_no_request_gives_a_server_error_or_an_undescribed_reply(world, app):
    described = send(world, "anonymous", "GET", "/api/openapi.json").json()
    schema = schemathesis.openapi.from_dict(described).include(tag=app)
    operations = [each.ok() for each in schema.get_all_operations()]
    statuses = {status for each in operations for status in try_out(world, app, each)}
    assert {200, 422} <= statuses


def try_out(world, app, operation):
    """As a member who may call it, on their own document, so that cases reach the action."""
    action = workbench_named(app).actions.get(operation.path.rpartition("/")[2])
    able = [name for name, role in MEMBERS[app].items() if not action or role in action.roles]
    # An adviser's tools work on their caseload, which is a document of its own.
    who, document = (able[0], app) if able else ("assigned", "caseload")
    modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]
    statuses = []

    @settings(
        max_examples=EXAMPLES, phases=[Phase.generate], suppress_health_check=list(HealthCheck)
    )
    @given(strategies.one_of(modes if action else modes[0]))
    def call(case):
        parts = {**(case.path_parameters or {}), "id": world.names[document]}
        path = re.sub(r"\{(\w+)\}", lambda name: str(parts[name[1]]), case.path)
        body = case.body if isinstance(case.body, bytes) else json.dumps(case.body, default=str)
        response = send(world, who, case.method, path, body, "application/json")
        statuses.append(response.status_code)
        if response["Content-Type"].startswith("application/json"):
            checks = [not_a_server_error, response_schema_conformance]
            case.validate_response(as_schemathesis_has_it(case, response), checks=checks)
        else:
            assert response.status_code == 404

    call()
    return statuses


def as_schemathesis_has_it(case, response):
    request = requests.Request(case.method, "http://testserver/").prepare()
    headers = {name: [value] for name, value in response.items()}
    return schemathesis.Response(response.status_code, headers, response.content, request, 0, False)
