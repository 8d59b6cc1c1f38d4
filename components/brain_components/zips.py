"""What `zipfile` leaves to its caller."""

import io
import struct
import zlib
from typing import IO
from zipfile import BadZipFile, ZipInfo

#: What reading a damaged zip may raise.
DAMAGE = (BadZipFile, zlib.error, EOFError, struct.error, ValueError, OverflowError, NotImplementedError, OSError)
ENCRYPTED = 0x1

_UTF8_NAME = 0x800
_SMALLEST_ENTRY = 46
_CHUNK = 1_048_576


def entry_name(info: ZipInfo) -> tuple[str, ...]:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        # macOS and Linux write UTF-8 without saying so.
        try:
            name = name.encode("cp437").decode("utf-8")
        except UnicodeError:
            name = info.filename
    return tuple(name.replace("\\", "/").split("/"))


def entry_count(stream: IO[bytes], allowed: int) -> int:
    """The entries in a zip's directory, or 0 if it is too short to hold too many. `ZipFile` would load them all."""
    start = stream.seek(max(0, stream.seek(0, io.SEEK_END) - 66_000))
    tail = stream.read()
    end = tail.rfind(b"PK\x05\x06")
    if end < 0:
        raise BadZipFile("it has no table of contents")
    (size,) = struct.unpack_from("<L", tail, end + 12)
    if end >= 76 and tail.startswith(b"PK\x06\x06", end - 76):
        end -= 76
        (size,) = struct.unpack_from("<Q", tail, end + 40)
    count = 0
    if size // _SMALLEST_ENTRY > allowed:
        stream.seek(max(0, start + end - size))
        while count <= allowed and (chunk := stream.read(_CHUNK)):
            count += chunk.count(b"PK\x01\x02")
    return count
