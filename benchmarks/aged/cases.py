"""What `benchmarks.age` opens and calls. A tool that is not named here is given no arguments."""

from base64 import b64encode
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta
from typing import Any

from benchmarks.aged import learners, lessons, plans, rotas
from handrail.accounts.models import User
from handrail.history.models import Document
from lessonplan.workbench import lessonplan
from mastery.engine import grading
from mastery.services.edition import key_of
from rota.models import Employee, Offer, TimeOff
from rota.views.manager import TABS

Step = tuple[str, str]
"""A role, and the tool that it calls."""
Arguments = dict[str, Any]
COMMON_PAGES = ("", "live")
CLASS_PAGES = ("", "questions/", "modules/", "people/", "marks.csv")
CLASSMATES = 4
TEACH_BACK = {
    "recall": "I remember that a question comes with four options to pick from.",
    "connections": "The options of a question belong together, as just one can be right.",
    "application": "Given four options, I would rule three out to find the right one.",
    "transfer": "In any quiz with options, asking which is right works for that question too.",
}


@dataclass
class Scene:
    """One workbench's documents, at one age."""

    seats: dict[str, tuple[User, Document]]
    """By role."""
    change: Callable[[int], tuple[str, str, Arguments]]
    """For each round a role, a tool and its arguments, so that no round finds the last's caches."""
    arguments: dict[str, Arguments | Callable[[], Arguments]]
    first: dict[str, list[Step]] = field(default_factory=dict)
    """What must be called before a tool can be."""
    pages: dict[str, tuple[str, str]] = field(default_factory=dict)
    """By label, a role and an address."""

    def add_pages(self, role: str, *paths: str) -> None:
        base = self.seats[role][1].get_absolute_url()
        self.pages |= {f"{role}: /{path}": (role, base + path) for path in paths}
        self.pages[f"{role}: home"] = role, "/"


def _seats(*documents: Document) -> dict[str, tuple[User, Document]]:
    """The first member in each role."""
    return {m.role: (m.user, each) for each in documents for m in each.members.order_by("-pk")}


def _each(tools: list[str], arguments: Arguments) -> dict[str, Arguments]:
    return dict.fromkeys(tools, arguments)


def _file(text: str) -> Arguments:
    return {"file": b64encode(text.encode()).decode()}


def rota(*, old: bool) -> Scene:
    document = rotas.build(52 if old else 2)
    day = [str(rotas.MONDAY + timedelta(days=7 + n)) for n in range(99)]
    # The member of staff is S1, unless it is their week off. Both rest on the first Tuesday.
    me = "S22" if (rotas.MONDAY.toordinal() // 7 + 1) % rotas.PEOPLE == 0 else "S1"
    staff = Employee.objects.get(document=document, handle=me).account
    spare, shift = {"person": me, "date": day[1], "shift": "early"}, {"date": day[3]}
    day_off = {"kind": "time_off", "people": ["S3"], "days": [day[5]]}
    people = _file("name,skills\nAna Reyes,keyholder\n")
    grid = _file(f"Name,{day[0]},{day[1]},{day[2]}\nInvented Person,early,9-5,OFF\n")

    def request() -> Arguments:
        return {"request": TimeOff.objects.create(**waiting).pk}

    def offer() -> Arguments:
        return {"offer": Offer.objects.create(document=document, **offered).pk}

    row = Employee.objects.get(document=document, handle=me)
    waiting = {"employee": row, "first": day[3], "last": day[3], "kind": "annual"}
    offered = {"giver": me, "date": day[3], "shift": "early"}
    arguments: dict[str, Arguments | Callable[[], Arguments]] = {
        "set_constraint": {"rule": day_off},
        "set_constraints": {"rules": [day_off, {"kind": "max_weekends", "count": 1}]},
        "book_leave": {"person": "S4", "date": day[0], "until": day[1]},
        "set_leave_year": {"starts": "2037-04-01"},
        "relax_constraint": {"id": 2},
        "add_rule_pack": {"pack": "uk_under_18", "people": ["S5"]},
        "repair_roster": {"person": "S4", "date": day[0]},
        "edit_roster": {"add": [spare]},
        "set_period": {"start": day[7], "days": 7},
        "set_shift": {"shift": "night", "start": "22:00", "end": "06:00"},
        "remove_shift": {"shift": "night"},
        "set_swap_policy": {"need_manager": True},
        "find_person": {"name": "Invented S12"},
        "set_person": {"skills": ["barista"]},
        "edit_staff_details": {"name": "Ana Reyes", "hourly_pay": 13},
        "set_wage_budget": {"amount": 50_000},
        "hide_private_fields": {"hide": True},
        "import_shifts": _file(f"date,shift,handle\n{day[1]},early,{me}\n"),
        "set_availability": {"cannot": [{"day": "tue", "shifts": ["late"]}]},
        "request_time_off": {"date": day[7], "until": day[98]},
        "withdraw_time_off": request,
        "decide_time_off": lambda: request() | {"grant": True},
        "withdraw_swap": offer,
        "set_role": {"role": "barista"},
        "set_request_policy": {"close_days": 14, "availability_needs_manager": True},
        "decide_availability": {"person": me, "allow": True},
        "set_pay_rates": {"person": "S2", "hourly_pay": 13.5},
        "set_premiums": {"overtime_after": 40, "overtime_percent": 50},
        "set_least_wages": {"wanted": True},
        "set_currency": {"currency": "£"},
        "undo_to": {"version": document.version},
        **_each(["why_not", "pin_shift"], spare),
        **_each(["find_swap", "offer_swap"], shift | {"shift": "early"}),
        **_each(["post_open_shift", "claim_shift"], {"date": day[1], "shift": "early"}),
        **_each(
            ["remove_person", "erase_person", "invite_staff", "link_account"], {"person": "S8"}
        ),
        **_each(["import_staff", "preview_staff"], people),
        **_each(["import_grid", "preview_grid"], grid),
    }

    def change(number: int) -> tuple[str, str, Arguments]:
        rule = {"kind": "time_off", "people": [f"S{31 + number}"]}
        return "manager", "set_constraint", {"rule": rule | {"days": [day[(31 + number) % 7]]}}

    scene = Scene(_seats(document) | {"staff": (staff, document)}, change, arguments)
    scene.first = {
        "remove_shift": [("manager", "set_shift")],
        "erase_person": [("manager", "remove_person")],
        "publish_roster": [("manager", "edit_roster")],
        "claim_shift": [("manager", "post_open_shift")],
        "set_role": [("manager", "set_person")],
        "decide_availability": [("manager", "set_request_policy"), ("staff", "set_availability")],
    }
    tabs = (f"?tab={tab}" for tab in TABS if tab != "roster")
    scene.add_pages("manager", *COMMON_PAGES, *tabs)
    scene.add_pages("staff", "", "live")
    return scene


def mastery(*, old: bool) -> Scene:
    room = learners.classroom()
    document = learners.build(room, 2000 if old else 5)
    for _ in range(CLASSMATES):
        learners.copy(document)
    module, who = {"module": "part-10"}, {"learner": document.enrolment.handle}
    question = room.course.modules.last().questions.first()

    def right_answer() -> Arguments:
        row = document.servings.latest("number")
        return {"answer": grading.right_response(row.item, row.seed)}

    def last_item() -> Arguments:
        return right_answer() | {"item": 16}

    options = [{"text": "Moon", "right": True}, {"text": "Wind"}]
    scores = [{"dimension": e, "score": 4, "lesson_quote": learners.LESSON} for e in TEACH_BACK]
    arguments: dict[str, Arguments | Callable[[], Arguments]] = {
        "navigate_to_anchor": {"anchor": "p10"},
        "submit_answer": right_answer,
        "log_coaching_note": {"note": "Likes to draw a diagram first."},
        "set_lesson_aim": {"aim": "Read a tide table."},
        "set_focus": {"dimension": "recall"},
        "write_teach_back": TEACH_BACK,
        "score_rubric": {"scores": scores},
        "answer_item": last_item,
        "submit_exam": {"leave_blank": True},
        "erase_record": {"scope": "progress"},
        "override_gate": {"decision": "open", "reason": "Shown in class."},
        "extend_paper": {"minutes": 5, "reason": "An outage."},
        "void_paper": {"paper": 1, "reason": "An outage."},
        "set_practice_share": module | {"percent": 40},
        "set_paper_review": module | {"paper": "exam"},
        "learner_answers": who,
        "edit_class": {"time_zone": "Asia/Seoul"},
        "set_module_dates": module | {"due": "2090-03-01T17:00"},
        "give_extension": module | who | {"due": "2090-03-08"},
        "set_extra_time": who | {"percent": 50},
        "edit_learner": who | {"name": "Ada", "section": "A"},
        "cancel_question": {"question": question.pk},
        "invite_to_class": {"names": ["Ada"]},
        "import_roster": {"people": [{"name": "Ada", "student_id": "007"}]},
        "get_question": {"question": key_of(question)},
        "read_lesson": {"lesson": key_of(question.module.lessons.get())},
        "tag_questions": {"tags": [{"question": key_of(question), "pool": "exam"}]},
        "draft_module": {"title": "Currents"},
        "draft_lesson": module | {"title": "Neaps", "text": "The Sun and the Moon pull apart."},
        "draft_concept": {"name": "Spring tides", "anchor": "p10"},
        "draft_misconception": {"name": "Wind makes the tides", "anchor": "p10"},
        "draft_question": module | {"stem": "Which?", "options": options},
        "draft_bank": module | {"text": "Capital of Peru? {=Lima ~Quito}"},
        "compose_debrief": {"scenes": [{"scene": "exam", "narration": "That is a start."}]},
        **_each(["class_progress", "question_statistics"], module),
        **_each(["set_gate", "gate_odds"], module | {"size": 10, "overall": True, "pass_mark": 7}),
        **_each(["set_mail_reminders", "set_calendar_feed"], {"on": False}),
    }
    seats = _seats(document, room.document, room.course.document)
    change = ("learner", "set_focus")
    scene = Scene(seats, lambda n: (*change, {"dimension": list(TEACH_BACK)[n % 4]}), arguments)
    asked, sitting = ("learner", "get_current_question"), ("learner", "start_sitting")
    opened = ("teacher", "override_gate")
    examined = [opened, ("learner", "start_exam"), ("learner", "submit_exam")]
    scene.first = {
        **{tool: [asked] for tool in ("submit_answer", "get_hint")},
        **{tool: [opened] for tool in ("advance_module", "start_exam")},
        **{tool: [sitting] for tool in ("answer_item", "submit_exam", "get_exam_status")},
        **{tool: [sitting] for tool in ("extend_paper", "void_paper")},
        **dict.fromkeys(("get_exam_debrief", "compose_debrief"), examined),
        "score_rubric": [("learner", "write_teach_back")],
        "give_extension": [("instructor", "set_module_dates")],
    }
    scene.add_pages("learner", *COMMON_PAGES)
    scene.add_pages("teacher", "")
    for path in (*CLASS_PAGES, "people/{}/"):
        address = room.get_absolute_url() + path.format(document.enrolment.pk)
        scene.pages[f"class: /{path}"] = "instructor", address
    return scene


def planner(*, old: bool) -> Scene:
    document = plans.build(500 if old else 0)
    track, course = {"track": "GRAPHICS"}, {"course": "SOFT-201"}
    later = {"course": "NUM-201", "term": 3}
    arguments: dict[str, Arguments | Callable[[], Arguments]] = {
        "search_courses": {"query": "programming"},
        "undo_to": {"version": document.version - 1},
        "compare_options": {"options": [later, later | {"term": 5}]},
        "explain_requirement": {"course": "ANIM-302"},
        "apply_route": {"courses": [later]},
        "preview_courses": {"picks": [later]},
        "record_result": {"course": "PROG-101", "result": "completed"},
        "record_transfer": {"credits": 6},
        "record_waiver": {"course": "ANIM-302"},
        "set_term": {"term": 4, "credit_cap": 12},
        "set_summer_term": {"after_term": 2},
        "set_plan": {"terms": 9},
        "remove_course": course,
        "move_course": course | {"term": 5},
        "swap_course": course | {"replacement": "NUM-201"},
        **_each(["add_course", "what_this_closes"], later),
        **_each(["protect_track", "audit_track", "plan_for_track", "declare_track"], track),
        "explain_infeasibility": track,
        **{
            tool: {"text": "term,code,grade\n1,PROG-101,B+"}
            for tool in ("preview_transcript", "import_transcript")
        },
    }
    seats = _seats(document)
    (role,) = seats
    scene = Scene(seats, lambda n: (role, "set_term", {"term": 6, "credit_cap": 6 + n}), arguments)
    scene.add_pages(role, *COMMON_PAGES, "plan.csv", "plan.xlsx")
    return scene


def lesson_plan(*, old: bool) -> Scene:
    document = lessons.build(600 if old else 0)
    objective = lessonplan.stream.state_of(document).lines("objectives")[0]
    line, section = {"line": objective.id}, {"section": "objectives"}
    arguments: dict[str, Arguments | Callable[[], Arguments]] = {
        "choose_form": {"form": 0},
        "write_unit": {"lessons": [{"topic": "물의 세 가지 상태"}, {}]},
        "update_section": {"section": "materials", "lines": ["얼음"]},
        "set_lesson_meta": {"place": "교실"},
        "add_activity": {"stage": "closing", "content": "정리하기", "minutes": 5},
        "update_activity": {"index": 1, "minutes": 7},
        "remove_activity": {"index": 1},
        "write_field": line | {"field": "text", "text": "새 목표", "base": objective.text("text")},
        "add_comment": {"text": "좋아요"},
        "fill_from_import": {"plan": {"materials": ["얼음"]}, "source": "과정안.hwpx"},
        "undo_to": {"version": document.version - 1},
        **_each(["remove_line", "move_line"], line),
        **_each(["lock_section", "unlock_section"], section),
    }
    seats = _seats(document)
    (role,) = seats
    scene = Scene(seats, lambda n: (role, "set_lesson_meta", {"place": f"{n + 1}반"}), arguments)
    scene.first = {
        "unlock_section": [(role, "lock_section")],
        **{tool: [(role, "write_unit")] for tool in ("read_unit", "export_unit")},
    }
    scene.add_pages(role, *COMMON_PAGES)
    scene.pages["the library"] = role, "/lessonplan/"
    return scene


SCENES = {"planner": planner, "rota": rota, "mastery": mastery, "lessonplan": lesson_plan}
