"""The docs point at things that exist, and the tool reference is the registry's."""

import re

import pytest

from handrail.actions import workbenches
from scripts import tool_reference
from tests.site import ROOT

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def test_every_link_and_named_test_exists():
    missing = []
    for page in PAGES:
        text = page.read_text()
        links = re.findall(r"\]\((?!\w+:)([^)#\s]+)[^)]*\)", re.sub(r"`[^`]*`", "", text))
        paths = [page.parent / link for link in links]
        paths += [ROOT / path for path in re.findall(r"[` ](tests/[\w/.]*\w)[`\s]", text)]
        missing += [(page.name, str(path)) for path in paths if not path.exists()]
    assert missing == []


@pytest.mark.parametrize("bench", [b for b in workbenches() if b.name != "notebook"])
def test_the_tool_reference_is_current(bench):
    written = (tool_reference.FOLDER / f"{bench.name}.md").read_text()
    assert written == tool_reference.page(bench), "Run: uv run python -m scripts.tool_reference"
