"""The rotas that the random agent is offered: pay in won, over periods of odd length."""

import pytest

from rota.models import Employee
from tests.rota.samples import USERS_DOCUMENTS
from tests.support import Agent, decide


@pytest.mark.parametrize("make", USERS_DOCUMENTS[:2])
def test_a_part_week_paid_in_won_is_solved_within_its_budget(site_db, make):
    document = make()
    manager = Agent(document.members.get().user, document)
    assert manager.state.period.days % 7
    assert not Employee.objects.filter(document=document, pay__lt=10_000).exists()
    assert decide(manager("solve_roster")).data["status"] == "optimal"
