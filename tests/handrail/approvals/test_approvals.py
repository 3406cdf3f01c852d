from django.utils import timezone

from handrail.actions.sweep import sweep
from handrail.approvals.models import Approval
from tests.support import at_once, decide, rules


def test_nothing_changes_until_the_card_is_approved(agent):
    agent.ok("add_line", text="only on the card")
    parked = agent("publish_notes")
    assert (parked.http_status, parked.version) == (202, 1)
    assert parked.next[0].tool == "check_call"
    assert "only on the card" not in parked.text
    assert Approval.objects.get().card.changes == ["only on the card"]

    decide(parked)
    assert (agent.follow(parked).status, agent.follow(parked).version) == ("ok", 2)
    assert Approval.objects.get().given_by == "click"


def test_a_declined_card_changes_nothing_and_cannot_be_approved_later(agent):
    parked = agent("publish_notes")
    assert decide(parked, approve=False).status == "declined"
    assert decide(parked).status == "declined"
    assert not agent.document.events.exists()


def test_two_approvals_at_once_have_one_effect(agent):
    parked = agent("publish_notes")
    replies = at_once(lambda: decide(parked), lambda: decide(parked))
    assert [reply.version for reply in replies] == [1, 1]
    assert agent.document.events.count() == 1


def test_a_card_is_void_once_the_document_has_changed(agent):
    parked = agent("publish_notes")
    agent.ok("add_line", text="slipped in")
    assert rules(decide(parked)) == ["approval_outdated"]
    assert agent.document.events.count() == 1


def test_a_late_answer_does_nothing(agent):
    parked = agent("publish_notes")
    Approval.objects.update(expires_at=timezone.now())
    assert rules(decide(parked)) == ["approval_expired"]


def test_the_sweep_ends_a_call_that_nobody_answers(agent):
    parked = agent("publish_notes")
    sweep()
    assert agent.follow(parked).status == "awaiting_approval"
    Approval.objects.update(expires_at=timezone.now())
    sweep()
    assert agent.follow(parked).status == "declined"


def test_a_cancelled_call_cannot_be_approved(agent):
    parked = agent("publish_notes")
    agent.ok("cancel_call", call=parked.data["call"])
    assert rules(decide(parked)) == ["cancelled"]


def test_a_removed_member_cannot_finish_their_call(agent):
    parked = agent("publish_notes")
    agent.document.members.all().delete()
    assert rules(decide(parked)) == ["not_found"]


def test_lifting_a_limit_needs_an_approval(agent):
    agent.ok("lock_notes")
    parked = agent("unlock_notes")
    assert agent.state.locked
    assert Approval.objects.get().card.lifted == ["No line can be added."]
    decide(parked)
    assert not agent.state.locked


def test_so_does_undoing_past_a_limit(agent):
    agent.ok("lock_notes")
    assert decide(agent("undo_to", version=0), approve=False).status == "declined"
    assert agent.state.locked
