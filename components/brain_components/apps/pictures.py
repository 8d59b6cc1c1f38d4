"""The pictures that HTML carries inside itself."""

import binascii
import re
from contextlib import suppress
from functools import partial

from brain_components.apps.note import Attachment
from brain_components.text.plain import without_image_data

_INLINE = re.compile(r"""src=["']data:image/(png|jpeg|gif|webp|bmp);base64,([A-Za-z0-9+/=\s]{400,}+)["']""")


def inline_pictures(html: str) -> tuple[str, list[Attachment]]:
    """The HTML without the data of any file, and each picture that is too large to be an icon."""
    pictures = []
    for number, (kind, data) in enumerate(_INLINE.findall(html), 1):
        with suppress(binascii.Error, ValueError):
            pictures.append(Attachment(f"picture {number}.{kind}", partial(bytes, binascii.a2b_base64(data))))
    return without_image_data(html), pictures
