"""A class's roster, invitations and assistants. These hold names and links: no agent gets them."""

from functools import partial
from typing import Annotated

from django.db.models import Q
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from handrail.actions import Answer, Call, Input, Invalid, Refusal
from mastery.actions.classroom import Handle, instructor_action, learner_named
from mastery.engine.record import Record
from mastery.formats import roster
from mastery.models import Enrolment, Seat
from mastery.services import assistants, enrolling, mail, roll, rosters
from mastery.services.documents import classroom_of

people_action = partial(
    instructor_action,
    private=True,
    withheld=gettext_lazy("It holds people's names or their links, which no agent sees."),
)


def _address(text: str) -> str:
    if text and not roster.is_email(text):
        raise ValueError(_("Write an email address, such as ada@example.org."))
    return text


Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=roster.MAX_LENGTH)]
Name = Annotated[Text, Field(min_length=1)]


class Details(Input):
    name: Name
    student_id: Text = ""
    login: Text = ""
    email: Annotated[Text, AfterValidator(_address)] = ""
    section: Text = ""


class Link(BaseModel):
    name: str
    email: str = ""
    student_id: str = ""
    link: str


class Links(BaseModel):
    links: list[Link]


class Invitees(Input):
    names: Annotated[list[Name], Field(min_length=1, max_length=roster.MAX_LEARNERS)]
    assistants: bool = False


@people_action(gettext_lazy("Make their links"))
def invite_to_class(call: Call[Record], args: Invitees) -> Answer[Links]:
    """Make a link for each of these learners, or assistants. Each works once."""
    invite = partial(enrolling.invite, classroom_of(call), assistant=args.assistants)
    links = [Link(name=name, link=invite(name)) for name in args.names]
    return Answer(_("Invitations made: %(count)d.") % {"count": len(links)}, Links(links=links))


class People(Input):
    people: Annotated[list[Details], Field(min_length=1, max_length=roster.MAX_LEARNERS)]
    unread: list[str] = Field([], description="Why each of the table's other rows was left out.")


class Imported(Links):
    left_out: list[str]


@people_action(gettext_lazy("Import the roster"))
def import_roster(call: Call[Record], args: People) -> Answer[Imported]:
    """Invite those on a roster who are new, and update the details of the rest."""
    classroom = classroom_of(call)
    steps = rosters.plan(classroom, [roster.Listed(**dict(each)) for each in args.people])[0]
    made = rosters.apply(classroom, steps)
    links = [Link(name=e.name, email=e.email, student_id=e.student_id, link=to) for e, to in made]
    clashes = [f"{each.person.name}: {each.label}" for each in steps if each.outcome == "clash"]
    left_out = [*args.unread, *clashes]
    outcomes = [each.outcome for each in steps]
    text = _("Invited: %(new)d. Updated: %(update)d. Unchanged: %(same)d. Left out: %(clash)d.")
    counts = {name: outcomes.count(name) for name in ("new", "update", "same")}
    text %= counts | {"clash": len(left_out)}
    return Answer(text, Imported(links=links, left_out=left_out))


@people_action(gettext_lazy("Make new links"))
def renew_invitations(call: Call[Record], args: Input) -> Answer[Links]:
    """Make a new link for each learner who has not joined. Their old ones stop working."""
    seats = enrolling.joining_by_link(classroom_of(call))
    Seat.objects.filter(pk__in=[each.pk for each in seats]).update(mail="")
    links = [
        Link(
            name=each.invitation.note,
            email=each.email,
            student_id=each.student_id,
            link=enrolling.new_link(each.invitation),
        )
        for each in seats
    ]
    return Answer(_("Invitations made: %(count)d.") % {"count": len(links)}, Links(links=links))


class Count(BaseModel):
    count: int


@people_action(gettext_lazy("Email the invitations"))
def email_invitations(call: Call[Record], args: Input) -> Answer[Count]:
    """Email a new link to each invited learner who has an address, and no live link by mail."""
    if not mail.has_server():
        reason = _("This site has no mail server.")
        raise Refusal.of("no_mail", reason, _("Send each learner their link yourself."))
    classroom = classroom_of(call)
    waiting = classroom.seats.filter(
        pk__in=[each.pk for each in enrolling.joining_by_link(classroom)]
    )
    owed = waiting.exclude(email="").filter(
        ~Q(mail="sent") | Q(invitation__expires_at__lt=call.now)
    )
    seats = list(owed.values_list("pk", flat=True))
    Seat.objects.filter(pk__in=seats).update(mail="waiting")
    for each in seats:
        mail.send_invitation.enqueue(each, owner=classroom.pk)
    data = Count(count=len(seats))
    return Answer(_("Invitations that are being emailed: %(count)d.") % dict(data), data)


class LearnerDetails(Details):
    learner: Handle


@people_action(gettext_lazy("Save the details"))
def edit_learner(call: Call[Record], args: LearnerDetails) -> Answer[Count]:
    """Replace a learner's name, ID, login, email and section."""
    classroom = classroom_of(call)
    enrolment = learner_named(classroom, args.learner)
    others = classroom.enrolments.present().exclude(pk=enrolment.pk)
    for name in ("student_id", "login", "email"):
        if (value := getattr(args, name)) and others.filter(**{f"{name}__iexact": value}).exists():
            reason = _("Another learner in this class has that.")
            raise Refusal.of("taken", reason, _("Choose another."), field=name)
    details = args.model_dump(exclude={"learner"})
    details["section"] = roll.spellings(classroom, [args.section])[args.section]
    count = Enrolment.objects.filter(pk=enrolment.pk).update(remind_at=None, **details)
    return Answer(_("The details are saved."), Count(count=count))


class WhichAssistant(Input):
    member: Annotated[int, Field(ge=1, lt=2**31)]


@people_action(gettext_lazy("Remove the assistant"))
def remove_assistant(call: Call[Record], args: WhichAssistant) -> Answer[Count]:
    """End an assistant's access to the class."""
    members = assistants.of(classroom_of(call))
    if not members.filter(pk=args.member).delete()[0]:
        raise Invalid.of(
            "unknown_assistant", _("There is no such assistant."), _("Choose another.")
        )
    data = Count(count=members.count())
    return Answer(_("Assistants: %(count)d.") % dict(data), data)
