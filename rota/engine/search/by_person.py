"""The search by person: dives through the decomposition, polishing, and branch and price."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import date, time
from math import inf

import numpy as np

from rota.engine.entities import Period, Person, Shift
from rota.engine.grid import Flags, Ints
from rota.engine.problem import Problem
from rota.engine.rules.amounts import MinShifts
from rota.engine.rules.cover import Coverage
from rota.engine.search.branch_and_price import BranchAndPrice
from rota.engine.search.column_generation import ColumnGeneration
from rota.engine.search.decomposition import Decomposition, decompose
from rota.engine.search.greedy import Greedy
from rota.engine.search.incumbent import Incumbent, Score, SearchThread
from rota.engine.search.instance import Instance
from rota.engine.search.master_problem import Unsolved
from rota.engine.search.matrix import penalty
from rota.engine.search.mip import checked
from rota.engine.search.model_cache import ModelCache
from rota.engine.search.neighbourhoods import HIGHS_DAYS, Neighbourhoods, by_highs

FIRST_ROUNDS, MAX_ROUNDS, GROWTH = 30, 240, 1.5
SCATTERED_GROWTH = 5
TREE_ROWS, SMALL_TREE_ROWS = 400, 110
TREE_WORK = 1
MIP_CELLS = 20_000
PART_DAYS, PART_WORK = 200, 0.3
POLISH_SHARE, HUGE_POLISH_SHARE = 0.4, 0.01
PRICING_THREADS = 2
WINDOW_DAYS, PIECE_DAYS = 56, 19
FIRST_LOYALTY, LAST_LOYALTY = 1.5e-3, 3e-4
"""Each dive cares less about the draft, so that staying near it never blocks a cheaper roster."""


class ByPerson:
    def __init__(self, thread: SearchThread, models: ModelCache, whole: Decomposition) -> None:
        self.thread, self.models, self.decomposition = thread, models, whole
        self.people, self.days, _ = whole.allowed.shape
        if thread.incumbent.draft is not None:
            whole.draft = whole.schedules(np.flatnonzero(thread.incumbent.draft))
        self.loyalty = FIRST_LOYALTY * (1 + 3 * thread.number)
        self.plain = len(whole.links.cost) == whole.links.cells
        """Whether the linking rows are sums of cells alone."""
        # Branch and price cannot branch on other columns, such as fairness's, but HiGHS can.
        self._mixed = not self.plain and whole.links.cells <= MIP_CELLS
        self._long = self.days > 2 * WINDOW_DAYS
        self.parts = [
            Neighbourhoods(thread, self.people, self.days, PART_DAYS, attempt)
            for attempt in (self._by_dive, self._by_tree)
        ]
        self.executor = (
            ThreadPoolExecutor(PRICING_THREADS, "roster pricing") if models.huge else None
        )
        self.generation: ColumnGeneration | None = None
        self.rounds = FIRST_ROUNDS * (1 + thread.number / 4)

    def begin(self) -> bool:
        """Make a first roster, person by person. False if someone's schedule was not found."""
        greedy = Greedy(self.thread, self.decomposition)
        order, draft = (
            self.thread.random.permutation(self.people).tolist(),
            self.decomposition.draft,
        )
        if draft is not None:
            order = [person for person in order if not greedy.keep(person, draft[person])]
        if not all(map(greedy.first, order)):
            return False
        self.offer(greedy.schedules)
        for person in range(self.people):
            greedy.again(person)
        self.offer(greedy.schedules)
        return True

    def prove_optimal(self) -> bool:
        """True once there is a proof, and False when the whole model is the better way to one."""
        if not (self.models.tiny and self.plain):
            self.cycle()
            if self.thread.cutoff == inf:
                self.cycle()
            if self.thread.cutoff == inf:
                return False
        while len(self.decomposition.links.low) > TREE_ROWS and not self._mixed:
            if self.models.huge and self._long:
                self._scattered_windows()
            else:
                self.cycle()
        with suppress(Unsolved):
            return self._branch_and_price()
        return False

    def _branch_and_price(self) -> bool:
        thread, small = self.thread, len(self.decomposition.links.low) <= SMALL_TREE_ROWS
        tree = BranchAndPrice(
            thread, self.decomposition, self.best, self.offer, thread.incumbent.prove
        )
        if self.generation:
            tree.master.add(*self.generation.used())
        tree.start(dive=not self.generation)
        while thread.cutoff < inf and not self._mixed:
            until = thread.clock + TREE_WORK
            while tree.open and thread.clock < until:
                thread.synchronise()
                tree.descend(inf if small else until)
            if not tree.open:
                break
            if not small:
                self.cycle()
        return thread.cutoff < inf and tree.closed

    def improve(self) -> None:
        while True:
            if self._long:
                self._windows()
            else:
                self.cycle()

    def cycle(self) -> None:
        """One dive through the whole problem, a little longer each time, and then polishing."""
        thread, began, again = self.thread, self.thread.clock, self.generation is not None
        if self.generation is None:
            self.generation = ColumnGeneration(thread, self.decomposition, self.best, self.executor)
        self.generation.relax(round(self.rounds * 2 / 3))
        thread.incumbent.prove(self.generation.bound(thorough=not self.models.huge))
        # The first thread keeps its relaxation for the bound. The other gains more from variety.
        diver = self.generation if thread.number else self.generation.copy()
        self.offer(diver.dive(round(self.rounds), perturbed=again, loyalty=self.loyalty))
        self.loyalty = max(LAST_LOYALTY, self.loyalty / 2)
        self.rounds = min(MAX_ROUNDS, self.rounds * GROWTH)
        if not (again or thread.number or self.models.huge):
            # The first dive is often optimal, and then only the bound is missing.
            self.generation.relax(round(self.rounds))
            thread.incumbent.prove(self.generation.bound())
        if self._mixed and not again:
            attempt = by_highs(thread, self.models, self._offer_if_valid)
            self.parts.append(Neighbourhoods(thread, self.people, self.days, HIGHS_DAYS, attempt))
        share = (HUGE_POLISH_SHARE if self.models.huge else POLISH_SHARE) * (thread.clock - began)
        for parts in self.parts:
            until = thread.clock + share
            while thread.clock < until:
                parts.step(PART_WORK)

    def _windows(self) -> None:
        """Dive through everyone's days, some weeks at a time. A year's table is slow to fill."""
        stride = WINDOW_DAYS * 3 // 4
        for start in range(-int(self.thread.random.integers(stride)), self.days - 7, stride):
            days = range(max(0, start), min(self.days, start + WINDOW_DAYS))
            self._dive_in(np.arange(self.people), np.array(days), round(self.rounds))
        self.rounds = min(MAX_ROUNDS, self.rounds * GROWTH)

    def _scattered_windows(self) -> None:
        """Each dive has weeks from all over the period, so it can move work between them."""
        random = self.thread.random
        pieces = (np.arange(self.days) + random.integers(PIECE_DAYS)) // PIECE_DAYS
        dives = -(-self.days // WINDOW_DAYS)
        turns = (random.permutation(pieces[-1] + 1) % dives)[pieces]
        for turn in np.unique(turns):
            self._dive_in(np.arange(self.people), np.flatnonzero(turns == turn), round(self.rounds))
        self.rounds += SCATTERED_GROWTH

    def _by_dive(self, people: Ints, days: range, work: float) -> bool:
        """A dive is a heuristic, so parts are sized to come out no worse most of the time."""
        return self._dive_in(people, np.array(days), FIRST_ROUNDS)

    def _dive_in(self, people: Ints, days: Ints, rounds: int) -> bool:
        self.thread.synchronise()
        schedules, place = self.best, np.ix_(people, days)
        part = self.decomposition.part(people, days, schedules)
        generation = ColumnGeneration(self.thread, part, schedules[place], self.executor)
        generation.relax(rounds // 2)
        schedules[place] = generation.dive(
            rounds, perturbed=rounds <= FIRST_ROUNDS, loyalty=self.loyalty
        )
        return self.offer(schedules)

    def _by_tree(self, people: Ints, days: range, work: float) -> bool:
        thread = self.thread
        thread.synchronise()
        before, began = self.best, thread.clock
        part = self.decomposition.part(people, np.array(days), before)

        def offer(schedules: Ints) -> None:
            after = before.copy()
            after[people, days.start : days.stop] = schedules
            self.offer(after)

        tree = BranchAndPrice(thread, part, before[people, days.start : days.stop], offer)
        with suppress(Unsolved):
            tree.start(began + 2 * work)
            while tree.open and thread.clock < began + work:
                tree.descend(began + work)
        return thread.clock < began + work / 2

    @property
    def best(self) -> Ints:
        assert self.thread.best is not None
        return self.decomposition.schedules(self.thread.best.worked)

    def _offer_if_valid(self, chosen: Flags) -> None:
        """HiGHS may break a person's own rules, which nothing else here expects."""
        if not (score := checked(self.models.instance, chosen)).broken:
            self.thread.offer(chosen, score)

    def offer(self, schedules: Ints) -> bool:
        chosen = self.decomposition.chosen(schedules)
        links, everyone = self.decomposition.links, np.arange(self.people)
        _, worked = self.decomposition.worked(everyone, schedules)
        self.thread.spend(3e-4 + len(worked) * (2e-7 if self.plain else 2e-5))
        if not self.plain:
            return self.thread.offer(chosen, checked(self.models.instance, chosen))
        activity = links.activity(worked)
        paid = penalty(activity, *links.sides)
        hard = (
            np.where(activity < links.low, links.under, links.over) >= self.decomposition.hard_price
        )
        cost = links.offset + links.cost[worked].sum() + paid[~hard].sum()
        cost += self.decomposition.own_costs(everyone, schedules).sum()
        broken = paid[hard].sum() / self.decomposition.hard_price
        return self.thread.offer(chosen, Score(float(broken), 0, round(float(cost), 6)))


def compile_kernels() -> None:
    """Call every compiled step once. The second minimum is there to get a multiplier."""
    shifts = [Shift(id=str(hour), start=time(hour), end=time(17)) for hour in (8, 9)]
    problem = Problem(
        period=Period(start=date(2026, 1, 5), days=8),
        shifts=tuple(shifts),
        people=(Person(id="S1"),),
    ).with_rules(
        Coverage(min=1, weight=1),
        *(MinShifts(count=1, per="period", shifts=(each.id,)) for each in shifts),
    )
    thread, whole = Incumbent(1, 0, inf).threads[0], decompose(Instance(problem))
    schedules = np.array([[1, 2] * 4])
    ColumnGeneration(thread, whole, schedules).relax(1)
    whole.part(np.arange(1), np.arange(2), schedules)
