"""Pages through Notion's lists, which may repeat items, lose their cursor, stop at a cap or never end."""

from collections.abc import Callable, Iterator

from brain_components.notion.live.api import Json, NotionApi, RequestError
from brain_components.text.dates import parse_moment

MAX_RESTARTS = 2
MAX_BATCHES = 2000
MAX_BATCHES_WITHOUT_NEWS = 20
_PAGE_SIZE = 100


class IncompleteError(RequestError):
    """A listing ended before its last item. What it yielded until then is sound."""


class _CappedError(IncompleteError):
    def __init__(self) -> None:
        super().__init__("Notion cut the list short at its limit of results")


def search(api: NotionApi, filter: Json) -> Iterator[Json]:
    """What a search finds, perhaps more than once. A list that Notion caps is also read from its other end."""

    def ordered(direction: str) -> Iterator[Json]:
        body = {"filter": filter, "sort": {"timestamp": "last_edited_time", "direction": direction}}
        return _items(lambda page: api.post("search", {**body, **page}))

    seen: set[object] = set()
    oldest = float("inf")
    try:
        for item in ordered("descending"):
            seen.add(item.get("id"))
            oldest = min(oldest, _seconds(item.get("last_edited_time")) or oldest)
            yield item
    except _CappedError:
        found_more = False
        for item in ordered("ascending"):
            if item.get("id") not in seen:
                found_more = True
                yield item
            elif found_more and (_seconds(item.get("last_edited_time")) or 0) > oldest:
                return


def rows(api: NotionApi, data_source: str) -> Iterator[Json]:
    """Every row, perhaps more than once. A query that Notion caps is continued from the time of its last row."""
    body: Json = {"sorts": [{"timestamp": "created_time", "direction": "ascending"}]}
    start = last = ""
    while True:
        try:
            for item in _items(lambda page: api.post(f"data_sources/{data_source}/query", {**body, **page})):
                last = item.get("created_time") or last
                yield item
            return
        except _CappedError:
            if (_seconds(last) or 0) <= (_seconds(start) or 0):
                raise IncompleteError("more of its rows were created in one minute than Notion will list") from None
            start = last
            body["filter"] = {"timestamp": "created_time", "created_time": {"on_or_after": start}}


def members(api: NotionApi, path: str, query: Json | None = None) -> list[Json]:
    """A whole list that is read with GET, such as a page's comments, with each member once."""
    return list(
        {_identity(item): item for item in _items(lambda page: api.get(path, {**(query or {}), **page}))}.values()
    )


def _items(ask: Callable[[Json], Json]) -> Iterator[Json]:
    for _ in range(MAX_RESTARTS + 1):
        try:
            yield from _one_pass(ask)
            return
        except RequestError as error:
            if error.status != 400 or "cursor" not in str(error):
                raise
    raise IncompleteError("Notion kept refusing its own cursor part-way through the list")


def _one_pass(ask: Callable[[Json], Json]) -> Iterator[Json]:
    page: Json = {"page_size": _PAGE_SIZE}
    cursors: set[str] = set()
    seen: set[str] = set()
    capped, idle = False, 0
    while len(cursors) < MAX_BATCHES and idle < MAX_BATCHES_WITHOUT_NEWS:
        reply = ask(page)
        if not isinstance(reply.get("results"), list):
            raise IncompleteError("Notion's reply held no list")
        results = [item for item in reply["results"] if isinstance(item, dict)]
        count = len(seen)
        seen.update(map(_identity, results))
        idle = 0 if len(seen) > count else idle + 1
        yield from results
        status = reply.get("request_status")
        capped = capped or (isinstance(status, dict) and status.get("type") == "incomplete")
        if not reply.get("has_more"):
            if capped:
                raise _CappedError
            return
        cursor = reply.get("next_cursor")
        if not isinstance(cursor, str) or cursor in cursors:
            break
        cursors.add(cursor)
        page = {"page_size": _PAGE_SIZE, "start_cursor": cursor}
    raise IncompleteError("Notion's list did not come to an end")


def _identity(item: Json) -> str:
    # The members of a property's value all carry the property's id.
    return str(item if item.get("object") == "property_item" else item.get("id"))


def _seconds(value: object) -> float | None:
    moment = parse_moment(value)
    return moment.timestamp() if moment else None
