"""The checks that a file passes before any library unpacks it."""

import zlib
from io import BytesIO
from zipfile import ZipFile

from handrail import files
from handrail.files.archives import DAMAGE
from lessonplan.formats import errors

MAX_BYTES = errors.MAX_MEGABYTES * 2**20
MAX_UNPACKED = 50 * 2**20
MAX_XML = 16 * 2**20
MAX_PARTS = 500

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
# How the document-security products of Korean offices begin the files that they have wrapped.
_WRAPPED = (b"SCDSA", b"\x9b DRMONE", b"<!-- FasooSecure", b"<DOCUMENT SAFER")


def check(content: bytes) -> None:
    if not content:
        raise errors.unusable(errors.EMPTY)
    if len(content) > MAX_BYTES:
        raise errors.unusable(errors.TOO_LARGE)
    if content.startswith(_COMPOUND_FILE):
        _check_binary(content)
    elif files.is_zip(content):
        parts_of(content)
    elif content.startswith(b"HWP Document File V") or b"<HWPML" in content[:400]:
        raise errors.unusable(errors.TOO_OLD)
    else:
        raise errors.unusable(
            errors.PROTECTED if content.startswith(_WRAPPED) else errors.NOT_HANGUL
        )


def parts_of(content: bytes) -> dict[str, bytes]:
    """The parts of an HWPX file, by name."""
    try:
        with ZipFile(BytesIO(content)) as archive:
            listed = archive.infolist()
    except (*DAMAGE, NotImplementedError):
        raise errors.unusable(errors.DAMAGED) from None
    if any(part.flag_bits & 1 for part in listed):
        raise errors.unusable(errors.PROTECTED)
    xml = sum(part.file_size for part in listed if not part.filename.startswith("BinData/"))
    unpacked = sum(part.file_size for part in listed)
    if len(listed) > MAX_PARTS or xml > MAX_XML or unpacked > MAX_UNPACKED:
        raise errors.unusable(errors.TOO_LARGE)
    try:
        parts = files.read_zip(content, "")
    except files.TooCostly:
        raise errors.unusable(errors.TOO_LARGE) from None
    except files.UnusableFile:
        raise errors.unusable(errors.DAMAGED) from None
    if not any(name.startswith("Contents/") for name in parts):
        raise errors.unusable(errors.NOT_HANGUL)
    if b"encryption-data" in parts.get("META-INF/manifest.xml", b""):
        raise errors.unusable(errors.PROTECTED)
    return parts


def _check_binary(content: bytes) -> None:
    """Limit the unpacked size of an HWP file: the library allows 256 MB for each stream."""
    from hwpx.hwp5.cfb import CompoundFile

    compound = CompoundFile(content)
    room = {"pictures": MAX_UNPACKED, "text": MAX_XML // 4}  # as XML, text grows severalfold
    for path in compound.stream_paths():
        kind = "pictures" if path.startswith("BinData/") else "text"
        stream = compound.read(path)
        try:
            room[kind] -= len(zlib.decompressobj(-zlib.MAX_WBITS).decompress(stream, room[kind]))
        except zlib.error:
            room[kind] -= len(stream)
        if room[kind] <= 0:
            raise errors.unusable(errors.TOO_LARGE)
