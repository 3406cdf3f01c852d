"""Open pages poll each second while they are few, and take turns when they are many."""

import heapq

import pytest

from handrail.pages.poll_interval import MAX_SECONDS, MIN_SECONDS, POLLS_A_SECOND, PollSchedule


def last_pauses(pace, pages, start, seconds=120):
    due, pauses = [(start + page / pages, page) for page in range(pages)], {}
    while due[0][0] < start + seconds:
        now, page = heapq.heappop(due)
        pauses[page] = pace.pause(now)
        heapq.heappush(due, (now + pauses[page], page))
    return pauses.values()


@pytest.mark.parametrize(
    ("pages", "expected"),
    [(1, MIN_SECONDS), (10, MIN_SECONDS), (5 * POLLS_A_SECOND, 5), (1000, MAX_SECONDS)],
)
def test_the_pause_follows_the_number_of_pages(pages, expected):
    assert all(
        each == pytest.approx(expected, abs=0.1) for each in last_pauses(PollSchedule(), pages, 0)
    )


def test_it_is_short_again_once_the_crowd_has_gone():
    pace = PollSchedule()
    last_pauses(pace, 1000, 0)
    assert list(last_pauses(pace, 1, 120, seconds=15)) == [MIN_SECONDS]
