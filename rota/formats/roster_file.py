"""The JSON export: a problem, and with it perhaps a roster and its receipt."""

from collections.abc import Mapping, Sequence
from typing import Literal

from pydantic import ValidationError

from handrail.files import UnusableFile, decode
from handrail.i18n import gettext as _
from rota.engine.entities import Data, Roster
from rota.engine.problem import Problem
from rota.engine.receipts import without_unused_pay
from rota.engine.results import Receipt
from rota.formats.benchmark import is_benchmark, read_benchmark
from rota.formats.errors import first_faults
from rota.formats.inrc2 import is_inrc2, read_inrc2

MAX_BYTES = 30_000_000


class RosterFile(Data):
    format: Literal["handrail-roster"] = "handrail-roster"
    version: Literal[1] = 1
    problem: Problem
    roster: Roster | None = None
    receipt: Receipt | None = None


def write_roster_file(
    problem: Problem, roster: Roster | None = None, receipt: Receipt | None = None
) -> str:
    """It holds no names. With a wage budget it holds pay, so it is never given to an agent."""
    file = RosterFile(problem=without_unused_pay(problem), roster=roster, receipt=receipt)
    return file.model_dump_json(indent=1)


def read_roster_file(content: bytes, *, encoding: str | None = None) -> RosterFile:
    """Read an export or a benchmark instance, or raise `UnusableFile`."""
    text = _text(content, _("The file"), encoding)
    if text.lstrip().startswith("{"):
        return _read_export(text)
    if is_benchmark(text):
        return RosterFile(problem=read_benchmark(text))
    if is_inrc2(text):
        return RosterFile(problem=read_inrc2([(_("The file"), text)]))
    raise UnusableFile(
        _(
            "The file is neither a roster exported as JSON nor a benchmark instance, "
            "which has a line SECTION_HORIZON."
        )
    )


def read_instance_files(
    files: Sequence[tuple[str, bytes]],
    *,
    encoding: str | None = None,
    handles: Mapping[str, str] | None = None,
) -> RosterFile:
    """An INRC-II scenario, history and weeks, each with its file's name. See `read_inrc2`."""
    texts = [(name, _text(content, name, encoding)) for name, content in files]
    return RosterFile(problem=read_inrc2(texts, handles))


def _text(content: bytes, name: str, encoding: str | None) -> str:
    if len(content) > MAX_BYTES:
        message = _("The file is over %(limit)s MB, which no roster is.")
        raise UnusableFile(message % {"limit": MAX_BYTES // 1_000_000})
    return decode(content, name, encoding=encoding)


def _read_export(text: str) -> RosterFile:
    try:
        file = RosterFile.model_validate_json(text)
    except ValidationError as error:
        if any(fault["loc"] == ("version",) for fault in error.errors()):
            message = _("The file is from a newer Handrail: upgrade to read it.")
            raise UnusableFile(message) from None
        message = _("The file is not a roster export. %(faults)s")
        raise UnusableFile(message % {"faults": first_faults(error)}) from None
    return file
