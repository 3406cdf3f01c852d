"""Holding a proposer's writes in a batch, which is reviewed as a whole.

A proposed call is decided on the draft (the document with the batch so far applied) and rolled
back. Only its events are kept. So a call can join a batch only if events are all that it does.
"""

from typing import Any

from handrail.actions.call import Call
from handrail.actions.reply import Reply
from handrail.approvals.models import Batch, Proposal


def fits_a_batch(call: Call[Any], *, wrote_rows: bool) -> bool:
    """A permanent event does not fit, since the reply would reveal how an answer is marked."""
    types = call.workbench.stream.event_types
    special = any(row.kind == "undone" or types[row.kind].permanent for row in call.events)
    return not (special or wrote_rows or call.card or call.action.private)


def add(call: Call[Any], reply: Reply) -> Batch:
    """`reply` is what the call will have answered, if the batch is accepted."""
    batch = call.batch or Batch.objects.create(
        document=call.document, user=call.user, agent=call.agent, version=call.document.version
    )
    Proposal.objects.create(
        batch=batch,
        call=call.log,
        staged=Proposal.stage(call.events),
        reply=reply.stored(),
    )
    return batch
