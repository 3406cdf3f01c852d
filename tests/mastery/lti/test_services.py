"""The roster that comes from the platform, and the marks that go back."""

from datetime import timedelta

from handrail.jobs.background import TASKS
from handrail.personal.erasing import erase
from handrail.personal.exporting import export
from mastery.models import LtiIdentity, LtiMember, LtiScore
from mastery.services import enrolling
from mastery.services.lti import scores
from tests.mastery.lti.conftest import Browser
from tests.mastery.lti.lms import CLAIM, ROLE, Visit
from tests.mastery.school import Learner


def run_jobs():
    """Whether any was due."""
    tasks = [TASKS["mastery.read_roster"], TASKS["mastery.send_scores"]]
    due = [each for each in tasks if each.is_due()]
    for task in due:
        task.work(0, lambda: False)
    return bool(due)


def launched(lms, room, name="ada", **claims):
    browser = Browser(lms)
    browser.launch(Visit(name, claims=claims))
    return Learner(room, browser.user.username)


def member(name, role="Learner", **more):
    return {"user_id": name, "name": name.title(), "roles": [ROLE + role], **more}


def sent(lms):
    return [(e["userId"], e.get("scoreGiven"), e["gradingProgress"]) for e in lms.scores]


def status(learner):
    return learner.teacher.client.get(f"/mastery/classes/{learner.room.pk}/platform/").text


def test_a_mark_is_sent_once_and_cleared_when_its_paper_is_voided(lms, room):
    lms.members = [member("ada")]
    ada = launched(lms, room)
    ada.answer(True)
    run_jobs()
    assert sent(lms) == []
    ada.sit(recall=2)
    run_jobs()
    ada.answer(True)
    run_jobs()
    assert sent(lms) == [("ada", 87.5, "FullyGraded")]
    assert "Sent: 1." in status(ada)
    ada.teacher.ok("void_paper", paper=1, reason="A fire drill.")
    run_jobs()
    assert sent(lms)[1:] == [("ada", None, "NotReady")]
    assert not run_jobs()
    assert all(each in export(ada.user) for each in ("Lyceum", "Oceans 101"))
    erase([ada.user])
    assert not (LtiMember.objects.exists())
    assert not (LtiIdentity.objects.filter(subject="ada").exists())


def test_a_mark_outlasts_an_outage_and_the_teacher_sees_one_that_does_not(
    lms, room, clock, monkeypatch
):
    monkeypatch.setattr(scores, "MAX_FAILURES", 3)
    lms.members = [member("ada")]
    ada = launched(lms, room)
    ada.sit(recall=2)
    lms.outage = True
    for minutes in (1, 2):
        assert run_jobs()
        assert "error 503. It will be tried again." in status(ada)
        clock.move(timedelta(minutes=minutes, seconds=-1))
        assert not run_jobs()
        clock.move(timedelta(seconds=1))
    lms.outage = False
    run_jobs()
    assert sent(lms) == [("ada", 87.5, "FullyGraded")]

    scores.send_again(LtiScore.objects.all())
    lms.outage = True
    for _ in range(3):
        run_jobs()
        clock.move(timedelta(minutes=5))
    assert "has stopped trying" in status(ada)
    lms.outage = False
    assert not run_jobs()
    url = f"/mastery/classes/{room.pk}/platform/"
    ada.teacher.client.post(url, {"course": room.lti_courses.get().pk})
    run_jobs()
    assert len(lms.scores) == 2
    assert "did not arrive" not in status(ada)


def test_the_roster_lists_those_yet_to_come_and_those_who_left(lms, room, clock):
    enrolling.invite(room, "Cy Young", student_id="S3", section="B")
    lms.members = [member("tess", "Instructor"), member("ada"), member("bo")]
    lms.members += [member("cy", lis_person_sourcedid="S3"), member("di", status="Inactive")]

    def absent():
        return sorted(each.invitation.note for each in enrolling.absent(room))

    run_jobs()
    assert absent() == ["Ada", "Bo", "Cy Young"]
    ada = launched(lms, room)
    cy = launched(lms, room, "cy", **{CLAIM + "lis": {"person_sourcedid": "S3"}})
    assert absent() == ["Bo"]
    assert cy.document.enrolment.section == "B"

    lms.members, lms.outage = lms.members[3:], True
    clock.move(timedelta(days=1))
    run_jobs()
    assert absent() == ["Bo"]
    assert "roster could not be read" in status(ada)
    lms.outage = False
    clock.move(timedelta(hours=1))
    run_jobs()
    assert absent() == []
    assert "No longer in the course:</strong> Ada" in status(ada)
    ada.sit()
    run_jobs()
    assert sent(lms) == []
