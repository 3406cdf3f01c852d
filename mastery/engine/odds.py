"""The exact chance of passing a gate.

A sitting draws unseen items at random for each of its parts, and is passed by reaching the pass
mark in every part at once.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import comb, lcm, prod

from mastery.engine.gate_rule import STANDARD, Rule

SITTINGS = 3

Chance = Fraction | float
Polynomial = list[int]
"""Its coefficients, from the constant upwards."""


def supply(
    fixed: Iterable[Chance],
    templates: Iterable[Chance] = (),
    sittings: int = SITTINGS,
    rule: Rule = STANDARD,
) -> list[Chance]:
    """What one part can serve over all sittings, as each item's chance of being right.

    An item is served once. A template draws fresh numbers, so it may come again in a later
    sitting once the unseen items have run out, but never twice in one.
    """
    pool, again = list(fixed), list(templates)
    pool += again
    if len(pool) < rule.part_size:
        return pool
    for _ in range(sittings - 1):
        if len(pool) < rule.part_size * sittings:
            pool += again
    return pool


def sittings_supplied(
    pools: Sequence[Sequence[Chance]], sittings: int = SITTINGS, rule: Rule = STANDARD
) -> int:
    """How many sittings these pools, one for each part, have enough items for."""
    return min(sittings, *(len(pool) // rule.part_size for pool in pools)) if pools else 0


def pass_chance(
    pools: Sequence[Sequence[Chance]], sittings: int = SITTINGS, rule: Rule = STANDARD
) -> Fraction:
    """The chance of passing, for someone who uses every sitting that the pools can supply.

    Each pool is one part's items, as the chance that each is answered rightly. Items are drawn at
    random without replacement, so the sittings are not independent. They are exchangeable, though,
    so inclusion and exclusion over "these k all pass" is exact.

    If every item had the chance p, a part would pass k sittings with a polynomial in p. The true
    chance is linear in each drawn item's own, so it is that polynomial with each p^j replaced by
    the chance that j items drawn at random are all right.
    """
    most = sittings_supplied(pools, sittings, rule)
    all_right = [_all_right(pool, most * rule.part_size) for pool in pools]
    once, repeated, total = _passing(rule), [1], Fraction(0)
    for count in range(1, most + 1):
        repeated = _product(repeated, once)
        together = prod(
            sum(c * chance for c, chance in zip(repeated, part, strict=False)) for part in all_right
        )
        total += (1 if count % 2 else -1) * comb(most, count) * together
    return total


def _passing(rule: Rule) -> Polynomial:
    """The binomial tail: the chance of reaching the pass mark in one part."""
    size, mark = rule.part_size, rule.pass_mark
    tail = range(mark, size + 1)
    return [0] * mark + [(-1) ** (j - mark) * comb(j - 1, mark - 1) * comb(size, j) for j in tail]


def _product(left: Polynomial, right: Polynomial) -> Polynomial:
    found = [0] * (len(left) + len(right) - 1)
    for i, a in enumerate(left):
        for j, b in enumerate(right):
            found[i + j] += a * b
    return found


def _all_right(pool: Sequence[Chance], most: int) -> list[Fraction]:
    """For each j up to `most`, the chance that j items drawn at random are all answered rightly."""
    chances = [Fraction(each).limit_denominator(10**9) for each in pool]
    scale = lcm(*(each.denominator for each in chances))
    sums = [1] + [0] * most  # Of the products of every j chances, each scaled to a whole number.
    for weight in (int(each * scale) for each in chances):
        sums[1:] = [kept + weight * fewer for kept, fewer in zip(sums[1:], sums, strict=False)]
    return [Fraction(each, scale**j * comb(len(pool), j)) for j, each in enumerate(sums)]
