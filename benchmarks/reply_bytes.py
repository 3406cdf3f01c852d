"""How many bytes the replies to the eval cases take, replayed over the API on the demo documents.

    python -m benchmarks.reply_bytes [APP…] [--each] [--save FILE]

A case's bytes are those of its whole replies, as compact JSON: `text`, `data` and `next`. The last
columns are the medians with `text` and `next` emptied, and of what the assistant's model is sent.
"""

import argparse
import json
import os
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import django

SETTINGS = "tests.evals.settings"


def size(value):
    return len(json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode())


def data_size(reply):
    return size(reply | {"text": "", "next": []})


def assistant_size(reply):
    from handrail.actions import Reply

    return len(Reply(**reply).for_a_model().encode())


def replay(apps):
    """For each workbench, the replies to each of its cases."""
    from tests.evals import ways
    from tests.evals.documents import fresh_demo_document
    from tests.evals.expected import cases, matches
    from tests.site import Site

    def reply_to(call, expected):
        reply = call(expected["functionName"], expected["arguments"])
        if not matches(reply, expected["result"]):
            print(f"Not the expected reply to {expected['functionName']}: {reply['text']}")
        return reply

    with (
        TemporaryDirectory() as folder,
        Site(folder, demo=False, DJANGO_SETTINGS_MODULE=SETTINGS) as site,
    ):
        for app in apps:
            with ways.api(fresh_demo_document(site, app), None) as call:
                yield (
                    app,
                    {
                        case["name"]: [reply_to(call, each) for each in case["expectedCall"]]
                        for case in cases(app)
                    },
                )


def print_medians(replayed):
    everything = [case for cases in replayed.values() for case in cases.values()]
    rows = {app: list(cases.values()) for app, cases in replayed.items()} | {"all": everything}
    columns = "Cases | Median bytes | Largest | Total | Replies with a `next`"
    print(f"| Workbench | {columns} | Data alone | As the assistant reads it |")
    print("|---|---|---|---|---|---|---|---|")
    for name, cases in rows.items():
        sizes = [sum(map(size, case)) for case in cases]
        asking = [bool(reply["next"]) for case in cases for reply in case]
        figures = f"{median(sizes):,.0f} | {max(sizes):,} | {sum(sizes):,}"
        parts = " | ".join(
            f"{median(sum(map(part, case)) for case in cases):,.0f}"
            for part in (data_size, assistant_size)
        )
        print(f"| {name} | {len(cases)} | {figures} | {sum(asking)} of {len(asking)} | {parts} |")


def print_each(replayed):
    for app, cases in replayed.items():
        for name, replies in cases.items():
            parts = (f"{k} {sum(size(r[k]) for r in replies)}" for k in ("text", "data", "next"))
            print(f"{sum(map(size, replies)):>7}  {app}: {name} ({', '.join(parts)})")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apps", nargs="*", default=["planner", "rota", "mastery", "lessonplan"])
    parser.add_argument("--each", action="store_true", help="also list every case")
    parser.add_argument("--save", type=Path, help="write the replies to this JSON file")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        os.environ |= {"DJANGO_SETTINGS_MODULE": SETTINGS, "HANDRAIL_DATA": folder}
        django.setup()
        replayed = dict(replay(options.apps))
    if options.save:
        options.save.write_text(json.dumps(replayed, ensure_ascii=False))
    if options.each:
        print_each(replayed)
    print_medians(replayed)


if __name__ == "__main__":
    main()
