"""Variable credits, retakes and standing by credits, restated as plain courses and rules.

The search then needs no special case for them. Each function returns the catalogue itself if it
has nothing to change.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, takewhile

from planner.engine.catalogue import RETAKE, Catalogue, Course, sized
from planner.engine.credits import exact
from planner.engine.rules import Branch, Rule, Standing, Year


def with_variants(catalogue: Catalogue) -> Catalogue:
    """With a course for each larger size of a course, and for each retake that a rule may need."""
    courses = catalogue.courses.values()
    catalogue = _adding(catalogue, [size for c in courses for size in _sizes(catalogue, c)])
    retakes = (catalogue.course(code + RETAKE) for code in catalogue.minimums)
    return _adding(catalogue, list(filter(None, retakes)))


def _adding(catalogue: Catalogue, courses: list[Course]) -> Catalogue:
    new = {course.code: course for course in courses if course.code not in catalogue.courses}
    return replace(catalogue, courses={**catalogue.courses, **new}) if new else catalogue


def _sizes(catalogue: Catalogue, course: Course) -> Iterator[Course]:
    """A range goes in whole credits, or in halves if one of its ends has a fraction."""
    if not (most := course.max_credits or max(course.credit_options, default=0)):
        return
    step = 0.5 if most % 1 or course.credits % 1 else 1
    between = takewhile(lambda n: n < min(most, catalogue.max_credits + step), count(0, step))
    for amount in map(exact, sorted(course.credit_options or [*between, most])):
        if amount > course.credits:
            yield replace(
                course,
                code=sized(course.code, amount),
                title=f"{course.title} ({amount} credits)",
                credits=amount,
                max_credits=None,
                credit_options=(),
            )


def with_standing(catalogue: Catalogue) -> Catalogue:
    """With each year of standing as the credits that give it, where the catalogue names them."""
    if not (needs := dict(enumerate(catalogue.standing_credits, 2))):
        return catalogue

    def by_credits(rule: Rule) -> Rule:
        if isinstance(rule, Branch):
            return replace(rule, parts=tuple(map(by_credits, rule.parts)))
        if isinstance(rule, Year) and rule.year in needs:
            return Standing(needs[rule.year], year=rule.year)
        return rule

    courses = {
        code: replace(course, requires=by_credits(course.requires)) if course.requires else course
        for code, course in catalogue.courses.items()
    }
    return catalogue if courses == catalogue.courses else replace(catalogue, courses=courses)
