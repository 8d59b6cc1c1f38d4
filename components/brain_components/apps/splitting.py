"""Cuts a file of any size into its records, with one of them in memory at a time."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from brain_components.apps.archives import Limits, Member
from brain_components.text.decoding import decode

_CHUNK = 1_048_576
# No mark is longer.
_OVERLAP = 1024


def split(stream: IO[bytes], mark: re.Pattern[bytes], limit: int, chunk_size: int = _CHUNK) -> Iterator[bytes]:
    """What precedes the first mark, and then each piece that begins with one. A piece is cut off just past `limit`."""
    piece, buffer = io.BytesIO(), b""
    while True:
        chunk = stream.read(chunk_size)
        buffer += chunk
        done, settled = 0, max(0, len(buffer) - _OVERLAP) if chunk else len(buffer)
        for start in [found.start() for found in mark.finditer(buffer) if found.start() < settled]:
            piece.write(buffer[done:start][: limit + 1 - piece.tell()])
            yield piece.getvalue()
            piece, done = io.BytesIO(), start
        piece.write(buffer[done:settled][: limit + 1 - piece.tell()])
        buffer = buffer[settled:]
        if not chunk:
            yield piece.getvalue()
            return


@contextmanager
def open_text(file: Member, limits: Limits) -> Iterator[IO[bytes]]:
    """A text file in which marks can be found as ASCII. One that an editor has saved as UTF-16 is read whole."""
    with file.open() as stream:
        head = stream.read(4096)
        if b"\0" in head[:4] or head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or _has_only_cr(head):
            yield io.BytesIO(decode(file.read(limits)).encode())
        else:
            stream.seek(len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0)
            yield stream


def _has_only_cr(head: bytes) -> bool:
    return b"\r" in head and b"\n" not in head
