"""A fragment is rendered once for each set of values, and is never shown for another."""

import pytest
from django.utils import translation

from handrail.pages import fragments

HANDLES = "lessonplan/paper/handles.html"


@pytest.fixture
def rendered(monkeypatch):
    """The line of each real rendering."""
    lines, render = [], fragments.render_to_string

    def counted(template, values):
        lines.append(values["line"])
        return render(template, values)

    monkeypatch.setattr(fragments, "render_to_string", counted)
    return lines


def test_only_new_values_and_new_languages_are_rendered(rendered):
    render = fragments.Fragments(100_000).render
    first = render(HANDLES, line=1)
    assert render(HANDLES, line=1) == first
    assert 'id="up-2"' in render(HANDLES, line=2)
    with translation.override("ko"):
        assert "Move up" in first
        assert "Move up" not in render(HANDLES, line=1)
    assert rendered == [1, 2, 1]


def test_the_one_used_longest_ago_makes_room(rendered):
    size = len(fragments.Fragments(0).render(HANDLES, line=0))
    render = fragments.Fragments(2 * size).render
    for line in (1, 2, 1, 3, 1, 2):
        render(HANDLES, line=line)
    assert rendered == [0, 1, 2, 3, 2]


def test_values_are_escaped():
    assert "<b>" not in fragments.shared.render(HANDLES, line="<b>")
