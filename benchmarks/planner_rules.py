"""How much of a real catalogue's prerequisites is read.

    uv run python -m benchmarks.planner_rules
    uv run python -m benchmarks.planner_rules --sample 200 --seed 2

The codes that a text requires are found here without the grammar: all that it names, but for the
course itself and for sentences that recommend or exclude. A sample is for reading against the text.
"""

import argparse
import random
import re
from pathlib import Path
from typing import NamedTuple

from benchmarks.planner_cases import DATA
from planner.engine.catalogue import Catalogue, Course
from planner.engine.rules import Assumed, Branch, Requisite, Rule, Tally, Year, leaves
from planner.formats.importing import read_catalogue
from planner.formats.parsed import read_paths
from planner.formats.requisites import write_requisites

UBC = DATA.parent / "ubc"
CODE = re.compile(r"\b([A-Z]{2,5})(?:_V?)? ?(\d{3}[A-Z]?)(?:\b|_V)(?!-level)")
NOT_REQUIRED = re.compile(r"(?i)recommend|credit (?:will|cannot)|credit-excluded|preference")


class Figures(NamedTuple):
    naming: list[Course]
    """The courses whose published rule names a course."""
    unbound: list[Course]
    """A required course is not in the rule, or is also in words that were not read."""
    free: list[Course]
    """Met with no course taken, once every condition is granted."""
    wrongly_free: list[Course]
    """Those that are both: no reading of the text shows that it allows this."""


def codes_in(text: str) -> set[str]:
    return {f"{subject} {number}" for subject, number in CODE.findall(text)}


def is_bound(course: Course) -> bool:
    sentences = re.split(r"\.(?= |$)|\((?=[^()]*recommend)", course.requires_text)
    required = codes_in(". ".join(s for s in sentences if not NOT_REQUIRED.search(s)))
    bound: set[str] = set()
    unread: set[str] = set()
    for leaf in leaves(course.requires):
        if isinstance(leaf, Requisite):
            bound.add(leaf.code)
        elif isinstance(leaf, Tally):
            bound.update(leaf.among)
        elif type(leaf) is Assumed:
            unread |= codes_in(leaf.text)
    return required - {course.code} <= bound - unread


def is_free(rule: Rule | None) -> bool:
    if isinstance(rule, Branch):
        return sum(map(is_free, rule.parts)) >= rule.count
    return rule is None or isinstance(rule, Assumed | Year)


def figures(catalogue: Catalogue) -> Figures:
    naming = [course for course in catalogue.courses.values() if CODE.search(course.requires_text)]
    unbound = [course for course in naming if not is_bound(course)]
    free = [course for course in naming if is_free(course.requires)]
    return Figures(naming, unbound, free, [c for c in unbound if is_free(c.requires)])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=UBC, help="A course table, or its folder.")
    parser.add_argument("--sample", type=int, default=0, help="Print this many rules.")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    found = figures(read_catalogue(read_paths([options.data])).catalogue)
    for course in random.Random(options.seed).sample(found.naming, options.sample):
        print(f"{course.code}: {course.requires_text}\n    {write_requisites(course.requires)}")
    total = len(found.naming)
    for name, count in {
        "Rules that name a course": total,
        "Every required course is bound": total - len(found.unbound),
        "Met with no course, if every condition is granted": len(found.free),
        "  and a required course is not bound": len(found.wrongly_free),
    }.items():
        print(f"{name:52}{count:6,}{count / total:8.1%}")


if __name__ == "__main__":
    main()
