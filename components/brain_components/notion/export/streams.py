"""Seekable views of a zip that lies inside another zip.

`zipfile` can open a member as a stream, but inflates it again from the start on every backward seek, and reading a
zip means seeking backward.
"""

import io
import zlib
from bisect import bisect_right
from typing import IO

_BLOCK = 65_536


class _View(io.RawIOBase):
    def __init__(self, size: int) -> None:
        self._size = size
        self._position = 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        position = offset + (0, self._position, self._size)[whence]
        if position < 0:
            raise OSError("seek before the start")
        self._position = position
        return position

    def read(self, size: int | None = -1) -> bytes:
        end = self._size if size is None or size < 0 else min(self._size, self._position + size)
        data = self._between(self._position, end) if end > self._position else b""
        self._position += len(data)
        return data

    def _between(self, start: int, end: int) -> bytes:
        raise NotImplementedError


class Slice(_View):
    """A run of another stream's bytes. Several slices may share that stream."""

    def __init__(self, stream: IO[bytes] | _View, start: int, size: int) -> None:
        super().__init__(size)
        self._stream = stream
        self._start = start

    def _between(self, start: int, end: int) -> bytes:
        self._stream.seek(self._start + start)
        return self._stream.read(end - start)


class Inflated(_View):
    """The bytes that a deflated stream holds.

    The inflater's state (about 40 kB) is saved every `spacing` bytes, so a seek inflates no more than that again.
    """

    def __init__(self, deflated: Slice, size: int, spacing: int) -> None:
        super().__init__(size)
        self._deflated = deflated
        self._spacing = spacing
        self._inflater = zlib.decompressobj(-zlib.MAX_WBITS)
        self._consumed = 0
        self._block = b""
        self._produced = 0
        self._marks = [(0, 0, self._inflater.copy())]

    def _between(self, start: int, end: int) -> bytes:
        produced, consumed, inflater = self._marks[bisect_right(self._marks, start, key=lambda mark: mark[0]) - 1]
        if start < self._produced - len(self._block) or produced > self._produced:
            self._produced, self._consumed, self._inflater, self._block = produced, consumed, inflater.copy(), b""
        pieces = []
        while start < end:
            if start >= self._produced:
                self._advance()
                continue
            offset = len(self._block) - (self._produced - start)
            pieces.append(self._block[offset : offset + end - start])
            start += len(pieces[-1])
        return b"".join(pieces)

    def _advance(self) -> None:
        self._deflated.seek(self._consumed)
        data = self._deflated.read(_BLOCK)
        self._block = self._inflater.decompress(data, _BLOCK)
        if not self._block and (self._inflater.eof or not data):
            raise EOFError("a compressed part ends early")
        self._consumed += len(data) - len(self._inflater.unconsumed_tail)
        self._produced += len(self._block)
        if self._produced >= self._marks[-1][0] + self._spacing:
            self._marks.append((self._produced, self._consumed, self._inflater.copy()))
