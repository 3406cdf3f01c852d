"""A narrower table for a long period: only the schedules whose totals stay near a given one's.

A dive changes each schedule a little at a time, so it loses little by this. The room that is saved
lets the table count weekends exactly, which a multiplier does badly over a year.
"""

from math import inf

import numpy as np

from rota.engine.grid import Ints
from rota.engine.search.pricing_kernel import Block, Loose
from rota.engine.search.pricing_layout import Layout, bases

SHIFTS, WEEKENDS = 3, 1
"""How far a total may stray either way, on any day."""
MANY_WEEKENDS = 16


class Corridor:
    def __init__(self, layout: Layout) -> None:
        self.layout, loose = layout, layout.loose
        self.room = SHIFTS * int(layout.table.main.max())
        by_runs = (loose.gains[:, :, 0] != loose.gains[:, :, 1]).any(axis=(0, 1))
        fits = by_runs & (loose.over == inf) & (loose.high >= MANY_WEEKENDS)
        fits &= (loose.gains.max(axis=(0, 1, 2), initial=0) == 1) & (layout.table.block.size == 1)
        self.weekends = int(fits.argmax()) if fits.any() else None
        """Which of the loose counters is tabled here."""
        if self.weekends is not None:
            loose = Loose._make(
                np.ascontiguousarray(np.delete(part, self.weekends, axis=-1)) for part in loose
            )
        self.loose = loose

    def around(self, schedule: Ints) -> Layout:
        table = self.layout.table
        taken = np.arange(len(schedule)), schedule, np.minimum(1, np.append(0, schedule[:-1]))
        path = np.append(0, np.cumsum(table.main[taken]))[:, None]
        least = np.maximum(table.least, path - self.room)
        most = np.minimum(table.most, path + self.room)
        block = table.block if self.weekends is None else self._weekends(taken)
        table = table._replace(
            block=block, least=least, most=most, base=bases(least, most, block.size)
        )
        return Layout(table, self.loose, int(np.maximum(0, most - least + 1).sum()) * block.size)

    def _weekends(self, taken: tuple[Ints, Ints, Ints]) -> Block:
        """A place says how far the count is below a ceiling, which rises with the schedule's own.

        The last place is over the ceiling. The first is too far below, and counts as the second.
        """
        gains, high = (
            self.layout.loose.gains[..., self.weekends],
            self.layout.loose.high[self.weekends],
        )
        ceiling = np.minimum(int(high), WEEKENDS + np.append(0, np.cumsum(gains[taken])))
        top = 2 * WEEKENDS + 1
        places = np.arange(top + 2)
        return Block(
            size=top + 2,
            start=top - WEEKENDS,
            moves=gains - np.diff(ceiling)[:, None, None],
            kept=np.clip(places, 1, top),
            cost=np.where(places > top, inf, 0),
            beyond=np.array([0, top + 1]),
        )
