import pytest

from mastery.engine import grading
from tests.mastery.engine.test_grading import question


def is_right(item, typed):
    grading.check(item, "s", [typed])
    return grading.grade(item, "s", [typed]).right


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        *((typed, "1.5") for typed in ("1½", "1 ½", "1 1/2", "1¹⁄₂", "3/2", "１.５", "$1.50")),
        *((typed, "1e10") for typed in ("1 e10", "1E+10", "10^10", "10¹⁰", "1 × 10^(10)")),
        *((typed, "-1.5") for typed in ("-1½", "−1 1/2", "-$1.50", "€-1,50")),
        ("22 8/9", "22.889 ± 0.001"),
        ("472/10 000", "0.0472"),
        ("1,234,567", "1234567"),
        ("1,234.5", "1234.5"),
        ("0,142", "0.142"),
        ("1,00,000", "100000"),
        ("2.5×10⁻³", "0.0025"),
    ],
)
def test_a_number_is_read_as_it_was_meant(typed, key):
    assert is_right(question(f"answer: numeric\n- [x] {key}"), typed)
    assert not is_right(question("answer: numeric\n- [x] 5.5"), typed)


@pytest.mark.parametrize(
    ("typed", "unit"),
    [
        ("25%", ""),
        ("3 million", ""),
        ("2π", ""),
        ("5 or 6", ""),
        ("5 metrs", "m"),
        ("1/0", ""),
        ("3,142", ""),
        ("472/10,000", ""),
        ("-1,500 m", "m"),
    ],
)
@pytest.mark.parametrize("key", ["0.25", "25", "3.142", "3142"])
def test_an_unclear_number_is_asked_for_again_whatever_the_key(typed, unit, key):
    with pytest.raises(grading.BadResponse):
        grading.check(question(f"answer: numeric {unit}\n- [x] {key}"), "s", [typed])


def test_an_unclear_answer_that_is_already_stored_can_still_be_marked():
    item = question("answer: numeric\n- [x] 0.25")
    assert grading.grade(item, "s", ["25%"]).right
    assert not grading.grade(item, "s", ["3 million"]).right


def test_a_unit_may_come_first():
    item = question("answer: numeric Rs; required\n- [x] 5")
    assert [is_right(item, typed) for typed in ("Rs 5", "5 Rs", "5", "$5")] == [1, 1, 0, 0]


@pytest.mark.parametrize(
    ("key", "right", "wrong"),
    [("10²", "10^2", "102"), ("1½", "1 1/2", "11/2"), ("m²", "m2", "m"), ("H₂O", "h2o", "HO")],
)
def test_raised_and_lowered_digits_keep_their_meaning_in_text(key, right, wrong):
    item = question(f"answer: short\n- [x] {key}")
    assert [is_right(item, typed) for typed in (key, right, wrong)] == [True, True, False]
