import pytest

from lessonplan.engine import blocks
from lessonplan.engine.blocks import Item, Paragraph, Table


def test_pasted_korean_numbering_nests_without_any_indent():
    found = blocks.parse("1. 물\n가. 얼음\n1) 부피\n나. 김\n2. 불")
    assert [item.depth for item in found] == [0, 1, 2, 1, 0]
    assert found[3] == Item("나.", "김", 1)


def test_an_indent_nests_a_list_and_a_paragraph_ends_it():
    assert blocks.parse("- a\n    - b\n글\n    * c") == [
        Item("-", "a"),
        Item("-", "b", 1),
        Paragraph("글"),
        Item("•", "c"),
    ]


def test_a_table_needs_no_rule_and_its_short_rows_are_filled():
    assert blocks.parse("| a\\|b | c<br>d |\n| e |") == [Table((("a|b", "c\nd"), ("e", "")), False)]


@pytest.mark.parametrize(
    "line", ["|a| + |b|", "5. 12.(화)", "-3도", "1.5배", "\\n", "**굵게**", "# 1"]
)
def test_other_text_stays_text(line):
    assert blocks.parse(line) == [Paragraph(line)]
