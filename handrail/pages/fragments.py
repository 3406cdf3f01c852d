"""Small templates that are rendered once for each set of values.

A fragment sees only the values that it is given, and they are the key of its cached HTML. So it
cannot go stale, and two people share a rendering only where each would have got the same anyway.
"""

from collections.abc import Collection, Hashable
from hashlib import sha256
from threading import Lock

from cachetools import LRUCache, cached
from django.template.loader import render_to_string
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe
from django.utils.timezone import get_current_timezone
from django.utils.translation import get_language

MAX_CHARACTERS = 16_000_000


def _key(template: str, /, **values: Hashable) -> Hashable:
    return template, get_language(), get_current_timezone(), *values.items()


@cached(LRUCache(MAX_CHARACTERS, getsizeof=len), key=_key, lock=Lock())
def render(template: str, /, **values: Hashable) -> SafeString:
    """Give it only what is frozen and compared by content. A row is compared by its id."""
    return mark_safe(render_to_string(template, values))


def part(id: str, html: SafeString, on_show: Collection[str]) -> SafeString:
    """A large fragment, which is not sent to a page that already shows it."""
    mark = sha256(f"{id} {html}".encode()).hexdigest()[:12]
    if mark in on_show:
        return format_html('<div id="part-{}" data-unchanged></div>', id)
    return format_html('<div id="part-{}" class="stack" data-mark="{}">{}</div>', id, mark, html)
