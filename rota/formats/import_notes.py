"""What every import of a table says about how it read the file."""

from collections.abc import Sequence

from handrail.files import ENCODINGS
from handrail.i18n import gettext as _


def how_it_was_read(unused: Sequence[str], encoding: str) -> list[str]:
    """Names every column that was not read, and a text file's encoding if it matters."""
    lines = [_("Columns not read: %(names)s.") % {"names": ", ".join(unused)}] if unused else []
    if encoding and encoding != "ascii":  # Plain letters read the same in every encoding.
        text = _("Read as %(encoding)s. If names look wrong, choose another text encoding.")
        lines.append(text % {"encoding": ENCODINGS.get(encoding.lower(), encoding)})
    return lines
