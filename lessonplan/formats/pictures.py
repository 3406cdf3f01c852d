"""Checking a picture, scaling it down, and stripping it of metadata."""

import warnings
from hashlib import sha256
from io import BytesIO

from PIL import Image, ImageOps, UnidentifiedImageError

from handrail.files import UnusableFile
from handrail.i18n import gettext as _

MAX_BYTES = 20 * 2**20
MAX_PIXELS = 50_000_000
MAX_SIDE = 1400
MAX_STORED_BYTES = 600 * 2**10

_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP")


def key_of(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def type_of(content: bytes) -> str:
    """Of a picture that `prepare` has made."""
    return "png" if content.startswith(b"\x89PNG") else "jpeg"


def prepare(content: bytes) -> bytes:
    """The picture as it is stored: upright, on white, as PNG or JPEG. A stored one is unchanged."""
    if len(content) > MAX_BYTES:
        raise too_large()
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(BytesIO(content), formats=_FORMATS)
            if image.width * image.height > MAX_PIXELS:
                raise too_large()
            if _is_bare_jpeg(image, content):
                image.load()
                return content
            return _encoded(_flattened(image), lossless=image.format not in ("JPEG", "MPO"))
    except UnusableFile:
        raise
    except Image.DecompressionBombError:
        raise too_large() from None
    except UnidentifiedImageError:
        raise UnusableFile(
            _("This is not a picture that can be read. Save it as PNG or JPEG, and add it again.")
        ) from None
    except Exception as error:  # Pillow raises many unrelated types for a broken file.
        raise UnusableFile(
            _("The picture is damaged. Save it again as PNG or JPEG, and add the new file.")
        ) from error


def too_large() -> UnusableFile:
    message = _(
        "The picture is too large: the limit is %(megabytes)d MB and %(megapixels)d megapixels. "
        "Make it smaller, and add it again."
    )
    return UnusableFile(message % {"megabytes": MAX_BYTES >> 20, "megapixels": MAX_PIXELS // 10**6})


def _is_bare_jpeg(image: Image.Image, content: bytes) -> bool:
    """Encoding it again would only blur it, and give it another key."""
    segments = [(name, len(data)) for name, data in getattr(image, "applist", [])]
    fits = max(image.size) <= MAX_SIDE and len(content) <= MAX_STORED_BYTES
    ends_at_its_end = content.find(b"\xff\xd9") == len(content) - 2
    return segments == [("APP0", 14)] and image.mode == "RGB" and fits and ends_at_its_end


def _flattened(image: Image.Image) -> Image.Image:
    """A new image, which has the pixels and nothing else."""
    image.draft("RGB", (MAX_SIDE, MAX_SIDE))
    ImageOps.exif_transpose(image, in_place=True)
    if image.mode.startswith("I"):  # 16 bits of grey, which converting would clip to white
        image = image.point(lambda level: level / 256)
    image = image.convert("RGBA")
    image.thumbnail((MAX_SIDE, MAX_SIDE))
    page = Image.new("RGB", image.size, "white")
    page.paste(image, mask=image)
    return page


def _encoded(image: Image.Image, *, lossless: bool) -> bytes:
    """Drawings and screenshots stay sharp, unless that takes too many bytes."""
    for quality in [*([None] if lossless else []), 85, 60, 35, 15]:
        image.save(saved := BytesIO(), "JPEG" if quality else "PNG", quality=quality)
        if saved.tell() <= MAX_STORED_BYTES:
            break
    return saved.getvalue()
