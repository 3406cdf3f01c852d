"""A question means here what it meant in the program that it came from, and the other way."""

import io
import re
import zipfile
from pathlib import Path

import pytest

from handrail.files import UnusableFile
from mastery.engine import bank_check, grading, markup, presentation
from mastery.formats import markdown
from mastery.formats.detect import read_path, read_questions
from mastery.formats.entries import Entry
from mastery.formats.gift_writer import write_gift
from mastery.formats.moodle_writer import write_moodle
from mastery.views.fields import Fields
from tests.support import shared

FILES = Path(__file__).parent / "files"
CANVAS, MOODLE = "canvas-formulas.xml", "moodle-meanings.xml"
SEEDS = [str(n) for n in range(20)]


def named(file, name):
    return next(each.question for each in read_path(FILES / file).entries if each.name == name)


def only(text, name="bank.xml"):
    parsed = read_questions(text.encode(), name)
    assert parsed.skipped == []
    [entry] = parsed.entries
    return entry


def is_right(question, *typed, seed="s"):
    return grading.grade(question, seed, typed).right


def options(question, seed="s"):
    return [markup.plain(each.text) for each in presentation.serve(question, seed).options]


@pytest.mark.parametrize(
    ("file", "name", "right", "wrong"),
    [
        (CANVAS, "log", "2", "4.61"),
        (CANVAS, "half", "3", "2"),
        (MOODLE, "round-half", "3", "2"),
        (MOODLE, "firstmatch", "12", "10"),
        (MOODLE, "cloze-comma", "3.142", "3142"),
        (MOODLE, "units-left", "$5", "5"),
        (MOODLE, "superscript", "10²", "102"),
        ("qti2-case.xml", "case", "Co", "CO"),
        ("percent.xlsx", "", "346", "347"),
        ("blank-in-the-middle.xml", "", "ice", "steam"),
    ],
)
def test_a_typed_key_is_the_one_that_its_own_program_gives(file, name, right, wrong):
    question = named(file, name)
    assert (is_right(question, right), is_right(question, wrong)) == (True, False)
    assert is_right(question, *grading.right_response(question, "s"))


def test_formulas_build_on_each_other_and_a_datasets_rows_stay_together():
    circle, sweets = named(CANVAS, "two-formulas"), named(MOODLE, "paired-rows")
    for seed in SEEDS:
        assert is_right(circle, str(0.7854 * int(circle.draw(seed)["d"]) ** 2), seed=seed)
    assert {tuple(sweets.draw(seed).values()) for seed in SEEDS} == {(12, 3), (35, 7), (22, 11)}


def test_listed_answers_stand_where_the_formula_would_give_others():
    text = (FILES / CANVAS).read_text().replace("-log(c)", "median(c, 2, 3)")
    parsed = read_questions(text.encode(), CANVAS)
    assert is_right(parsed.entries[1].question, "2")
    assert "answers that the file lists" in parsed.problems[0].text


def test_options_and_blanks_show_as_their_author_saw_them():
    assert set(options(named(CANVAS, "plain-text"))) == {"<p>text</p>", "<b>text</b>", "<br>"}
    assert set(options(named(MOODLE, "calcmulti-digits"))) == {"3.33", "30"}
    assert "25%" in options(read_path(FILES / "percent.xlsx").entries[1].question)
    assert named("blank-in-the-middle.xml", "").stem == "Water turns into _____ when it freezes."
    right, wrong = named(MOODLE, "combined-feedback").body.options
    assert (right.feedback, wrong.feedback) == ("", "Count on your fingers.")


def test_options_that_name_each_other_keep_their_order_and_get_letters():
    aiken = only("Mammals?\nA. Whale\nB. Bat\nC. Shark\nD. Both A and B\nANSWER: D", "a.txt")
    for question in (named(MOODLE, "noshuffle"), aiken.question):
        for seed in SEEDS:
            shown = [each.plain for each in Fields(presentation.serve(question, seed)).options]
            assert shown == ["A. Whale", "B. Bat", "C. Shark", "D. Both A and B"]
    assert not only("Donors? {~A ~B =A and B}", "a.gift").question.body.lettered


def test_the_bank_check_finds_a_favourite_place_among_unshuffled_options():
    def rules(order):
        text = "".join(f"## {n}\n{n}?\nanswer: single {order}\n- [x] a\n- [ ] b\n" for n in SEEDS)
        entries = markdown.read_markdown(text, "q.md").entries
        items = [bank_check.Item(1, "", each.question, "recall", "gate") for each in entries]
        return {
            each.rule for each in bank_check.check([bank_check.Bank("", 1, items)], {}).findings
        }

    assert rules("in order") - rules("") == {"key_has_a_place"}


def test_admins_form_can_say_all_that_was_imported():
    for entry in read_path(FILES / MOODLE).entries:
        body, variables = entry.question.body, entry.question.variables
        assert markdown.read_answers(markdown.write_answers(body), Entry("")) == body
        assert markdown.read_variables(markdown.write_variables(variables)) == variables


def test_a_course_backup_is_refused_as_one():
    with pytest.raises(UnusableFile, match="Moodle course backup"):
        read_path(FILES / "moodle-backup-questions.xml")


@pytest.mark.parametrize("encoding", ["iso-8859-2", "utf-16"])
def test_xml_is_read_in_the_encoding_that_it_declares(encoding):
    text = (FILES / "d2l-prefix.xml").read_text().replace("UTF-8", encoding).replace("Iron", "Měď")
    assert read_questions(text.encode(encoding), "a.xml").as_json()["questions"][0]["key"] == [
        "Měď"
    ]


@pytest.mark.parametrize(
    "file", ["d2l-prefix.xml", "blackboard-score-max.xml", "blackboard-dat.zip"]
)
def test_d2l_and_blackboard_exports_are_read(file):
    assert [grading.key(each.question) for each in read_path(FILES / file).entries] == [["Iron"]]


def test_a_real_d2l_exports_sections_are_categories():
    parsed = read_path(shared("mastery/qti12/real/d2l_week01.zip"))
    assert [each.category for each in parsed.entries] == ["Week01"] * 3
    assert grading.key(parsed.entries[0].question) == ["(b)"]


def text(words):
    return f"<material><mattext>{words}</mattext></material>"


def labels(*names):
    inside = "".join(f'<response_label ident="{n}">{text(n)}</response_label>' for n in names)
    return f"<render_choice>{inside}</render_choice>"


def box(name):
    label = f'<response_label ident="{name}"/>'
    return f'<response_str ident="{name}_STR"><render_fib>{label}</render_fib></response_str>'


def rule(response, value, outcome):
    test = f'<varequal respident="{response}">{value}</varequal>'
    return f"<respcondition><conditionvar>{test}</conditionvar>{outcome}</respcondition>"


def item(page, *rules, kind=""):
    return (
        f"<questestinterop><item><bbmd_questiontype>{kind}</bbmd_questiontype>"
        f"<presentation>{page}</presentation><resprocessing>{''.join(rules)}</resprocessing>"
        "</item></questestinterop>"
    )


ASK = text("Well?")
D2L_RIGHT = '<setvar varname="D2L_Correct" action="Add">1</setvar>'
D2L_WRONG = '<setvar varname="D2L_Incorrect" action="Add">1</setvar>'
BLACKBOARD_RIGHT = '<displayfeedback linkrefid="correct"/>'
SETS = "<setvar>{}</setvar>".format
ITEMS = {
    "D2L multi-select": item(
        f'{ASK}<response_lid ident="r" rcardinality="Multiple">{labels(*"abc")}</response_lid>',
        *(rule("r", "a", D2L_RIGHT), rule("r", "b", D2L_WRONG), rule("r", "c", D2L_RIGHT)),
    ),
    "D2L ordering": item(
        f'{ASK}<response_grp respident="r" rcardinality="Ordered">{labels(*"ca")}</response_grp>',
        *(rule("c", 2, D2L_RIGHT), rule("a", 1, D2L_RIGHT), rule("D2L_Incorrect", 0, SETS(1))),
    ),
    "D2L blanks": item(
        text("First") + box("x") + text("then") + box("y"),
        *(rule("x", "a", SETS(60)), rule("y", "c", SETS(40))),
    ),
    "Blackboard typed": item(
        ASK + box("x"), rule("x", "a", BLACKBOARD_RIGHT), rule("x", "c", BLACKBOARD_RIGHT)
    ),
    "Blackboard pool": (
        "<POOL><QUESTION_MULTIPLEANSWER id='q'><BODY><TEXT>Well?</TEXT></BODY>"
        + "".join(f"<ANSWER id='{n}'><TEXT>{n}</TEXT></ANSWER>" for n in "abc")
        + "<GRADABLE><CORRECTANSWER answer_id='a'/><CORRECTANSWER answer_id='c'/></GRADABLE>"
        "</QUESTION_MULTIPLEANSWER></POOL>"
    ),
}


@pytest.mark.parametrize("kind", ITEMS)
def test_each_programs_way_of_marking_gives_its_key(kind):
    assert grading.key(only(ITEMS[kind]).question) == ["a", "c"]


def test_blackboards_empty_tests_name_no_key():
    page = f'{ASK}<response_lid ident="r">{labels("a", "b")}</response_lid>'
    source = item(page, rule("r", "b", SETS("SCORE.max")), rule("b", "", SETS(100)))
    assert grading.key(only(source).question) == ["b"]


def test_matching_is_read_in_both_layouts():
    rows = "".join(
        f'<response_grp respident="{n}">{text(n)}{labels("a", "b")}</response_grp>' for n in "xy"
    )
    rules = (rule("x", "a", D2L_WRONG), rule("x", "b", D2L_RIGHT), rule("y", "a", D2L_RIGHT))
    assert grading.key(only(item(ASK + rows, *rules)).question) == ["x → b", "y → a"]
    rows = "".join(
        f'<flow><response_lid ident="{n}">{labels(n + "1", n + "2")}</response_lid>{text(n)}</flow>'
        for n in "xy"
    )
    page = (
        f'<flow class="QUESTION_BLOCK">{ASK}</flow>{rows}<flow class="RIGHT_MATCH_BLOCK">'
        f"<flow>{text('a')}</flow><flow>{text('b')}</flow></flow>"
    )
    rules = (rule("x", "x2", BLACKBOARD_RIGHT), rule("y", "y1", BLACKBOARD_RIGHT))
    question = only(item(page, *rules, kind="Matching")).question
    assert (question.stem, grading.key(question)) == ("Well?", ["x → b", "y → a"])


def test_d2ls_arithmetic_is_a_template():
    variable = "<minvalue>1000</minvalue><maxvalue>1000</maxvalue><decimalplaces>0</decimalplaces>"
    formula = '<formula>log({x})/7</formula><precision type="decimalplaces">2</precision>'
    source = item(
        f'{text("For {x}?")}<variable name="x">{variable}</variable>{box("n")}',
        f"<respcondition><respcond_extension>{formula}</respcond_extension></respcondition>",
    )
    question = only(source).question
    assert (presentation.serve(question, "s").stem, grading.key(question, "s")) == (
        "For 1000?",
        ["0.43"],
    )


def test_a_blackboard_picture_is_found_in_the_archive():
    picture = '&lt;img src="@X@EmbeddedFile.requestUrlStub@X@bbcswebdav/xid-12_1"&gt;'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("csfiles/home_dir/a__xid-12_1.gif.xml", "<lom/>")
        archive.writestr("csfiles/home_dir/a__xid-12_1.gif", "GIF89a")
        archive.writestr("res00002.dat", ITEMS["Blackboard typed"].replace("Well?", picture))
    [entry] = read_questions(data.getvalue(), "pool.zip").entries
    assert list(entry.images.values()) == [b"GIF89a"]


def test_an_export_uses_only_moodles_escapes_and_grades():
    entries = read_path(FILES / "for-export.md").entries
    made = write_moodle(entries).text
    assert r"{1:SHORTANSWER:=2\*3} and {1:SHORTANSWER:=&amp;#126;/.ssh}" in made
    assert set(re.findall(r'fraction="(.*?)"', made)) == {"100", "-10"}
    assert is_right(read_questions(made.encode(), "a.xml").entries[0].question, "2*3", "~/.ssh")
    assert only(write_gift(entries[1:]).text, "a.gift").question.type == "multi"


@pytest.mark.parametrize("key", ["a#b", "a}", "a\\", "a\\}", "R&", "&#1;", "<b>", "=x", "a\\/b"])
def test_any_sign_in_a_gap_survives_an_export(key):
    entry = only(f"## q\n[[1]]\nanswer: gap short\n- [x] {key}\n- [ ] other", "q.md")
    assert grading.key(only(write_moodle([entry]).text).question) == [key]


def test_an_export_keeps_shuffling_and_the_order_in_which_numbers_match():
    gap = only("## q\n[[1]]\nanswer: gap single\n- [x] a\n- [ ] b", "q.md")
    assert "{1:MULTICHOICE_S:" in write_moodle([gap]).text
    slip = only("## q\nWell?\nanswer: numeric\n- [ ] 10 ± 5\n- [x] 10", "q.md")
    assert is_right(only(write_moodle([slip]).text).question, "10")
    made = write_moodle(read_path(FILES / MOODLE).entries).text
    back = {each.name: each.question for each in read_questions(made.encode(), "a.xml").entries}
    assert not back["noshuffle"].body.shuffle
    assert not is_right(back["firstmatch"], "10")
    assert "3.33" in options(back["calcmulti-digits"])
