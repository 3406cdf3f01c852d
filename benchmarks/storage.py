"""What each workbench stores for some use and for ten times that, before and after pruning.

    uv run python -m benchmarks.storage [APP…] [--scale 0.1] [--tables] [--unsw FOLDER]

Every step is a real call with an idempotency key. Sizes are the bytes in all rows of all tables,
without indexes, less what was there before the first step. It exits with 1 if a ratio is over 12.
"""

import argparse
import os
import sys
from pathlib import Path

import django

MAX_RATIO = 12


def measure(options: argparse.Namespace) -> int:
    from benchmarks import storage_use as use

    use.prepare()
    print("| kB | Use | Stored | ×10 | Ratio | After 30 days | ×10 | Ratio |")
    print("|---" * 8 + "|")
    worst = 0.0
    for app in options.apps:
        unit, usual, steps_of = use.USES[app]
        steps, count = steps_of(), max(1, round(usual * options.scale))
        next(steps)
        empty, sizes = use.Size.now(), []
        for more in (count, 9 * count):
            for _ in range(more):
                next(steps)
            sizes.append(use.Size.now() - empty)
        few, many = sizes
        columns = [(few.stored.total(), many.stored.total())]
        columns.append((few.pruned.total(), many.pruned.total()))
        cells = [f"{a / 1000:,.0f} | {b / 1000:,.0f} | {b / a:.1f}" for a, b in columns]
        print(f"| {app} | {count} {unit} | {' | '.join(cells)} |", flush=True)
        worst = max(worst, *(b / a for a, b in columns))
        for table, size in many.stored.most_common(5 * options.tables):
            print(f"    {table}: {few.stored[table]:,}, {size:,}; pruned {many.pruned[table]:,}")
    first = use.first_plan(options.unsw)
    now, later = first.stored.total() / 1000, first.pruned.total() / 1000
    print(f"\nA catalogue and three courses: {now:.1f} kB, and {later:.1f} after 30 days.")
    return int(worst > MAX_RATIO)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", default=["planner", "rota", "mastery", "lessonplan"])
    parser.add_argument("--scale", type=float, default=1, help="of the usual use")
    parser.add_argument("--tables", action="store_true", help="also list the largest tables")
    parser.add_argument("--unsw", type=Path, help="the UNSW handbook's folder, as the catalogue")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from handrail.evals import sandbox

    if sandbox.is_inside():
        return measure(options)
    return sandbox.run_inside(["-m", "benchmarks.storage", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
