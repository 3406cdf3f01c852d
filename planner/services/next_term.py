"""Which of a plan's terms comes next, and on which day that may change."""

from datetime import date, timedelta

from planner.engine.catalogue import Catalogue
from planner.engine.plan import Plan


def next_terms(catalogue: Catalogue, plan: Plan, today: date) -> list[int]:
    """The first that has not begun. Few take a summer term, so the one after it is given too."""
    found = []
    for term in plan.open_terms:
        if not _has_begun(catalogue, plan, term, today):
            found.append(term)
            if term not in plan.summers:
                break
    return found


def _has_begun(catalogue: Catalogue, plan: Plan, term: int, today: date) -> bool:
    days = plan.dates(catalogue, term)
    return days[0] <= today if days else term <= plan.first_open_term


def next_turn(catalogue: Catalogue, today: date) -> date | None:
    """The next day on which a term begins, or which follows the end of one."""
    begins = {each.begins for each in catalogue.term_dates}
    ends = {each.ends for each in catalogue.term_dates}
    for ahead in range(1, 367):
        day = today + timedelta(ahead)
        if f"{day:%m-%d}" in begins or f"{day - timedelta(1):%m-%d}" in ends:
            return day
    return None
