"""Declaring actions and running them. docs/developers/adding-an-action.md is the guide."""

from handrail.actions.action import Action
from handrail.actions.call import Call
from handrail.actions.pagination import PageNumber, WhichPage, paginate, paginate_lines
from handrail.actions.people import Person
from handrail.actions.reply import Answer, Fault, Invalid, Next, Refusal, Reply, Status
from handrail.actions.run import perform
from handrail.actions.schema import Input
from handrail.actions.wording import nearest, untrusted
from handrail.actions.workbench import Viewer, When, Workbench, workbench_named, workbenches
from handrail.history.events import Event, Stamp
from handrail.jobs.task import Running
