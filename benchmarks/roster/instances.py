"""The problems that `nurses` runs, by name, and the best costs that have been published."""

import csv
from collections.abc import Iterator
from datetime import date, time
from pathlib import Path
from random import Random

from rota.engine.entities import Period, Person, Role, Shift
from rota.engine.packs import PACKS
from rota.engine.problem import Problem
from rota.engine.rules import KINDS, Kind
from rota.formats.benchmark import read_benchmark
from rota.formats.inrc2 import read_inrc2

RUN_KINDS = ("max_consecutive_days", "min_consecutive_days", "min_days_off")
SOFT_KINDS = (*RUN_KINDS, "hours", "max_shifts", "max_weekends", "banned_succession", "time_off")
SOFT_WEIGHT = 1000


def best_known(data: Path) -> dict[str, int]:
    known = {}
    for folder in ("nrp", "inrc2"):
        with (data / folder / "best-known.csv").open() as file:
            for row in csv.DictReader(file):
                known[row["instance"].removeprefix("Instance")] = int(row["best_known"])
    return known


def expanded(text: str, data: Path) -> Iterator[str]:
    """Names from a list such as 1-7,12,ward,n035w4. Part of an INRC-II name matches it."""
    for part in text.split(","):
        if part.replace("-", "").isdigit():
            ends = [int(end) for end in part.split("-")]
            yield from map(str, range(ends[0], ends[-1] + 1))
        else:
            yield from [name for name in best_known(data) if part in name] or [part]


def load(name: str, data: Path, alter: int = 0, soften: str = "") -> Problem:
    if name == "ward":
        return _ward()
    if name.isdigit():
        text = (data / "nrp" / f"Instance{name}.txt").read_text()
        problem = read_benchmark(_altered(text, alter) if alter else text)
    else:
        scenario, history, weeks = name.split("_")
        names = [f"Sc-{scenario}", f"H0-{scenario}-{history}"]
        names += [f"WD-{scenario}-{week}" for week in weeks.split("-")]
        folder = data / "inrc2" / scenario
        problem = read_inrc2([(each, (folder / f"{each}.txt").read_text()) for each in names])
    kinds = RUN_KINDS if soften == "runs" else (soften,)
    rules = {n: r.softened(SOFT_WEIGHT) for n, r in problem.rules.items() if r.kind in kinds}
    return problem.model_copy(update={"rules": problem.rules | rules})


def _altered(text: str, seed: int) -> str:
    head, cover = text.split("SECTION_COVER")
    random, rows = Random(seed), [line.split(",") for line in cover.splitlines()]
    for row in rows:
        if len(row) == 5 and row[0].isdigit():
            row[2] = str(max(0, int(row[2]) + random.choice((-1, 0, 0, 0, 0, 1))))
    return f"{head}SECTION_COVER" + "\n".join(map(",".join, rows))


def _ward() -> Problem:
    """An invented month: 35 nurses in three bands, on long days and nights, under UK law."""
    random, bands = Random(1), ["senior"] * 8 + ["nurse"] * 16 + ["assistant"] * 11
    people = tuple(
        Person(id=f"S{n}", skills=(band,), contract_hours=random.choice((37.5, 37.5, 37.5, 30, 23)))
        for n, band in enumerate(bands, 1)
    )
    problem = Problem(
        period=Period(start=date(2027, 5, 1), days=31, time_zone="Europe/London"),
        shifts=(
            Shift(id="day", start=time(7), end=time(19, 30), break_minutes=60),
            Shift(id="night", start=time(19), end=time(7, 30), break_minutes=60),
        ),
        people=people,
        roles=(
            Role(id="senior"),
            Role(id="nurse", covered_by=("senior",)),
            Role(id="assistant", covered_by=("nurse",)),
        ),
    )
    wishes = [
        KINDS["preference"].model_validate(
            {"people": (each.id,), "days": (f"2027-05-{day:02}",), "wants": False, "weight": 5}
        )
        for each in people
        for day in random.sample(range(1, 32), 4)
    ]
    return problem.with_rules(*PACKS["uk_adult"].rules, *_ward_rules(), *wishes)


def _ward_rules() -> Iterator[Kind]:
    nights, fortnight = {"shifts": ("night",)}, [f"2027-05-{day:02}" for day in range(8, 22)]
    cover = {"senior": (1, 1), "nurse": (4, 3), "assistant": (2, 2)}
    rules: list[dict[str, object]] = [
        {"kind": "one_shift_per_day"},
        {"kind": "contract_hours"},
        {"kind": "max_consecutive_days", "count": 4},
        {"kind": "min_days_off", "count": 2, "weight": 10},
        {"kind": "min_consecutive_shifts", "count": 2, **nights},
        {"kind": "max_consecutive_shifts", "count": 4, **nights},
        {"kind": "rest_after_block", "hours": 46, **nights},
        {"kind": "max_shifts", "count": 7, "per": "period", "weight": 10, **nights},
        {"kind": "whole_weekends"},
        {"kind": "max_weekends", "count": 2, "weight": 20},
        {"kind": "time_off", "people": ("S3", "S12", "S30"), "days": fortnight},
    ]
    for role, counts in cover.items():
        for shift, count in zip(("day", "night"), counts, strict=True):
            place = {"kind": "coverage", "shifts": (shift,), "role": role}
            rules += [place | {"min": count}, place | {"max": count + 1, "weight": 15}]
    return (KINDS[str(rule["kind"])].model_validate(rule) for rule in rules)
