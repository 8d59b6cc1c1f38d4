"""A small sketch of each document's text, from which near copies can be told whatever their format."""

import hashlib
import re
import zlib
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from brain.catalog import Catalog
from brain.catalog.documents import Entry
from brain.search.link_resolver import is_notion_page
from brain_components.text.inline_fields import FIELD_LINE
from brain_components.text.keywords import is_unspaced, search_form
from brain_components.text.note_words import MOST_CHARACTERS, body_of, words_in

#: Texts that share 70% of their shingles agree in at least one band in all but 1 of 4,000 cases.
BANDS, _ROWS = 20, 3
SAMPLE = 256

#: Raise it when a change here gives other values.
_VERSION = "1"
_FEWEST_SHINGLES = 6
_TITLE = re.compile(r"\A\s*+# [^\n]*+")
_LIST_NUMBER = re.compile(r"^[ \t]*+\d{1,3}[.)] ", re.MULTILINE)
_BEYOND_ASCII = re.compile(r"[\x00-\x7f]++|[^\x00-\x7f]++")
# Not from a random generator, whose stream may change between releases of numpy.
_FACTORS = np.frombuffer(hashlib.shake_128(b"shingles").digest(8 * (BANDS * _ROWS + 3)), "<u8") | np.uint64(1)
_HIGH = np.uint64(32)


@dataclass(frozen=True)
class Fingerprint:
    """Of a text's shingles, which are its runs of three words, or of three characters in a script without spaces."""

    #: Equal for texts with the same shingles.
    digest: bytes
    #: The MinHash signature, with each band's rows hashed together.
    bands: NDArray[np.uint32]
    #: The lowest hashes, in order. Of a short text, that is all.
    sample: NDArray[np.uint32]


def fingerprints(catalog: Catalog) -> dict[str, Fingerprint]:
    """Documents with next to no text have none."""
    found = {}
    for id, value in catalog.derived.values("fingerprint", _VERSION, _encoded).items():
        if value:
            numbers = np.frombuffer(value, "<u4", offset=8)
            found[id] = Fingerprint(value[:8], numbers[:BANDS], numbers[BANDS:])
    return found


def _encoded(entry: Entry) -> bytes:
    words = np.array([zlib.crc32(word.encode(errors="replace")) for word in _tokens(entry)], np.uint64)
    shingles = np.unique((words[:-2] * _FACTORS[0] + words[1:-1] * _FACTORS[1] + words[2:] * _FACTORS[2]) >> _HIGH)
    if len(shingles) < _FEWEST_SHINGLES:
        return b""
    lowest = (_FACTORS[3:, None] * shingles).min(axis=1).reshape(BANDS, _ROWS)
    bands = (lowest * _FACTORS[:_ROWS]).sum(axis=1, dtype=np.uint64) >> _HIGH
    digest = hashlib.blake2b(shingles.astype("<u4").tobytes(), digest_size=8).digest()
    return digest + np.concatenate([bands, shingles[:SAMPLE]]).astype("<u4").tobytes()


def _tokens(entry: Entry) -> list[str]:
    """Without the title and the properties, which each format writes in its own way."""
    text = entry.text[:MOST_CHARACTERS]
    if is_notion_page(entry.meta):
        _, _, text = text.partition("\n\n")
        lines = tuple(f"- {name}: " for name in entry.meta.get("properties") or ())
        text = text.partition("\n\n")[2] if lines and text.startswith(lines) else text
    text = body_of(FIELD_LINE.sub("", text) if "::" in text else text, entry.meta)
    text = search_form(_LIST_NUMBER.sub("", _TITLE.sub("", text)))
    if text.isascii():
        return words_in(text)
    runs = (run for word in words_in(text) for run in _BEYOND_ASCII.findall(word))
    return [token for run in runs for token in (run if is_unspaced(run) else [run])]
