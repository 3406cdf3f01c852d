"""Reading a file in a process of its own, under a cap on time and memory.

Each reader checks sizes, but no list of checks foresees every costly file, and one slow pattern
would hold up a whole web process.
"""

import os
import pickle
import resource
import signal
import subprocess
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

from handrail import i18n
from handrail.files.problems import TooCostly

T = TypeVar("T")

MAX_SECONDS = 60
MAX_MEMORY = 2**30
AT_ONCE = 2

_turns = threading.Semaphore(AT_ONCE)


def sandboxed(read: Callable[[], T], *, seconds: int = MAX_SECONDS, memory: int = MAX_MEMORY) -> T:
    """What `read()` returns or raises, or `TooCostly`. It must pickle, and must need no Django."""
    command = [sys.executable, "-P", "-m", __name__, str(seconds), str(memory)]
    # NumPy, which openpyxl loads, would otherwise set memory aside for each core.
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path), "OMP_NUM_THREADS": "1"}
    with _turns:
        child = subprocess.run(
            command,
            input=pickle.dumps((read, i18n.language())),
            capture_output=True,
            env=environment,
        )
    if child.returncode < 0:
        raise TooCostly(
            i18n.gettext("This file takes too much time or memory to read: split it into parts.")
        )
    if child.returncode:
        raise RuntimeError(f"The reader did not start: {child.stderr.decode(errors='replace')}")
    result: T
    result, error = pickle.loads(child.stdout)
    if error:
        raise error
    return result


def _read_within(seconds: int, memory: int) -> None:
    caps = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_DATA: memory}
    for kind, most in caps.items():
        with suppress(ValueError):  # A lower cap holds already, or the system has none such.
            resource.setrlimit(kind, (most, most))
    answer, sys.stdout = sys.stdout.buffer, sys.stderr
    read, language = pickle.load(sys.stdin.buffer)
    i18n.use_catalogues(language)
    try:
        answer.write(pickle.dumps((read(), None)))
    except MemoryError:
        signal.raise_signal(signal.SIGKILL)
    except Exception as error:
        error.add_note("".join(traceback.format_tb(error.__traceback__)))
        answer.write(pickle.dumps((None, error)))
    answer.flush()


if __name__ == "__main__":
    _read_within(*map(int, sys.argv[1:]))
