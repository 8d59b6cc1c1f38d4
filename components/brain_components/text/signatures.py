"""Tells what a file is from its first bytes, whatever its name says."""

import re

# filetype knows binary formats only. These are what a failed download or checkout leaves under a document's name.
_TEXT_KINDS = {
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
    text_kinds = (kind for kind, pattern in _TEXT_KINDS.items() if re.match(pattern, data[:1024]))
    if kind := next(text_kinds, None) or binary_kind(data):
        return f"is {kind}, not {expected}; give it its real extension, or download it again"
    return f"is not {expected}, whatever its name says; give it its real extension, or download it again"
