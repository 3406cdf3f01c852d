"""A model's Markdown as HTML that runs nothing, loads nothing, and links only to this site.

A link elsewhere could carry away, in its address, whatever the model was told.
"""

import re
from functools import cache

import nh3
from django.conf import settings
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

_TAGS = {"a", "blockquote", "br", "code", "em", "hr", "li", "ol", "p", "pre", "strong", "ul"}
_TAGS |= {"h4", "table", "tbody", "td", "th", "thead", "tr"}
_OWN_PATH = re.compile(r"/(?:\w|$)", re.ASCII)
_HEADING = re.compile(r"<(/?)h[1-6]>")


class _Markdown(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        """Any other stays as the text that the model wrote."""
        return url.startswith(f"{settings.SITE_URL}/") or bool(_OWN_PATH.match(url))


def to_html(text: str) -> SafeString:
    bare_link = rf"(?<![^\s]){re.escape(settings.SITE_URL)}/(?a:[\w/.?=&%#~+-]*[\w/])"
    html = _HEADING.sub(r"<\1h4>", _markdown().render(re.sub(bare_link, r"<\g<0>>", text)))
    attributes = {"a": {"href"}, "ol": {"start"}}
    return mark_safe(nh3.clean(html, tags=_TAGS, attributes=attributes))


@cache
def _markdown() -> MarkdownIt:
    options = {"html": False, "breaks": True}
    return _Markdown("commonmark", options).enable("table").disable("image")
