import pytest

from handrail.files import UnusableFile
from rota.engine.check import check
from rota.engine.entities import WEEKDAYS, Assignment
from rota.engine.solve import solve
from rota.formats.inrc2 import read_inrc2
from tests.rota.formats import inrc2_sample
from tests.support import shared

COSTS = {"n005w4": (1695, 2010, 1720), "n012w8": (3295, 3805, 3745), "n021w4": (2305, 2305, 2345)}


def sample(scenario, history):
    """An instance, and the organisers' roster for it."""
    folder = shared(f"rota/inrc2/{scenario}")
    (solution,) = folder.glob(f"Solution_H_{history}-*")
    weeks = solution.name.partition("WD_")[2].split("-")
    names = [f"Sc-{scenario}", f"H0-{scenario}-{history}", *(f"WD-{scenario}-{w}" for w in weeks)]
    roster = [
        Assignment(person=who, day=7 * week + WEEKDAYS.index(day.lower()), shift=shift, role=role)
        for week, number in enumerate(weeks)
        for line in (solution / f"Sol-{scenario}-{number}-{week}.txt").read_text().splitlines()
        if len(line.split()) == 4 and line.split()[1].lower() in WEEKDAYS
        for who, day, shift, role in [line.split()]
    ]
    return read_inrc2([(n, (folder / f"{n}.txt").read_text()) for n in names]), tuple(roster)


@pytest.mark.parametrize("history", range(3))
@pytest.mark.parametrize("scenario", COSTS)
def test_the_checker_gives_the_sample_rosters_their_costs(scenario, history):
    verdict = check(*sample(scenario, history))
    assert (verdict.valid, verdict.objective) == (True, COSTS[scenario][history])


def test_runs_continue_from_the_history():
    problem = read_inrc2(inrc2_sample.FILES.items())
    result = solve(problem)
    assert result.status == "optimal"
    assert {each.role for each in result.roster} <= {"Head", "Nurse"}
    early = Assignment(person="Ann", day=0, shift="Early", role="Head")
    texts = [each.text for each in check(problem, (early,)).breaches]
    assert "Ann works Night on Sun 4 Jan, then Early on Mon 5 Jan." in texts
    assert "Ann works Night on only 1 day from Sun 4 Jan; the least is 2 in a row." in texts
    assert "Ann works 5 days in a row from Thu 1 Jan; the most is 4." in texts


@pytest.mark.parametrize(
    ("name", "old", "new", "message"),
    [
        ("Sc", "WEEKS = 1", "WEEKS = 4", "needs 4 weeks after this history, not 1"),
        ("Sc", "Bob Full 1 Nurse", "Bob Full 1 Cook", "Sc: Line 17: “Cook” is not in SKILLS"),
        ("Sc", "Bob Full 1 Nurse", "Bob", "Sc: Line 17: Its list is not as long"),
        ("Sc", "Bob Full 1 Nurse", "", "NURSES should have 2 lines, and has 1"),
        ("Sc", "(2,4)", "(2,0)", "Sc: Line 14: "),
        ("H0", "Night 1 4 0", "Night 1 4 2", "H0: Line 4: Its last shift and its days"),
        ("H0", "Bob 0 0 None 0 0 1", "", "“Bob” is not in NURSE_HISTORY"),
        ("H0", "HISTORY\n0", "SOLUTION\n0", "H0 is not an INRC-II file"),
        ("WD", "n002w1", "n030w4", "WD: It belongs to another scenario"),
        ("WD", "Any Thu", "Any Thursday", "WD: Line 7: “Thursday” is not in Mon, Tue"),
        ("WD", "SHIFT_OFF_REQUESTS = 1\nBob Any Thu", "", "is the file whole"),
    ],
)
def test_a_faulty_file_is_refused_by_name_and_line(name, old, new, message):
    files = inrc2_sample.FILES | {name: inrc2_sample.FILES[name].replace(old, new)}
    with pytest.raises(UnusableFile, match=message):
        read_inrc2(files.items())
