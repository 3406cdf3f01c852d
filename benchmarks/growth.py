"""CPU time and peak memory of each importer, at a usual size and at ten times that.

    uv run python -m benchmarks.growth

Reading is linear work, so both ratios should be near 10. It exits with 1 if one is over 20.
"""

import argparse
import sys
import time
import tracemalloc
from collections.abc import Callable
from functools import partial

from handrail.files import write_xlsx
from lessonplan.engine.record import Activity
from lessonplan.formats.forms.importing import read_plans
from lessonplan.formats.hwpx_writer import write_hwpx
from lessonplan.formats.standards import read_standards
from mastery.formats.detect import read_questions
from planner.formats.importing import read_catalogue
from rota.formats.staff import read_staff
from tests.lessonplan.formats.plans import water

WORST_RATIO = 20
Read = Callable[[], object]


def _lines(head: str, line: str, size: int, tail: str = "") -> bytes:
    return (head + "".join(line.replace("§", str(n)) for n in range(size)) + tail).encode()


def _catalogue(size: int) -> Read:
    rows = [
        f"CS{n + 1000},Course {n},4,Fall; Spring," + f"CS{n + 999} or CS{n + 998}" * (n % 8 > 1)
        for n in range(size)
    ]
    table = "\n".join(["code,title,credits,terms,requires", *rows])
    return partial(read_catalogue, {"a.csv": table.encode()})


def _staff(size: int) -> Read:
    rows = [("name", "skills", "hours"), *((f"Person {n}", "till", 20) for n in range(size))]
    return partial(read_staff, write_xlsx({"Staff": rows}), "a.xlsx")


def _standards(size: int) -> Read:
    table = _lines("code,text,subject\n", "4과§-01,물을 관찰한다 §.,과학\n", size)
    return partial(read_standards, table, "a.csv", "2022")


def _lesson(size: int) -> Read:
    steps = [Activity(stage="development", content=f"활동 {n}", minutes=1) for n in range(size)]
    return partial(read_plans, write_hwpx(water(activities=steps)))


def _bank(name: str, question: str, head: str = "", tail: str = "") -> Callable[[int], Read]:
    return lambda size: partial(read_questions, _lines(head, question, size, tail), name)


_MOODLE = (
    '<question type="multichoice"><questiontext><text>Which §?</text></questiontext><answer '
    'fraction="100"><text>a</text></answer><answer fraction="0"><text>b</text></answer></question>'
)
USUAL: dict[str, tuple[int, Callable[[int], Read]]] = {
    "courses, CSV": (300, _catalogue),
    "staff, XLSX": (40, _staff),
    "questions, GIFT": (200, _bank("a.gift", "Which §? {=a ~b ~c}\n\n")),
    "questions, Aiken": (200, _bank("a.txt", "Which §?\nA. a\nB. b\nANSWER: A\n\n")),
    "questions, Moodle XML": (200, _bank("a.xml", _MOODLE, "<quiz>", "</quiz>")),
    "questions, CSV": (200, _bank("a.csv", "Which §?,a,b,A\n", "question,A,B,answer\n")),
    "standards, CSV": (300, _standards),
    "activities, HWPX": (10, _lesson),
}


def cost(read: Read, repeats: int) -> tuple[float, float]:
    """The least CPU time in ms, and the peak of Python's own memory in MB."""
    times = []
    for _ in range(repeats):
        started = time.process_time()
        read()
        times.append(time.process_time() - started)
    tracemalloc.start()
    read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return min(times) * 1000, peak / 2**20


def main() -> int:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--repeats", type=int, default=3)
    repeats, worst = arguments.parse_args().repeats, 0.0
    print("| File | Usual | ms | MB | ×10: time | ×10: memory |\n|---|---|---|---|---|---|")
    for name, (size, make) in USUAL.items():
        make(2)()  # Imports are not the job.
        (ms, mb), (more_ms, more_mb) = cost(make(size), repeats), cost(make(10 * size), repeats)
        ratios = more_ms / ms, more_mb / mb
        print("| {} | {} | {:.0f} | {:.1f} | {:.1f} | {:.1f} |".format(name, size, ms, mb, *ratios))
        worst = max(worst, *ratios)
    return worst > WORST_RATIO


if __name__ == "__main__":
    sys.exit(main())
