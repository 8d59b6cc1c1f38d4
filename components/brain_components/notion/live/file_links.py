"""Tells links to Notion's file storage from other links, and takes their signatures off."""

import json
import re
from pathlib import PurePosixPath
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from brain_components.notion.ids import last_id
from brain_components.text.decoding import well_formed

_STORAGE = re.compile(
    r"prod-files-secure(-[a-z]{2,5}\d)?\.s3[.-]([a-z0-9-]+\.)?amazonaws\.com/"
    r"|s3[.-]([a-z0-9-]+\.)?amazonaws\.com/secure\.notion-static\.com/"
    r"|(file\.notion\.(so|com)|([a-z0-9-]+\.)*(notionusercontent|notion-static)\.com)/"
)
_SIGNATURE = re.compile(r"(?:^|[&;])(?:x-amz-[a-z-]+|signature)=", re.IGNORECASE)
_URL = re.compile(r"https?://[^\s<>\"]++", re.IGNORECASE)
_CLOSING = ").,;]*"


def split(url: str) -> SplitResult:
    """The parts of a link; all are empty if it is none."""
    try:
        return urlsplit(url)
    except ValueError:
        return urlsplit("")


def is_web(url: str) -> bool:
    return split(url).scheme in ("http", "https")


def in_notions_storage(url: str) -> bool:
    parts = split(url)
    return is_web(url) and bool(_STORAGE.match(f"{parts.hostname}{parts.path}"))


def is_signed(url: str) -> bool:
    return bool(_SIGNATURE.search(split(url).query))


def unsigned(url: str) -> str:
    """A signature grants access to the file and differs on every read, so it is never kept."""
    return url.partition("?")[0] if is_signed(url) or in_notions_storage(url) else url


def without_signatures(text: str) -> str:
    """`text` with each link in it `unsigned`."""

    def replace(found: re.Match[str]) -> str:
        url = found[0].rstrip(_CLOSING)
        return unsigned(url) + found[0][len(url) :]

    return _URL.sub(replace, text) if "?" in text else text


def file_name(source: str) -> str:
    """The name of the file behind a link or one of Notion's internal references; empty if it gives none."""
    if is_web(source):
        return base_name(unquote(split(source).path))
    inner = str(_reference(source).get("source", ""))
    if is_web(inner):
        return file_name(inner)
    return base_name(inner.split(":", 2)[-1] or parse_qs(split(source).query).get("name", [""])[0])


def base_name(path: str) -> str:
    return " ".join(well_formed(PurePosixPath(path.replace("\\", "/").replace("\x00", "")).name).split())


def block_of(source: str) -> str | None:
    """The block that an internal reference (`file://{…}` or `notion-file-block://…`) names."""
    if source.startswith("notion-file-block:"):
        return last_id(split(source).netloc)
    record = _reference(source).get("permissionRecord")
    return last_id(str(record.get("id"))) if isinstance(record, dict) else None


def _reference(source: str) -> dict[str, object]:
    try:
        value = json.loads(unquote(source.removeprefix("file://")))
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}
