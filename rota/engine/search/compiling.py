"""Compiling the kernels before anyone waits for them. numba keeps the result on disk."""

import fcntl
import subprocess
import sys
import threading
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

HERE = Path(__file__).parent
STAMP = HERE / "__pycache__" / "kernels.compiled"
"""It lies with numba's own files, and says what they were compiled from."""


def compile_ahead() -> None:
    """Returns at once. Another process does the work, so this one stays small and responsive."""
    threading.Thread(target=compile_if_stale, name="roster compiler", daemon=True).start()


def compile_if_stale() -> None:
    try:
        STAMP.parent.mkdir(exist_ok=True)
        stamp = STAMP.open("a+")
    except OSError:  # The code is read-only, so numba keeps its files elsewhere.
        _compile()
        return
    with stamp, suppress(BlockingIOError):  # Another worker is compiling already.
        fcntl.flock(stamp, fcntl.LOCK_EX | fcntl.LOCK_NB)
        stamp.seek(0)
        if stamp.read() != (sources := _sources()) and _compile():
            stamp.truncate(0)
            stamp.write(sources)


def _sources() -> str:
    files = [(each.name, each.stat().st_mtime) for each in sorted(HERE.glob("*_kernel.py"))]
    return repr((sys.version, version("numba"), files))


def _compile() -> bool:
    command = [sys.executable, "-m", "rota.engine.search.compiling"]
    return not subprocess.run(command, cwd=HERE.parents[2], stdin=subprocess.DEVNULL).returncode


if __name__ == "__main__":
    from rota.engine.search.by_person import compile_kernels

    compile_kernels()
