"""The work that needs the solver. A job's row holds no pay: the worker reads that itself."""

from rota.tasks.repair import RepairedRun, RepairInput, repair
from rota.tasks.solving import SolveInput, explain, fewest_gaps, solve
from rota.tasks.swaps import SwapSearchInput, judge_offers, legal_swaps, offers_input
from rota.tasks.what_if import (
    PeriodInput,
    RuleTrialInput,
    SwapTrialInput,
    WhyNotInput,
    force_swap,
    try_rule,
    why_not,
)

__all__ = [
    "PeriodInput",
    "RepairInput",
    "RepairedRun",
    "RuleTrialInput",
    "SolveInput",
    "SwapSearchInput",
    "SwapTrialInput",
    "WhyNotInput",
    "explain",
    "fewest_gaps",
    "force_swap",
    "judge_offers",
    "legal_swaps",
    "offers_input",
    "repair",
    "solve",
    "try_rule",
    "why_not",
]
