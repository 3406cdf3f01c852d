"""Plans on catalogues of a few courses."""

from html import unescape
from pathlib import Path

from django.test import Client

from planner.engine.catalogue import Catalogue, Course
from planner.formats.parsed import read_paths
from planner.formats.unsw import read_handbook
from planner.services import assigning, catalogues, imports
from planner.workbench import planner
from tests.support import Agent, person

CALENDAR = ("S1", "S2")
DATA = Path(__file__).parent / "data"
ECTS = [DATA / "ects-courses.csv", DATA / "ects-tracks.csv"]


def course(code, requires=None, terms=CALENDAR, **more):
    return Course(code, f"Course {code}", 4, terms, requires, **more)


def plan_on(courses, *tracks, **options):
    """The agent of an empty plan: four terms of three courses."""
    courses, tracks = {c.code: c for c in courses}, {t.code: t for t in tracks}
    catalogues.store(Catalogue("Small", courses, tracks, CALENDAR, 12, 4, **options))
    owner = person("owner", "student")
    return Agent(owner, planner.create(owner, "Plan"))


def adviser_of(*students, name="adviser"):
    """The agent of an adviser whose caseload they are."""
    adviser = person(name, "adviser")
    assigning.assign({student.pk: [adviser.pk] for student in students})
    return Agent(adviser, adviser.memberships.get(role="caseload").document)


def add(plan, **terms):
    for code, term in terms.items():
        plan.ok("add_course", course=code, term=term)


def read_unsw(paths):
    return read_handbook(read_paths(paths))


def imported(files, **target):
    """Files by name, or paths."""
    files = files if isinstance(files, dict) else read_paths(files)
    target = imports.Target(**target)
    return imports.prepare(files, target, imports.read(files, target)).save()


def plan_from(files, **target):
    edition = imported(files, **target)
    owner = person("owner", "student")
    plan = Agent(owner, planner.create(owner, "Plan"))
    if "choose_catalogue" in plan.tools():
        plan.ok("choose_catalogue", catalogue=str(edition))
    return plan


def page_of(plan, query="", **headers):
    (client := Client(headers=headers)).force_login(plan.user)
    response = client.get(f"{plan.document.get_absolute_url()}?{query}")
    assert response.status_code == 200
    return unescape(response.content.decode())
