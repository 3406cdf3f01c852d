"""The files in receipts/ were solved by 0.1.0. Today's rules give each another answer."""

from datetime import date
from pathlib import Path

import pytest

from rota.engine.old_receipts import as_hashed
from rota.engine.solve import solve, verify
from rota.formats.roster_file import read_roster_file

FILES = sorted((Path(__file__).parent / "receipts").glob("*.json"))
each_file = pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)


@each_file
def test_an_old_receipt_verifies_by_the_reading_that_it_was_made_under(path):
    file = read_roster_file(path.read_bytes())
    outcome = verify(file.problem, file.roster, file.receipt)
    assert outcome.verified
    assert "0.1.0" in outcome.findings[1]

    today = solve(file.problem).receipt
    assert today.objective != file.receipt.objective
    claim = file.receipt.model_copy(update={"solver": today.solver})
    assert not verify(file.problem, file.roster, claim).verified


@each_file
def test_it_is_exported_with_the_problem_that_it_hashed(path):
    file = read_roster_file(path.read_bytes())
    more = {"week_start": "sat", "later_days": 7, "unpublished": (date(2027, 2, 1),)}
    now = file.problem.model_copy(update={"history": file.problem.history.model_copy(update=more)})
    assert verify(as_hashed(now, file.receipt), file.roster, file.receipt).verified
