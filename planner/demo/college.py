"""Demo data: an invented US college, with two majors, a minor and general education.

Computer Science is a chain of six courses, so it must be begun by the third of eight terms.
"""

from planner.engine.catalogue import Catalogue, Course, Degree, Group, TermDates, Track
from planner.engine.rules import AllOf, AnyOf, Permission, Prerequisite, Rule

BOTH = ("Fall", "Spring")
CONSENT = "Consent of the instructor"


def _course(
    code: str,
    title: str,
    *needs: str | Rule,
    credits: int = 3,
    terms: tuple[str, ...] = BOTH,
    counts_as: str = "",
) -> Course:
    rules = tuple(Prerequisite(each) if isinstance(each, str) else each for each in needs)
    requires = AllOf(rules) if len(rules) > 1 else next(iter(rules), None)
    return Course(code, title, credits, terms, requires, attributes=tuple(counts_as.split()))


def _all(title: str, *codes: str) -> Group:
    return _some(title, sum(COURSES[code].credits for code in codes), *codes)


def _some(title: str, credits: float, *names: str) -> Group:
    return Group(title, credits, tuple((name,) for name in names))


_COURSES = (
    _course("ENGL 101", "College Writing", counts_as="Writing"),
    _course("ENGL 201", "Writing in the Disciplines", "ENGL 101", counts_as="Writing"),
    _course("HIST 110", "World History", counts_as="Humanities"),
    _course("PHIL 120", "Ethics", counts_as="Humanities"),
    _course("ART 105", "Looking at Art", terms=("Fall",), counts_as="Humanities"),
    _course("PSYC 101", "Introduction to Psychology", counts_as="Society"),
    _course("SOC 101", "Introduction to Sociology", counts_as="Society"),
    _course("BIOL 101", "General Biology", credits=4, counts_as="Science"),
    _course("GEOL 101", "The Earth", credits=4, counts_as="Science"),
    _course("PHYS 151", "Mechanics", "MATH 151", credits=4, counts_as="Science"),
    _course("MATH 151", "Calculus I", credits=4),
    _course("MATH 152", "Calculus II", "MATH 151", credits=4),
    _course("MATH 210", "Discrete Mathematics", "MATH 151"),
    _course("MATH 240", "Linear Algebra", "MATH 152"),
    _course("MATH 310", "Probability", "MATH 152"),
    _course("MATH 330", "Number Theory", "MATH 210", terms=("Spring",)),
    _course("STAT 200", "Statistics"),
    _course("CS 101", "Programming I", credits=4),
    _course("CS 102", "Programming II", Prerequisite("CS 101", "C"), credits=4),
    _course("CS 201", "Data Structures", "CS 102", credits=4),
    _course("CS 230", "Computer Organization", "CS 102"),
    _course("CS 301", "Algorithms", "CS 201", "MATH 210"),
    _course("CS 320", "Databases", "CS 201"),
    _course("CS 340", "Operating Systems", "CS 201", "CS 230"),
    _course("CS 360", "Machine Learning", AnyOf((Prerequisite("MATH 240"), Permission(CONSENT)))),
    _course("CS 370", "Computer Graphics", "CS 201", "MATH 240", terms=("Fall",)),
    _course("CS 401", "Software Engineering", "CS 301"),
    _course("CS 490", "Senior Project", "CS 401"),
    _course("ECON 101", "Microeconomics", counts_as="Society"),
    _course("ECON 102", "Macroeconomics", "ECON 101", counts_as="Society"),
    _course("ECON 201", "Price Theory", "ECON 102", "MATH 151"),
    _course("ECON 310", "Econometrics", "ECON 201", "STAT 200"),
    _course("ECON 320", "Labor Economics", "ECON 201"),
    _course("ECON 330", "International Trade", "ECON 201"),
    _course("ECON 490", "Senior Seminar", "ECON 310"),
)
COURSES = {course.code: course for course in _COURSES}

_TRACKS = (
    Track(
        "CS",
        "Computer Science",
        (
            _all("Core", "CS 101", "CS 102", "CS 201", "CS 230", "CS 301", "CS 401", "CS 490"),
            _all("Mathematics", "MATH 151", "MATH 210"),
            _some("Electives", 6, "CS 320", "CS 340", "CS 360", "CS 370"),
        ),
    ),
    Track(
        "ECON",
        "Economics",
        (
            _all("Core", "ECON 101", "ECON 102", "ECON 201", "ECON 310", "ECON 490"),
            _all("Methods", "MATH 151", "STAT 200"),
            _some("Electives", 3, "ECON 320", "ECON 330"),
        ),
    ),
    Track(
        "MATH",
        "Mathematics",
        (
            _all("Core", "MATH 151", "MATH 152", "MATH 240"),
            _some("Electives", 6, "MATH 210", "MATH 310", "MATH 330"),
        ),
        kind="minor",
    ),
)

DEGREE = Degree(
    code="BS",
    name="Bachelor of Science",
    credits=120,
    groups=(
        _some("General education: writing", 6, "@Writing"),
        _some("General education: humanities", 6, "@Humanities"),
        _some("General education: society", 3, "@Society"),
        _some("General education: science", 4, "@Science"),
    ),
    tracks=tuple(track.code for track in _TRACKS),
    max_shared_credits=7,
)

COLLEGE = Catalogue(
    name="Example College (invented demo data)",
    courses=COURSES,
    tracks={track.code: track for track in _TRACKS},
    degrees={DEGREE.code: DEGREE},
    calendar=BOTH,
    credit_cap=18,
    term_count=8,
    filler_credits=3,
    residency=30,
    standing_credits=(30, 60, 90),
    term_dates=(TermDates("Fall", "08-25", "12-15"), TermDates("Spring", "01-15", "05-10")),
)

TRANSCRIPT = """\
term,code,title,credits,grade
Transfer,ENGL 101,College Writing,3,B+
Transfer,MATH 151,Calculus I,4,A-
Transfer,CS 101,Programming I,4,A
Transfer,PSYC 101,Introduction to Psychology,3,B
Transfer,HIST 110,World History,3,B
{first},CS 102,Programming II,4,B+
{first},MATH 152,Calculus II,4,B
{first},PHIL 120,Ethics,3,A
{first},BIOL 101,General Biology,4,W
"""
"""An invented transfer student's. `first` is the name of their first term here."""
