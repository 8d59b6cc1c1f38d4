"""Reads by OCR the pictures inside a document, each under its own digest."""

import hashlib
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from brain_components.converters.conversion import ConversionCache, steps_of
from brain_components.converters.page_reading import has_kept_pages, read_pages
from brain_components.errors import UnreadableError
from brain_components.events import PAGES_READ

_MAX_MEGAPIXELS = 210
_MAX_FRAMES = 50
_INSERT = "insert it anew as a PNG or JPEG"


@dataclass
class Readings:
    #: Markdown, by the picture's number.
    texts: dict[int, str] = field(default_factory=dict)
    digests: list[str] = field(default_factory=list)
    #: How many pictures were left out, and how many failed, for each reason.
    skipped: Counter[str] = field(default_factory=Counter)
    failed: Counter[str] = field(default_factory=Counter)
    #: How many wait for OCR that was put off.
    pending: int = 0
    #: Whether OCR did not start, which is no fault of the pictures.
    is_temporary: bool = False


def read_pictures(
    pictures: Mapping[int, bytes], cache: ConversionCache | None, max_pictures: int, timeout: int, defer_ocr: bool
) -> Readings:
    from brain_components.extraction.page_markdown import to_markdown
    from brain_components.extraction.pictures import is_of_a_known_type, picture_pages
    from brain_components.extraction.worker import WorkerError

    numbers: dict[bytes, list[int]] = {}
    for number, data in pictures.items():
        numbers.setdefault(data, []).append(number)
    found, on_picture = Readings(), PAGES_READ.get()
    chosen = [data for data in numbers if data and is_of_a_known_type(data)]
    damaged = b"" in numbers
    found.failed += Counter({f"is missing or damaged; {_INSERT}": int(damaged)})
    found.skipped += Counter(
        {f"is of a type that OCR does not take, such as EMF; {_INSERT}": len(numbers) - len(chosen) - damaged}
    )
    found.failed += Counter({f"is over the limit of {max_pictures:,}; raise max_pictures": len(chosen) - max_pictures})
    del chosen[max_pictures:]
    for done, data in enumerate(chosen, 1):
        steps = steps_of(data, cache)
        if defer_ocr and not has_kept_pages(data, steps):
            found.pending += 1
            continue
        options = (_MAX_MEGAPIXELS, _MAX_FRAMES, defer_ocr)
        try:
            pages, _ = read_pages(picture_pages, data, options, timeout, steps, lambda *_: None)
        except UnreadableError as error:
            # The remedies for a picture that is a file of its own do not apply.
            found.failed[f"{str(error).partition(';')[0]}; {_INSERT}"] += 1
            continue
        except WorkerError as error:
            found.skipped[str(error)], found.is_temporary = len(chosen) - done + 1, True
            break
        found.pending += any(page.origin == "unread" for page in pages)
        found.texts |= dict.fromkeys(numbers[data], "\n\n".join(to_markdown(pages)[0]).strip())
        found.digests.append(hashlib.sha256(data).hexdigest())
        if on_picture:
            on_picture(done, len(chosen))
    return found
