"""The time of an adviser's caseload page, with 20 students and with 200.

uv run python -m benchmarks.planner_caseload
"""

import os
import re
import sys
from statistics import median
from time import perf_counter

import django

SIZES = (20, 200)
ROUNDS = 60
MAX_RATIO = 2


def measure() -> int:
    from django.contrib.auth.models import Group
    from django.test import Client

    from handrail.accounts.models import User
    from handrail.accounts.roles import ADVISER
    from handrail.evals.sandbox import Sandbox
    from handrail.jobs.background import enqueue_due
    from planner.services import assigning, caseloads

    large = Sandbox().users[ADVISER]
    small = User.objects.create(username="second-adviser")
    small.groups.add(Group.objects.get(name=ADVISER))
    students = list(caseloads.students_of(large).order_by("pk"))
    assigning.assign({student.pk: [large.pk, small.pk] for student in students[: SIZES[0]]})
    start = perf_counter()
    enqueue_due()
    print(f"Checking {len(students)} plans took {perf_counter() - start:.1f} s.")
    if not all(plan.current for plan in caseloads.main_plans(User.objects.all()).values()):
        sys.exit("Some plans were not checked.")

    pages = {}
    for size, adviser in zip(SIZES, (small, large), strict=True):
        (client := Client(headers={"Host": "localhost"})).force_login(adviser)
        pages[size] = client, adviser.memberships.get().document.get_absolute_url()
    times: dict[int, list[float]] = {size: [] for size in SIZES}
    for _ in range(ROUNDS):  # In turns, so that a busy moment slows both alike.
        for size, (client, url) in pages.items():
            start = perf_counter()
            page = client.get(url).content.decode()
            times[size].append(perf_counter() - start)
            if not re.search(rf"Students: {size}\b", page):
                sys.exit(f"The page does not show {size} students.")
    few, many = (1000 * median(times[size]) for size in SIZES)
    print(f"Medians: {few:.1f} ms for {SIZES[0]} students, {many:.1f} ms for {SIZES[1]}.")
    print(f"The ratio is {many / few:.2f}, of at most {MAX_RATIO}.")
    return int(many > MAX_RATIO * few)


def main() -> int:
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from handrail.evals import sandbox

    if sandbox.is_inside():
        return measure()
    return sandbox.run_inside(["-m", "benchmarks.planner_caseload"])


if __name__ == "__main__":
    sys.exit(main())
