"""Turns the bytes of a text file into text, however an editor saved it."""

import codecs
import re
import unicodedata
from contextlib import suppress

from brain_components.errors import UnreadableError
from brain_components.text.alphabets import is_western, latin_code_page
from brain_components.text.code_pages import likeliest_code_page
from brain_components.text.signatures import binary_kind

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_LEGACY = (
    *("cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8_r", "iso8859_2"),
    *("cp932", "euc_jp", "gb18030", "big5", "cp949", "cp866", "mac_roman", "cp1252"),
)
_SAMPLE = 65_536
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a\x1c-\x1f]")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# What other encodings look like when read as Windows-1252: runs of accented letters, or symbols inside a word.
_GARBLED = re.compile(
    r"[^\x00-\x7f\s‘’“”«»–—…•·]{4}|[^\W\d_][¡¢£¤¥¦§¨©ª¬¯±³µ¶¸¹º¼½¾¿÷†‡ˆ‰‹›˜ƒ‚„][^\W\d_]|[a-z][À-ÞŠŒŽŸ]"
)
_FOREIGN_WORD = re.compile(r"(?<![^\W\d_])[À-ÖØ-öø-ÿ]{2,}(?![^\W\d_])|[^\x00-\x7f°±²³µ¼½¾×÷ªº‘’“”«»–—…•·]{3,}")
# Other encodings hold pairs of bytes that are UTF-8 by chance. A stray byte among true UTF-8 seldom touches one.
_CHANCE_UTF8 = re.compile("[^\x00-\x7f\udc80-\udcff][\udc80-\udcff]|[\udc80-\udcff][^\x00-\x7f\udc80-\udcff]")
_MIXED_WORD = re.compile(r"[A-Za-z][^\W\d\x00-\x7f]|[^\W\d\x00-\x7f][A-Za-z]")
_NOT_TEXT = "not a text file, whatever its name says; give it its real extension, or ignore it"


def decode(data: bytes, declared: str | None = None) -> str:
    """The text in `data`, composed (NFC), with `\\n` line ends and no byte order mark.

    `declared` is the encoding that the file names for itself. It counts only when the bytes are not Unicode, since an
    editor that saves a file anew leaves the declaration as it was. Raises `UnreadableError` when they are not text.
    """
    if kind := binary_kind(data):
        raise UnreadableError(f"not a text file but {kind}; give it its real extension, or ignore it")
    text = _characters(data, declared).rstrip("\x00\x1a")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 2 + len(sample) // 50:
        raise UnreadableError(_NOT_TEXT)
    text = text.replace("\x00", "").replace("\ufeff", "")
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return unicodedata.normalize("NFC", text)


def without_fence(text: str) -> str:
    """`text` without the Markdown fence that a copy from a chat or a web page leaves around it. No line moves."""
    fenced = re.fullmatch(r"(\s*+)```\w*+[ \t]*+(\n.*\n)```\s*+", text, re.DOTALL)
    return fenced[1] + fenced[2] if fenced else text


def well_formed(text: str) -> str:
    """`text` composed and without lone surrogates, which file names and JSON can hold but UTF-8 cannot."""
    return unicodedata.normalize("NFC", re.sub("[\ud800-\udfff]", "\ufffd", text))


def _characters(data: bytes, declared: str | None) -> str:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return data.decode(encoding, errors="replace")
    if unmarked := _unmarked_utf16(data[:_SAMPLE].rstrip(b"\x00")):
        return data.decode(unmarked, errors="replace")
    text = data.decode("utf-8", errors="surrogateescape")
    stray = len(_STRAY_BYTE.findall(text))
    if not stray:
        return text
    foreign = len(text) - len(text.encode("ascii", errors="ignore"))
    by_chance = len(_CHANCE_UTF8.findall(text)) > max(1, foreign // 10) and likeliest_code_page(_foreign_lines(data))
    if foreign >= 2 * stray and not by_chance:
        # Mostly UTF-8, with a few bytes pasted in by an older program.
        return _STRAY_BYTE.sub(lambda byte: bytes([ord(byte[0]) - 0xDC00]).decode("cp1252", "replace"), text)
    with suppress(LookupError, ValueError):
        # Browsers read Latin-1 as Windows-1252, and writers rely on that.
        if declared and not (name := codecs.lookup(declared).name).startswith("utf"):
            return data.decode("cp1252" if name == "iso8859-1" else name)
    return data.decode(_legacy_encoding(data), errors="replace")


def _unmarked_utf16(sample: bytes) -> str | None:
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 20 < len(sample) or min(even, odd) * 4 >= max(even, odd):
        return None
    return "utf-16-le" if odd > even else "utf-16-be"


def _legacy_encoding(data: bytes) -> str:
    # A detector needs more evidence than a short note gives, so the commonest encoding wins unless it reads badly.
    western = data.decode("cp1252", errors="replace")
    garbled = "\ufffd" in western or bool(_GARBLED.search(western))
    # Words can be too short to look garbled, and still be none that a Western language has.
    foreign = not is_western(" ".join(_FOREIGN_WORD.findall(western)))
    latin = latin_code_page(data[:_SAMPLE], garbled=garbled)
    if latin and _MIXED_WORD.search(data[:_SAMPLE].decode(latin, errors="replace")):
        return latin
    if (garbled or foreign) and (other := likeliest_code_page(_foreign_lines(data))):
        return other
    if latin or not garbled:
        return latin or "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(data, cp_isolation=list(_LEGACY)).best()
    return best.encoding if best else "cp1252"


def _foreign_lines(data: bytes) -> bytes:
    """A sample of the lines that are evidence, wherever in the file they are."""
    return b"\n".join(line for line in data.splitlines() if not line.isascii())[:_SAMPLE]
