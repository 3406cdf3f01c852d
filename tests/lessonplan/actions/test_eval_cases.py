"""The eval cases, replayed in this process, to show where the teacher has to approve."""

from handrail.actions import Reply
from tests.evals.expected import cases, matches
from tests.lessonplan.editors import demo_editors
from tests.support import decide


def test_the_cases_hold_and_each_that_waits_for_approval_says_so_in_its_name(site_db):
    agent, waited = demo_editors(language="").agent, []
    for case in cases("lessonplan"):
        for expected in case["expectedCall"]:
            reply = agent(expected["functionName"], **expected["arguments"])
            if reply.status == "awaiting_approval":
                waited.append(case["name"])
                decide(reply)
                reply = Reply(**agent.ok("check_call", call=reply.data["call"]).data)
            assert matches(reply.model_dump(), expected["result"]), (case["name"], reply.text)
    assert waited == ["Unlock, with approval", "Export, with approval"]
