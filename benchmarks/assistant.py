"""How long an ordinary call takes while many answers wait for a silent model.

python -m benchmarks.assistant [--waiting 0 20 100]
"""

import argparse
import os
import statistics
import tempfile
import time
from threading import Event
from urllib.parse import urlencode

import django

CALLS = 200
CSRF = "a" * 32


def send(notes, key):
    headers = {
        "Cookie": f"sessionid={notes.person.session()}; csrftoken={CSRF}",
        "X-CSRFToken": CSRF,
        "Content-Type": "application/x-www-form-urlencoded",
    }
    body = urlencode({"do": "send", "text": "Hello", "key": key})
    response = notes.person.site.request("POST", f"/notebook/{notes.id}/assistant", body, headers)
    assert response.status == 200, response.body


def milliseconds(notes):
    for _ in range(CALLS):
        started = time.perf_counter()
        notes.ok("read_notes")
        yield 1000 * (time.perf_counter() - started)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--waiting", type=int, nargs="+", default=[0, 20, 100])
    counts = sorted(parser.parse_args().waiting)
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.model_server import ModelServer, say
    from tests.site import Site, wait_for

    with (
        tempfile.TemporaryDirectory() as folder,
        ModelServer(patience=600) as model,
        Site(
            folder, demo=False, HANDRAIL_MODEL_URL=model.url, HANDRAIL_MODEL_TIMEOUT="600"
        ) as site,
    ):
        model.otherwise = say(Event())
        notes = site.person("student").create("notebook")
        print("| Answers waiting | Median, ms | 95th percentile, ms |\n|---|---|---|")
        for count in counts:
            for number in range(len(model.requests), count):
                send(site.person("student").create("notebook"), number)
            wait_for(lambda count=count: len(model.requests) == count)
            times = list(milliseconds(notes))
            assert not model.hung_up.is_set(), "An answer ended while it was to wait."
            slow = statistics.quantiles(times, n=20)[-1]
            print(f"| {count} | {statistics.median(times):.0f} | {slow:.0f} |")


if __name__ == "__main__":
    main()
