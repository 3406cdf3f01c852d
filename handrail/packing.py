"""Compressed data as text, for a column or for JSON."""

import zlib
from base64 import b64decode, b64encode


def compress(data: bytes) -> str:
    return b64encode(zlib.compress(data)).decode()


def decompress(text: str) -> bytes:
    return zlib.decompress(b64decode(text))
