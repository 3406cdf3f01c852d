"""The ways in which a person can spend a day: off, in one of its slots, or on a split shift."""

from math import isqrt

import numpy as np

from rota.engine.grid import Flags, Ints
from rota.engine.search.instance import Clashes, Instance

MAX_SPLITS = 250
MAX_PAIRS = 4_000_000
"""Of options, over all the days. It limits split shifts further in a long period."""


def day_options(instance: Instance) -> Flags | None:
    """By option, which of a day's slots it works. None if split shifts make too many options.

    Option 0 is a day off, the next are the slots alone, and any others are split shifts.
    """
    width = instance.grid.width
    together = np.zeros((width, width), dtype=bool)
    for clashes in set(instance.clashes):
        together |= _compatible(clashes)
    options = [[], *([slot] for slot in range(width))]
    most = min(MAX_SPLITS, max(0, isqrt(MAX_PAIRS // instance.grid.days) - width))
    for slots in options:
        later = together[slots].all(axis=0) & bool(slots)
        options += [[*slots, slot] for slot in np.flatnonzero(later).tolist()]
        if len(options) > 1 + width + most:
            return None
    return np.array([np.isin(np.arange(width), slots) for slots in options])


def _compatible(clashes: Clashes) -> Flags:
    """Whether a slot and a later one can both be worked on some day."""
    _, days, width = clashes.grid.shape
    barred = np.full((width, width), days if clashes.single else 0)
    first, second = clashes.pairs[clashes.gaps == 0].T % width
    np.add.at(barred, (first, second), 1)
    return np.triu(barred < days, 1)


def pair_counts(pairs: Ints, options: Flags, days: int) -> Ints:
    """By day, days ahead, option and the option then: how many of the pairs of slots they work."""
    width = options.shape[1]
    (day, later), (first, second) = np.divmod(pairs.T, width)
    counts = np.zeros((days, int((later - day).max(initial=0)) + 1, width, width), np.float32)
    np.add.at(counts, (day, later - day, first, second), 1)
    return np.asarray(options @ counts @ options.T, dtype=np.int64)
