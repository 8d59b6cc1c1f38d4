"""Tells what a file is from its first bytes, whatever its name says."""

import re

_SIGNATURES = {
    "a PDF": rb"%PDF-\d\.\d[ \t]*[\r\n%]",
    "a PNG picture": rb"\x89PNG\r?\n",
    "a JPEG picture": rb"\xff\xd8\xff",
    "a GIF picture": rb"GIF8[79]a.{0,20}[\x00-\x08]",
    "a TIFF picture": rb"II\*\x00|MM\x00\*",
    "a WebP picture": rb"RIFF....WEBP",
    "a HEIC or AVIF picture": rb"\x00...ftyp(?:hei|mif|avi)",
    "a zip or an Office file": rb"PK\x03\x04",
    "an Office file of the old kind": rb"\xd0\xcf\x11\xe0",
    "a gzip archive": rb"\x1f\x8b\x08",
}
_TEXT_SIGNATURES = {
    "a web page": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)",
    "an RTF document": rb"\{\\rtf",
    "a Git LFS pointer": rb"version https://git-lfs",
    "plain text": rb"[^\x00-\x08\x0e-\x1a]+\Z",
}


def binary_kind(data: bytes) -> str | None:
    """The kind of file, with its article, if it is a well-known one that is not text."""
    return _first(_SIGNATURES, data)


def mislabelled(data: bytes, expected: str) -> str:
    """Why a file that is not the `expected` kind cannot be read."""
    if not data:
        return f"is empty, so it is not {expected}; save or download it again"
    if kind := _first(_SIGNATURES | _TEXT_SIGNATURES, data):
        return f"is {kind}, not {expected}; give it its real extension, or download it again"
    return f"is not {expected}, whatever its name says; give it its real extension, or download it again"


def _first(signatures: dict[str, bytes], data: bytes) -> str | None:
    return next((kind for kind, pattern in signatures.items() if re.match(pattern, data[:1024], re.DOTALL)), None)
