"""Small templates that are rendered once for each set of values.

A fragment sees only the values that it is given, and they are the key of its cached HTML. So it
cannot go stale, and two people share a rendering only where each would have got the same anyway.
"""

import threading
from collections import OrderedDict
from collections.abc import Hashable

from django.template.loader import render_to_string
from django.utils.safestring import SafeString, mark_safe
from django.utils.timezone import get_current_timezone
from django.utils.translation import get_language

MAX_CHARACTERS = 8_000_000


class Fragments:
    """Keeps those used last, up to so many characters in all."""

    def __init__(self, max_characters: int) -> None:
        self._kept: OrderedDict[Hashable, SafeString] = OrderedDict()
        self._room = max_characters
        self._lock = threading.Lock()

    def render(self, template: str, /, **values: Hashable) -> SafeString:
        """Give it only what is frozen and compared by content. A row is compared by its id."""
        key = template, get_language(), get_current_timezone(), *values.items()
        with self._lock:
            if (html := self._kept.get(key)) is not None:
                self._kept.move_to_end(key)
                return html
        html = mark_safe(render_to_string(template, values))
        self._keep(key, html)
        return html

    def _keep(self, key: Hashable, html: SafeString) -> None:
        with self._lock:
            if key not in self._kept:
                self._kept[key] = html
                self._room -= len(html)
            while self._room < 0:
                self._room += len(self._kept.popitem(last=False)[1])


shared = Fragments(MAX_CHARACTERS)
