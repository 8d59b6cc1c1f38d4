"""Decodes a page from the web by the charset that its server or its own markup names."""

import codecs
from contextlib import suppress

from brain_components.text.decoding import Decoded, decode_with_guess, well_formed

_MARKS = (codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
# Browsers read each of these as a larger set, and pages rely on that.
_SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "iso8859-9": "cp1254",
    "gb2312": "gb18030",
    "gbk": "gb18030",
    "shift_jis": "cp932",
    "euc_kr": "cp949",
}


def decode_page(data: bytes, charset: str | None, *, is_html: bool) -> Decoded:
    """A charset that does not fit the bytes is passed over. Raises `UnreadableError` when they are not text."""
    from bs4.dammit import EncodingDetector

    if data.startswith(_MARKS):
        return decode_with_guess(data)
    # Other encodings are hardly ever valid UTF-8, and many servers call everything Latin-1.
    labels = [None if data.isascii() else "utf-8", charset]
    if is_html:
        declared = EncodingDetector.find_declared_encoding(data[:100_000], is_html=True, search_entire_document=True)
        # Markup that could be read as ASCII is not UTF-16, whatever it says.
        labels.append(None if declared and declared.startswith("utf-16") else declared)
    for label in filter(None, labels):
        with suppress(LookupError, ValueError):
            name = codecs.lookup(label).name
            text = data.decode(_SUPERSETS.get(name, name), errors="replace")
            # A few bad bytes, as where a teaser was cut, do not make the charset wrong.
            if 20 * text.count("\ufffd") <= len(text) - len(text.encode("ascii", errors="ignore")):
                return decode_with_guess(well_formed(text).encode())
    return decode_with_guess(data)
