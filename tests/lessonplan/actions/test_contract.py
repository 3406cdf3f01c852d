"""The export contract, and what enrichment may do about it."""

import pytest
from django.test import Client
from django.urls import reverse

from handrail.jobs.models import Job
from lessonplan import demo
from lessonplan.demo import content
from lessonplan.models import Contract, Template
from lessonplan.workbench import lessonplan
from tests.lessonplan.editors import Editors, bare_editors, demo_editors, teacher
from tests.support import decide, person

pytestmark = pytest.mark.django_db

FOUR_GAPS = [
    "Objectives: at least 2 are needed, and it has 1.",
    "There is no activity in these stages: Development, Closing.",
    "Evaluation: it is empty.",
    "Materials: it is empty.",
]


def require(needs, **terms):
    contract = Contract.editable()
    contract.conditions.all().delete()
    contract.conditions.create(needs=needs, **terms)


@pytest.mark.parametrize("tool", ["check_export_readiness", "export_hwpx_preview", "export_hwpx"])
def test_the_demo_plan_gets_a_work_order_at_once(tool):
    reply = demo_editors().agent(tool)
    assert reply.data["ready"] is False
    assert reply.data["requiredCapability"] == "standard_enriched"
    assert reply.data["nextAction"] == "REQUEST_STANDARD_ENRICHMENT"
    assert reply.data["unmet"] == FOUR_GAPS
    assert [step.tool for step in reply.next] == ["request_standard_enrichment"]
    assert not Job.objects.exists()


@pytest.mark.parametrize(("language", "said"), [("en", "range is 1 to 1."), ("", "범위는 1~1")])
def test_an_index_out_of_range_is_told_the_range(language, said):
    editors = demo_editors(language)
    reply = editors.agent("remove_activity", index=99)
    assert reply.status == "invalid"
    assert said in reply.text
    assert len(editors.lines("activities")) == 1


def test_no_description_names_a_step_of_the_export():
    agent = demo_editors().agent
    tools = agent.client.get(f"{agent.base}/tools").json()
    steps = ["check_export_readiness", "request_standard_enrichment", "export_hwpx"]
    assert set(steps) <= {tool["name"] for tool in tools}
    assert [t["name"] for t in tools if any(step in t["description"] for step in steps)] == []


def test_enrichment_names_the_source_of_every_draft_and_leaves_the_rest_alone():
    editors = demo_editors()
    before = list(editors.agent.state.every_line())
    reply = editors.agent.ok("request_standard_enrichment")
    assert {(each["section"], each["source"]["kind"]) for each in reply.data["filled"]} == {
        ("objectives", "standard"),
        ("evaluation", "standard"),
        ("activities", "template"),
        ("materials", "plan"),
    }
    after = list(editors.agent.state.every_line())
    added = [line for section, line in after if (section, line) not in before]
    assert len(after) - len(before) == len(added) == len(reply.data["filled"])
    assert all(m.by == "enrichment" and m.pending for line in added for m in line.marks)
    assert not any(line.stage == "opening" for line in added)
    assert reply.data["ready"]
    assert editors.agent.ok("request_standard_enrichment").data["filled"] == []


def test_what_has_no_source_stays_blank_and_becomes_a_question():
    editors = bare_editors()
    reply = editors.agent.ok("request_standard_enrichment")
    assert reply.data["unmet"] == [FOUR_GAPS[1], FOUR_GAPS[3]]
    assert reply.data["nextAction"] == "ASK_TEACHER"
    assert len(reply.data["questions"]) == 2
    assert editors.lines("materials") == []
    assert "request_standard_enrichment" not in [step.tool for step in reply.next]


def test_a_colleagues_plan_and_an_unrelated_one_are_no_source():
    editors = bare_editors()
    theirs = demo.build(teacher("colleague"), "Theirs", content.FINISHED)
    theirs.members.create(user=editors.agent.user, role="copier")
    demo.build(editors.agent.user, "Music", [content.FINISHED[3]])
    editors.agent.ok("request_standard_enrichment")
    assert editors.lines("materials") == []


def test_a_template_line_that_asks_for_what_the_plan_lacks_is_not_used():
    user = teacher()
    template = Template.objects.create(name="Any")
    template.lines.create(section="materials", content="{topic} 활동지")
    editors = Editors.at(user, lessonplan.create(user, "Blank"))
    assert editors.agent.ok("request_standard_enrichment").data["filled"] == []
    reply = editors.agent.ok("set_lesson_meta", topic="물")
    assert reply.next[0].tool == "request_standard_enrichment"
    editors.agent.ok("request_standard_enrichment")
    assert editors.texts("materials") == ["물 활동지"]


def test_a_reverted_draft_is_not_offered_again():
    editors = bare_editors()
    editors.agent.ok("request_standard_enrichment")
    editors.review(keep=False)
    reply = editors.agent.ok("request_standard_enrichment")
    assert (reply.data["filled"], reply.data["unmet"]) == ([], FOUR_GAPS)


def test_enrichment_passes_over_a_locked_section_until_it_is_unlocked():
    editors = demo_editors()
    editors.page.ok("lock_section", section="materials")
    reply = editors.agent.ok("request_standard_enrichment")
    assert reply.data["unmet"] == [FOUR_GAPS[3]]
    assert [step.tool for step in reply.next] == ["unlock_section"]
    decide(editors.agent("unlock_section", section="materials"))
    assert editors.agent.ok("request_standard_enrichment").data["ready"]


def test_the_agent_follows_a_contract_that_was_edited_in_admin():
    editors, admin, browser = demo_editors(), person("admin"), Client()
    admin.is_staff = admin.is_superuser = True
    admin.save()
    browser.force_login(admin)
    url = browser.get(reverse("admin:lessonplan_contract_changelist")).url
    assert browser.get(url).status_code == 200
    ids = list(Contract.editable().conditions.values_list("pk", flat=True))
    rows = [{"id": id, "needs": "materials", "minimum": 1, "DELETE": "on"} for id in ids]
    rows.append({"needs": "header.date", "minimum": 1, "active": "on", "sentence": "일시 필수"})
    form = {f"conditions-{n}-{k}": v for n, row in enumerate(rows) for k, v in row.items()}
    form |= {"conditions-TOTAL_FORMS": len(rows), "conditions-INITIAL_FORMS": len(ids)}
    assert browser.post(url, form).status_code == 302

    reply = editors.agent.ok("check_export_readiness")
    assert (reply.data["unmet"], reply.next[0].tool) == (["일시 필수"], "set_lesson_meta")
    assert editors.agent.ok("request_standard_enrichment").data["filled"] == []
    assert editors.agent.ok("set_lesson_meta", date="5월 4일").data["ready"]


@pytest.mark.parametrize(
    ("needs", "terms", "tool", "arguments"),
    [
        ("minutes_equal", {}, "update_activity", {"index": 1, "minutes": 40}),
        ("activities.notes", {}, "update_activity", {"index": 1, "notes": "사진"}),
        ("intent", {"enrich": False}, "update_section", {"section": "intent", "lines": ["탐구"]}),
    ],
)
def test_a_condition_names_the_tool_that_meets_it(needs, terms, tool, arguments):
    editors = demo_editors()
    require(needs, **terms)
    assert [step.tool for step in editors.agent.ok("check_export_readiness").next] == [tool]
    assert editors.agent.ok(tool, **arguments).data["ready"]


def test_a_condition_for_detailed_plans_binds_only_those():
    editors = demo_editors()
    require("unit_overview", kind="detailed")
    assert editors.agent.ok("check_export_readiness").data["ready"]
    assert editors.agent("export_hwpx", kind="detailed").status == "refused"
    assert not editors.agent.ok("set_lesson_meta", kind="detailed").data["ready"]


def test_one_objective_is_enough_by_default():
    user = teacher()
    editors = Editors.at(user, demo.build(user, "Plan", content.UNFINISHED))
    assert editors.agent.ok("check_export_readiness").data["unmet"] == FOUR_GAPS[1:]
    editors.agent.ok("request_standard_enrichment")
    assert len(editors.lines("objectives")) == 1


def test_a_row_with_only_minutes_or_a_name_meets_no_condition():
    editors = bare_editors()
    emptied = editors.page.ok("update_activity", index=1, content="")
    assert "There is no activity in these stages: Opening, Development, Closing." in emptied.text
    reply = editors.page.ok("update_section", section="evaluation", rows=[{"category": "태도"}])
    assert (reply.text.splitlines()[-1], reply.next) == (
        "Not ready to export. Conditions unmet: 4.",
        [],
    )
    assert FOUR_GAPS[2] in reply.data["unmet"]


def test_a_brief_plan_is_not_asked_for_a_section_that_it_hides():
    editors = bare_editors()
    require("worksheet")
    assert editors.page.ok("update_section", section="worksheet", lines=["", "\n"]).data["ready"]
    assert not editors.page.ok("set_lesson_meta", kind="detailed").data["ready"]


def test_a_school_can_require_the_teachers_review():
    editors = demo_editors()
    require("reviewed")
    assert not editors.agent.ok("set_lesson_meta", place="교실").data["ready"]
    editors.review(keep=True)
    assert editors.agent.ok("check_export_readiness").data["ready"]
