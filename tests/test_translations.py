import re
from collections import defaultdict

import pytest
from babel.messages.pofile import read_po

from scripts.translations import TRANSLATED, compiled, lacking

PLACEHOLDER = re.compile(r"%\(\w+\)[sd]|%[sd]")
REFRESH = "Run `python -m scripts.translations`, as docs/developers/translating.md says."


@pytest.mark.parametrize("package", TRANSLATED, ids=lambda each: each.package)
def test_every_message_has_korean_with_the_same_placeholders(package):
    catalogue = package.catalogue()
    assert [message.id for message in lacking(catalogue)] == [], REFRESH
    assert package.po.with_suffix(".mo").read_bytes() == compiled(catalogue), REFRESH
    for message in list(catalogue)[1:]:
        english = message.id[-1] if message.pluralizable else message.id
        korean = message.string[0] if message.pluralizable else message.string
        assert set(PLACEHOLDER.findall(korean)) == set(PLACEHOLDER.findall(english)), english


def stored_messages():
    """(package, context, English, Korean) for each message in the .po files."""
    for package in TRANSLATED:
        with package.po.open("rb") as file:
            messages = list(read_po(file))[1:]
        for each in messages:
            english, korean = (
                (each.id[0], each.string[0]) if each.pluralizable else (each.id, each.string)
            )
            yield package.package, each.context, english, korean


def test_a_message_has_the_same_korean_in_every_package():
    """Django merges the catalogues, so one package's text would be shown in place of another's."""
    texts = defaultdict(dict)
    for package, context, english, korean in stored_messages():
        texts[context, english][package] = korean
    clashes = {message: found for message, found in texts.items() if len(set(found.values())) > 1}
    assert clashes == {}, "Use one wording, or give one of the messages a context."


def test_korean_has_one_word_for_an_agent_and_one_for_a_call():
    other_words = re.compile("에이전트|호출|AI[가는를의]")
    found = [(each[0], each[3]) for each in stored_messages() if other_words.search(each[3])]
    assert found == [], "An agent is AI 도우미, and a call is 작업. To call a tool is 실행하다."
