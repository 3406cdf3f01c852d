from functools import partial

from handrail.actions import workbench_named
from rota.demo.cafe import cafe, next_monday
from rota.demo.documents import document_of
from rota.engine.rules.wages import WageBudget
from rota.formats.roster_file import write_roster_file
from tests.rota.cast import FRI, MON, SAT, TUE, WED, Cafe, slot, template_form, upload
from tests.support import Sample, person

STAFF_FILE = upload("name,skills\nAna Reyes,keyholder;barista\n")


def _paid_in_won(days):
    """The cafe in Seoul, over a period that is not whole weeks, under a weekly wage budget."""
    problem = cafe(next_monday())
    period = problem.period.model_copy(update={"days": days, "time_zone": "Asia/Seoul"})
    people = tuple(
        each.model_copy(update={"hourly_pay": 10_320 + 1_137 * number})
        for number, each in enumerate(problem.people)
    )
    problem = problem.model_copy(update={"period": period, "people": people})
    problem = problem.with_rules(WageBudget(amount=4_999_990))
    return document_of(problem, person("boss", "manager"), "카페")


USERS_DOCUMENTS = [partial(_paid_in_won, days) for days in (3, 5, 10)]


def _manager(at=None, /, **arguments):
    at = at or Cafe()
    return Sample(at.manager.user, at.document, arguments)


def _tom(at=None, /, **arguments):
    at = at or Cafe()
    return Sample(at.tom.user, at.document, arguments)


def _plain():
    return _manager()


describe_roster = list_constraints = solve_roster = list_requests = _plain
describe_rule = list_actions = resend_mail = discard_mail = _plain


def inspect_schedule():
    return _manager(Cafe().drafted())


publish_roster = inspect_schedule


def set_constraint():
    return _manager(rule={"kind": "max_weekends", "count": 1})


def set_constraints():
    return _manager(rules=[{"kind": "max_weekends", "count": 1}, {"kind": "contract_hours"}])


def book_leave():
    return _manager(person="S4", date=MON, until=TUE, kind="study")


def set_leave_year():
    return _manager(starts="2037-04-01")


def solve_with_gaps():
    return _manager(Cafe().impossible())


def accept_gaps():
    at = Cafe().drafted()
    at.manager.ok("edit_roster", remove=[slot("S8", MON, "mid")])
    return _manager(at)


list_gaps = accept_gaps


def relax_constraint():
    return _manager(id=4)


def add_rule_pack():
    return _manager(pack="uk_under_18", people=["S5"])


def explain_conflict():
    return _manager(Cafe().impossible())


def repair_roster():
    return _manager(Cafe().published(), person="S4", date=MON)


def list_broken_shifts():
    return _manager(Cafe().published())


def set_request_policy():
    return _manager(close_days=14)


def decide_availability():
    at = Cafe()
    at.manager.ok("set_request_policy", availability_needs_manager=True)
    at.tom.ok("set_availability", cannot=[{"day": "sun", "shifts": ["close"]}])
    return _manager(at, person="S2", allow=True)


def why_not():
    return _manager(Cafe().drafted(), **slot("S3", FRI, "close"))


def edit_roster():
    return _manager(add=[slot("S1", MON, "open")])


def pin_shift():
    return _manager(**slot("S1", MON, "open"))


def start_next_week():
    return _manager(Cafe().published())


def set_period():
    return _manager(start="2037-09-09", days=14)


def set_shift():
    return _manager(shift="night", start="22:00", end="06:00")


def remove_shift():
    at = Cafe()
    at.manager.ok("set_shift", shift="night", start="22:00", end="06:00")
    return _manager(at, shift="night")


def set_swap_policy():
    return _manager(need_manager=True)


def find_person():
    return _manager(name="Tom")


def set_person():
    return _manager(skills=["barista"])


def edit_staff_details():
    return _manager(name="Ana Reyes", hourly_pay=13)


def remove_person():
    return _manager(person="S8")


invite_staff = link_account = remove_person


def erase_person():
    at = Cafe()
    at.manager.ok("remove_person", person="S8")
    return _manager(at, person="S8")


def set_wage_budget():
    return _manager(amount=5000)


def export_calendar():
    return _tom()


revoke_calendar = my_shifts = export_calendar


def hide_private_fields():
    return _manager(hide=True)


def import_staff():
    return _manager(file=STAFF_FILE)


preview_staff = import_staff


def import_roster():
    boss = person("boss", "manager")
    document = workbench_named("rota").create(boss, "Empty")
    return Sample(boss, document, {"file": upload(write_roster_file(cafe()))})


def import_grid():
    return _manager(file=upload(f"Name,{MON},{TUE},{WED}\nInvented Person,open,9-5,OFF\n"))


preview_grid = import_grid


def start_from_template():
    boss = person("boss", "manager")
    return Sample(boss, workbench_named("rota").create(boss, "Empty"), template_form("cafe"))


def import_shifts():
    return _manager(file=upload(f"date,shift,handle\n{MON},open,S1\n"))


def set_availability():
    return _tom(cannot=[{"day": "sun", "shifts": ["close"]}])


def request_time_off():
    return _tom(date=TUE, reason="Dentist")


def withdraw_time_off():
    at = Cafe()
    return _tom(at, request=at.tom.ok("request_time_off", date=TUE).data["request"])


def decide_time_off():
    at = Cafe()
    return _manager(at, request=at.tom.ok("request_time_off", date=TUE).data["request"], grant=True)


def find_swap():
    return _tom(Cafe().published(), date=SAT, shift="open")


offer_swap = find_swap


def list_swaps():
    return _tom(Cafe().published())


def accept_swap():
    at = Cafe().published()
    return _tom(at, offer=at.staff("S4").ok("offer_swap", date=TUE, shift="mid").data["offer"])


def withdraw_swap():
    at = Cafe().published()
    return _tom(at, offer=at.tom.ok("offer_swap", date=SAT, shift="open").data["offer"])


def post_open_shift():
    return _manager(Cafe().published(), date=TUE, shift="mid")


def claim_shift():
    at = Cafe().published()
    at.manager.ok("post_open_shift", date=TUE, shift="mid")
    return _tom(at, date=TUE, shift="mid")


def decide_swap():
    at = Cafe().published()
    at.manager.ok("set_swap_policy", need_manager=True)
    at.manager.ok("post_open_shift", date=TUE, shift="mid")
    return _manager(
        at, offer=at.tom.ok("claim_shift", date=TUE, shift="mid").data["offer"], allow=True
    )


def undo_to():
    return _manager(Cafe().drafted(), version=1)


def check_call():
    at = Cafe().drafted()
    return _manager(at, call=at.manager("publish_roster").data["call"])


cancel_call = check_call


def set_role():
    return _manager(role="keyholder")


def set_pay_rates():
    return _manager(person="S2", hourly_pay=13.5)


def set_premiums():
    return _manager(overtime_after=40, overtime_percent=50)


def set_least_wages():
    return _manager(wanted=True)


def set_currency():
    return _manager(currency="£")
