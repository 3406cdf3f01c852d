import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from planner.demo.catalogue import CATALOGUE
from planner.models import Catalogue, Course, Group, Track
from planner.services import catalogues
from planner.workbench import planner
from tests.planner.small import read_unsw
from tests.support import Agent, person, rules, shared


def import_catalogue(*arguments):
    out = StringIO()
    call_command("import_catalogue", *map(str, arguments), stdout=out)
    return out.getvalue()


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


def test_a_dry_run_needs_no_database():
    read = json.loads(import_catalogue(shared("planner/unsw2022"), "--dry-run", "--json"))
    assert (len(read["courses"]), len(read["tracks"])) == (2925, 109)
    assert set(read["courses"][0]) >= {
        "code",
        "title",
        "credits",
        "terms",
        "requires",
        "complexity",
    }
    assert set(read["problems"][0]) == {"where", "text"}


def test_an_unusable_file_is_named(tmp_path):
    (tmp_path / "courses.json").write_text("{")
    with pytest.raises(CommandError, match=r"courses\.json is not valid JSON"):
        import_catalogue(tmp_path / "courses.json")


def test_importing_again_updates_and_a_failed_import_saves_nothing(site_db):
    folder = shared("planner/unsw2022")
    with pytest.raises(CommandError, match="Nothing was saved"):
        import_catalogue(folder, "--edition", "9" * 41)
    import_catalogue(folder)
    Course.objects.filter(code="COMP1511").update(title="Edited")
    groups = Group.objects.count()
    import_catalogue(folder)
    assert (Course.objects.count(), Track.objects.count()) == (2925, 109)
    assert Group.objects.count() == groups
    assert Course.objects.get(code="COMP1511").title == "Programming Fundamentals"


def test_replies_stay_short_with_109_tracks_and_pages_hold_the_rest(site_db):
    import_catalogue(shared("planner/unsw2022"))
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


def test_a_preview_says_what_an_import_breaks_and_saves_nothing(student, tmp_path):
    (tmp_path / "c.csv").write_text("code,credits,terms\nalgo 201,6,spring\n")
    said = import_catalogue(tmp_path / "c.csv", "--name", CATALOGUE.name, "--preview")
    assert "It breaks 1 of" in said
    assert Course.objects.get(code="ALGO-201").terms == ["Autumn"]


def test_the_health_of_files_needs_no_database():
    out = StringIO()
    path = shared("planner/curricula/plain/Michigan_Ann_Arbor_CS.csv")
    call_command("check_catalogue", str(path), stdout=out)
    assert "38 courses, complexity 115.6" in out.getvalue()
