import re

import pytest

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
