"""Copying a plan from a link of release 0.1.0. Each step is checked as the reader's own call."""

import time
from dataclasses import dataclass, field
from itertools import groupby

from django.utils.translation import gettext as _

from handrail.accounts.models import User
from handrail.actions import Reply, Status, perform
from handrail.actions.cancel import cancel
from handrail.actions.reply import UNFINISHED
from handrail.files import UnusableFile
from handrail.history.models import Document
from planner import models
from planner.formats.link import Shared, Step
from planner.services import catalogues
from planner.services.link_steps import sentence
from planner.workbench import planner

SECONDS = 120
TOOLS = {
    *("set_plan", "set_term", "set_summer_term", "add_course", "protect_track"),
    *("record_transfer", "record_waiver", "record_result"),
}


def edition_for(shared: Shared) -> models.Catalogue:
    """Such links are old, so where several catalogues have had the name, it means the oldest."""
    if found := catalogues.ever_named(shared.catalogue):
        return found[0]
    sentence = _("This plan follows “%(name)s”, which is not a catalogue here. Ask for a new link.")
    raise UnusableFile(sentence % {"name": shared.catalogue})


@dataclass
class Copy:
    user: User
    document: Document
    rejected: list[str] = field(default_factory=list)
    """A sentence for each step that was left out."""
    deadline: float = field(default_factory=lambda: time.monotonic() + SECONDS)

    def take(self, step: Step) -> None:
        if why := self.attempt(step):
            self.rejected.append(f"{sentence(step)} → {why}")

    def add_courses(self, steps: list[Step]) -> None:
        """All at once, which is one search and not one for each. Failing that, term by term."""
        if self._together(steps):
            return
        for _term, run in groupby(steps, key=lambda step: step.arguments.get("term")):
            if not self._together(of_term := list(run)):
                self._one_by_one(of_term)

    def attempt(self, step: Step) -> str:
        """Why it was not done, or "" if it was."""
        if time.monotonic() > self.deadline:
            return _("Time ran out before it was tried.")
        reply = perform(self.user, self.document, step.tool, **step.arguments)
        if reply.status in UNFINISHED and reply.data:
            cancel(self.document.calls.get(pk=reply.data["call"]))
        return _why(reply)

    def _together(self, steps: list[Step]) -> bool:
        return not self.attempt(Step("apply_route", {"courses": [s.arguments for s in steps]}))

    def _one_by_one(self, steps: list[Step]) -> None:
        """A course may need one that is listed after it, or two may need each other."""
        while steps != (left := [step for step in steps if self.attempt(step)]):
            steps = left
        known = [s for s in steps if self._lacks_only_requisites(s)]
        added = known if known[1:] and self._together(known) else []
        for step in steps:
            if step not in added:
                self.take(step)

    def _lacks_only_requisites(self, step: Step) -> bool:
        if time.monotonic() > self.deadline:
            return False
        reply = perform(self.user, self.document, "what_this_closes", **step.arguments)
        return {fault["rule"] for fault in (reply.data or {}).get("faults", ())} == {"prerequisite"}


def new_plan(user: User, title: str) -> Document:
    return planner.create(user, _("Copy of %(title)s") % {"title": title[:180]})


def replay(user: User, shared: Shared) -> Copy:
    edition = edition_for(shared)
    copy = Copy(user, new_plan(user, shared.title))
    if models.Catalogue.objects.exclude(pk=edition.pk).exists():
        copy.take(Step("choose_catalogue", {"catalogue": str(edition)}))
    for tool, run in groupby(shared.steps, key=lambda step: step.tool):
        if tool not in TOOLS:
            copy.rejected += (_("A link may not take this step.") for _step in run)
        elif tool == "add_course":
            copy.add_courses(list(run))
        else:
            for step in run:
                copy.take(step)
    return copy


def _why(reply: Reply) -> str:
    if reply.status == Status.OK:
        return ""
    if reply.status == Status.WORKING:
        return _("Its search ran out of time.")
    if reply.status == Status.AWAITING_APPROVAL:
        return _("It needs an approval, which a link cannot give.")
    return " ".join(fault["reason"] for fault in (reply.data or {}).get("faults", ())) or reply.text
