"""What open pages cost while nothing happens, and how soon one shows another person's change."""

import argparse
import re
import shutil
import sys
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

from playwright.sync_api import sync_playwright

from benchmarks.load.open_page import OpenPage, kept_open
from benchmarks.load.sites import SETUPS, Site, children, cpu_seconds, unstarted
from benchmarks.load.visitors import Visitor, arrive
from tests.browser.conftest import NAMES, SPARING

MAX_CORES, MAX_MEGABYTES, MAX_SHARE_OF_A_LOAD = 0.1, 200, 0.5
KINDS, PEOPLE_OF_A_KIND = ("student", "staff", "learner", "teacher"), 12

WRITES: dict[str, Callable[[Visitor, int], Any]] = {
    "student": lambda me, n: me.call("set_term", term=5, credit_cap=20 + n % 2),
    "staff": lambda me, n: me.call(
        "set_availability", cannot=[{"day": ("mon", "sun")[n % 2], "shifts": ["close"]}]
    ),
    "teacher": lambda me, n: me.call("set_lesson_meta", place=f"Room {n}"),
}
MORE_SESSIONS = """
    from django.contrib.sessions.models import Session
    first = Session.objects.get(pk=key)
    result = [f"{key}{number}" for number in range(count)]
    Session.objects.bulk_create(Session(k, first.session_data, first.expire_date) for k in result)
"""
NOTE_REFRESHES = """async () => {
    const { on } = await import("/static/handrail/page.js");
    window.shownAt = {};
    on("refresh", ({ version }) => requestAnimationFrame(() => (shownAt[version] ??= Date.now())));
}"""


def megabytes(pid: int) -> float:
    return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[0]) / 1024


def database_processes(site: Site) -> list[int]:
    if not (server := site.servers.get("DATABASE_URL")):
        return []
    pid = server.process.pid
    return [*map(int, Path(f"/proc/{pid}/task/{pid}/children").read_text().split())]


def cores_used(pids: list[int], seconds: float) -> float:
    def clocks() -> dict[int, float]:
        return {pid: cpu_seconds(pid) for pid in pids if Path(f"/proc/{pid}").exists()}

    before = clocks()
    time.sleep(seconds)
    return sum(now - before[pid] for pid, now in clocks().items()) / seconds


def browsers_of(site: Site, visitors: list[Visitor], count: int) -> list[OpenPage]:
    """Each has a session of its own, and so a stream of its own."""
    pages = []
    for number, visitor in enumerate(visitors):
        (page := OpenPage.of(visitor)).load()
        share = len(range(number, count, len(visitors)))
        keys = site.python(MORE_SESSIONS, key=visitor.session, count=share)
        pages += [replace(page, session=key) for key in keys]
    return pages


def idle(site: Site, visitors: list[Visitor], count: int, seconds: float) -> bool:
    pages, errors = browsers_of(site, visitors, count), list[Exception]()
    [web] = children(site, "web")
    before = megabytes(web)
    with kept_open(pages, errors.append):
        cores = cores_used([web, *database_processes(site)], seconds)
        more = megabytes(web) - before
    print(
        "| Idle open pages | Of a core, with the database | MB more | Errors |\n|---|---|---|---|"
    )
    print(
        f"| {len(pages):,} | {cores:.3f} | {more:.0f} | {len(errors)} |\n", *errors[:3], flush=True
    )
    return cores < MAX_CORES and more < MAX_MEGABYTES and not errors


def watch(browser: Any, writer: Visitor, write: Callable[..., Any], rounds: int) -> list[float]:
    """The medians, in ms, of a page load and of a change's way to a second member's screen."""
    site, watcher = writer.site, writer.site.person()
    code = """
        role = workbench_named(app).owner_role
        Document.objects.get(pk=id).members.create(user=person(name), role=role)
    """
    site.python(code, app=writer.app, id=writer.id, name=watcher.name)
    page = browser.new_page()
    page.context.add_cookies([{"name": "sessionid", "value": watcher.session(), "url": site.url}])
    loads, delays = [], []
    for _ in range(rounds):
        page.goto(f"{site.url}/{writer.app}/{writer.id}/")
        page.wait_for_timeout(200)
        loads.append(page.evaluate("() => performance.getEntriesByType('navigation')[0].duration"))
    page.evaluate(NOTE_REFRESHES)
    for number in range(rounds):
        page.wait_for_timeout(700)
        version, replied = write(writer, number)["version"], time.time()
        shown = page.wait_for_function("(version) => shownAt[version]", arg=version, polling=500)
        delays.append(shown.json_value() - 1000 * replied)
    page.close()
    return [median(loads), median(delays)]


def changes(writers: dict[str, Visitor], rounds: int) -> bool:
    print("| Page | Load, ms | A change, from reply to screen, ms | Ratio |\n|---|---|---|---|")
    program, ratios = next(filter(None, map(shutil.which, NAMES))), []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=SPARING)
        for kind, write in WRITES.items():
            load, delay = watch(browser, writers[kind], write, rounds)
            ratios.append(delay / load)
            print(f"| {writers[kind].app} | {load:.0f} | {delay:.0f} | {ratios[-1]:.2f} |")
    return max(ratios) < MAX_SHARE_OF_A_LOAD


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--setup", choices=SETUPS, default="sqlite")
    parser.add_argument("--pages", type=int, default=2000)
    parser.add_argument("--seconds", type=float, default=20, help="For which they are idle.")
    parser.add_argument("--rounds", type=int, default=7, help="Loads and changes of each page.")
    options = parser.parse_args()
    people = min(PEOPLE_OF_A_KIND, 1 + options.pages // 100)
    with unstarted(options.setup) as site, site:
        visitors = {kind: arrive(site, kind, people) for kind in KINDS}
        everyone = [each for some in visitors.values() for each in some]
        cheap = idle(site, everyone, options.pages, options.seconds)
        quick = changes({kind: some[0] for kind, some in visitors.items()}, options.rounds)
    return 0 if cheap and quick else 1


if __name__ == "__main__":
    sys.exit(main())
