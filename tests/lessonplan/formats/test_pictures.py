from io import BytesIO
from random import Random

import pytest
from PIL import Image, PngImagePlugin

from handrail.files import UnusableFile
from lessonplan.engine.record import Activity
from lessonplan.formats import pictures
from lessonplan.formats.forms.importing import read_plans
from lessonplan.formats.hwpx_writer import write_hwpx
from tests.lessonplan.formats import inside
from tests.lessonplan.formats.plans import picture, stored_pictures, water


def opened(content):
    return Image.open(BytesIO(pictures.prepare(content)))


def saved(image, format="PNG"):
    image.save(file := BytesIO(), format)
    return file.getvalue()


def test_a_phones_photograph_is_turned_upright_and_scaled():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert opened(picture(size=(2800, 1400), format="JPEG", exif=exif)).size == (700, 1400)


def test_no_metadata_is_kept():
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif[0x013B] = "SECRET"
    text.add_text("Author", "SECRET")
    for content in (
        picture(format="JPEG", exif=exif),
        picture(format="JPEG", comment="SECRET"),
        picture(format="JPEG") + b"SECRET\xff\xd9",
        picture(format="WEBP", exif=exif),
        picture(pnginfo=text),
    ):
        assert b"SECRET" in content
        assert b"SECRET" not in pictures.prepare(content)


def test_what_is_transparent_is_white_and_deep_grey_stays_grey():
    assert opened(saved(Image.new("RGBA", (4, 4)))).getpixel((0, 0)) == (255, 255, 255)
    assert opened(saved(Image.new("I;16", (4, 4), 2**15))).getpixel((0, 0)) == (128, 128, 128)


def test_a_noisy_picture_is_made_small_and_then_stays_as_it_is():
    noise = Image.frombytes("RGB", (900, 900), Random(0).randbytes(900 * 900 * 3))
    stored = pictures.prepare(saved(noise, "BMP"))
    assert len(stored) <= pictures.MAX_STORED_BYTES
    assert pictures.prepare(stored) == stored


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"", "not a picture"),
        (lambda: b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a picture"),
        (lambda: picture()[:300], "damaged"),
        (lambda: picture(format="JPEG")[:2000], "damaged"),
        (lambda: saved(Image.new("1", (8000, 8000))), "too large"),
        (lambda: picture() + bytes(pictures.MAX_BYTES), "too large"),
    ],
)
def test_a_bad_picture_is_refused_with_its_cause(content, cause):
    with pytest.raises(UnusableFile, match=cause):
        pictures.prepare(content())


def test_a_file_with_a_damaged_picture_imports_the_rest_and_counts_it():
    stored = stored_pictures()
    lines = [f"![](picture:{key})" for key in stored]
    content = write_hwpx(water(activities=[Activity(content="\n".join(["보기", *lines]))]), stored)
    first = min(name for name in inside.parts(content) if name.startswith("BinData/"))
    (lesson,) = read_plans(inside.repacked(content, {first: b"broken"}))
    assert [line for line in lesson.plan.activities[0].content.split("\n") if line] == [
        "보기",
        lines[1],
    ]
    assert (len(lesson.pictures), lesson.pictures_left_out) == (1, 1)
