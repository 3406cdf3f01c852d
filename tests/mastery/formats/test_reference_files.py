"""The 87 public files, against what Moodle and the files' own labels say of them."""

import csv
import html
import json
import re
from collections import Counter
from decimal import Decimal
from functools import cache

import pytest

from mastery.engine import grading, markup
from mastery.formats.detect import read_path, read_questions
from mastery.formats.entries import DESCRIPTION, ESSAY
from mastery.formats.gift_writer import write_gift
from mastery.formats.moodle_writer import write_moodle
from tests.support import shared

TYPES = ["single", "multi", "truefalse", "short", "numeric", "matching", "essay", "description"]
NOT_AS_MOODLE = {
    # Moodle loses 38 questions, and takes four for eight descriptions.
    "gift/real/ru_project_management.gift": {"single": 52},
    "gift/real/es_no_braces.gift": {"single": 4},
    # Two broken questions, which Moodle reports and does not count.
    "aiken/moodle/aiken_errors.txt": {"single": 3, "refused": 2},
    # Moodle takes one question in each whose options all read the same.
    "aiken/real/qas_moodle_export.txt": {"single": 4, "refused": 1},
    "gift/moodle/questions_encoding_windows-1252.gift.txt": {"essay": 2, "refused": 1},
}


@cache
def read(name):
    return read_path(shared("mastery") / name)


def expected():
    rows = list(csv.DictReader(shared("mastery/expected.csv").read_text().splitlines()))
    assert len(rows) == 87
    return rows


def counts(parsed):
    kinds = {ESSAY: "essay", DESCRIPTION: "description"}
    skipped = (
        next((kind for text, kind in kinds.items() if text in each.text), "refused")
        for each in parsed.skipped
    )
    return Counter([*(entry.question.type for entry in parsed.entries), *skipped])


def words(text):
    """Without the markup that Moodle keeps and we convert."""
    return re.sub(r"[\W_]", "", html.unescape(re.sub(r"</?[a-zA-Z][^>]*>", "", text)))


def test_every_question_is_imported_or_listed_under_its_own_type():
    for row in expected():
        name, found = row["file"], counts(read(row["file"]))
        if name in NOT_AS_MOODLE:
            assert found == NOT_AS_MOODLE[name], name
            continue
        # The file's "other" questions are the only ones that may add to a type.
        assert found.total() == int(row["total"]), name
        assert found >= Counter({kind: int(row[kind]) for kind in TYPES}), name
        assert len(read(name).categories) == int(row["categories"] or 0), name


def moodles_key(question):
    if question["type"] == "truefalse":
        return [str(question["correct"])]
    if question["type"] == "matching":
        return [words(prompt + match) for prompt, match in question["pairs"] if prompt]
    least = 0 if question["type"] == "multi" else 0.99
    right = [n for n, fraction in enumerate(question["fractions"]) if fraction > least]
    if question["type"] == "numeric":
        pairs = ((question["answers"][n], question["tolerances"][n] or 0) for n in right)
        return [tuple(round(Decimal(each), 9) for each in pair) for pair in pairs]
    return [words(question["answers"][n]) for n in right]


def our_key(entry):
    found = entry.as_json()
    if found["type"] == "numeric":
        pairs = zip(found["key"], found["tolerances"], strict=True)
        return [tuple(round(Decimal(each), 9) for each in pair) for pair in pairs]
    return [words(each) for each in found["key"]]


def test_the_keys_are_moodles():
    differing = []
    for name, questions in json.loads(shared("mastery/expected_keys.json").read_text()).items():
        theirs = [(q["type"], moodles_key(q)) for q in questions if q["type"] in TYPES[:6]]
        ours = [(entry.question.type, our_key(entry)) for entry in read(name).entries]
        if name in NOT_AS_MOODLE:
            fewer, more = sorted((theirs, ours), key=len)
            differing += [(name, each) for each in fewer if each not in more]
        else:
            differing += [(name, a, b) for a, b in zip(theirs, ours, strict=True) if a != b]
    assert differing == []


def test_each_russian_key_is_the_line_that_its_author_marked():
    name = "gift/real/ru_project_management.gift"
    marked = re.findall(r"(?m)^\s*=(.*)", (shared("mastery") / name).read_text())
    assert [our_key(entry) for entry in read(name).entries] == [[words(each)] for each in marked]


def test_every_imported_question_takes_its_own_key():
    for entry in (entry for row in expected() for entry in read(row["file"]).entries):
        response = grading.right_response(entry.question, "seed")
        assert grading.grade(entry.question, "seed", response).right, entry.where


@pytest.mark.parametrize(("write", "name"), [(write_gift, "a.gift"), (write_moodle, "a.xml")])
def test_an_export_reads_back_with_the_same_stems_and_keys(write, name):
    def visible_text(entry):
        return entry.question.type, words(markup.plain(entry.question.stem)), our_key(entry)

    for row in expected():
        entries = [each for each in read(row["file"]).entries if not each.question.variables]
        made = write(entries)
        left_out = {problem.where for problem in made.left_out}
        if kept := [entry for entry in entries if entry.where not in left_out]:
            back = read_questions(made.text.encode(), name).entries
            assert [*map(visible_text, back)] == [*map(visible_text, kept)], row["file"]
