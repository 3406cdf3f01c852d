"""What a share link carries.

`2.` is followed by the token of a stored link. Release 0.1.0 made links that hold a whole plan:
`1.` and then zlib-compressed JSON, in URL-safe base64.
"""

import zlib
from base64 import urlsafe_b64decode
from typing import Annotated, NamedTuple

from pydantic import BaseModel, Field, JsonValue

from handrail.files import UnusableFile
from handrail.i18n import gettext as _

VERSION = "1"
STORED = "2"
MAX_BYTES = 100_000
MAX_STEPS = 400

Name = Annotated[str, Field(max_length=250, pattern=r"^[^\x00]*$")]


class Step(NamedTuple):
    tool: Name
    arguments: dict[str, JsonValue]


class Shared(BaseModel):
    title: Name
    catalogue: Name
    steps: Annotated[list[Step], Field(max_length=MAX_STEPS)]


def token_in(text: str) -> str | None:
    """The token, if this is a stored link."""
    version, _dot, token = "".join(text.split()).partition(".")
    return token if version == STORED else None


def decode(text: str) -> Shared:
    version, _dot, body = "".join(text.split()).partition(".")
    if version.isdecimal() and version not in (VERSION, STORED):
        raise UnusableFile(
            _("This link was made by a later release. Ask the site's admin to upgrade.")
        )
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(urlsafe_b64decode(body + "=="), MAX_BYTES)
        if version == VERSION and inflater.eof:
            return Shared.model_validate_json(content)
    except (ValueError, zlib.error):
        pass
    raise UnusableFile(
        _("This link is cut short or damaged. Copy all of it, or ask for a new one.")
    )
