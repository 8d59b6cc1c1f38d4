"""Notion's ids. Here an id is always 32 lower-case hex digits, so a page has the same one live and in an export."""

import re
from urllib.parse import parse_qs, urlsplit

_ID = re.compile(r"(?<![0-9a-f])[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}(?![0-9a-f])", re.IGNORECASE)


def last_id(text: str) -> str | None:
    """The last id in `text`, dashed or not."""
    found = _ID.findall(text)
    return found[-1].replace("-", "").lower() if found else None


def page_id(url_or_id: str) -> str | None:
    """The page that a link or an id names. A link's peek (`?p=`) is a page; its block (`#`) and view are not."""
    try:
        parts = urlsplit(url_or_id.strip())
    except ValueError:
        return None
    peeked = parse_qs(parts.query).get("p", [""])[0]
    return last_id(peeked) or last_id(parts.path) or last_id(parts.netloc)


def page_url(id: str) -> str:
    """The link that opens the page with this id."""
    return f"https://www.notion.so/{id}"
