from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.planner.small import page_of


def test_a_write_and_a_page_each_read_the_catalogue_row_once(student):
    student.ok("protect_track", track="GRAPHICS")
    student.ok("add_course", course="GEOM-201", term=3)
    # The plan returns to a state that a worker has checked, so the write runs only once.
    for act in (lambda: student.ok("remove_course", course="GEOM-201"), lambda: page_of(student)):
        with CaptureQueriesContext(connection) as queries:
            act()
        assert sum('FROM "planner_catalogue"' in query["sql"] for query in queries) == 1
