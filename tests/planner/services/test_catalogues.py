import pytest

from planner.demo.catalogue import CATALOGUE
from planner.models import Catalogue, Course, Group, Track
from planner.services import catalogues
from planner.workbench import planner
from tests.planner.small import read_unsw
from tests.support import Agent, person, rules, shared


def test_a_stored_catalogue_loads_unchanged_and_once(db, django_assert_num_queries):
    edition = catalogues.store(CATALOGUE)
    loaded = catalogues.load(edition)
    assert (loaded.courses, loaded.tracks) == (CATALOGUE.courses, CATALOGUE.tracks)
    with django_assert_num_queries(0):
        assert catalogues.load(edition) is loaded


@pytest.mark.parametrize("model", [Course, Track, Group])
def test_any_edit_makes_a_new_revision(db, model):
    revisions = {catalogues.store(CATALOGUE).revision}
    for edit in (
        Catalogue.objects.get().save,
        model.objects.first().save,
        model.objects.all().delete,
    ):
        edit()
        revisions.add(Catalogue.objects.get().revision)
    assert len(revisions) == 4


def test_an_answer_is_not_reused_after_an_edit(student):
    assert student.ok("what_this_closes", course="NUM-201", term=3).data["closed"]
    edition = Catalogue.objects.get()
    edition.credit_cap = 36
    edition.save()
    assert not student.ok("what_this_closes", course="NUM-201", term=3).data["closed"]


def test_a_plan_shows_what_no_longer_fits_and_can_drop_it(student):
    Course.objects.get(code="DB-201").delete()
    assert "No longer fits the catalogue" in student.ok("plan_status").text
    assert "DB-201" not in student.ok("remove_course", course="db 201").text.partition("\n")[2]


def test_a_plan_keeps_its_edition_and_a_new_one_chooses(student):
    catalogues.store(CATALOGUE, edition="2027")
    assert student.ok("plan_status").data["catalogue"] == CATALOGUE.name
    assert "choose_catalogue" not in student.tools()

    new = Agent(student.user, planner.create(student.user, "Another"))
    assert rules(new("add_course", course="PROG-101", term=1)) == ["absent"]
    assert f"{CATALOGUE.name} 2027" in new.ok("plan_status").text
    assert "add_course" in new.ok("choose_catalogue", catalogue="computing demo data 2027").text
    assert "no catalogue yet" in new.ok("undo_to", version=0).text


def test_replies_stay_short_with_109_tracks_and_pages_hold_the_rest(site_db):
    catalogues.store(read_unsw([shared("planner/unsw2022")]).catalogue)
    owner = person("owner", "student")
    agent = Agent(owner, planner.create(owner, "UNSW"))

    def pages(tool, **arguments):
        texts = [agent.ok(tool, **arguments).text]
        while "Call again with page" in texts[-1]:
            texts.append(agent.ok(tool, **arguments, page=len(texts) + 1).text)
        assert max(map(len, texts)) <= 1500
        return "\n".join(texts)

    status = pages("plan_status")
    assert all(track["name"] in status for track in agent.ok("plan_status").data["tracks"])
    assert "Closed, Chemistry (CHEMA1)" in pages("what_this_closes", course="chem1811", term=1)
    assert "COMP3311" in pages("search_courses", query="database")
    assert rules(agent("protect_track", track="chemistry")) == ["ambiguous_track"]
    assert len(agent.ok("add_course", course="CHEM1811", term=1).text) <= 1500


def test_every_part_of_a_catalogue_survives_storing(db):
    read = read_unsw([shared("planner/unsw2022")]).catalogue
    loaded = catalogues.load(catalogues.store(read))
    assert (loaded.courses, loaded.tracks) == (read.courses, read.tracks)
    assert loaded.degrees == read.degrees
    assert loaded.degrees["3778"].credits == 144
