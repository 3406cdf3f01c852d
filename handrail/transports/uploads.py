"""Reading what a person uploaded."""

from collections.abc import Callable
from functools import partial
from typing import ParamSpec, TypeVar

from django.conf import settings

from handrail.files.sandbox import sandboxed

P = ParamSpec("P")
T = TypeVar("T")


def read_upload(reader: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Call a function of a `formats` package in a sandbox. It may also raise `TooCostly`."""
    read = partial(reader, *args, **kwargs)
    return sandboxed(read) if settings.SANDBOX_READERS else read()
