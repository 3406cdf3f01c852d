import io
import json
import zipfile

import pytest
from django.core.management import CommandError, call_command

from handrail.files import UnusableFile
from mastery.formats.detect import read_questions

GIFT = "Où est Lima? {=Pérou ~Chili}\n\nC'est l'été? {T}\n"
MOODLE = """<quiz><question type="shortanswer"><questiontext><text>Frog?</text></questiontext>
<answer fraction="100"><text>frog</text></answer><answer fraction="80"><text>toad</text></answer>
</question><question type="numerical"><questiontext><text>Broken</questiontext></question></quiz>"""
QTI = """<assessmentItem><responseDeclaration identifier="R" cardinality="single">
<correctResponse><value>b</value></correctResponse></responseDeclaration><itemBody>
<choiceInteraction responseIdentifier="R" maxChoices="1"><prompt>Pick</prompt>
<simpleChoice identifier="a">Tin</simpleChoice><simpleChoice identifier="b">Lead
<feedbackInline>Yes!</feedbackInline></simpleChoice></choiceInteraction></itemBody>
</assessmentItem>"""


def keys(data, name="bank.txt"):
    parsed = read_questions(data if isinstance(data, bytes) else data.encode(), name)
    return [(each["type"], each["key"]) for each in parsed.as_json()["questions"]]


@pytest.mark.parametrize(
    ("text", "kind", "key"),
    [
        ("$CATEGORY: x\nOne? {=a ~b}", "single", ["a"]),
        ("Language? {=C# ~Java}", "single", ["C#"]),
        ("Pi? {#3,14}", "numeric", ["3.14"]),
        ("Markup? {=%100%Html ~%-15%C}", "single", ["Html"]),
        ("Wet? {true}", "truefalse", ["True"]),
        ("Cold? {#-5..-1}", "numeric", ["-3"]),
        ("Split? {\n=a\n\n~b\n}", "single", ["a"]),
        ("E. coli is a:\nA. virus\nB. bacterium\nANSWER: B", "single", ["bacterium"]),
        ("question;A;B;answer\nMetal?;tin;wood;A", "single", ["tin"]),
        ("## q\nSort.\nanswer: ordering\n1. egg\n2. hen", "ordering", ["egg", "hen"]),
        (MOODLE, "short", ["frog"]),
        (QTI, "single", ["Lead"]),
    ],
)
def test_a_formats_traps_give_the_key_that_the_author_meant(text, kind, key):
    assert keys(text) == [(kind, key)]


@pytest.mark.parametrize(
    ("text", "place", "reason"),
    [
        (r"\(\frac{1}{2}\) is {=0.5 ~2}" + "\n\nOk? {T}", "line 1", "several pairs of braces"),
        ("Ok? {T}\n\nDiscuss. {}", "line 3", "essay"),
        ("One\nA. a\nB. b\nANSWER: D\nTwo\nA. a\nB. b\nANSWER: A", "line 1", "not one of A, B"),
        ("question,A,B,answer\nOne,a,b,D\nTwo,a,b,A", "2", "not one of A, B"),
        (MOODLE, "bank.txt", ""),
    ],
)
def test_a_broken_question_is_listed_and_costs_no_other(text, place, reason):
    parsed = read_questions(text.encode(), "bank.txt")
    [skipped] = parsed.skipped
    assert (len(parsed.entries), place in skipped.where, reason in skipped.text) == (1, True, True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_a_file_from_notepad_reads_like_a_clean_one(encoding, newline):
    saved = GIFT.replace("\n", newline).encode(encoding)
    assert keys(saved) == [("single", ["Pérou"]), ("truefalse", ["True"])]


def test_a_word_document_reads_with_the_letters_that_word_added():
    def paragraph(text, listed=False):
        return f"<w:p><w:pPr>{'<w:numPr/>' * listed}</w:pPr><w:r><w:t>{text}</w:t></w:r></w:p>"

    body = paragraph("Metal?") + paragraph("wood", True) + paragraph("tin", True)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        document = f'<w:document xmlns:w="w">{body}{paragraph("ANSWER: B")}</w:document>'
        archive.writestr("word/document.xml", document)
    assert keys(data.getvalue(), "bank.docx") == [("single", ["tin"])]


@pytest.mark.parametrize(
    ("data", "fault"),
    [
        (b" ", "is empty"),
        (rb"{\rtf1 Hello}", "rich text"),
        (b'<!DOCTYPE quiz [<!ENTITY a "b">]><quiz/>', "entities"),
    ],
)
def test_a_file_that_cannot_be_used_says_why(data, fault):
    with pytest.raises(UnusableFile, match=fault):
        keys(data)


def test_a_dry_run_prints_one_json_value_and_needs_no_database(tmp_path):
    (tmp_path / "a.gift").write_text(GIFT)
    out = io.StringIO()
    call_command("import_questions", tmp_path / "a.gift", "--dry-run", "--json", stdout=out)
    report = json.loads(out.getvalue())
    assert [each["stem"] for each in report["questions"]] == ["Où est Lima?", "C'est l'été?"]
    assert report["skipped"] == report["problems"] == []
    with pytest.raises(CommandError, match="cannot be read"):
        call_command("import_questions", tmp_path / "absent.gift", "--dry-run")
