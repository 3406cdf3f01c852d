import pytest

from planner.engine.catalogue import Catalogue, Course
from planner.services.lookup import matching_courses

TITLES = {"M1": "Algèbre", "M2": "Gödel et l’œuvre", "K1": "미적분학"}


@pytest.mark.parametrize(
    ("query", "found"),
    [
        ("algebre", ["M1"]),
        ("ALGÈBRE", ["M1"]),
        ("godel oeuvre", ["M2"]),
        ("적분", ["K1"]),
        ("저", []),
    ],
)
def test_a_search_ignores_accents_and_keeps_korean_syllables_whole(query, found):
    courses = {code: Course(code, title, 6, ("S",)) for code, title in TITLES.items()}
    matches = matching_courses(Catalogue("C", courses, {}, ("S",), 30, 2), query)
    assert [course.code for course in matches] == found
