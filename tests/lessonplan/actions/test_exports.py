"""Exports, their downloads, and the school forms that they go into."""

from io import BytesIO
from urllib.parse import urlsplit

import docx
import pytest
from django.test import Client
from django.urls import reverse

from handrail.approvals.models import Approval
from handrail.jobs.models import Job
from lessonplan import tasks
from lessonplan.models import Export
from lessonplan.workbench import lessonplan
from tests.lessonplan import samples
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import written
from tests.lessonplan.formats.school_forms import build, school_form
from tests.lessonplan.pages import add_form, browser, fetch, upload
from tests.lessonplan.reader import unseen
from tests.support import Agent, decide, person

pytestmark = pytest.mark.usefixtures("site_db")


@pytest.fixture
def agent():
    sample = samples.finished()
    return Agent(sample.user, sample.document)


def test_an_export_holds_the_plan_and_the_preview_is_that_same_file(agent):
    preview, file = agent.ok("export_hwpx_preview"), agent.ok("export_hwpx")
    assert preview.data["id"] == file.data["id"]
    response = fetch(agent.client, file)
    assert response["Content-Type"] == "application/hwp+zip"
    plan = agent.state.record()
    assert (
        unseen([*written(plan, but=["standards"]), str(plan.standards[0])], response.content) == []
    )
    assert plan.topic in fetch(browser(agent.user), preview, "preview_url").text


def test_a_pdf_answers_as_hwpx_does_and_says_where_it_will_differ(agent):
    hwpx, pdf = agent.ok("export_hwpx"), agent.ok("export_pdf")
    assert (pdf.data.keys(), pdf.data["filename"]) == (hwpx.data.keys(), "Plan (약안).pdf")
    response = fetch(agent.client, pdf)
    assert (response["Content-Type"], response.content[:5]) == ("application/pdf", b"%PDF-")
    assert "한글" not in pdf.text

    add_form(agent.user, school_form("one table"))
    Agent(agent.user, agent.document, page=True).ok("set_lesson_meta", place="\U000f02b1 교실")
    pdf = agent.ok("export_pdf")
    assert pdf.data["form"] is None
    assert "학교 양식과 모양이 다릅니다" in pdf.text
    assert "네모" in pdf.text
    assert 'id="pdf-notice"' in browser(agent.user).get(agent.document.get_absolute_url()).text


def test_an_edit_makes_a_new_file_and_only_the_latest_are_kept(agent, monkeypatch):
    monkeypatch.setattr(tasks, "KEPT_FOR_EACH_PLAN", 2)
    files = []
    for place in ("교실", "운동장", "도서관"):
        Agent(agent.user, agent.document, page=True).ok("set_lesson_meta", place=place)
        files.append(agent.ok("export_hwpx"))
    assert [fetch(agent.client, file).status_code for file in files] == [404, 200, 200]
    assert inside.texts(fetch(agent.client, files[1]).content)[0][1, 3] == "운동장"


@pytest.mark.parametrize(
    "tool", ["export_hwpx_preview", "export_hwpx", "export_docx", "export_pdf"]
)
def test_an_unready_plan_gets_a_work_order_and_starts_no_job(tool):
    sample = samples.started()
    reply = Agent(sample.user, sample.document)(tool)
    assert (reply.data["ready"], len(reply.data["unmet"])) == (False, 4)
    assert not Job.objects.exists()
    assert not Export.objects.exists()


@pytest.mark.parametrize("tool", ["export_hwpx", "export_docx", "export_pdf"])
def test_unreviewed_lines_are_exported_only_once_a_card_that_lists_them_is_approved(agent, tool):
    agent.ok("update_section", section="materials", lines=["망치"], append=True)
    agent.ok("update_section", section="worksheet", lines=["약안에는 없는 줄"])
    assert decide(agent(tool), approve=False).status == "declined"
    assert not Export.objects.exists()
    parked = agent(tool)
    card = Approval.objects.get(call=parked.data["call"]).card
    assert [change for change in card.changes if "망치" in change] == card.changes != []
    decide(parked)
    file = agent.ok("check_call", call=parked.data["call"]).data
    assert (file["status"], file["data"]["unreviewed"]) == ("ok", 1)


def test_a_preview_of_unreviewed_lines_asks_nothing_and_is_named_as_a_draft(agent):
    agent.ok("set_lesson_meta", place="교실")
    preview = agent.ok("export_hwpx_preview")
    assert preview.data["filename"] == "Plan (약안, 검토 전).hwpx"
    link = urlsplit(preview.data["url"]).path
    page = fetch(browser(agent.user), preview, "preview_url").text
    assert link not in page
    assert "초안:" in page or "Draft:" in page
    assert link not in browser(agent.user).get(agent.document.get_absolute_url()).text


def test_an_export_first_says_that_the_activities_overrun_the_period(agent):
    Agent(agent.user, agent.document, page=True).ok("update_activity", index=1, minutes=10)
    said = agent.ok("export_hwpx").text.splitlines()[0]
    assert "5분 초과" in said
    assert (
        f'class="notice warn">{said}'
        in browser(agent.user).get(agent.document.get_absolute_url()).text
    )


def test_a_colleague_downloads_the_file_that_the_author_hands_in(agent):
    colleague = person("colleague", "teacher")
    agent.document.members.create(user=colleague, role="reader")
    add_form(agent.user, school_form("values below"), name="저자의 양식")
    theirs = add_form(colleague, school_form("one table"))
    reader = Agent(colleague, agent.document)
    assert reader("choose_form", form=theirs.pk).status == "refused"
    file = reader.ok("export_hwpx").data
    assert (file["form"], file["id"]) == ("저자의 양식", agent.ok("export_hwpx").data["id"])


def test_docx_is_downloaded_too(agent):
    document = docx.Document(BytesIO(fetch(agent.client, agent.ok("export_docx")).content))
    assert document.core_properties.title == agent.state.record().topic


def test_a_file_goes_only_to_members_and_to_agents_that_may_reach_its_plan(agent):
    file = agent.ok("export_hwpx")
    colleague, other_plan = person("colleague", "teacher"), lessonplan.create(agent.user, "Other")
    confined = Agent(agent.user, agent.document, document_ids=[other_plan.pk])
    assert fetch(confined.client, file).status_code == 404
    assert fetch(Client(headers={"Authorization": "Bearer no"}), file).status_code == 401
    assert fetch(Client(), file).url.startswith("/accounts/login/")
    elsewhere = reverse("lessonplan_download", args=[other_plan.pk, file.data["id"], "hwpx"])
    assert agent.client.get(elsewhere).status_code == 404
    for key in ("url", "preview_url"):
        assert fetch(browser(colleague), file, key).status_code == 404
    agent.document.members.create(user=colleague, role="reader")
    assert fetch(browser(colleague), file).content == fetch(agent.client, file).content


@pytest.mark.parametrize("format", ["hwpx", "hwp"])
def test_a_form_is_confirmed_once_and_every_later_plan_goes_into_it(agent, format):
    add_form(agent.user, school_form("values below", format))
    later = Agent(agent.user, samples.finished().document)
    for each in (agent, later):
        file = each.ok("export_hwpx")
        assert file.data["form"] == "양식"
        assert inside.texts(fetch(each.client, file).content)[0][1, 3] == "2/11"
    missing = {value["field"]: value["text"] for value in file.data["unplaced"]}
    assert missing["standards"].startswith("[4과10-02]")
    assert missing["standards"] in fetch(browser(agent.user), file, "preview_url").text
    assert later.ok("export_hwpx", kind="detailed").data["form"] is None


def test_the_teachers_correction_overrides_the_proposal(agent):
    form = add_form(agent.user, school_form("values below"))
    agent.ok("export_hwpx")
    remarks = [place.label for place in form.mapping.places].index("비고")
    answers = {"name": form.name, "kinds": ["brief"], f"place-{remarks}": "unit"}
    browser(agent.user).post(form.get_absolute_url(), answers)
    facts = inside.texts(fetch(agent.client, agent.ok("export_hwpx")).content)[0]
    assert facts[1, 4] == agent.state.record().unit


def test_a_form_with_a_repeated_label_is_not_used_until_the_teacher_says_which(agent):
    content = build(["학습 주제 |\n학습 주제 |", "단계 | 교수·학습 활동\n|"])
    client = browser(agent.user)
    form = upload(client, "lessonplan_forms", content).context["form"]
    answers = {"name": "둘", "kinds": ["brief"]}
    assert client.post(form.get_absolute_url(), answers).status_code == 422
    assert agent("choose_form", form=form.pk).status == "invalid"
    client.post(form.get_absolute_url(), answers | {"which-topic": "1"})
    boxes = inside.texts(fetch(agent.client, agent.ok("export_hwpx")).content)[0]
    assert (boxes[0, 1], boxes[1, 1]) == ("", agent.state.record().topic)


def test_a_colleagues_form_can_be_used_once_offered_but_never_changed(agent):
    owner = person("colleague", "teacher")
    private = add_form(owner, school_form("one table"))
    offered = add_form(owner, school_form("one table"), name="공용", shared="on")
    assert [form["id"] for form in agent.ok("list_forms").data["forms"]] == [0, offered.pk]
    assert agent("choose_form", form=private.pk).status == "invalid"
    agent.ok("choose_form", form=offered.pk)
    assert agent.ok("export_hwpx").data["form"] == "공용"

    delete = reverse("lessonplan_form_delete", args=[offered.pk])
    assert browser(agent.user).post(delete).status_code == 404
    assert browser(agent.user).post(offered.get_absolute_url()).status_code == 404
    browser(owner).post(delete)
    assert agent.ok("export_hwpx").data["form"] is None


def test_the_random_agent_is_offered_an_imported_plan_that_exports_into_a_school_form():
    (document,) = (make() for make in samples.USERS_DOCUMENTS)
    agent = Agent(document.members.get().user, document)
    assert {mark.by for _, line in agent.state.every_line() for mark in line.marks} == {"import"}
    assert agent.ok("export_hwpx").data["form"] == "학교 양식"


def test_the_card_shows_the_text_that_each_change_replaced(agent):
    plan = agent.state.record()
    agent.ok("update_section", section="materials", lines=["망치"], index=1)
    agent.ok("set_lesson_meta", topic="새 주제")
    agent.ok("add_activity", stage="closing", content="돌아보기", minutes=3)
    topic, material, activity = Approval.objects.get(
        call=agent("export_hwpx").data["call"]
    ).card.changes
    assert topic.endswith(f"이전: {plan.topic}")
    assert material.endswith(f"이전: {plan.materials[0]}")
    assert activity.startswith("정리: 돌아보기 · 시간(분) 3 (")
