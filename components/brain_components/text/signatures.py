"""Tells what a file is from its first bytes, whatever its name says."""

import re

# What filetype misses: old Office files unless it can tell which kind, and the text that a failed download leaves.
_OTHER_KINDS = {
    "an Office file of the old kind": rb"\xd0\xcf\x11\xe0",
    "a web page": rb"(?i)(?:\xef\xbb\xbf)?\s*<(?:!doctype html|html)",
    "an RTF document": rb"\{\\rtf",
    "a Git LFS pointer": rb"version https://git-lfs",
    "plain text": rb"(?!%PDF-)[^\x00-\x08\x0e-\x1a]+\Z",
}


def binary_kind(data: bytes) -> str | None:
    """Such as "a ZIP file". Ask only about bytes that are not text: a note that begins "BMW" passes for a bitmap."""
    import filetype

    if not (kind := filetype.guess(data)):
        return None
    article = "an" if kind.extension[0] in "aefhilmnorsx" else "a"
    return f"{article} {kind.extension.upper()} {'picture' if kind.mime.startswith('image/') else 'file'}"


def mislabelled(data: bytes, expected: str) -> str:
    """Why a file that is not the `expected` kind cannot be read."""
    if not data:
        return f"is empty, so it is not {expected}; save or download it again"
    others = (kind for kind, pattern in _OTHER_KINDS.items() if re.match(pattern, data[:1024]))
    if kind := next(others, None) or binary_kind(data):
        return f"is {kind}, not {expected}; give it its real extension, or download it again"
    return f"is not {expected}, whatever its name says; give it its real extension, or download it again"
