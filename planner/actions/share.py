"""Share links, and copies."""

from typing import Annotated

from django.http import Http404
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import BaseModel, Field

from handrail.actions import Answer, Call, Input, Invalid, Refusal, When
from handrail.files import UnusableFile
from planner.actions.arguments import write_action
from planner.services.context import PlanContext
from planner.services.copies import plan_behind, rebuilding, stored_link
from planner.state import PlanState
from planner.workbench import planner

RowNumber = Annotated[int, Field(ge=1, lt=2**63)]


class Sharing(Input):
    results: Annotated[
        bool,
        Field(
            description="True also shows the grades, and which courses were completed or failed."
        ),
    ] = False


class Link(BaseModel):
    url: str
    steps: int
    """How many facts a copy is built from."""
    link: int


class WhichLink(Input):
    link: Annotated[
        RowNumber | None, Field(description="The link's number. By default, all of this plan's.")
    ] = None


class LinksLeft(BaseModel):
    links: list[int]


class Source(Input):
    plan: Annotated[RowNumber | None, Field(description="A plan that the caller can read.")] = None
    token: Annotated[str, Field(max_length=64, description="Or the token of a share link.")] = ""


class Copied(BaseModel):
    courses: int


@write_action(gettext_lazy("Make a link"), roles=["owner"])
def share_plan(call: Call[PlanState], args: Sharing) -> Answer[Link]:
    """Make a link to the plan as it is now, without the student's results unless asked. Whoever
    opens it can make a copy of their own. It gives no access to this plan."""
    edition = PlanContext.of(call).edition
    link, _made = call.document.share_links.get_or_create(
        version=call.document.version,
        results=args.results,
        catalogue=edition,
        title=call.document.title,
        user=call.user,
    )
    shows = _("It shows the results.") if link.results else _("It leaves out the results.")
    lines = [
        link.url,
        shows,
        _("It shows no later change. revoke_link takes it back: it is link %(link)d.")
        % {"link": link.pk},
        _("To let an adviser into this plan itself, the student uses its Members page."),
    ]
    steps = len(list(rebuilding(plan_behind(link), edition)))
    data = Link(url=link.url, steps=steps, link=link.pk)
    return Answer("\n".join(lines), data, message=_("The link is ready.") + " " + shows)


@write_action(gettext_lazy("Take back a link"), roles=["owner"])
def revoke_link(call: Call[PlanState], args: WhichLink) -> Answer[LinksLeft]:
    """Take back one share link of this plan, or all of them. Copies already made are kept."""
    links = call.document.share_links
    count, _kinds = (links.filter(pk=args.link) if args.link else links.all()).delete()
    left = list(links.values_list("pk", flat=True))
    if args.link and not count:
        reason = _("This plan has no such link.")
        remedy = _("Its links: %(links)s.") % {"links": ", ".join(map(str, left)) or _("none")}
        raise Invalid.of("unknown_link", reason, remedy, message=reason)
    text = _("Links taken back: %(count)d. Links that still open: %(left)d.")
    return Answer(text % {"count": count, "left": len(left)}, LinksLeft(links=left))


@planner.action(
    gettext_lazy("Make a copy"),
    writes=True,
    when=[
        When[PlanState](
            lambda viewer: not viewer.document.version, gettext_lazy("Start a new plan first.")
        )
    ],
    withheld=gettext_lazy("It reads another plan, which an agent may not have been given."),
    private=True,
)
def copy_plan(call: Call[PlanState], args: Source) -> Answer[Copied]:
    """Make this new plan the same as another, or as the one behind a share link."""
    try:
        if args.plan:
            original = PlanContext.of(planner.open(call.user, args.plan))
            source, edition = original.state, original.edition
        else:
            link = stored_link(args.token)
            source, edition = plan_behind(link), link.catalogue
    except (Http404, UnusableFile):
        reason, remedy = _("There is no such plan to copy."), _("Ask for a new link.")
        raise Refusal.of("no_source", reason, remedy) from None
    call.record(*rebuilding(source, edition))
    return Answer(_("This is your own copy."), Copied(courses=len(source.courses)))
