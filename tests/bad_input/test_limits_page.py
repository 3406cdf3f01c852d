import re
from pathlib import Path
from pkgutil import resolve_name

ROOT = Path(__file__).resolve().parents[2]
UNITS = {"kB": 2**10, "MB": 2**20}
ROWS = re.findall(
    r"(?m)^\| .+ \| ([\d,.]+) ?(\w*).* \| `([\w.]+)` \|$",
    (ROOT / "docs/admins/limits.md").read_text(),
)


def test_each_figure_on_the_page_is_the_one_in_force():
    stated = {name: float(n.replace(",", "")) * UNITS.get(unit, 1) for n, unit, name in ROWS}
    assert stated == {name: resolve_name(name) for name in stated}


def test_each_limit_on_a_file_is_on_the_page():
    sources = [*ROOT.glob("handrail/files/*.py"), *ROOT.glob("[a-z]*/formats/**/*.py")]
    defined = {
        ".".join([*path.relative_to(ROOT).with_suffix("").parts, name])
        for path in sources
        for name in re.findall(r"(?m)^(MAX_\w+) =", path.read_text())
    }
    not_limits = {
        "handrail.files.problems.MAX_LISTED",
        "lessonplan.formats.errors.MAX_MEGABYTES",
        "lessonplan.formats.forms.labels.MAX_LABEL_LENGTH",
        "lessonplan.formats.standards.MAX_LENGTHS",
        "planner.formats.course_table.MAX_USUAL_TERMS",
        "rota.formats.grid_dates.MAX_GAP",
        "rota.formats.grid_plan.MAX_SHIFTS_FROM_TIMES",
        "rota.formats.staff.MAX_LENGTHS",
    }
    assert defined - {name for *_, name in ROWS} == not_limits
