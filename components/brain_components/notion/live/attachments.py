"""Finds the files that were uploaded to a page. A link to a file elsewhere on the web is not one of them."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from brain_components.notion.live import file_links
from brain_components.notion.live.api import Json, NotionApi, RequestError
from brain_components.privacy import is_on_this_machine

MAX_BLOCK_LOOKUPS = 500


@dataclass(frozen=True, slots=True)
class Attachment:
    #: The same on every read. Notion stores a replaced file under a new path, which gives a new id.
    id: str
    name: str
    #: Why it is never downloaded, if so.
    refusal: str | None = None


#: Attachments with their signed links, which last an hour.
Signed = dict[Attachment, str]


def in_properties(page: str, properties: Json) -> Signed:
    lists = (item.get("files") for item in properties.values() if isinstance(item, dict))
    return dict(filter(None, (_uploaded(page, file) for files in lists if isinstance(files, list) for file in files)))


def in_body(api: NotionApi, page: str, sources: Iterable[str], file_hosts: Sequence[str]) -> Signed:
    """The uploads among the `sources` of a page's images and file blocks."""
    found: Signed = {}
    lookups = 0
    for source in sources:
        name = file_links.file_name(source)
        if file_links.is_web(source):
            if _is_hosted(source, api.base_url, file_hosts):
                found[_attachment(page, source, name)] = source
            elif file_links.is_signed(source):
                host = file_links.split(source).hostname
                refusal = f"{host} is not known as Notion's file storage; if it is, add it to file_hosts in the graph"
                found[_attachment(page, source, name, refusal)] = ""
        elif block := file_links.block_of(source):
            lookups += 1
            content = block_content(api, block) if lookups <= MAX_BLOCK_LOOKUPS else {}
            if upload := _uploaded(page, content):
                found[upload[0]] = upload[1]
            elif content.get("type") != "external":
                found[_attachment(page, block, name, "Notion gave no link to download it from")] = ""
    return found


def block_content(api: NotionApi, id: str) -> Json:
    """The part of a block that its type names; empty when Notion will not show it."""
    try:
        block = api.get(f"blocks/{id}")
    except RequestError as error:
        if error.passing:
            raise
        return {}
    content = block.get(str(block.get("type")))
    return content if isinstance(content, dict) else {}


def _uploaded(page: str, file: object) -> tuple[Attachment, str] | None:
    if not isinstance(file, dict) or file.get("type") != "file" or not isinstance(file.get("file"), dict):
        return None
    url = str(file["file"].get("url"))
    # A file can be given any label; the name that it is stored under has the extension.
    label, stored = file_links.base_name(str(file.get("name") or "")), file_links.file_name(url)
    same_type = label.rpartition(".")[2].lower() == stored.rpartition(".")[2].lower()
    return _attachment(page, url, label if label and (same_type or "." not in stored) else stored), url


def _attachment(page: str, url: str, name: str, refusal: str | None = None) -> Attachment:
    parts = file_links.split(url)
    if not refusal and parts.scheme != "https":
        refusal = "its link is not https, so it was not downloaded"
    id = hashlib.sha256(f"{page} {parts.path}".encode(errors="replace")).hexdigest()[:16]
    return Attachment(id, name or "file", refusal)


def _is_hosted(url: str, base_url: str, file_hosts: Sequence[str]) -> bool:
    host = file_links.split(url).hostname or ""
    if file_links.in_notions_storage(url) or any(fnmatchcase(host, pattern.lower()) for pattern in file_hosts):
        return True
    # A server that stands in for Notion signs and serves its own files.
    same = host == file_links.split(base_url).hostname or (is_on_this_machine(base_url) and is_on_this_machine(url))
    return same and file_links.is_signed(url)
