"""Amounts of credit. They go in quarters, so floats hold them and their sums exactly."""

from collections.abc import Iterable
from typing import Annotated, TypeAlias

from pydantic import AfterValidator

STEP = 0.25


def exact(number: float) -> float:
    """6 for 6.0, so that it is shown without a point."""
    return int(number) if number == int(number) else number


Amount: TypeAlias = Annotated[int | float, AfterValidator(exact)]
"""Credits in anything that is stored or sent. A whole number stays an integer in JSON."""


def step_of(amounts: Iterable[float]) -> float:
    """The unit in which an integer variable can count any sum of these amounts."""
    return STEP if any(amount % 1 for amount in amounts) else 1
