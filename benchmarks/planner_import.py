"""The time and memory that importing UBC's 9,489 courses takes, against a tenth of them.

    uv run python -m benchmarks.planner_import

Each import reads the table and saves it in a scratch database. Starting Python is not timed.
"""

import argparse
import os
import resource
import sys
from pathlib import Path
from time import perf_counter

import django

from benchmarks.planner_rules import UBC
from handrail.files import read_sheets, write_csv

MAX_RATIO = 12
MAX_MEGABYTES = 500
RUNS = 3


def seconds_to_import(table: bytes, name: str) -> float:
    from planner.services import imports

    files, target = {"courses.csv": table}, imports.Target(name=name)
    start = perf_counter()
    imports.prepare(files, target, imports.read(files, target)).save()
    return perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=UBC / "courses.csv")
    whole = parser.parse_args().data.read_bytes()
    header, *rows = (cells for _line, cells in read_sheets(whole, "courses.csv")[0].rows)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()

    from django.db import connection

    connection.creation.create_test_db(verbosity=0, serialize=False)
    tables = {"A tenth": write_csv([header, *rows[::10]]), "All": whole}
    best = {
        name: min(seconds_to_import(table, f"{name} {run}") for run in range(RUNS))
        for name, table in tables.items()
    }
    ratio = best["All"] / best["A tenth"]
    per_megabyte = 2**20 if sys.platform == "darwin" else 2**10
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / per_megabyte
    for name, seconds in best.items():
        print(f"{name:10}{seconds:8.2f} s, the best of {RUNS}")
    print(f"{'Ratio':10}{ratio:8.1f} (at most {MAX_RATIO})")
    print(f"{'Memory':10}{megabytes:8.0f} MB (under {MAX_MEGABYTES})")
    return int(ratio > MAX_RATIO or megabytes >= MAX_MEGABYTES)


if __name__ == "__main__":
    sys.exit(main())
