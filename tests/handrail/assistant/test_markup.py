import pytest
from lxml import html

from handrail.assistant.markup import to_html


@pytest.mark.parametrize(
    "text",
    [
        '<img src="https://example.org/a.png"><script>alert(1)</script>',
        "![a](https://example.org/a.png)",
        "[a](https://example.org/?pay=12) <https://example.org> [b](//example.org)",
        r"[a](/\example.org) [b](</\t/example.org>) [c](/%2Fexample.org)",
        "[a](javascript:alert(1)) [b][c]\n\n[c]: data:text/html,x",
        "[a](http://localhost:8000.example.org/) [b](http://localhost:8000@example.org/)",
        "| a |\n|:-:|\n| <b onclick=x> |\n\n```js\nb\n```",
    ],
)
def test_nothing_in_it_runs_loads_or_leads_elsewhere(text):
    elements = list(html.fragment_fromstring(to_html(text), create_parent="p").iter())
    assert not [each.tag for each in elements if each.attrib or each.tag in ("script", "img", "a")]


def test_it_keeps_lists_emphasis_and_links_to_this_site(settings):
    made = to_html(f"# Done\n- **one**\n\nGet it at {settings.SITE_URL}/files/1.hwpx.")
    assert "<h4>Done</h4>" in made
    assert "<li><strong>one</strong></li>" in made
    link = f'href="{settings.SITE_URL}/files/1.hwpx"'
    assert link in made
    assert 'href="/rota/3/"' in to_html("[The rota](/rota/3/)")
    assert link in to_html(f"{settings.SITE_URL}/files/1.hwpx에서 받으세요.")
