import pytest

from mastery.engine import formulas, grading, markup, presentation
from mastery.formats.markdown import read_markdown
from tests.mastery import school


def question(answers, stem="Well?"):
    return read_markdown(f"## q\n{stem}\n\n{answers}", "q.md").entries[0].question


@pytest.mark.parametrize(
    ("typed", "right"),
    [
        *((each, True) for each in ("1500", "1,500", "1 500 Nm", "1,5 kN·m", "1.5e3", "1515")),
        *((each, False) for each in ("1515.01", "-1500", "1500 N", "1500 nm", "1.5", "15 kN m")),
    ],
)
def test_a_number_is_read_as_people_type_it_and_converted(typed, right):
    moment = question("answer: numeric N·m\n- [x] 1500 ± 1%")
    assert grading.grade(moment, "s", [typed]).right is right


def test_a_template_draws_fresh_numbers_and_names_the_slip():
    item = question("let: a = 3..900\nanswer: numeric\n- [x] 2*a\n- [ ] a/2 {#halves}", "{{a}}")
    drawn = {seed: int(presentation.serve(item, seed).stem) for seed in "abcdef"}
    assert len(set(drawn.values())) > 3
    for seed, a in drawn.items():
        assert grading.grade(item, seed, [str(2 * a)]).right
        assert grading.grade(item, seed, [str(a / 2)]).misconception == "halves"


def test_each_type_takes_its_own_key_and_not_that_of_a_bank_keyed_otherwise():
    for item, other in zip(school.one_of_each_type(), school.one_of_each_type(1), strict=True):
        assert grading.grade(item, "s", grading.right_response(item, "s")).right
        assert not grading.grade(item, "s", grading.right_response(other, "s")).right


def test_each_serving_has_its_own_order_and_ids_and_none_of_the_above_stays_last():
    item = question("- [ ] None of the above\n- [x] a\n- [ ] b\n- [ ] c")
    servings = [presentation.serve(item, str(seed)).options for seed in range(60)]
    assert len({tuple(each.text for each in options) for options in servings}) == 6
    assert {options[-1].text for options in servings} == {"None of the above"}
    assert len({each.id for options in servings for each in options}) == 240
    with pytest.raises(grading.BadResponse):
        grading.grade(item, "1", [servings[0][0].id])


def test_an_options_text_is_refused_with_its_id_whether_or_not_it_is_right():
    item = question("- [x] Tide\n- [ ] Wave\n- [ ] Swell")
    for option in presentation.serve(item, "s").options:
        with pytest.raises(grading.BadResponse) as refusal:
            grading.grade(item, "s", [option.text.lower()])
        assert str(refusal.value) == f'Give ids in place of those texts: ["{option.id}"].'


@pytest.mark.parametrize("formula", ["open('x')", "(1).real", "9^9^9", "1/0", "b"])
def test_a_formula_is_only_finite_arithmetic(formula):
    with pytest.raises(formulas.BadFormula):
        formulas.evaluate(formula, {})


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("<script>go()</script>", "<script"),
        ('<img src="x" onerror="go()">', "onerror"),
        ('<a href="javascript:go()">a</a>', "javascript"),
        ("![a](https://example.org/a.png)", "example.org"),
        (r"$\text{<script>go()</script>}$", "<script"),
        (r"$\href{javascript:go()}{x}$", "href"),
        ("$5 or $10", "<math"),
    ],
)
def test_markup_is_sanitised(text, unwanted):
    assert unwanted not in markup.render(text)


def test_maths_and_angle_brackets_survive():
    assert markup.render(r"$x^2$ and \(y^2\)").count("<msup>") == 2
    assert "List&lt;string&gt;" in markup.render("List<string>")
