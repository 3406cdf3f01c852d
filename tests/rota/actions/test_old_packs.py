"""A law pack that Handrail 0.1.0 stored had no limit on the length of a shift."""

import json

import pytest

from handrail.actions import workbench_named
from handrail.history.models import Document
from rota.engine.packs import PACKS
from rota.engine.receipts import ENGINE_VERSION
from rota.engine.rules.rest import MaxShiftLength
from rota.engine.solve import verify
from rota.formats.roster_file import read_roster_file
from tests.rota.cast import MON, slot, upload
from tests.support import Agent, person


def with_a_long_shift():
    boss = person("boss", "manager")
    manager = Agent(boss, workbench_named("rota").create(boss, "Care home"), page=True)
    manager.ok("set_period", start=MON, time_zone="Europe/London")
    manager.ok("set_shift", shift="long", start="07:00", end="22:00")
    manager.ok("set_person")
    manager.ok("edit_roster", add=[slot("S1", MON, "long")])
    return manager


def add_pack_but_for_its_limit(manager, pack):
    for rule in PACKS[pack].rules:
        if not isinstance(rule, MaxShiftLength):
            manager.ok("set_constraint", rule=rule.model_dump(mode="json", exclude_none=True))


def as_stored_by_0_1_0(manager):
    for row in manager.document.events.filter(kind="rule_set"):
        payload = {key: json.loads(row.payload)[key] for key in ("id", "rule")}
        manager.document.events.filter(pk=row.pk).update(payload=json.dumps(payload))
    Document.objects.filter(pk=manager.document.pk).update(cached_shape="")


def old_rota(pack="uk_adult"):
    manager = with_a_long_shift()
    add_pack_but_for_its_limit(manager, pack)
    as_stored_by_0_1_0(manager)
    return manager


def limits(manager):
    rules = manager.ok("list_constraints").data["rules"]
    return {e["id"]: e["rule"]["hours"] for e in rules if e["rule"]["kind"] == "max_shift_length"}


@pytest.mark.parametrize(("pack", "hours"), [("uk_adult", 13), ("eu", 13), ("uk_under_18", 12)])
def test_a_stored_pack_gets_its_limit_with_nothing_done(db, pack, hours):
    manager = old_rota(pack)
    assert list(limits(manager).values()) == [hours]
    broken = manager.ok("describe_roster").data["broken"]
    assert any(f"lasts 15 hours; the most is {hours} hours" in line for line in broken)


def test_the_limit_keeps_its_number_and_can_be_removed(db):
    manager = old_rota()
    assert limits(manager) == {4: 13}
    added = manager.ok("set_constraint", rule={"kind": "max_weekends", "count": 1})
    assert (added.data["rule_ids"], limits(manager)) == ([5], {4: 13})
    manager.ok("relax_constraint", id=4, how="remove")
    assert limits(manager) == {}


def test_the_same_rules_set_today_get_no_limit(db):
    manager = with_a_long_shift()
    add_pack_but_for_its_limit(manager, "uk_adult")
    assert limits(manager) == {}


def test_an_old_optimum_is_out_of_date_but_its_receipt_verifies(site_db):
    manager = with_a_long_shift()
    add_pack_but_for_its_limit(manager, "uk_adult")
    manager.ok("pin_shift", **slot("S1", MON, "long"))
    manager.ok("solve_roster")
    solved = manager.document.events.filter(kind="solved")
    solved.update(payload=solved.get().payload.replace(f"engine {ENGINE_VERSION},", "engine 2,"))
    as_stored_by_0_1_0(manager)

    assert manager.ok("describe_roster").data["broken"]
    export = manager.client.get(f"{manager.document.get_absolute_url()}export/roster.json").content
    file = read_roster_file(export)
    assert verify(file.problem, file.roster, file.receipt).verified

    copy = Agent(manager.user, workbench_named("rota").create(manager.user, "Copy"), page=True)
    copy.ok("import_roster", file=upload(export))
    assert list(limits(copy).values()) == [13]
