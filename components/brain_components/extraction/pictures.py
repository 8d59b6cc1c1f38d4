"""Opens a picture as a person would see it, and reads its text."""

import io
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from brain_components.errors import UnreadableError
from brain_components.extraction.geometry import Page
from brain_components.text.signatures import mislabelled

if TYPE_CHECKING:
    from PIL.Image import Image

# Pillow would otherwise try every format it knows, and for one of them it runs Ghostscript.
_FORMATS = ("PNG", "JPEG", "TIFF", "WEBP", "GIF", "BMP")
_TOO_SMALL_FOR_TEXT = 8
_ENOUGH_PIXELS = 2400
# In pixels: an icon is no larger than the first, and a rule is thinner than the second.
_LARGEST_ICON, _THINNEST_LINE = 96, 12


def picture_pages(
    data: bytes, max_megapixels: int, max_pages: int, defer_ocr: bool, known: Collection[int]
) -> Iterator[tuple[int, str | None, Page | None]]:
    """As `pdf_pages`, with None for a known page. Only a TIFF has several; an animation gives its first frame."""
    from PIL import Image, UnidentifiedImageError

    Image.MAX_IMAGE_PIXELS = None
    try:
        opened = Image.open(io.BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError as error:
        if is_of_a_known_type(data):
            raise UnreadableError("is damaged or cut short; save or download it again") from error
        raise UnreadableError(mislabelled(data, "a PNG, JPEG, TIFF, WebP, GIF or BMP picture")) from error
    total = getattr(opened, "n_frames", 1) if opened.format == "TIFF" else 1
    if total > max_pages:
        raise UnreadableError(f"has {total:,} pages, over the limit of {max_pages:,}; split it, or raise max_pages")
    for index in range(total):
        opened.seek(index)
        if opened.width * opened.height > max_megapixels * 1_000_000:
            size = f"{opened.width:,} by {opened.height:,} pixels, over the limit of {max_megapixels} megapixels"
            raise UnreadableError(f"is {size}; shrink it, or raise max_megapixels")
        if index in known:
            yield total, None, None
        else:
            yield total, None, Page([], opened.height, "unread") if defer_ocr else _read(opened)


def is_of_a_known_type(data: bytes) -> bool:
    import filetype

    return filetype.guess_mime(data) in {f"image/{name.lower()}" for name in _FORMATS}


def is_icon(data: bytes) -> bool:
    """Whether a picture is too small to be worth reading. Only its header is looked at."""
    from PIL import Image

    Image.MAX_IMAGE_PIXELS = None
    with suppress(OSError, ValueError), Image.open(io.BytesIO(data), formats=_FORMATS) as opened:
        return max(opened.size) <= _LARGEST_ICON or min(opened.size) < _THINNEST_LINE
    return False


def _read(opened: "Image") -> Page:
    opened.draft("RGB", (_ENOUGH_PIXELS // 2, _ENOUGH_PIXELS // 2))
    picture = as_seen(opened)
    if min(picture.size) < _TOO_SMALL_FOR_TEXT or picture.getcolors(1):
        return Page([], picture.height, "ocr")
    from brain_components.extraction.ocr import read_picture

    return read_picture(picture)


def as_seen(picture: "Image") -> "Image":
    """In RGB, the right way up, with square pixels, and on a background that its ink shows against."""
    import numpy as np
    from PIL import Image, ImageOps, ImageStat

    across, down = (float(dots) for dots in picture.info.get("dpi") or (0, 0))
    picture = ImageOps.exif_transpose(picture)
    if picture.mode.startswith(("I", "F")):
        # Pillow clips 16-bit grey to white instead of scaling it.
        values = np.asarray(picture, dtype=np.float32)
        picture = Image.fromarray((values.clip(0) * (255 / max(float(values.max()), 1e-9))).astype(np.uint8))
    if picture.has_transparency_data:
        ink = picture.convert("RGBA")
        alpha = ink.getchannel("A")
        is_light = alpha.getbbox() and ImageStat.Stat(ink.convert("L"), alpha).mean[0] > 170
        picture = Image.new("RGB", ink.size, "black" if is_light else "white")
        picture.paste(ink, mask=alpha)
    picture = picture.convert("RGB")
    if down > 0 and 1.5 < across / down < 3:
        # A fax has half as many lines to the inch as dots.
        picture = picture.resize((picture.width, round(picture.height * across / down)))
    return picture
