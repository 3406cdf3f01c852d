"""The teacher's agent writes drafts, the check tells it what to write, and the teacher accepts."""

import json

import pytest

from handrail.agents import tokens
from handrail.agents.models import Level
from handrail.approvals.models import Approval
from handrail.transports.errors import refusal_for
from handrail.transports.mcp import tools as mcp
from mastery.engine.questions import DIMENSIONS
from mastery.models import Concept, Draft, Lesson, Misconception, Module, Question
from mastery.services import banks, enrolling
from mastery.services.edition import key_of
from mastery.workbench import AUTHOR, mastery
from tests.mastery.follower import Follower
from tests.mastery.school import Learner, classroom
from tests.mastery.views.test_authoring import fields_at
from tests.support import Agent, decide, person, rules, token

pytestmark = pytest.mark.django_db

OPTIONS = [{"text": "The Moon", "right": True}, {"text": "The wind"}]
AUTHORING = {name for name, action in mastery.actions.items() if action.roles == {AUTHOR}}


class Author:
    def __init__(self, course=None):
        self.course = course or classroom().course
        self.agent = Agent(person("teacher"), self.course.document)
        self.page = Agent(person("teacher"), self.course.document, page=True)

    def accept(self, drafts=None):
        reply = self.page("accept_drafts", drafts=[e.pk for e in drafts or Draft.objects.all()])
        return decide(reply) if reply.status == "awaiting_approval" else reply

    def follow(self, until=""):
        follower = Follower(lambda tool, **given: self.agent(tool, **given).model_dump())
        return follower.run(until), follower.rules


def new_course():
    return banks.start_course(person("teacher", "teacher"), "Water")


def stored():
    return [[*each.objects.values()] for each in (Module, Lesson, Concept, Misconception, Question)]


def test_following_replies_leads_from_an_empty_course_to_one_that_passes():
    author = Author(new_course())
    assert author.agent.ok("check_bank").next[0].tool == "draft_module"
    author.agent.ok("draft_module", title="Ice", sittings=1)
    last, _ = author.follow()
    assert (last["data"]["passes"], last["data"]["passes_with_drafts"]) == (False, True)
    assert last["text"].startswith("The course does not pass")
    assert not any(stored())
    assert author.accept().status == "ok"
    assert banks.check_course(author.course).findings == []
    assert author.agent.ok("check_bank").data["passes"]


FOUR = "- [ ] Aye\n- [ ] Nay\n- [ ] Yes\n- [ ] Nil"


def keyed(number, options=FOUR):
    return options.replace("[ ]", "[x]", number % 4 + 1).replace("[x]", "[ ]", number % 4)


@pytest.mark.parametrize(
    ("rule", "question"),
    [
        ("guessable", lambda n: f"{n}?\n" + keyed(n % 2, "- [ ] Aye\n- [ ] Nay") if n < 9 else ""),
        ("key_is_longest", lambda n: f"{n}?\n" + keyed(n).replace("[x]", "[x] Why,") * (n < 8)),
        ("key_is_last", lambda n: f"{n}?\n" + keyed(3) * (n < 6)),
        ("key_has_a_place", lambda n: f"{n}?\n" + f"answer: single in order\n{keyed(1)}" * (n < 5)),
        ("repeated", lambda n: "Twice?\n" + keyed(0) * (n < 2)),
        ("hint_gives_key", lambda n: f"{n}?\n" + f"{keyed(0)}\nhint: Aye" * (n < 1)),
    ],
)
def test_following_replies_mends_each_way_to_pass_without_knowing(rule, question):
    author = Author(new_course())
    author.agent.ok("draft_module", title="Ice", sittings=1)
    texts = [question(n) if "[x]" in question(n) else f"{n}?\n{keyed(n)}" for n in range(16)]
    bank = "\n\n".join(
        f"## q{n}\ntags: gate, {DIMENSIONS[n % 4]}\n{text}" for n, text in enumerate(texts)
    )
    assert "16 drafted" in author.agent.ok("draft_bank", text=bank).text
    assert "0 drafted, 16 already" in author.agent.ok("draft_bank", text=bank).text
    assert rule in author.follow(until="passes_with_drafts")[1]
    author.accept()
    assert banks.check_course(author.course).passes


def test_no_learner_meets_a_draft_until_it_is_accepted():
    ada = Learner()
    author, before = Author(ada.room.course), stored()
    author.agent.ok("draft_module", title="SECRET")
    author.agent.ok("draft_lesson", lesson=key_of(Lesson.objects.get()), title="SECRET")
    for row in Question.objects.filter(pool="practice"):
        author.agent.ok("draft_question", question=key_of(row), stem=f"SECRET {row.pk}")
    assert stored() == before
    assert author.agent.ok("list_questions", search="secret").data["questions"][0]["draft"]
    assert "SECRET" not in ada.page.client.get(ada.document.get_absolute_url()).text
    author.accept()
    assert "SECRET" in ada.agent.ok("get_current_question").text


def test_no_agent_accepts_a_draft():
    author = Author()
    author.agent.ok("draft_module", title="Currents")
    body, browser = json.dumps({"drafts": [Draft.objects.get().pk]}), author.page
    browser.user.set_password("a long passphrase")
    browser.user.save()
    browser.client.force_login(browser.user)
    assert rules(author.agent.post("accept_drafts", body, handrail_origin="page")) == ["withheld"]
    assert rules(browser.post("accept_drafts", body, handrail_origin="webmcp")) == ["withheld"]
    # It can still press the page's buttons, but from now on each asks for the password.
    assert browser.post("accept_drafts", body).status == "awaiting_approval"
    browser.client.post(f"/approvals/{Approval.objects.get().pk}/", {"answer": "approve"})
    base = author.course.get_absolute_url()
    for page in (f"drafts/{Draft.objects.get().pk}/", "module/new/", "notes/", "import/"):
        assert "/confirm" in browser.client.post(base + page, {"title": "Currents"}).url
    assert Module.objects.count() == 1
    card = {"answer": "approve", "password": "a long passphrase"}
    browser.client.post(f"/approvals/{Approval.objects.get().pk}/", card)
    assert Module.objects.count() == 2


def test_a_draft_that_was_rewritten_after_the_teacher_read_it_is_not_accepted():
    author = Author()
    (key,) = author.agent.ok("draft_question", stem="What pulls?", options=OPTIONS).data["ids"]
    read = list(Draft.objects.all())
    parked = author.page("accept_drafts", drafts=[read[0].pk])
    author.agent.ok("draft_question", question=key, stem="Something else")
    assert decide(parked).status != "ok"
    assert rules(author.accept(read)) == ["unknown_draft"]
    assert not Question.objects.filter(content__stem__in=["What pulls?", "Something else"])


def test_a_draft_never_overwrites_the_teachers_later_edit():
    author, rows = Author(), Question.objects.filter(pool="practice")
    first, second = rows[:2]
    for row in (first, second):
        author.agent.ok("draft_question", question=key_of(row), hints=["Look up."])
    first.item = first.item.model_copy(update={"stem": "The teacher's words"})
    first.save()
    rows.filter(pk=second.pk).update(name="Renamed")
    assert rules(author.accept()) == ["unfit"]
    assert "not counted: 1" in author.agent.ok("check_bank").text
    author.accept(Draft.objects.filter(key=key_of(second)))
    assert (rows[0].item.stem, rows[1].name) == ("The teacher's words", "Renamed")
    assert rows[1].item.hints == ("Look up.",)


def test_a_draft_is_not_accepted_without_those_that_it_needs():
    author = Author()
    author.agent.ok("draft_misconception", name="Wind makes tides")
    author.agent.ok(
        "draft_question", stem="Why?", options=OPTIONS, misconception="wind-makes-tides"
    )
    assert "needs the misconception" in author.accept(Draft.objects.filter(kind="question")).text


def test_the_teacher_edits_a_draft_and_so_accepts_it():
    author = Author()
    author.agent.ok("draft_question", stem="What puls?", options=OPTIONS)
    client, url = author.page.client, author.course.get_absolute_url() + "drafts/"
    assert f'"{url}">Drafts to review: 1' in client.get("/").text
    assert "<strong>Key:</strong> The Moon" in client.get(url).text
    url += f"{Draft.objects.get().pk}/"
    client.post(url, fields_at(client, url) | {"stem": "What pulls?"})
    assert (Question.objects.last().item.stem, Draft.objects.count()) == ("What pulls?", 0)


def test_new_options_keep_what_the_call_does_not_mention_and_an_undone_edit_leaves_no_draft():
    author, row = Author(), Question.objects.first()
    options = [{"text": each.text, "right": each.right} for each in row.item.body.options]
    author.agent.ok("draft_question", question=key_of(row), options=options[::-1])
    assert Draft.objects.exists()
    author.agent.ok("draft_question", question=key_of(row), options=options)
    assert not Draft.objects.exists()


@pytest.mark.parametrize(
    ("tool", "arguments", "fault"),
    [
        ("draft_question", {"stem": "Why?"}, "needs `options`"),
        ("draft_question", {"stem": "Why?", "options": OPTIONS[1:] * 2}, "Two of its options"),
        ("draft_question", {"stem": "?", "options": OPTIONS, "hints": ["The Moon"]}, "the key"),
        ("draft_question", {"stem": "?", "options": OPTIONS, "concept": "tide"}, "tidal-bulges"),
        ("draft_lesson", {"title": "Again", "text": "Two. {#bulges}"}, "named “bulges”"),
        ("draft_concept", {"name": "Bays", "anchor": "bay"}, "nearest are: bays"),
        ("draft_bank", {"text": "Dear all,"}, "holds no questions"),
    ],
)
def test_a_mistake_is_named_and_leaves_no_draft(tool, arguments, fault):
    assert fault in Author().agent(tool, **arguments).text
    assert not Draft.objects.exists()


def test_an_agent_that_may_only_read_drafts_nothing():
    course = classroom().course
    reader = Agent(person("teacher"), course.document, level=Level.READ)
    assert rules(reader("draft_module", title="Currents")) == ["level"]


def over_mcp(user, tool, **arguments):
    try:
        return mcp.call(tokens.by_personal_token(token(user)), tool, arguments)
    except Exception as error:
        return refusal_for(error).reply()


def test_a_learners_agent_is_given_no_tool_that_sees_keys():
    ada = Learner()
    listed = {each["name"] for each in mcp.listing(tokens.by_personal_token(token(ada.user)))}
    page = ada.page.client.get(ada.document.get_absolute_url()).context["manifest"]
    assert not AUTHORING & {*listed, *ada.agent.tools(), *page["actions"], *page["everyTool"]}


def test_teaching_one_course_opens_no_key_of_another_that_one_takes():
    taken, taught = classroom(), classroom("sums", teacher="both")
    both, record = taught.teacher, enrolling.enrol(taken, taught.teacher)
    theirs = key_of(Question.objects.filter(module__course=taken.course).first())
    for document in (record, taken.document, taken.course.document):
        assert over_mcp(both, "list_questions", document=document.pk).status != "ok"
        for page in (True, False):
            assert Agent(both, document, page=page)("list_questions").http_status in (403, 404)
    assert over_mcp(both, "list_questions").data["total"] == 28
    assert rules(over_mcp(both, "get_question", question=theirs)) == ["unknown_question"]


def test_a_courses_teacher_sees_no_key_while_another_has_them_as_its_learner():
    room, helper = classroom(), person("helper", "teacher")
    room.course.teachers.add(helper)
    enrolling.enrol(room, room.teacher)
    record = enrolling.enrol(room, helper)
    page = Agent(helper, room.course.document, page=True)
    assert rules(page("list_questions")) == ["absent"]
    assert page.client.get(room.course.get_absolute_url() + "questions/").status_code == 403
    Author(room.course).agent.ok("list_questions")
    enrolling.remove(record.enrolment)
    page.ok("list_questions")
