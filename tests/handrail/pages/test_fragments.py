"""A fragment is rendered once for each set of values, and is never shown for another."""

import re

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
    (render := fragments.render).cache_clear()
    first = render(HANDLES, line=1)
    assert render(HANDLES, line=1) == first
    assert 'id="up-2"' in render(HANDLES, line=2)
    with translation.override("ko"):
        assert "Move up" in first
        assert "Move up" not in render(HANDLES, line=1)
    assert rendered == [1, 2, 1]


def test_a_part_is_left_out_only_for_a_page_that_has_it_as_it_is():
    first, second = (fragments.render(HANDLES, line=line) for line in (1, 2))
    marks = re.findall(r'data-mark="(\w+)"', fragments.part("a", first, ()))
    assert fragments.part("a", first, marks) == '<div id="part-a" data-unchanged></div>'
    assert second in fragments.part("a", second, marks)
    assert first in fragments.part("b", first, marks)


def test_values_are_escaped():
    assert "<b>" not in fragments.render(HANDLES, line="<b>")
