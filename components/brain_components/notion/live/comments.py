"""A page's open comments, as a section of Markdown."""

from brain_components.notion.ids import last_id
from brain_components.notion.live import listing
from brain_components.notion.live.api import Json, NotionApi, RequestError
from brain_components.notion.live.properties import Names, plain_text


def may_read_comments(api: NotionApi, page: str) -> bool:
    """False if the connection lacks the capability."""
    try:
        api.get("comments", {"block_id": page, "page_size": 1})
    except RequestError as error:
        return error.status != 403
    return True


def comments_section(api: NotionApi, page: str, names: Names) -> str:
    """Only comments on the page as a whole: those on its blocks would cost a request for every block."""
    comments = listing.members(api, "comments", {"block_id": page})
    items = [item for comment in comments if (item := _item(comment, names))]
    return "\n".join(["## Comments", "", *items]) if items else ""


def _item(comment: Json, names: Names) -> str:
    if not (text := " ".join(plain_text(comment.get("rich_text")).split())):
        return ""
    user = comment.get("created_by") or {}
    author = (comment.get("display_name") or {}).get("resolved_name") or user.get("name")
    if not author and (id := last_id(str(user.get("id")))):
        author = names("user", id)
    day = str(comment.get("created_time") or "")[:10]
    return f"- {author or 'Someone'}{f' ({day})' if day else ''}: {text}"
