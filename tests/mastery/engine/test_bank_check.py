import pytest

from mastery.demo import FOLDERS
from mastery.engine import bank_check
from mastery.engine.questions import DIMENSIONS, Choice, Option, Question
from mastery.formats.detect import read_questions
from mastery.models import Question as Row
from mastery.services import banks
from mastery.services.courses import load_folder


def report(texts=("aa", "bb", "cc", "dd"), key=None, count=48, hints=()):
    """Unless `key` gives its place, the key goes round the options."""

    def item(n):
        right = n % len(texts) if key is None else key
        options = [Option(text=text, right=place == right) for place, text in enumerate(texts)]
        question = Question(stem=f"Number {n}", body=Choice(options=options), hints=hints)
        return bank_check.Item(n, str(n), question, DIMENSIONS[n % 4], "gate")

    return bank_check.check([bank_check.Bank("Bank", 3, [*map(item, range(count))])], {})


@pytest.mark.parametrize(
    ("bank", "faults"),
    [
        ({}, set()),
        ({"key": 3}, {"key_is_last"}),
        ({"texts": ("the longest", "bb", "cc", "dd"), "key": 0}, {"key_is_longest"}),
        ({"texts": ("a", "bb", "cc", "dd"), "key": 0}, {"key_is_shortest"}),
        ({"hints": ("Try BB.",)}, {"hint_gives_key"}),
        ({"hints": ("Is it aa, bb, cc or dd?",)}, set()),
        ({"count": 47}, {"too_few_items"}),
        ({"texts": ("aa", "bb")}, {"guessable"}),
    ],
)
def test_it_finds_each_planted_fault_and_no_other(bank, faults):
    assert {each.rule for each in report(**bank).findings if each.serious} == faults


def test_a_gates_odds_are_the_binomial_ones():
    [gate] = report().gates
    for found, p in ((gate.guesser, 0.25), (gate.knows_90, 0.9)):
        assert found == pytest.approx(1 - (1 - (p**4 + 4 * p**3 * (1 - p)) ** 4) ** 3)


@pytest.mark.django_db
def test_an_untagged_bank_is_dealt_into_a_working_gate():
    text = "\n\n".join(f"Double {n}? {{#{2 * n}}}" for n in range(75))
    module = banks.module_named(banks.new_course("Sums"), "Sums")
    banks.store_questions(module, read_questions(text.encode(), "sums.gift"))
    found = banks.check_course(module.course)
    assert found.gates[0].items == dict.fromkeys(DIMENSIONS, 12)
    assert [each.rule for each in found.findings if each.rule != "no_misconception"] == ["untagged"]


@pytest.mark.django_db
@pytest.mark.parametrize(("count", "lacking", "serious"), [(60, 16, False), (10, 48, True)])
def test_a_gate_that_the_site_dealt_fails_only_if_nobody_can_sit_it(count, lacking, serious):
    text = "\n\n".join(f"Double {n}? {{#{2 * n}}}" for n in range(count))
    module = banks.module_named(banks.new_course("Sums"), "Sums")
    banks.store_questions(module, read_questions(text.encode(), "sums.gift"))
    found = banks.check_course(module.course)
    [short] = [each for each in found.findings if each.rule == "too_few_items"]
    assert (short.serious, found.passes) == (serious, not serious)
    assert short.text.endswith(f"Add gate questions: {lacking}.")


@pytest.mark.django_db
def test_the_demo_courses_pass_with_every_distractor_tagged_and_anchored():
    courses = [load_folder(each) for each in FOLDERS]
    for course in courses:
        assert banks.check_course(course).findings == []
        assert "language model" in course.notice
    plug_ins, statics = (Row.objects.filter(module__course=course) for course in courses)
    assert (plug_ins.count(), courses[0].modules.count()) == (136, 2)
    assert courses[0].misconceptions.count() >= 17
    assert all(row.item.variables for row in statics.filter(pool="gate"))
