import pytest

from rota.engine.entities import Assignment
from rota.formats.benchmark import read_benchmark
from tests.support import shared

LISTED = """
S4 S9, S6 S8, S2 S5
S6 S10, S1 S4, S7 S9
S6 S10, S1 S8, S4 S9
S2 S10, S1 S5, S6 S7
S2 S5, S7 S10, S1 S4
S2 S5, S3 S8, S6 S7
S4 S9, S3 S10, S1 S7
"""


@pytest.fixture
def listed():
    """One optimal roster of the cafe, found by an independent model."""
    return tuple(
        Assignment(person=person, day=day, shift=shift)
        for day, line in enumerate(LISTED.strip().splitlines())
        for shift, crew in zip(("open", "mid", "close"), line.split(","), strict=True)
        for person in crew.split()
    )


@pytest.fixture
def instance():
    return lambda number: read_benchmark(shared(f"rota/nrp/Instance{number}.txt").read_text())
