import json
from io import StringIO

import pytest
from django.core.management import CommandError, call_command

from rota.demo.cafe import cafe
from rota.formats.roster_file import write_roster_file
from rota.management.commands import solve_roster, verify_receipt
from tests.rota.engine.helpers import FRIDAY_OFF
from tests.rota.formats import inrc2_sample

INSTANCE = """SECTION_HORIZON\r
7\r
SECTION_SHIFTS\r
D,480,\r
SECTION_STAFF\r
A,D=7,2400,960,5,2,2,1\r
SECTION_COVER\r
0,D,1,100,1\r
1,D,-0,100,1\r
"""


def run(command, *arguments):
    out = StringIO()
    call_command(command.Command(), *map(str, arguments), "--json", stdout=out)
    return json.loads(out.getvalue())


def saved(tmp_path, content):
    path = tmp_path / "given"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def test_it_solves_an_export_and_verifies_what_it_saved(tmp_path):
    out = tmp_path / "solved.json"
    answer = run(solve_roster, saved(tmp_path, write_roster_file(cafe())), "--save", out)
    assert (answer["status"], answer["objective"], answer["bound"]) == ("optimal", 28.42, 28.42)
    assert set(answer["assignments"][0]) == {"person", "day", "shift"}
    assert run(verify_receipt, out)["verified"]
    edited = json.loads(out.read_text())
    edited["roster"].pop()
    with pytest.raises(CommandError, match="not verified"):
        run(verify_receipt, saved(tmp_path, json.dumps(edited)))


def test_it_solves_an_inrc2_instance_in_its_own_names(tmp_path):
    for name, text in inrc2_sample.FILES.items():
        (tmp_path / name).write_text(text, newline="\r\n")
    answer = run(solve_roster, *(tmp_path / name for name in inrc2_sample.FILES))
    assert answer["status"] == "optimal"
    assert {"day": 2, "shift": "Early", "person": "Ann", "role": "Head"} in answer["assignments"]
    with pytest.raises(CommandError, match="one scenario, one history, and a file for each week"):
        run(solve_roster, tmp_path / "Sc")


def test_an_impossible_week_is_an_answer_and_not_an_error(tmp_path):
    answer = run(solve_roster, saved(tmp_path, write_roster_file(cafe().with_rules(FRIDAY_OFF))))
    assert (answer["status"], answer["objective"], answer["assignments"]) == (
        "infeasible",
        None,
        [],
    )


def test_it_solves_an_instance(tmp_path):
    answer = run(solve_roster, saved(tmp_path, INSTANCE))
    assert (answer["status"], answer["objective"]) == ("optimal", 0)
    assert {"person": "A", "day": 0, "shift": "D"} in answer["assignments"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "neither a roster"),
        (b"\xff\xd8\xff\xe0", "UTF-8"),
        ('{"version": 2}', "newer Handrail"),
        ('{"problem": ', "not a roster export"),
        (INSTANCE.replace("0,D,1", "9,D,1"), "Line 8: Day 9 is outside"),
        (INSTANCE.replace("D=7", "E=7"), "Line 6: The shift “E”"),
        (INSTANCE.partition("SECTION_COVER")[0], "SECTION_COVER is missing"),
    ],
)
def test_a_file_that_cannot_be_used_gets_a_sentence(tmp_path, content, message):
    with pytest.raises(CommandError, match=message):
        run(solve_roster, saved(tmp_path, content))


@pytest.mark.parametrize("seconds", ["0", "nan", "soon"])
def test_a_senseless_time_limit_is_refused(tmp_path, seconds):
    with pytest.raises(CommandError, match="a number above 0"):
        run(solve_roster, saved(tmp_path, INSTANCE), "--seconds", seconds)
