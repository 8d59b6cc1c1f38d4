"""Turns the bytes of a text file into text, however an editor saved it."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from brain_components.errors import UnreadableError
from brain_components.text.signatures import binary_kind

_SAMPLE = 65_536
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
# chardet gives less than 0.5 to most of its right answers in an old code page, and less than 0.1 to most wrong ones.
_LOW_CONFIDENCE = 0.25


class Decoded(NamedTuple):
    #: Composed (NFC), with `\n` line ends and no byte order mark.
    text: str
    #: The encoding, if it is a guess of low confidence that the user should hear of.
    guessed_encoding: str | None = None


def decode(data: bytes) -> str:
    """The text in `data`. Raises `UnreadableError` when it is not text."""
    return decode_with_guess(data).text


def decode_with_guess(data: bytes) -> Decoded:
    text, guessed_encoding = _characters(data)
    text = text.rstrip("\x00\x1a")
    sample = text[:_SAMPLE]
    # A PDF is the one binary format that can be written in printable characters alone.
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 50 or re.match(r"%PDF-\d\.\d\s*[\r\n%]", sample):
        raise _not_text(data)
    text = text.replace("\x00", "").replace("\ufeff", "")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(unicodedata.normalize("NFC", text), guessed_encoding)


def without_fence(text: str) -> str:
    """`text` without the Markdown fence that a copy from a chat or a web page leaves around it. No line moves."""
    fenced = re.fullmatch(r"(\s*+)```\w*+[ \t]*+(\n.*\n)```\s*+", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def well_formed(text: str) -> str:
    """`text` composed and without lone surrogates, which file names and JSON can hold but UTF-8 cannot."""
    return text if text.isascii() else unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\ufffd", text))


def _characters(data: bytes) -> tuple[str, str | None]:
    # Valid UTF-8 needs no guess, which would add 0.2 s to every command. With zero bytes in it, it may be UTF-16.
    if b"\x00" not in data.rstrip(b"\x00"):
        with suppress(UnicodeDecodeError):
            return data.decode("utf-8"), None
    import chardet

    found = chardet.detect(data, max_bytes=len(data), prefer_superset=True)
    if (encoding := found["encoding"]) is None:
        raise _not_text(data)
    return data.decode(encoding, errors="replace"), encoding if found["confidence"] < _LOW_CONFIDENCE else None


def _not_text(data: bytes) -> UnreadableError:
    what = f" but {kind}" if (kind := binary_kind(data)) else ", whatever its name says"
    return UnreadableError(f"not a text file{what}; give it its real extension, or ignore it")
