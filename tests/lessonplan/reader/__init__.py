"""What @rhwp/core, a reader that shares no code with the writer, draws of a file."""

import atexit
import json
import subprocess
from base64 import b64encode
from functools import cache
from pathlib import Path

import pytest
from lxml import etree

from tests.services import npm_install

HERE = Path(__file__).parent


def pages_of(content):
    """The text that can be seen on each page, without spaces.

    Text that runs off the paper, or out of its cell, is still in the drawing, but is left out here.
    """
    return [_seen(page) for page in _drawn(content)]


def in_the_foot_margin(content):
    """The text in the lowest 20 mm of each page, or below the page, without spaces."""

    def low(page):
        foot = float(page.get("height")) - 20 * 96 / 25.4
        return "".join(g.text or "" for g in page.iter("{*}text") if _position(g)[1] > foot + 1)

    return ["".join(low(page).split()) for page in _drawn(content)]


def _drawn(content):
    node = _node()
    node.stdin.write(b64encode(content) + b"\n")
    node.stdin.flush()
    answer = node.stdout.readline()
    if not answer:
        _node.cache_clear()
        pytest.fail("@rhwp/core could not read the file")
    return [etree.fromstring(page.encode()) for page in json.loads(answer)]


def unseen(texts, content):
    """Those lines of the texts that are on no page. A line may run over a page's end."""
    drawn = "".join(pages_of(content))
    lines = (line for text in texts for line in text.splitlines())
    return [line for line in lines if "".join(line.split()) not in drawn]


def _seen(page):
    clips = {f"url(#{clip.get('id')})": clip[0] for clip in page.iter("{*}clipPath")}

    def is_seen(glyph):
        x, y = _position(glyph)
        used = (group.get("clip-path") for group in glyph.iterancestors())
        for box in [page, *(clips[clip] for clip in used if clip)]:
            left, top, width, height = (float(box.get(k, 0)) for k in ("x", "y", "width", "height"))
            if not (left - 1 <= x <= left + width and top <= y <= top + height + 1):
                return False
        return True

    return "".join("".join(g.text or "" for g in page.iter("{*}text") if is_seen(g)).split())


def _position(glyph):
    if glyph.get("x"):
        return float(glyph.get("x")), float(glyph.get("y"))
    x, y = glyph.get("transform").removeprefix("translate(").partition(")")[0].split(",")
    return float(x), float(y)


@cache
def _node():
    npm_install(HERE)
    node = subprocess.Popen(
        ["node", HERE / "pages.mjs"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    )
    atexit.register(node.communicate)
    return node
