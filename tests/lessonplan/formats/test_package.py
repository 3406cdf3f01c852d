from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from hwpx import HwpxDocument

from handrail.files import UnusableFile
from lessonplan.formats import archive
from lessonplan.formats.docx_writer import write_docx
from lessonplan.formats.forms.detection import detect_form
from lessonplan.formats.forms.fill import fill
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import water
from tests.lessonplan.formats.school_forms import school_form

SECTION = "Contents/section0.xml"


def form(format="hwpx"):
    return school_form("values below", format)


def edited(old, new):
    return inside.repacked(form(), {SECTION: inside.parts(form())[SECTION].replace(old, new, 1)})


def swelling():
    packed = BytesIO(form())
    with ZipFile(packed, "a", ZIP_DEFLATED) as zipped:
        zipped.writestr("Contents/section1.xml", b" " * (archive.MAX_XML + 1))
    return packed.getvalue()


def binary_with_flag(bit):
    content = bytearray(form("hwp"))
    content[content.index(b"HWP Document File") + 36] |= bit
    return bytes(content)


BAD = {
    "nothing": ("empty", lambda: b""),
    "a pdf": ("not an HWPX", lambda: b"%PDF-1.7"),
    "a docx": ("not an HWPX", lambda: write_docx(water())),
    "hangul 97": ("older Hangul", lambda: b"HWP Document File V3.00 \x1a"),
    "half a zip": ("damaged", lambda: form()[:3000]),
    "half an hwp": ("damaged", lambda: form("hwp")[:2000]),
    "broken xml": ("damaged", lambda: edited(b"</hp:t>", b"&</hp:t>")),
    "a cell below its table": ("damaged", lambda: edited(b'rowSpan="1"', b'rowSpan="99999999"')),
    "an endless cell": ("too large", lambda: edited(b'colSpan="1"', b'colSpan="99999999"')),
    "a large file": ("too large", lambda: form() + bytes(archive.MAX_BYTES)),
    "a small file that swells": ("too large", swelling),
    "an hwp with a password": ("protected", lambda: binary_with_flag(2)),
    "an hwp for distribution": ("protected", lambda: binary_with_flag(4)),
    "an hwpx with a password": (
        "protected",
        lambda: inside.repacked(form(), {"META-INF/manifest.xml": "<m><encryption-data/></m>"}),
    ),
}


@pytest.mark.parametrize("name", BAD)
def test_an_unusable_file_is_refused_with_its_cause(name):
    cause, make = BAD[name]
    with pytest.raises(UnusableFile, match=cause):
        detect_form(make())


def test_hidden_leftovers_are_in_neither_the_kept_form_nor_an_export():
    document = HwpxDocument.open(BytesIO(form()))
    document.parts.set_document_metadata(title="secret", creator="secret", keyword="secret")
    document.media.add_image(b"\x89PNG\r\n\x1a\nsecret", "png")
    previews = {f"Preview/Prv{name}": b"secret" for name in ("Text.txt", "Image.png", "Image.gif")}
    kept, mapping = detect_form(inside.repacked(document.to_bytes(), previews))
    for content in (kept, fill(kept, mapping, water()).content):
        assert [name for name, part in inside.parts(content).items() if b"secret" in part] == []
