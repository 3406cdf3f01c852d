"""The time from a planner's tool call to its reply, over HTTP, on a site with real workers.

    uv run python -m benchmarks.planner_reply

A student follows a route at UNSW, and asks what each course closes before adding it. The memory of
the workers is read from /proc, so this needs Linux.
"""

import argparse
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import TYPE_CHECKING

import django

from benchmarks.planner_cases import DATA, spread

if TYPE_CHECKING:
    from tests.site import Site

MAX_MEGABYTES = 400


def follow(site: "Site", track: str, degree: str, picks: int) -> dict[str, list[float]]:
    plan = site.person("student").create("planner")
    if degree:
        plan.ok("set_plan", degree=degree)
    plan.ok("plan_status")
    times = defaultdict(list)
    for pick in plan.ok("plan_for_track", track=track).data["courses"][:picks]:
        for tool in ("what_this_closes", "add_course"):
            start = perf_counter()
            plan.ok(tool, **pick)
            times[tool].append(perf_counter() - start)
    return times


def worker_peaks(pid: int, *, inside: bool = False) -> Iterator[float]:
    """The most megabytes that each worker process below this one has held."""
    process = Path(f"/proc/{pid}")
    inside = inside or b"worker" in (process / "cmdline").read_bytes()
    if inside and (peak := re.search(r"VmHWM:\s*(\d+)", (process / "status").read_text())):
        yield int(peak[1]) / 1024
    for children in process.glob("task/*/children"):
        for child in children.read_text().split():
            yield from worker_peaks(int(child), inside=inside)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="The unsw2022 folder.")
    parser.add_argument("--picks", type=int, default=12)
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()

    from tests.site import Site

    with TemporaryDirectory() as folder, Site(folder, demo=False) as site:
        if (imported := site.run("import_catalogue", options.data)).returncode:
            sys.exit(imported.stderr)
        print(f"{'':45}{'median ms':>10}{'p95 ms':>10}")
        for name, degree in (("Science, 43 tracks", "3970"), ("no degree, 109 tracks", "")):
            for tool, times in follow(site, "CHEMA1", degree, options.picks).items():
                print("{:45}{:10.0f}{:10.0f}".format(f"{tool}, {name}", *spread(times)))
        peak = max(worker_peaks(site.process.pid))
    print(f"The largest worker peaked at {peak:.0f} MB, of at most {MAX_MEGABYTES}.")
    return int(peak > MAX_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
