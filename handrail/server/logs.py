"""Logs as one JSON object a line, with nothing in them that a person wrote.

An error's text often quotes the input that caused it, and a library's message may quote an address
that holds a secret. So an error is logged as its kind and its place, and a library's message
without its values. Handrail's own messages keep theirs: pass them ids and names from the code.
"""

import json
import logging
import traceback
from collections.abc import Collection, Iterator
from contextvars import ContextVar
from datetime import UTC, datetime

request_id: ContextVar[str] = ContextVar("request_id", default="")


class Formatter(logging.Formatter):
    """`ours` names the packages whose values are kept. `verbatim` keeps everything."""

    def __init__(self, ours: Collection[str], verbatim: bool = False) -> None:
        super().__init__()
        self.ours, self.verbatim = ours, verbatim

    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "logger": record.name,
            "line": record.lineno,
            "pid": record.process,
            "message": self._message(record),
            **getattr(record, "fields", {}),
        }
        if request := request_id.get():
            line["request"] = request
        if record.exc_info and record.exc_info[1]:
            line["errors"] = [self._error(each) for each in _with_causes(record.exc_info[1])]
        return json.dumps(line, default=str)

    def _message(self, record: logging.LogRecord) -> str:
        if self.verbatim:
            return record.getMessage()
        if record.name.partition(".")[0] not in self.ours:
            # With no values beside it, the message may have had them written in already.
            return str(record.msg) if record.args or _is_literal(record.msg) else ""
        if record.args and isinstance(record.args, tuple):
            values = (_kind(x) if isinstance(x, BaseException) else x for x in record.args)
            return str(record.msg) % tuple(values)
        return record.getMessage()

    def _error(self, error: BaseException) -> dict[str, object]:
        stack = [
            f"{frame.f_globals.get('__name__')}:{number} {frame.f_code.co_name}"
            for frame, number in traceback.walk_tb(error.__traceback__)
        ]
        text = {"text": str(error)} if self.verbatim else {}
        return {"kind": _kind(error), **text, "stack": stack}


def _is_literal(message: object) -> bool:
    """Whether the code that is logging has this very text in its source."""
    frames = (frame for frame, _ in traceback.walk_stack(None))
    return any(message is constant for frame in frames for constant in frame.f_code.co_consts)


def _with_causes(error: BaseException) -> Iterator[BaseException]:
    seen: set[int] = set()
    link: BaseException | None = error
    while link is not None and id(link) not in seen:
        seen.add(id(link))
        yield link
        link = link.__cause__ or link.__context__


def _kind(error: BaseException) -> str:
    """Its class, and the code that the database, the mail server or the system gave."""
    codes = (
        getattr(each, name, None)
        for each in _with_causes(error)
        for name in ("sqlstate", "sqlite_errorname", "smtp_code", "errno")
    )
    code = next(filter(None, codes), None)
    return f"{type(error).__name__} {code}" if code else type(error).__name__
