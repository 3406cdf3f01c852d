"""A text column that holds long values compressed."""

from typing import TYPE_CHECKING, Any

from django.db import models

from handrail.packing import compress, decompress

MIN_COMPRESSED_LENGTH = 400
PREFIX = "zlib:"

if TYPE_CHECKING:
    _TextField = models.TextField[str, str]
else:
    _TextField = models.TextField


def compressed(text: str) -> str:
    """What the column holds: the text itself, unless compressing it saves room."""
    is_ambiguous = text.startswith(PREFIX)
    if len(text) < MIN_COMPRESSED_LENGTH and not is_ambiguous:
        return text
    plain = text.encode()
    packed = PREFIX + compress(plain)
    return packed if is_ambiguous or len(packed) < len(plain) else text


class CompressedTextField(_TextField):
    """It reads plain text too, so a column can become one without its rows being rewritten."""

    def get_prep_value(self, value: Any) -> Any:
        text = super().get_prep_value(value)
        return text if text is None else compressed(text)

    def from_db_value(self, stored: str | None, *context: object) -> str | None:
        if stored is None or not stored.startswith(PREFIX):
            return stored
        return decompress(stored.removeprefix(PREFIX)).decode()

    def get_lookup(self, lookup_name: str) -> Any:
        """A search inside the text would miss long values in silence, so Django must refuse it."""
        is_whole = lookup_name in ("exact", "in", "isnull")
        return super().get_lookup(lookup_name) if is_whole else None
