"""The MCP listing, as the model makers' own libraries convert it. Nothing is sent to them."""

import json

import pytest
from jsonschema import Draft202012Validator
from mcp_types import Tool

from handrail.actions import workbenches
from handrail.actions.tool_schema import compact, size
from handrail.transports.mcp import documents, tools
from rota.actions.rule_kinds import rule_schemas
from rota.workbench import rota
from tests.support import Agent, person, rules


@pytest.fixture
def listed():
    """The tools of every role in every workbench."""
    actions = [action for bench in workbenches() for action in bench.actions.values()]
    own = documents.descriptors(workbenches())
    described = [tools._describe(action, []) for action in actions if action.withheld is None]
    return [Tool.model_validate(tool) for tool in [*own, *described]]


def fields(schema, path=""):
    """The path of each argument, at any depth."""
    inner = [*schema.get("anyOf", ()), *filter(None, [schema.get("items")])]
    found = {name for each in inner for name in fields(each, path)}
    for name, each in schema.get("properties", {}).items():
        found |= {f"{path}.{name}", *fields(each, f"{path}.{name}")}
    return found


def test_every_schema_is_small_and_every_tool_has_a_title_and_hints(listed):
    for tool in listed:
        Draft202012Validator.check_schema(tool.input_schema)
        assert size(tool.input_schema) < 5000, tool.name
        assert '"oneOf"' not in compact(tool.input_schema), tool.name
        hints = tool.annotations
        assert (bool(tool.title), hints.open_world_hint) == (True, False), tool.name
        assert hints.destructive_hint in ([False] if hints.read_only_hint else [True, False])


def test_geminis_adapter_keeps_every_argument(listed):
    from google.genai._mcp_utils import mcp_to_gemini_tools

    for tool, converted in zip(listed, mcp_to_gemini_tools(listed), strict=True):
        parameters = converted.function_declarations[0].parameters
        kept = parameters.model_dump(mode="json", by_alias=True, exclude_none=True)
        assert fields(kept) == fields(tool.input_schema), tool.name
        if tool.name == "set_constraint":
            assert kept["properties"]["rule"]["properties"]["kind"]["enum"] == list(rule_schemas())


@pytest.mark.parametrize("strict", [False, True])
def test_the_openai_agents_adapter_keeps_every_argument(listed, strict):
    from agents.mcp import MCPServerStreamableHttp, MCPUtil

    server = MCPServerStreamableHttp({"url": "http://never-connected.invalid/mcp"})
    for tool in listed:
        converted = MCPUtil.to_function_tool(tool, server, strict)
        assert fields(converted.params_json_schema) == fields(tool.input_schema), tool.name


def test_the_published_rule_has_every_kinds_fields_and_one_tool_describes_a_kind(site_db):
    mia = person("mia", "manager")
    agent = Agent(mia, rota.create(mia, "Cafe"))
    one = rota.actions["set_constraint"].descriptor()["inputSchema"]["properties"]["rule"]
    many = rota.actions["set_constraints"].descriptor()["inputSchema"]["properties"]["rules"]
    assert agent.ok("describe_rule").data["kinds"] == list(rule_schemas())
    for kind, exact in rule_schemas().items():
        assert fields(exact) <= fields(one) & fields(many), kind
        text = agent.ok("describe_rule", kind=kind).text
        assert all(f"- {name}:" in text for name in exact["properties"].keys() - {"kind"}), text
    assert "Give one of: coverage" in agent("describe_rule", kind="cover").text
    assert Draft202012Validator(one).is_valid({"kind": "fairness", "weight": None})
    assert "pattern" in one["properties"]["from_date"]
    foreign = {"rule": {"kind": "coverage", "min": 1, "allowed_gap": 2}}
    assert Draft202012Validator(one).is_valid(foreign["rule"])
    assert rules(agent.post("set_constraint", json.dumps(foreign))) == ["input"]
