"""What a detailed plan with ten pictures costs to export, beside the bare library.

    uv run python -m benchmarks.hwpx_pictures --rounds 10

Times are medians of CPU time, warm. Memory is the peak of the whole process, which also prepares
the pictures. It exits with 1 if a target is missed.
"""

import argparse
import json
import resource
import sys
from functools import partial
from io import BytesIO
from random import Random

from PIL import Image

from benchmarks.hwpx_export import MAX_RATIO_TO_BARE, bare, milliseconds, with_activities
from lessonplan.engine import blocks
from lessonplan.engine.record import LessonPlan, Session
from lessonplan.formats.builtin_form import blocks_of
from lessonplan.formats.hwpx_writer import write_hwpx
from lessonplan.formats.pictures import key_of, prepare

MAX_MEGABYTES = 300
PICTURES = 10


def photograph(seed: int) -> bytes:
    """Blurred noise, which compresses about as badly as a photograph."""
    noise = Image.frombytes("RGB", (400, 300), Random(seed).randbytes(400 * 300 * 3))
    noise.resize((2000, 1500)).save(saved := BytesIO(), "JPEG")
    return prepare(saved.getvalue())


def detailed_plan(keys: list[str]) -> LessonPlan:
    shown = [blocks.markdown([blocks.Picture(key, f"그림 {n}")]) for n, key in enumerate(keys, 1)]
    plan = LessonPlan(
        kind="detailed",
        cover="공개 수업",
        approvers="담임, 부장, 교감",
        lesson_number="3/6",
        unit_overview=["가. 물의 세 가지 상태", "1) 얼음과 수증기", shown[0]],
        learners=["| 문항 | 그렇다 | 아니다 |", "| --- | --- | --- |", *["| 실험 | 21 | 3 |"] * 4],
        unit_schedule=[Session(lesson_number=str(n), topic="물") for n in range(1, 7)],
        board_plan=["물이 얼면?", shown[1]],
        worksheet=["1. 높이를 적어 봅시다.", *shown[2:4]],
    )
    plan = with_activities(plan, len(shown[4:]))
    for activity, line in zip(plan.activities, shown[4:], strict=True):
        activity.content += f"\n{line}"
    return plan


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5)
    rounds = parser.parse_args().rounds
    pictures = {key_of(content): content for content in map(photograph, range(PICTURES))}
    plan = detailed_plan(list(pictures))
    cases = {
        "bare": partial(bare, blocks_of(plan, pictures)),
        "file": partial(write_hwpx, plan, pictures),
    }
    ms = milliseconds(cases, rounds)
    ratio = round(ms["file"] / ms["bare"], 2)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak >> (20 if sys.platform == "darwin" else 10)
    met = ratio <= MAX_RATIO_TO_BARE and megabytes < MAX_MEGABYTES
    print(json.dumps({"ms": ms, "over_bare": ratio, "peak_mb": megabytes, "met": met}, indent=2))
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main())
