import io
import random

import docx
import pytest
from docx.oxml import parse_xml
from PIL import Image

from handrail.files import UnusableFile
from mastery.engine import markup
from mastery.engine.anchors import anchored
from mastery.formats.notes import read_notes, read_pasted

NOTES = "Preface.\n\n# Marées\n\nThe Moon pulls.\n\n```\n# a comment\n```\n\n# Waves\n\nWind."
EQUATION = '<oMath xmlns="http://schemas.openxmlformats.org/officeDocument/2006/math"/>'


def word_notes():
    document, picture, saved = docx.Document(), io.BytesIO(), io.BytesIO()
    document.add_heading("Tides", 1)
    document.add_paragraph("The Moon pulls 2*3 times. ").add_run("Twice").bold = True
    document.add_heading("Springs", 2)
    for item in ("New moon", "Full moon"):
        document.add_paragraph(item, "List Bullet")
    document.add_table(1, 2).cell(0, 1).text = "Leith"
    Image.new("RGB", (2, 2)).save(picture, "PNG")
    document.add_picture(picture)
    document.add_heading("Waves", 1)
    document.add_paragraph("Wind.")._p.append(parse_xml(EQUATION))
    document.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_top_heading_starts_a_lesson(encoding):
    notes = read_notes(NOTES.replace("\n", "\r\n").encode(encoding), "Week 1.md")
    assert notes.lessons == [
        ("Week 1", "Preface."),
        ("Marées", "The Moon pulls.\n\n```\n# a comment\n```"),
        ("Waves", "Wind."),
    ]


def test_a_word_file_keeps_its_structure_and_says_that_an_equation_was_left_out():
    notes = read_notes(word_notes(), "notes.docx")
    assert [title for title, _ in notes.lessons] == ["Tides", "Waves"]
    first, heading, bullets, table, picture = markup.paragraphs(notes.lessons[0][1], "t")
    assert markup.render(first.text) == "<p>The Moon pulls 2*3 times. <strong>Twice</strong></p>"
    assert (heading.text, bullets.text) == ("## Springs", "- New moon\n- Full moon")
    assert "Leith</p></td>" in markup.render(table.text)
    assert markup.IMAGE.findall(picture.text) == list(notes.images)
    assert "equations were left out" in notes.problems[0].text


def test_pasted_lines_become_paragraphs_but_a_wrapped_sentence_stays_whole():
    ((_, body),) = read_pasted("The Moon\npulls.\nThe Sun helps.", "Tides").lessons
    assert body == "The Moon\npulls.\n\nThe Sun helps."


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"%PDF-1.7 text", "not Markdown, text or DOCX"),
        (b"# Only a heading", "holds no text"),
        (b"word " * 30_000, "too long"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
    ids=["pdf", "empty", "long", "damaged"],
)
def test_notes_that_cannot_be_used_name_the_cause(data, cause):
    with pytest.raises(UnusableFile, match=cause):
        read_notes(data, "notes")


def test_through_any_edits_an_anchor_stays_with_its_paragraph_and_is_not_passed_on():
    chance = random.Random(1)
    kinds = ["Plain {}.", "## Heading {}", "```\n{}\n```", "| a |\n|---|\n| {} |", "> Quote {}"]
    blocks = [each.format("".join(chance.sample("bcdfgklmn", 5))) for each in kinds * 3]
    for _ in range(50):
        first, second = (chance.sample(blocks, 6) for _ in range(2))
        earlier = markup.paragraphs("\n\n".join(first), "x")
        later = markup.paragraphs(anchored("\n\n".join(second), "x", earlier, {"x-7"}), "x")
        was = {each.text: each.anchor for each in earlier}
        assert [each.text for each in later] == second
        assert all(was[each.text] == each.anchor for each in later if each.text in was)
        assert len({each.anchor for each in later} - {"x-7"}) == 6


def test_a_reworded_paragraph_keeps_its_anchor_and_an_unrelated_one_does_not_take_it():
    earlier = markup.paragraphs("Bays funnel the tide.\n\nThe Moon pulls the near ocean.", "x")
    text = anchored(
        "The Moon pulls the nearer ocean harder.\n\nWind makes waves.", "x", earlier, ()
    )
    assert [each.anchor for each in markup.paragraphs(text, "x")] == ["x-2", "x-3"]
