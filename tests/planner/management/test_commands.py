import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from planner.demo.catalogue import CATALOGUE
from planner.models import Catalogue, Course, Group, Track
from tests.planner.small import ECTS
from tests.support import shared


def import_catalogue(*arguments):
    out = StringIO()
    call_command("import_catalogue", *map(str, arguments), stdout=out)
    return out.getvalue()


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


def test_importing_again_updates_and_a_failed_import_saves_nothing(db):
    with pytest.raises(CommandError, match="Nothing was saved"):
        import_catalogue(*ECTS, "--edition", "9" * 41)
    assert not Catalogue.objects.exists()
    import_catalogue(*ECTS)
    Course.objects.filter(code="BIO 101").update(title="Edited")
    counts = [model.objects.count() for model in (Course, Track, Group)]
    import_catalogue(*ECTS)
    assert [model.objects.count() for model in (Course, Track, Group)] == counts
    assert Course.objects.get(code="BIO 101").title == "Cell Biology"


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
