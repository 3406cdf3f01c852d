import pytest

from rota.engine.solve import solve
from rota.formats.inrc2 import read_inrc2
from rota.models import Employee
from rota.services.drafts import draft_of
from rota.workbench import rota
from tests.rota.formats.inrc2_sample import FILES
from tests.rota.samples import upload
from tests.support import Agent, person

pytestmark = pytest.mark.django_db


def test_a_manager_imports_an_instance_and_agents_see_no_names():
    boss = person("boss", "manager")
    page = Agent(boss, rota.create(boss, "Ward"), page=True)
    scenario, *more = ({"file": upload(text), "filename": name} for name, text in FILES.items())
    page.ok("import_roster", **scenario, more=[*more, {"file": ""}])
    assert dict(Employee.objects.values_list("handle", "name")) == {"S1": "Ann", "S2": "Bob"}
    stored = draft_of(rota.open(boss, page.document.pk).state).problem
    assert solve(stored).objective == solve(read_inrc2(FILES.items())).objective
    assert "Ann" not in page.ok("describe_roster").text
