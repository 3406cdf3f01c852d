"""A seeded agent that calls tools at random, in every app and role, while a referee watches.

    uv run python -m benchmarks.random_agent --calls 100000

It works on a throwaway copy of the demo data, through the HTTP routes, and exits with 1 if any
rule was broken. The person beside it answers cards at random, and uses the page's own controls.
"""

import argparse
import faulthandler
import json
import os
import sys
import time
from collections import Counter
from itertools import cycle
from random import Random

import django
from django.conf import settings

STUCK_SECONDS = 300
"""An episode that takes so long has met a call that never ends. The run fails, and says where."""


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--calls", type=int, default=3000)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", default="", help="One workbench's name.")
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()

    from benchmarks.random_arguments import Arguments
    from benchmarks.random_episode import CALLS_AN_EPISODE, Episode
    from handrail.evals import sandbox
    from handrail.evals.task import suites

    if not sandbox.is_inside():
        return sandbox.run_inside(["-m", "benchmarks.random_agent", *sys.argv[1:]])

    site, dice, started = sandbox.Sandbox(), Random(options.seed), time.monotonic()
    apps = [(app, suite, Arguments(dice)) for app, suite in suites().items() if options.only in app]
    outcomes, broken = Counter[tuple[str, str]](), list[str]()
    settings.ALLOWED_HOSTS += ["testserver"]
    turns = cycle(apps)
    while left := options.calls - outcomes.total():
        faulthandler.dump_traceback_later(STUCK_SECONDS, exit=True)
        site.reset()
        for fault in Episode(*next(turns), outcomes).play(min(CALLS_AN_EPISODE, left)):
            broken.append(fault)
            print(fault, file=sys.stderr)

    tools = {tool for tool, _ in outcomes}
    statuses = Counter[str]()
    for (_, status), count in outcomes.items():
        statuses[status] += count
    report = {
        "calls": outcomes.total(),
        "broken": len(broken),
        "statuses": statuses,
        "tools": len(tools),
        "never_ok": sorted(tool for tool in tools if not outcomes[tool, "ok"]),
        "seconds": round(time.monotonic() - started),
    }
    print(json.dumps(report))
    return 1 if broken else 0


if __name__ == "__main__":
    sys.exit(main())
