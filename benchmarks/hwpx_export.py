"""What an export costs beside the bare library, and how that grows with the plan.

    uv run python -m benchmarks.hwpx_export --rounds 30 --steps 2

Times are medians of CPU time, warm. The cases take turns, so a busy machine slows them alike.
It exits with 1 if a target is missed.
"""

import argparse
import json
import os
import sys
from collections.abc import Callable, Mapping
from functools import partial
from statistics import median
from time import process_time

import django
from hwpx import HwpxDocument

from lessonplan.engine.record import STAGES, Activity, LessonPlan
from lessonplan.formats import package
from lessonplan.formats.builtin_form import blocks_of
from lessonplan.formats.forms.detection import propose
from lessonplan.formats.forms.fill import fill
from lessonplan.formats.hwpx_writer import write_hwpx
from lessonplan.formats.layout import TEXT_WIDTH_MM, Block, Image, Text
from lessonplan.formats.pictures import type_of

MAX_RATIO_TO_BARE = 1.5
MAX_TENFOLD_RATIO = 12

Case = Callable[[], object]


def bare(blocks: list[Block]) -> bytes:
    """The same text, pictures, tables, merges and shading, by the library's own calls.

    It has the easier task: a cell's pictures and tables come after the cell's table, not in it.
    """
    document = HwpxDocument.new()
    blocks = list(blocks)
    for block in blocks:
        if isinstance(block, Text):
            document.add_paragraph(block.line)
            continue
        if isinstance(block, Image):
            width, height = block.size(TEXT_WIDTH_MM)
            kind = type_of(block.content)
            document.add_picture(block.content, kind, width_mm=width, height_mm=height)
            continue
        table = document.add_table(block.height, len(block.widths))
        table.set_column_widths(block.widths)
        table.set_treat_as_char(False)
        for (row, column), cell in block.cells.items():
            if cell.rows * cell.columns > 1:
                table.merge_cells(row, column, row + cell.rows - 1, column + cell.columns - 1)
            text = "\n".join(each.line for each in cell.blocks if isinstance(each, Text))
            table.set_cell_text(row, column, text, split_paragraphs=True)
            blocks += [each for each in cell.blocks if not isinstance(each, Text)]
            if cell.fill:
                table.set_cell_shading(row, column, cell.fill)
    return document.to_bytes()


def with_activities(plan: LessonPlan, count: int) -> LessonPlan:
    activities = [
        Activity(
            stage=STAGES[number * len(STAGES) // count],
            step=f"활동 {number}",
            content="물의 높이를 표시하게 한다.\n얼린 뒤에는 어떻게 될까요?",
            minutes=1,
            notes="시험관",
        )
        for number in range(count)
    ]
    return plan.model_copy(update={"activities": activities})


def demo_plan() -> tuple[LessonPlan, Case]:
    """The finished demo plan, and a whole call that exports it: contract, job, file and log."""
    from handrail.actions import Status, perform
    from handrail.evals.sandbox import Sandbox
    from lessonplan.demo import build, content
    from lessonplan.models import Export
    from lessonplan.workbench import lessonplan

    teacher = Sandbox().users["teacher"]
    document = build(teacher, "Plan", content.FINISHED)

    def call() -> None:
        reply = perform(teacher, document, "export_hwpx")
        made, _ = Export.objects.all().delete()  # or the next call would reuse the file
        if reply.status != Status.OK or not made:
            raise RuntimeError(reply.text)

    return lessonplan.open(teacher, document.pk).state.record(), call


def milliseconds(cases: Mapping[str, Case], rounds: int) -> dict[str, float]:
    times: dict[str, list[float]] = {name: [] for name in cases}
    for _ in range(1 + rounds):
        for name, case in cases.items():
            start = process_time()
            case()
            times[name].append(1000 * (process_time() - start))
    return {name: round(median(taken[1:]), 1) for name, taken in times.items()}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--steps", type=int, default=1, help="Tenfold steps up from 6 activities.")
    options = parser.parse_args()
    sizes = [6 * 10**step for step in range(options.steps + 1)]
    os.environ["DJANGO_SETTINGS_MODULE"] = "config.settings"
    django.setup()
    from handrail.evals import sandbox

    if not sandbox.is_inside():
        return sandbox.run_inside(["-m", "benchmarks.hwpx_export", *sys.argv[1:]])

    plan, call = demo_plan()
    form = package.as_blank_form(write_hwpx(with_activities(LessonPlan(), len(STAGES))))
    into_form = partial(fill, form, propose(package.body_of(package.open_document(form))))
    cases: dict[str, Case] = {
        "bare": partial(bare, list(blocks_of(plan))),
        "file": partial(write_hwpx, plan),
        "call": call,
    }
    writers: dict[str, Callable[[LessonPlan], object]] = {"built-in": write_hwpx, "form": into_form}
    for name, write in writers.items():
        cases |= {f"{name} {n}": partial(write, with_activities(plan, n)) for n in sizes}
    ms = milliseconds(cases, options.rounds)
    over_bare = {name: round(ms[name] / ms["bare"], 2) for name in ("file", "call")}
    tenfold = {
        f"{name} {n} to {10 * n}": round(ms[f"{name} {10 * n}"] / ms[f"{name} {n}"], 2)
        for name in writers
        for n in sizes[:-1]
    }
    met = (
        max(over_bare.values()) <= MAX_RATIO_TO_BARE and max(tenfold.values()) <= MAX_TENFOLD_RATIO
    )
    print(json.dumps({"ms": ms, "over_bare": over_bare, "tenfold": tenfold, "met": met}, indent=2))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
