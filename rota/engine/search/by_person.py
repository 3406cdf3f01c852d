"""The search for problems in which nobody works two shifts a day, as on nearly every ward."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, time
from math import inf

import numpy as np

from rota.engine.entities import Period, Person, Shift
from rota.engine.grid import Flags, Ints
from rota.engine.problem import Problem
from rota.engine.rules.amounts import MaxShifts
from rota.engine.rules.cover import Coverage
from rota.engine.search.branch_and_price import Tree
from rota.engine.search.column_generation import Blend
from rota.engine.search.decomposition import Split, split
from rota.engine.search.greedy import Turns
from rota.engine.search.incumbent import Board, Lane, Score
from rota.engine.search.instance import Statement
from rota.engine.search.master_problem import Unsolved
from rota.engine.search.matrix import penalty
from rota.engine.search.mip import checked
from rota.engine.search.model_cache import Shared
from rota.engine.search.neighbourhoods import HIGHS_DAYS, Neighbourhoods, by_highs

FIRST_ROUNDS, MAX_ROUNDS, GROWTH = 30, 240, 1.5
TREE_ROWS, SMALL_TREE_ROWS = 400, 110
TREE_WORK = 1
MIP_CELLS = 20_000
PART_DAYS, PART_WORK = 200, 0.3
POLISH_SHARE, VAST_POLISH_SHARE = 0.4, 0.1
CREW = 2
WINDOW_DAYS = 56


class ByPerson:
    def __init__(self, lane: Lane, shared: Shared, whole: Split) -> None:
        self.lane, self.shared, self.split = lane, shared, whole
        self.people, self.days, _ = whole.allowed.shape
        self.plain = len(whole.links.cost) == whole.links.cells
        """Whether the linking rows are sums of cells alone."""
        # The tree does not branch on the other columns, such as fairness's, and HiGHS does.
        self._mixed = not self.plain and whole.links.cells <= MIP_CELLS
        self.parts = [
            Neighbourhoods(lane, self.people, self.days, PART_DAYS, attempt)
            for attempt in (self._by_blend, self._by_tree)
        ]
        self.blend: Blend | None = None
        self.rounds = FIRST_ROUNDS * (1 + lane.number / 4)

    def begin(self) -> bool:
        """Make a first roster, person by person. False if someone's schedule was not found."""
        turns = Turns(self.lane, self.split)
        for person in self.lane.random.permutation(self.people).tolist():
            if not turns.first(person):
                return False
        self.offer(turns.schedules)
        for person in range(self.people):
            turns.again(person)
        self.offer(turns.schedules)
        return True

    def lead(self) -> bool:
        """True once there is a proof, and False when the whole model is the better way to one."""
        if not (self.shared.tiny and self.plain):
            self.cycle()
            if self.lane.cutoff == inf:
                return False
        while len(self.split.links.low) > TREE_ROWS and not self._mixed:
            self.cycle()
        with suppress(Unsolved):
            return self._prove()
        return False

    def _prove(self) -> bool:
        lane, small = self.lane, len(self.split.links.low) <= SMALL_TREE_ROWS
        tree = Tree(lane, self.split, self.best, self.offer, lane.board.prove)
        if self.blend:
            tree.master.add(*self.blend.used())
        tree.start(dive=not self.blend)
        while lane.cutoff < inf and not self._mixed:
            until = lane.clock + TREE_WORK
            while tree.open and lane.clock < until:
                lane.look()
                tree.plunge(inf if small else until)
            if not tree.open:
                break
            if not small:
                self.cycle()
        return lane.cutoff < inf and tree.closed

    def second(self) -> None:
        while True:
            if self.days > 2 * WINDOW_DAYS:
                self._windows()
            else:
                self.cycle()

    def cycle(self) -> None:
        """One dive through the whole problem, a little longer each time, and then polishing."""
        lane, began, again = self.lane, self.lane.clock, self.blend is not None
        if self.blend is None:
            crew = ThreadPoolExecutor(CREW, "roster pricing") if self.shared.vast else None
            self.blend = Blend(lane, self.split, self.best, crew)
        self.blend.relax(round(self.rounds * 2 / 3))
        lane.board.prove(self.blend.bound(thorough=not self.shared.vast))
        self.offer(self.blend.dive(round(self.rounds), shaken=again))
        self.rounds = min(MAX_ROUNDS, self.rounds * GROWTH)
        if self._mixed and not again:
            attempt = by_highs(lane, self.shared, self._offer_if_valid)
            self.parts.append(Neighbourhoods(lane, self.people, self.days, HIGHS_DAYS, attempt))
        share = (VAST_POLISH_SHARE if self.shared.vast else POLISH_SHARE) * (lane.clock - began)
        for parts in self.parts:
            until = lane.clock + share
            while lane.clock < until:
                parts.step(PART_WORK)

    def _windows(self) -> None:
        """Dive through everyone's days, some weeks at a time. A year's table is slow to fill."""
        stride = WINDOW_DAYS * 3 // 4
        for start in range(-int(self.lane.random.integers(stride)), self.days - 7, stride):
            days = range(max(0, start), min(self.days, start + WINDOW_DAYS))
            self._dive_in(np.arange(self.people), days, round(self.rounds))
        self.rounds = min(MAX_ROUNDS, self.rounds * GROWTH)

    def _by_blend(self, people: Ints, days: range, work: float) -> bool:
        """A dive is exact only by luck, so parts are sized to come out no worse most times."""
        return self._dive_in(people, days, FIRST_ROUNDS)

    def _dive_in(self, people: Ints, days: range, rounds: int) -> bool:
        self.lane.look()
        schedules, place = self.best, (people, slice(days.start, days.stop))
        blend = Blend(self.lane, self.split.part(people, days, schedules), schedules[place])
        blend.relax(rounds // 2)
        schedules[place] = blend.dive(rounds, shaken=rounds <= FIRST_ROUNDS)
        return self.offer(schedules)

    def _by_tree(self, people: Ints, days: range, work: float) -> bool:
        lane = self.lane
        lane.look()
        before, began = self.best, lane.clock
        part = self.split.part(people, days, before)

        def offer(schedules: Ints) -> None:
            after = before.copy()
            after[people, days.start : days.stop] = schedules
            self.offer(after)

        tree = Tree(lane, part, before[people, days.start : days.stop], offer)
        with suppress(Unsolved):
            tree.start(began + 2 * work)
            while tree.open and lane.clock < began + work:
                tree.plunge(began + work)
        return lane.clock < began + work / 2

    @property
    def best(self) -> Ints:
        assert self.lane.best is not None
        return self.split.schedules(self.lane.best.worked)

    def _offer_if_valid(self, chosen: Flags) -> None:
        """HiGHS may break a person's own rules, which nothing else here expects."""
        if not (score := checked(self.shared.statement, chosen)).broken:
            self.lane.post(chosen, score)

    def offer(self, schedules: Ints) -> bool:
        chosen = self.split.chosen(schedules)
        links, worked = self.split.links, np.flatnonzero(chosen)
        self.lane.spend(3e-4 + len(worked) * (2e-7 if self.plain else 2e-5))
        if not self.plain:
            return self.lane.post(chosen, checked(self.shared.statement, chosen))
        activity = links.activity(worked)
        paid = penalty(activity, *links.sides)
        hard = np.where(activity < links.low, links.under, links.over) >= self.split.hard_price
        cost = links.offset + links.cost[worked].sum() + paid[~hard].sum()
        broken = paid[hard].sum() / self.split.hard_price
        return self.lane.post(chosen, Score(float(broken), 0, round(float(cost), 6)))


def rehearse() -> None:
    """Call every compiled step once."""
    problem = Problem(
        period=Period(start=date(2026, 1, 5), days=3),
        shifts=(Shift(id="day", start=time(9), end=time(17)),),
        people=(Person(id="S1"),),
    ).with_rules(Coverage(min=1, weight=1), MaxShifts(count=2))
    lane, whole = Board(1, 0, inf).lanes[0], split(Statement(problem))
    Blend(lane, whole, np.zeros((1, 3), dtype=np.int64)).relax(1)
