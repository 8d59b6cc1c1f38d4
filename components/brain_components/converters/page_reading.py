"""Reads a file page by page in the worker, and keeps each page of OCR as soon as it is done."""

import hashlib
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from typing import Any

from brain_components.converters.conversion import StepCache
from brain_components.events import PAGES_READ
from brain_components.extraction.geometry import Page, Piece

#: Is told how many pages of a file are done, and how many there are.
OnPage = Callable[[int, int], None]

# Raise this when OCR would see something else in the same picture.
_OCR_VERSION = 1


def read_pages(
    job: Callable[..., Iterable[tuple[int, str | None, Page | None]]],
    data: bytes,
    options: tuple[Any, ...],
    timeout: int,
    cache: StepCache | None,
    on_page: OnPage | None,
    variant: str = "",
) -> tuple[list[Page], str | None]:
    """The pages and the stated title. Pages that were kept under another `variant` are not used."""
    from brain_components.extraction.worker import WORKER

    step = _step(data, variant)
    # Kept pages are numbered in the order of their reading, so that a file without any costs one look.
    known: dict[int, Page] = {}
    while cache and (kept := cache.get(f"{step} {len(known)}")):
        known[kept["index"]] = Page([Piece(*piece) for piece in kept["pieces"]], kept["height"], "ocr")
    pages: list[Page] = []
    title = None
    on_page = on_page or PAGES_READ.get()
    with closing(WORKER.run(job, data, *options, set(known), timeout=timeout)) as replies:
        for index, (total, stated, page) in enumerate(replies):
            if cache and page and page.origin == "ocr":
                cache.put(f"{step} {len(known)}", {"index": index, "pieces": page.pieces, "height": page.height})
                known[index] = page
            pages.append(
                page if page and index not in known else replace(known[index], notes=page.notes if page else [])
            )
            title = stated
            if on_page:
                on_page(index + 1, total)
    return pages, title


def has_kept_pages(data: bytes, cache: StepCache | None) -> bool:
    return bool(cache and cache.get(f"{_step(data)} 0"))


def _step(data: bytes, variant: str = "") -> str:
    return f"ocr {_OCR_VERSION} {variant} {hashlib.sha256(data).hexdigest()[:16]}"
