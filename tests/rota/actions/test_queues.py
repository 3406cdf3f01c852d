"""Which queue a rota's work waits in."""

import pytest

from handrail.jobs.models import Job
from tests.handrail.conftest import no_worker  # noqa: F401
from tests.rota.cast import MONDAY, Cafe


@pytest.mark.usefixtures("db", "no_worker")
@pytest.mark.parametrize(
    ("days", "seconds", "queue"), [(7, 3600, "short"), (28, 3600, "long"), (28, 5, "short")]
)
def test_a_solve_is_short_if_its_period_is_small_or_its_limit_low(days, seconds, queue):
    cafe = Cafe()
    manager = cafe.manager
    manager.ok("set_period", start=str(MONDAY), days=days)
    manager.post("solve_roster", f'{{"seconds": {seconds}}}', prefer="wait=0")
    assert Job.objects.get().queue == queue
    assert "best roster so far" not in cafe.html()
