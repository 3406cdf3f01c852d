"""One of everything, and a person in each site role and each member's role.

Each text that a user may type holds `MARK`, which would show itself if it were ever taken for
markup, a formula or a new line of a header. `build` returns plain JSON, so that a real site can
run it too.
"""

from urllib.parse import urlsplit

from fido2.webauthn import AttestedCredentialData
from oauth2_provider.models import Application

from handrail.accounts.models import Invitation
from handrail.actions import perform
from handrail.actions.approving import answer
from handrail.agents.models import Connection
from handrail.approvals.models import Approval, Given
from handrail.history import invitations
from handrail.history.models import Document
from handrail.pages.accounts import password_links
from lessonplan import demo as lessonplan_demo
from lessonplan.demo import content
from lessonplan.models import Submission, Unit, Week
from lessonplan.services import pictures, school_forms, submissions
from lessonplan.tasks import sign_submission
from mastery.engine import questions
from mastery.models import Image
from mastery.services import enrolling
from mastery.services.mail import unsubscribe_url
from planner.engine.catalogue import Catalogue, Course, Group, Track
from planner.engine.rules import Prerequisite
from planner.models import Review
from planner.services import assigning, catalogues, reviews
from planner.workbench import planner
from rota.demo.documents import add_cafe
from rota.services.people import employees
from tests.lessonplan.formats.plans import picture
from tests.lessonplan.formats.school_forms import FORMS
from tests.lessonplan.formats.school_forms import build as build_form
from tests.mastery import school
from tests.rota.cast import MONDAY, SLOTS, TUE
from tests.support import decide, person, token

MARK = "=1+1\"'></script><x-ran>"
LINES = f"{MARK}\r\nX-Ran: 1"
CREDENTIAL = AttestedCredentialData.create(bytes(16), b"id", {1: 2, 3: -7})
SITE_ROLES = {
    **{role: [role] for role in ("student", "manager", "staff", "teacher", "admin")},
    "stranger": ["student", "manager", "staff", "teacher"],
    "adviser": [],
    "assigned": ["adviser"],
    "reader": [],
    "copier": [],
}


def build(prefix):
    people = {name: person(f"{prefix}-{name}", *roles) for name, roles in SITE_ROLES.items()}
    for user in people.values():
        user.first_name, user.email, user.language = MARK, f"{user.username}@example.org", "en"
        user.save()
    student = people["student"]
    token(student)
    Connection.objects.filter(user=student).update(name=MARK)
    Application.objects.create(
        client_id=prefix,
        name=MARK,
        client_type="public",
        authorization_grant_type="authorization-code",
        redirect_uris="http://localhost/back",
    )
    return {
        "people": {name: user.username for name, user in people.items()},
        "client": prefix,
        "agent": Connection.objects.get(user=student).pk,
        "passkey": student.passkeys.create(name=MARK, credential=CREDENTIAL).pk,
        "user": student.pk,
        "password": urlsplit(password_links.link(people["copier"])).path,
        **_planner(people, prefix),
        **_rota(people),
        **_mastery(people, prefix),
        **_lessonplan(people),
    }


def _do(user, document, tool, status="ok", /, **arguments):
    reply = perform(user, document, tool, **arguments)
    assert reply.status == status, reply.text
    return reply.data


def _secret(url):
    return url.rstrip("/").rpartition("/")[2].removesuffix(".ics")


def _planner(people, prefix):
    student, terms = people["student"], ("S1", "S2")
    courses = {
        "A1": Course("A1", MARK, 4, terms),
        "A2": Course("A2", "Second", 4, terms, Prerequisite("A1")),
        "A3": Course("A3", "Third", 4, terms),
    }
    track = Track("T", MARK, (Group(MARK, 8, (("A1",), ("A2",))),))
    edition = catalogues.store(Catalogue(f"{MARK} {prefix}", courses, {"T": track}, terms, 12, 4))
    plan = planner.create(student, LINES)
    if catalogues.edition_of(planner.open(student, plan.pk)) != edition:
        _do(student, plan, "choose_catalogue", catalogue=str(edition))
    _do(student, plan, "add_course", course="A1", term=1)
    plan.members.create(user=people["adviser"], role="adviser")
    member = plan.members.create(user=people["reader"], role="reader")
    proposed = _do(people["adviser"], plan, "add_course", "awaiting_approval", course="A3", term=2)
    invitation = Invitation(created_by=student, document=plan, member_role="reader", note=MARK)
    review = reviews.start(Review.Kind.HEALTH, edition, user=people["admin"])
    assigning.assign({student.pk: [people["assigned"].pk]})
    _do(student, plan, "submit_plan")
    return {
        "caseload": people["assigned"].memberships.get().document_id,
        "planner": plan.pk,
        "catalogue": edition.pk,
        "review": review.pk,
        "batch": proposed["batch"],
        "link": urlsplit(_do(student, plan, "share_plan")["url"]).query,
        "join": _secret(invitations.issue(invitation)),
        "invitation": invitation.pk,
        "member": member.pk,
    }


def _rota(people):
    manager, staff = people["manager"], people["staff"]
    rota = add_cafe(manager, staff, MONDAY)
    Document.objects.filter(pk=rota.pk).update(title=LINES)
    employees(rota).filter(handle__in=["S1", "S2"]).update(name=MARK, note=LINES)
    _do(manager, rota, "edit_roster", add=SLOTS)
    call = _do(manager, rota, "publish_roster", "awaiting_approval")["call"]
    approval = Approval.objects.get(call=call)
    answer(approval, approve=True, given_by=Given.CLICK)
    _do(staff, rota, "request_time_off", date=TUE, reason=MARK)
    feed = _secret(_do(staff, rota, "export_calendar")["url"])
    return {"rota": rota.pk, "approval": approval.pk, "feed": feed}


def _mastery(people, prefix):
    student, teacher = people["student"], people["teacher"]
    room = school.classroom(prefix, gate=1, teacher=teacher.username)
    course = room.course
    course.teachers.add(teacher)
    course.title = course.description = room.title = MARK
    course.save()
    room.save()
    course.concepts.update(name=MARK)
    course.misconceptions.update(name=MARK, contrast=MARK)
    course.modules.update(title=MARK)
    module = course.modules.get()
    module.lessons.update(title=MARK, body=f"{school.LESSON}\n{MARK}")
    options = [questions.Option(text=MARK, right=True), questions.Option(text="No")]
    marked = questions.Question(stem=MARK, body=questions.Choice(options=options))
    school.practise_with(room, [marked])
    record = enrolling.enrol(room, student, MARK)
    _do(student, record, "get_current_question")
    _do(teacher, course.document, "draft_question", stem=MARK, answers=f"- [x] {MARK}\n- [ ] No")
    feed = perform(student, record, "set_calendar_feed", on=True)
    seat = _secret(enrolling.invite(room, MARK))
    picture = {"content_type": "image/svg+xml", "data": b"<svg/>"}
    return {
        "mastery": record.pk,
        "class": room.pk,
        "course": course.pk,
        "draft": course.drafts.get().pk,
        "slug": course.slug,
        "question": module.questions.get(pool="practice").pk,
        "enrolment": room.enrolments.get().pk,
        "serving": record.servings.get().pk,
        "seat": seat,
        "agenda": _secret(feed.data["url"]).removesuffix(".ics"),
        "unsubscribe": _secret(unsubscribe_url(record.enrolment)),
        "image": Image.objects.get_or_create(digest="0" * 64, defaults=picture)[0].pk,
    }


def _returned(plan, teacher, reviewer):
    decide(perform(teacher, plan, "submit_lesson_plan", reviewer=reviewer.pk, note=MARK))
    row = Submission.objects.get(document=plan)
    submissions.decide(row, reviewer, approve=False, comments=MARK, given_by="password")
    sign_submission.work(row.pk, lambda: False)
    return row.pk


def _lessonplan(people):
    teacher = people["teacher"]
    lessonplan_demo.seed_plans(teacher)
    plan = lessonplan_demo.build(teacher, LINES, content.FINISHED)
    _do(teacher, plan, "set_lesson_meta", place=MARK)
    for name, role in {"adviser": "commenter", "reader": "reader", "copier": "copier"}.items():
        plan.members.create(user=people[name], role=role)
    _do(people["adviser"], plan, "add_comment", text=MARK)
    _do(teacher, plan, "write_unit", name=MARK, lessons=[{"topic": MARK, "content": MARK}])
    _do(teacher, plan, "export_unit")
    week = Week.objects.create(owner=teacher, monday=MONDAY, grade=MARK, notice=LINES)
    form = build_form([MARK, *FORMS["teacher and students"]])
    return {
        "lessonplan": plan.pk,
        "unit": Unit.objects.get(owner=teacher).pk,
        "week": week.pk,
        "submission": _returned(plan, teacher, people["adviser"]),
        "picture": pictures.add(plan, picture(size=(40, 30))),
        "export": _do(teacher, plan, "export_hwpx")["id"],
        "form": school_forms.upload(teacher, MARK.replace("/", ""), form).pk,
    }
