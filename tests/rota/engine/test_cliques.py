from itertools import combinations
from random import Random

import numpy as np
import pytest

from rota.demo.cafe import cafe
from rota.engine.search.cliques import Cliques
from rota.engine.search.instance import Clashes

GRID = cafe().grid()
SLOTS = range(len(GRID.slots))


def cliques_of(pairs):
    return Cliques(Clashes(GRID, [np.array(sorted(pairs), dtype=np.int64).reshape(-1, 2)]))


def pairs_in(cliques):
    return {pair for clique in cliques for pair in combinations(clique, 2)}


@pytest.mark.parametrize("seed", range(10))
def test_cliques_forbid_exactly_the_pairs_that_clash(seed):
    random = Random(seed)
    pairs = {pair for pair in combinations(SLOTS, 2) if random.random() < seed / 14}
    cliques, some = cliques_of(pairs), sorted(random.sample(SLOTS, 9))
    assert pairs_in(row for rows in cliques.of_pairs for row in rows.tolist()) == pairs
    cover = cliques.covering(np.array(some))
    assert pairs_in(cover) <= pairs
    assert {slot for clique in cover for slot in clique} == set(some)


def test_slots_that_all_clash_make_one_row():
    (rows,) = cliques_of(combinations(range(5), 2)).of_pairs
    assert rows.tolist() == [[0, 1, 2, 3, 4]]
