"""The public interface that the docs show, as a snapshot that a test holds every change to.

    uv run python -m scripts.interface

It rewrites tests/releases/interface.json. It refuses a break that the newest release in
CHANGELOG.md does not name.
"""

import json
import os
import re
import sys
from argparse import ArgumentParser
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import django
from django.core.management import BaseCommand, get_commands, load_command_class
from django.urls import URLPattern, URLResolver, get_resolver

from scripts.compatibility import Interface, breaks, without_prose

ROOT = Path(__file__).resolve().parents[1]
SNAPSHOT = ROOT / "tests" / "releases" / "interface.json"
HANDED_OUT = (
    *("/.well-known/", "/oauth/", "/accounts/join/", "/accounts/oidc/", "/approvals/"),
    *("/mastery/join/", "/planner/shared/", "/proposals/", "/rota/calendar/"),
)


def current() -> Interface:
    """Each entry is named by its kind, and then by what a script would call it."""
    docs = "\n".join(path.read_text() for path in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")])
    routes = [each for each in _routes(get_resolver().url_patterns) if _is_public(each[0], docs)]
    entries = [*routes, *_commands(), *_settings(), *_declared()]
    found: Interface = json.loads(json.dumps(dict(sorted(entries, key=lambda entry: entry[0]))))
    return found


def _is_public(route: str, docs: str) -> bool:
    """Whether the docs show the route, or people or standards hold addresses of its kind."""
    path = route.removeprefix("route ")
    shown = "[^/ ]+".join(map(re.escape, re.split(r"<[^>]*>", path)))
    return path.startswith(HANDED_OUT) or bool(re.search(rf"[` ]{shown}`", docs))


def unannounced(found: Iterable[str], changelog: str) -> list[str]:
    """The breaks whose tool, command, setting or route the newest release does not name."""
    newest = changelog.split("\n## ")[1]
    return [each for each in found if each.split()[1].rpartition(".")[2] not in newest]


def _routes(
    patterns: Iterable[URLPattern | URLResolver], prefix: str = "/"
) -> Iterator[tuple[str, Any]]:
    for each in patterns:
        # A parameter's name is not in the address, so it may change.
        path = prefix + re.sub(r"<(\w+:)?\w+>", r"<\1>", str(each.pattern))
        if isinstance(each, URLResolver) and path != "/admin/":
            yield from _routes(each.url_patterns, path)
        else:
            yield f"route {path}", {}


def _commands() -> Iterator[tuple[str, Any]]:
    for name, app in get_commands().items():
        if (ROOT / app.partition(".")[0]).is_dir():
            parser = load_command_class(app, name).create_parser("handrail", name)
            yield f"command {name}", _arguments(parser)


def _arguments(parser: ArgumentParser) -> dict[str, Any]:
    """As a schema, so that one comparison serves commands and tools."""
    djangos = BaseCommand().create_parser("", "")._option_string_actions
    positional = [each for each in parser._actions if not each.option_strings]
    named = {f"#{place}": each for place, each in enumerate(positional, 1)}
    named |= parser._option_string_actions
    ours = {name: each for name, each in named.items() if name not in djangos}
    return {
        "properties": {
            name: {"type": "flag" if each.nargs == 0 else "value"}
            | ({"enum": list(each.choices)} if each.choices else {})
            for name, each in ours.items()
        },
        # argparse also calls a positional "required" if it takes any number of values.
        "required": [name for name, each in ours.items() if each.required and each.nargs != "*"],
    }


def _settings() -> Iterator[tuple[str, Any]]:
    for path in (ROOT / "config").glob("*.py"):
        for name in re.findall(r'"(HANDRAIL_\w+|DATABASE_URL|REDIS_URL)"', path.read_text()):
            yield f"setting {name}", {}


def _declared() -> Iterator[tuple[str, Any]]:
    from handrail.actions import workbenches
    from handrail.actions.schema import output_schema

    for workbench in workbenches():
        for name, action in workbench.actions.items():
            if action.withheld is None:
                tool = {
                    "roles": sorted(action.roles),
                    "writes": action.writes,
                    "input": without_prose(action.input_schema),
                    "output": without_prose(output_schema(action.output)),
                }
                yield f"tool {workbench.name}.{name}", tool
        for kind, event in workbench.stream.event_types.items():
            stored = {
                "version": event.schema_version,
                "fields": without_prose(output_schema(event)),
            }
            yield f"event {workbench.name}.{kind}", stored


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    os.environ.pop("HANDRAIL_WORKBENCHES_OFF", None)
    django.setup()
    now = current()
    found = breaks(json.loads(SNAPSHOT.read_text()), now)
    if missing := unannounced(found, (ROOT / "CHANGELOG.md").read_text()):
        sys.exit(
            "\n".join(["First give each of these its upgrade step in CHANGELOG.md:", *missing])
        )
    lines = (f"{json.dumps(name)}: {json.dumps(entry)}" for name, entry in now.items())
    SNAPSHOT.write_text("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
