"""The text and the attachments of a mail message, as a mail program shows them."""

import binascii
import email.policy
import re
from collections.abc import Callable
from contextlib import suppress
from email.message import Message
from functools import partial

from brain_components.apps.archives import Limits
from brain_components.apps.note import Attachment, file_name, plain_text
from brain_components.apps.pictures import inline_pictures
from brain_components.errors import UnreadableError
from brain_components.extraction.html_text import html_to_markdown, parse_html
from brain_components.text.decoding import decode, well_formed

_MAX_DEPTH = 40
_TEXTS = ("text/plain", "text/html", "text/enriched", "text/richtext", "text/markdown")
_SIGNATURES = ("pgp-signature", "pkcs7-signature", "x-pkcs7-signature", "applefile")
_ENCODED_WORD = re.compile(r"=\?[\w*-]{1,40}\?[bqBQ]\?[^?]{0,1000}\?=")
_SIGNATURE_CLASS = re.compile("gmail_signature|moz-signature")
# Mail that says it is in one of these is, in practice, in its superset.
_SUPERSETS = {"iso-8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030", "ks_c_5601-1987": "cp949"}
_LOCKED = "its text is encrypted, so only its subject and people were read; save a decrypted copy"


class RawHeaders(email.policy.Compat32):
    """Leaves a header's bytes as they are. The newer policy is several times slower, and replaces them."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value


def header_text(value: str) -> str:
    """A header as words, from RFC 2047's encoded words or from raw bytes."""
    if not _ENCODED_WORD.sub("", value).isascii():
        with suppress(UnreadableError, UnicodeError):
            value = decode(value.encode("utf-8", "surrogateescape"))
    if "=?" in value:
        value = str(email.policy.default.header_factory("subject", re.sub(r"[\r\n]", "", value[:5000])))
    return well_formed(" ".join(value.split()))


class MailBody:
    def __init__(self, message: Message, limits: Limits, heading: Callable[..., str]) -> None:
        """`heading` writes the lines above a message that is inside this one."""
        self.attachments: list[Attachment] = []
        #: Those that the sender gave.
        self.names: list[str] = []
        self.lacks: list[str] = []
        self._limits = limits
        self._heading = heading
        self.text = self._read(message, 0)

    def _read(self, part: Message, depth: int) -> str:
        kind = part.get_content_type()
        if depth > _MAX_DEPTH:
            raise UnreadableError(f"has parts nested more than {_MAX_DEPTH} deep; save the inner message by itself")
        if kind == "multipart/encrypted" or kind.endswith("pkcs7-mime"):
            self.lacks.append(_LOCKED)
            return ""
        if part.is_multipart():
            inner = [one for one in part.get_payload() if isinstance(one, Message)]
            if kind in ("message/rfc822", "message/global"):
                if part.get("content-transfer-encoding", "").strip().lower() == "base64":
                    # The standard forbids this, so the library has taken the encoded lines for a text.
                    inner = [email.message_from_bytes(_from_base64(one), policy=RawHeaders()) for one in inner]
                texts = (f"{self._heading(one, with_subject=True)}\n\n{self._read(one, depth + 1)}" for one in inner)
            elif kind == "multipart/alternative":
                # The last is the richest.
                return next(filter(None, (self._read(one, depth + 1) for one in reversed(inner))), "")
            else:
                texts = (self._read(one, depth + 1) for one in inner)
            return "\n\n".join(filter(None, texts))
        data = part.get_payload(decode=True)
        if not isinstance(data, bytes) or not data.strip() or part.get_content_subtype() in _SIGNATURES:
            return ""
        name = part.get_filename()
        if kind == "application/mac-binhex40":
            name = f"{name or 'attachment'}.hqx"
        is_text = kind in _TEXTS or kind.startswith("multipart/")
        if not is_text or (name and depth) or (depth and part.get_content_disposition() == "attachment"):
            if part.get_content_maintype() == "text" and part.get_content_charset() and kind != "text/html":
                data = _characters(data, part).encode()
            self.attachments.append(Attachment(file_name(header_text(name or ""), kind), partial(bytes, data)))
            self.names += [self.attachments[-1].name] * bool(name and part.get("content-id") is None)
            return ""
        return (
            self._html(_characters(data, part)) if kind in _TEXTS[1:4] else self._plain(_characters(data, part), part)
        )

    def _html(self, source: str) -> str:
        source, pictures = inline_pictures(source)
        self._limits.check_text(len(source))
        self.attachments += pictures
        soup = parse_html(source)
        if signature := soup.find("div", class_=_SIGNATURE_CLASS) or soup.find("div", id="Signature"):
            signature.insert(0, soup.new_tag("p", string="--"))
        return html_to_markdown(soup)

    def _plain(self, text: str, part: Message) -> str:
        self._limits.check_text(len(text))
        if str(part.get_param("format", "")).lower() == "flowed":
            joint = "" if str(part.get_param("delsp", "")).lower() == "yes" else " "
            text = re.sub(r"(?m)^(?!>|-- $) ?(.*\S) \n(?=[^>\n])", rf"\1{joint}", text)
        text, locked = re.subn(r"(?s)-----BEGIN PGP MESSAGE-----.*?(?:-----END PGP MESSAGE-----|\Z)", "", text)
        self.lacks += [_LOCKED] * bool(locked)
        return plain_text(text).strip("\n").rstrip()


def _from_base64(message: Message) -> bytes:
    return binascii.a2b_base64(f"{message.get_payload()}==")


def _characters(data: bytes, part: Message) -> str:
    charset = part.get_content_charset() or "utf-8"
    # Text in another encoding is next to never valid UTF-8, and a sender often names the wrong one.
    for encoding in ("utf-8",) * (not data.isascii()) + (_SUPERSETS.get(charset, charset),):
        with suppress(LookupError, ValueError):
            return well_formed(re.sub(r"\r+\n?", "\n", data.decode(encoding)))
    return decode(data)
