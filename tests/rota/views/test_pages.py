import re

import pytest
from django.utils.html import strip_tags

from handrail.accounts.models import User
from handrail.approvals.models import Approval
from handrail.history.access import documents_of
from rota.demo import seed
from rota.engine.rules import KINDS
from rota.replies.kinds import TITLES
from rota.views.rule_words import EXPLANATIONS
from tests.rota.cast import FRI, MON, SAT, TUE, Cafe, slot, today
from tests.support import Agent, person


@pytest.fixture
def cafe(site_db):
    return Cafe()


def get(cafe, **query):
    response = cafe.page.client.get(cafe.document.get_absolute_url(), query)
    assert response.status_code == 200
    return response


def test_every_kind_that_a_tool_takes_has_a_form(cafe):
    for kind in (tag for tag, each in KINDS.items() if not each.private):
        assert kind in TITLES.keys() & EXPLANATIONS.keys()
        assert f'name="rule.kind" value="{kind}"' in get(cafe, tab="rules", kind=kind).text


def test_a_rule_about_someone_who_left_does_not_become_one_about_everyone(cafe):
    cafe.manager.ok("remove_person", person="S8")
    assert 'value="S8" checked' in get(cafe, tab="rules", rule=29).text


@pytest.mark.parametrize("tab", ["roster", "rules", "nonsense"])
def test_a_senseless_query_is_ignored(cafe, tab):
    query = {"from": "²", "rule": "9" * 5000, "page": "x", "kind": "none", "show": "published"}
    assert "Corner cafe" in get(cafe, tab=tab, **query).text


def test_the_grid_marks_what_differs_from_the_published_roster(cafe):
    edit = {"add": [slot("S3", TUE, "mid")], "remove": [slot("S4", MON, "open")]}
    cafe.published().manager.ok("edit_roster", **edit)
    table = get(cafe).context["page"].roster.table
    added, dropped = table.people["S3"].cells[1], table.people["S4"].cells[0]
    assert ([chip.state for chip in added.chips], added.css) == (["added"], "away broken")
    assert [chip.state for chip in dropped.chips] == ["dropped"]
    short = table.shifts["open"].cells[0]
    assert (short.cover, short.css, table.people["S3"].total) == ("1/2", "broken", "21")

    published = get(cafe, show="published").context["page"].roster.table
    assert published.people["S3"].cells[1].chips == []


def test_a_card_has_names_on_the_page_and_only_handles_in_store(cafe):
    cafe.drafted().manager("publish_roster")
    assert "open Jonas Berg, Farah Aziz;" in get(cafe).text
    assert "Berg" not in Approval.objects.get().shown


def test_a_cards_title_has_the_name_on_both_of_its_pages(cafe):
    cafe.manager.ok("remove_person", person="S3")
    cafe.page("erase_person", person="S3")
    assert "Erase Mei Tanaka" in get(cafe).text
    own_page = cafe.page.client.get(Approval.objects.get().get_absolute_url())
    assert "Erase Mei Tanaka" in own_page.text


def test_a_long_period_is_shown_four_weeks_at_a_time(cafe):
    cafe.manager.ok("set_period", start=MON, days=100)
    assert list(get(cafe, **{"from": 90}).context["page"].roster.table.days) == list(range(84, 100))


def test_the_demo_is_an_unsolved_cafe_with_staff_as_s2_a_restaurant_and_a_ward(site_db):
    manager, staff = person("manager", "manager"), person("staff", "staff")
    seed({"manager": manager, "staff": staff})
    cafe, restaurant, ward = documents_of(manager, "rota")
    assert Agent(manager, cafe).ok("describe_roster").data["status"] == "unsolved"
    assert Agent(staff, cafe).ok("my_shifts").data["person"] == "S2"
    states = [Agent(manager, each).state for each in (restaurant, ward)]
    assert [(len(each.people), each.period.days) for each in states] == [(22, 7), (35, 28)]


def test_a_shift_on_a_day_when_it_no_longer_runs_can_be_seen_and_taken_off(cafe):
    cafe.drafted().manager.ok(
        "set_shift", shift="open", start="06:00", end="14:00", weekdays=["tue"]
    )
    cell = get(cafe).context["page"].roster.table.people["S4"].cells[0]
    assert ([chip.what for chip in cell.chips], cell.css) == (["open"], "broken")
    cafe.manager.ok("edit_roster", remove=[slot("S4", MON, "open")])


def test_an_admin_can_correct_a_name(cafe, client):
    client.force_login(User.objects.create_superuser("root"))
    url = f"/admin/rota/employee/{cafe.row('S2').get().pk}/change/"
    assert "Tom Reilly" in client.get(url).text
    client.post(url, {"name": "Thomas Reilly"})
    assert cafe.manager.ok("find_person", name="Thomas").data == {"handles": ["S2"]}


def test_the_demo_starts_next_monday(site_db):
    manager = person("manager", "manager")
    seed({"manager": manager, "staff": person("staff", "staff")})
    for document in documents_of(manager, "rota"):
        start = Agent(manager, document).state.period.start
        assert (start.weekday(), 1 <= (start - today()).days <= 7) == (0, True)


@pytest.mark.parametrize("days", [31, 36, 200])
def test_staff_can_reach_every_published_day(cafe, days):
    cafe.manager.ok("set_period", start=MON, days=days)
    for number in cafe.manager.state.rules:
        cafe.manager.ok("relax_constraint", id=number, how="remove")
    cafe.published()
    client, seen, query = cafe.staff("S2", page=True).client, [], {"page": 1}
    while query:
        response = client.get(cafe.document.get_absolute_url(), query)
        seen += [day for table in response.context["page"].tables for day in table.days]
        later = query["page"] + 1
        query = f'href="?page={later}"' in response.text and {"page": later}
    assert seen == list(range(days))


def test_no_handle_is_shown_but_beside_a_name_under_people(cafe):
    cafe.published().staff("S4").ok("offer_swap", date=TUE, shift="mid")
    cafe.tom.ok("request_time_off", date=FRI)
    cafe.manager.ok("edit_roster", add=[slot("S3", MON, "open")])
    pages = [cafe.html(tab=tab) for tab in ("roster", "rules", "requests")]
    for html in [*pages, cafe.html(by="shift"), cafe.html(cafe.staff("S2", page=True))]:
        main = html[html.index("<main") : html.index("</main>")]
        titles = re.findall(r'title="([^"]*)"', main)
        assert re.findall(r"\bS\d+\b", " ".join([strip_tags(main), *titles])) == []


def test_two_people_with_one_name_are_told_apart(cafe):
    cafe.row("S3").update(name="Tom Reilly")
    reply = cafe.page.ok("edit_roster", add=[slot("S3", SAT, "open"), slot("S1", SAT, "open")])
    assert "Amara Okafor, Tom Reilly (S3) on" in reply.messages[0].text


def test_an_error_names_its_field(cafe):
    reply = cafe.page("edit_staff_details", name="Ana", email="ana@")
    assert [each.field for each in reply.messages if each.field] == ["email"]


def test_someone_who_is_no_longer_a_member_can_be_invited_again(db):
    cafe = Cafe()
    assert "Signs in as worker." in cafe.html(tab="people")
    cafe.document.members.filter(user=cafe.tom.user).delete()
    page = cafe.html(tab="people")
    assert "worker is no longer a member" in page
    assert "signs in" not in page.casefold()
