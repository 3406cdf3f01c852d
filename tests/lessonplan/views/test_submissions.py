"""A plan goes to a reviewer, who alone decides on it."""

from io import BytesIO

import pytest
from django.test import Client
from pypdf import PdfReader

from handrail.actions import untrusted
from handrail.approvals.models import Approval, ProofRule
from handrail.jobs.models import Job
from handrail.personal.erasing import erase
from lessonplan.models import Reviewer, Submission
from lessonplan.tasks import sign_submission
from lessonplan.workbench import lessonplan
from tests.handrail.pages.tabs import is_told
from tests.lessonplan import samples
from tests.lessonplan.editors import Editors, teacher
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.school_forms import school_form
from tests.lessonplan.pages import add_form, browser, fetch
from tests.support import Agent, decide, token

pytestmark = pytest.mark.usefixtures("site_db")
PASSWORD, INBOX = "a long secret", "/lessonplan/submissions/"


def reviewer(name, position=None):
    user = teacher(name)
    user.first_name = f"{name} 선생"
    user.set_password(PASSWORD)
    user.save()
    if position:
        Reviewer.objects.create(user=user, position=position)
    return user


@pytest.fixture
def vice():
    return reviewer("vice", "교감")


@pytest.fixture
def author():
    teacher()
    sample = samples.finished()
    return Editors.at(sample.user, sample.document)


def submit(author, to, **more):
    reply = decide(author.agent("submit_lesson_plan", reviewer=to.pk, **more))
    return Submission.objects.get(pk=reply.data["id"])


def answer(row, decision="approve", client=None, **fields):
    """Posts the reviewer's form, and gives the status that the submission then has."""
    fields = {"decision": decision, "password": PASSWORD, **fields}
    (client or browser(row.reviewer)).post(row.get_absolute_url(), fields)
    row.refresh_from_db()
    return row.status


def signed(row, user, format="hwpx"):
    assert Job.objects.filter(task=sign_submission.name, question=str(row.pk)).exists()
    sign_submission.work(row.pk, lambda: False)
    return browser(user).get(f"{row.get_absolute_url()}signed.{format}").content


def words(content):
    if content.startswith(b"%PDF"):
        return "".join(page.extract_text() for page in PdfReader(BytesIO(content)).pages)
    return " ".join(text for table in inside.texts(content) for text in table.values())


def exported(author, tool="export_hwpx"):
    return words(fetch(author.agent.client, author.agent.ok(tool)).content)


def test_the_reviewer_sees_the_very_file_whatever_the_author_does_next(author, vice):
    row, client = submit(author, vice, note="공개 수업안입니다"), browser(vice)
    author.page.ok("set_lesson_meta", place="운동장", title="새 이름")
    for listing in (client.get(INBOX).text, client.get("/").text):
        assert row.get_absolute_url() in listing
        assert "새 이름" not in listing
    page = client.get(row.get_absolute_url()).text
    assert "공개 수업안입니다" in page
    assert author.agent.state.record().topic in page
    assert "운동장" not in page
    assert client.get(f"{INBOX}{row.pk}.hwpx").content == bytes(row.content)
    assert client.get(author.document.get_absolute_url()).status_code == 404


def test_nothing_is_submitted_until_the_teacher_confirms_a_card_that_names_the_reviewer(
    author, vice
):
    author.agent.ok("update_section", section="materials", lines=["망치"], append=True)
    parked = author.agent("submit_lesson_plan", reviewer=vice.pk)
    card = author.page.client.get(Approval.objects.get().get_absolute_url()).text
    assert "교감 vice 선생" in card
    assert "망치" in card
    assert "선생" not in parked.model_dump_json() + author.agent.ok("list_submissions").text
    decide(parked, approve=False)
    assert not Submission.objects.exists()


def test_an_approval_is_in_the_files_of_that_version_and_of_no_other(author, vice):
    row = submit(author, vice)
    assert answer(row) == "approved"
    assert row.given_by == "password"
    assert "승인\nvice 선생" in exported(author)
    author.page.ok("update_section", section="worksheet", lines=["약안에는 없는 줄"])
    assert "승인" in exported(author, "export_pdf")

    author.page.ok("set_lesson_meta", place="운동장")
    assert "승인" not in exported(author)
    assert "not the version that was approved" in author.agent.ok("export_hwpx").text
    for format in ("hwpx", "pdf"):
        text = words(signed(row, author.agent.user, format))
        assert ("승인" in text, "운동장" in text) == (True, False)
    author.page.ok("undo_to", version=row.version)
    assert "승인" in exported(author)


def test_two_reviewers_each_have_a_column_on_the_form_as_it_was_submitted(author, vice):
    form = add_form(author.agent.user, school_form("one table"))
    first, second = submit(author, reviewer("head", "부장")), submit(author, vice)
    form.delete()
    assert (answer(first), answer(second, "return", comments="시간")) == ("approved", "returned")
    content = signed(second, vice)
    box = inside.texts(content)[0]
    assert [(box[0, n], box[1, n][:2]) for n in (1, 2)] == [("부장", "승인"), ("교감", "반려")]
    assert "시량" in words(content)


def test_a_returned_plan_reaches_its_author_and_their_agent_with_the_comments(author, vice):
    row = submit(author, vice)
    assert answer(row, "return", comments=" ") == "waiting"
    assert answer(row, "return", comments="발문을 고치세요") == "returned"
    assert answer(row) == "returned"
    assert untrusted("발문을 고치세요") in author.agent.ok("list_submissions").text
    assert "발문을 고치세요" in author.page.client.get(author.document.get_absolute_url()).text
    assert "Returned with comments" in author.page.client.get("/").text
    submit(author, vice)
    assert "Returned with comments" not in author.page.client.get("/").text


def test_no_agent_decides_with_the_reviewers_token_or_in_their_browser(author, vice):
    row = submit(author, vice)
    by_token = Client(headers={"Authorization": f"Bearer {token(vice)}"})
    assert answer(row, client=by_token) == "waiting"
    # This session has made no WebMCP call, as when an agent only clicks.
    for decision in ("approve", "return"):
        assert answer(row, decision, password="", comments="고치세요") == "waiting"
    fields = {"decision": "approve", "password": "wrong", "comments": "잘 보았습니다"}
    assert "잘 보았습니다" in browser(vice).post(row.get_absolute_url(), fields).text
    ProofRule.objects.create(user=vice, needs="passkey")
    assert answer(row) == "waiting"
    about = {name for name in lessonplan.actions if "submi" in name or "approv" in name}
    assert about == {"submit_lesson_plan", "list_submissions", "withdraw_submission"}


def test_an_author_can_neither_review_their_own_plan_nor_choose_a_stranger(author, vice):
    user = author.agent.user
    user.set_password(PASSWORD)
    user.save()
    Reviewer.objects.create(user=user, position="교장")
    for id in (user.pk, teacher("stranger").pk):
        assert author.agent("submit_lesson_plan", reviewer=id).status == "invalid"
    assert answer(submit(author, vice), client=browser(user)) == "waiting"


def test_a_colleague_reviews_only_while_the_plan_is_shared_with_them(author):
    colleague = reviewer("colleague")
    member = author.document.members.create(user=colleague, role="commenter")
    row = submit(author, colleague)
    assert row.position == "검토"
    assert Agent(colleague, author.document)("list_submissions").status == "refused"
    member.delete()
    assert answer(row) == "waiting"
    assert browser(colleague).get(row.get_absolute_url()).status_code == 404


def test_a_replaced_or_withdrawn_submission_cannot_be_decided(author, vice):
    old = submit(author, vice)
    assert author.agent("submit_lesson_plan", reviewer=vice.pk).status == "refused"
    author.page.ok("set_lesson_meta", place="운동장")
    new = submit(author, vice)
    author.agent.ok("withdraw_submission", submission=new.pk)
    assert (answer(old), answer(new)) == ("withdrawn", "withdrawn")


def test_erasing_a_reviewer_keeps_the_decision_without_their_name_or_words(author, vice):
    row = submit(author, vice)
    answer(row, comments="좋은 수업")
    author.agent.ok("list_submissions")
    assert "vice" in exported(author) + words(signed(row, vice))
    erase([vice])
    assert not [call for call in author.document.calls.all() if "좋은 수업" in call.reply]
    for text in (exported(author), words(signed(row, author.agent.user))):
        assert ("승인" in text, "vice" in text) == (True, False)


def test_the_authors_open_page_is_told_of_the_decision(author, vice):
    row = submit(author, vice)
    assert is_told(author.agent, lambda: answer(row))
