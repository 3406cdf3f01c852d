"""What is checked of XML before it becomes a tree, which takes a hundred times its size."""

import re
from collections.abc import Iterable

from handrail.files.problems import TooCostly
from handrail.i18n import gettext as _

MAX_ELEMENTS = 1_000_000
_START = re.compile(rb"[\s\0\xef\xbb\xbf\xfe\xff]*+<")


def check_elements(files: Iterable[bytes], name: str) -> None:
    """Those of the files that are XML count together."""
    elements = sum(data.count(b"<") - data.count(b"</") for data in files if _START.match(data))
    if elements > MAX_ELEMENTS:
        raise TooCostly(
            _(
                "%(name)s holds more than %(most)s XML elements: split it into parts, or save"
                " a spreadsheet as CSV."
            )
            % {"name": name, "most": MAX_ELEMENTS}
        )
