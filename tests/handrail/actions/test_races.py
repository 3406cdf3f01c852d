"""Of writers who race for one thing, exactly one wins. These run on both databases."""

import json
from functools import partial

from handrail.approvals.models import Approval
from tests.mastery.school import Learner, response
from tests.planner.small import add, course, plan_on
from tests.rota.cast import TUE, Cafe
from tests.support import Agent, at_once, decide, rules


def one_winner(replies):
    assert sorted(reply.status for reply in replies) == ["ok"] + ["refused"] * (len(replies) - 1)
    return next(place for place, reply in enumerate(replies) if reply.status == "ok")


def test_one_course_gets_the_last_seat_under_a_credit_cap(site_db):
    rivals = ["C1", "C2", "C3", "C4"]
    plan = plan_on(map(course, ["A1", "B1", *rivals]))
    add(plan, A1=1, B1=1)
    tabs = {code: Agent(plan.user, plan.document) for code in rivals}
    replies = at_once(*(partial(tabs[code], "add_course", course=code, term=1) for code in rivals))
    assert set(plan.state.courses) == {"A1", "B1", rivals[one_winner(replies)]}
    assert all("credit_cap" in rules(reply) for reply in replies if reply.status != "ok")


def test_one_person_gets_a_swap(site_db):
    cafe = Cafe().published()
    offer = cafe.staff("S4").ok("offer_swap", date=TUE, shift="mid").data["offer"]
    before, rivals = cafe.manager.state.publication.roster, ["S2", "S5"]
    replies = at_once(*(partial(cafe.staff(who), "accept_swap", offer=offer) for who in rivals))
    (taken,) = set(cafe.manager.state.publication.roster) - set(before)
    assert taken.person == rivals[one_winner(replies)]


def test_one_answer_to_an_approval_counts(agent):
    parked = agent("publish_notes")
    replies = at_once(*(partial(decide, parked, approve=yes) for yes in (True, False) * 2))
    outcome = (Approval.objects.get().status, agent.document.events.count())
    (status,) = {reply.status for reply in replies}
    assert outcome == {"ok": ("approved", 1), "declined": ("declined", 0)}[status]


def test_one_answer_to_an_exam_item_counts(site_db):
    ada = Learner().be_let_through()
    ada.agent.ok("start_exam")
    row, events = ada.row(1), ada.document.events.count()
    bodies = [
        json.dumps({"item": 1, "answer": response(row, right)}) for right in (True, False) * 2
    ]
    tabs = [Agent(ada.user, ada.document, page=True) for _ in bodies]
    winner = one_winner(
        at_once(*(partial(tab.post, "answer_item", b) for tab, b in zip(tabs, bodies, strict=True)))
    )
    assert ada.document.events.count() == events + 1
    ada.page.ok("submit_exam", leave_blank=True)
    assert ada.agent.state.papers[-1].items[0].mark.right == (winner % 2 == 0)
