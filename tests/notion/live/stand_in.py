"""A stand-in for Notion's API, version 2026-03-11, written from its published contract and its reported faults."""

import itertools
import json
import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime
from email.utils import format_datetime
from pathlib import Path
from urllib.parse import quote

from tests.notion.live.stand_in_http import NOT_FOUND, Reply, Request, Server, error
from tests.notion.live.stand_in_workspace import Item, Json, Workspace, dashed, property_id

TOKEN = "ntn_standin0123456789secret"
MARKDOWN = "GET pages/{id}/markdown"
_ID = re.compile(r"[0-9a-f]{8}(?:-?[0-9a-f]{4}){3}-?[0-9a-f]{12}")


@dataclass
class Fault:
    #: Searched for in "METHOD path", where ids have no dashes.
    pattern: str
    reply: Reply | Callable[[Request], Reply | None]
    times: float
    #: How many matching requests pass first, and then between one fault and the next.
    after: int
    every: int
    matched: int = 0


class StandIn(Workspace):
    def __init__(self, certificate: Path | None = None) -> None:
        super().__init__()
        #: Every request, as "METHOD path".
        self.log: list[str] = []
        self.downloads: list[Request] = []
        self.faults: list[Fault] = []
        self.batch = 100
        #: The most results of one query, and of one search.
        self.query_cap = self.search_cap = 10_000
        #: Each batch repeats the last item of the one before.
        self.duplicates = False
        self.trashed_markdown_is_404 = True
        self.search_lists_archived = True
        #: Search goes on listing what was deleted, as it was.
        self.stale_results: list[Json] = []
        self.may_read_users = self.may_read_comments = True
        #: The id of the person whose personal access token is in use, if one is.
        self.token_owner: str | None = None
        self.link_seconds = 3600
        #: Replies to give in place of these files, by name.
        self.file_replies: dict[str, Reply] = {}
        self._signatures = itertools.count()
        self._api, self._storage = Server(self._answer), Server(self._download, certificate)
        self.url, self.storage_url = self._api.url, self._storage.url

    def close(self) -> None:
        self._api.close()
        self._storage.close()

    def fail(
        self,
        pattern: str,
        reply: Reply | Callable[[Request], Reply | None],
        times: float = float("inf"),
        after: int = 0,
        every: int = 1,
    ) -> None:
        self.faults.append(Fault(pattern, reply, times, after, every))

    def counts(self) -> Counter[str]:
        """The requests since the log was cleared, by endpoint."""
        return Counter(re.sub(r"properties/.*", "properties/{id}", _ID.sub("{id}", line)) for line in self.log)

    def pages_read(self) -> list[str]:
        return [line.split("/")[1] for line in self.log if line.endswith("/markdown")]

    def _answer(self, request: Request) -> Reply:
        path = _ID.sub(lambda id: id[0].replace("-", ""), request.path.removeprefix("/v1/"))
        line = f"{request.method} {path}"
        self.log.append(line)
        reply = self._fault(line, request) or self._refusal(request) or self._route(request, path.split("/"))
        if isinstance(reply, dict):
            reply = Reply(
                200, re.sub(r"\{file:([^}]+)\}", self._sign, json.dumps({**reply, "request_id": "r"})).encode()
            )
        return replace(reply, headers={"Date": format_datetime(self.now, usegmt=True), **reply.headers})

    def _fault(self, line: str, request: Request) -> Reply | None:
        for fault in self.faults:
            if fault.times and re.search(fault.pattern, line):
                fault.matched += 1
                due = fault.matched > fault.after and (fault.matched - fault.after) % fault.every == 0
                if due and (reply := fault.reply(request) if callable(fault.reply) else fault.reply):
                    fault.times -= 1
                    return reply
        return None

    def _refusal(self, request: Request) -> Reply | None:
        if request.headers.get("authorization") != f"Bearer {TOKEN}":
            return error(401, "unauthorized", "API token is invalid.")
        if request.headers.get("notion-version") != "2026-03-11":
            return error(400, "missing_version", "Notion-Version header failed validation.")
        return None

    def _route(self, request: Request, path: list[str]) -> Reply | Json:
        match request.method, path:
            case "GET", ["users", "me"] if self.token_owner:
                return {"object": "user", "type": "person", "id": self.token_owner, "person": {}}
            case "GET", ["users", "me"]:
                return {"object": "user", "type": "bot", "bot": {"workspace_name": self.name, "workspace_id": self.id}}
            case "GET", ["users", _] if not self.may_read_users:
                return error(403, "restricted_resource")
            case "GET", ["users", id]:
                return {"object": "user", "id": dashed(id), "name": self.users[id]} if id in self.users else NOT_FOUND
            case "POST", ["search"]:
                return self._search(request.body)
            case "GET", ["comments"] if not self.may_read_comments:
                return error(403, "restricted_resource")
            case "GET", ["comments"]:
                return self._list(self.items[request.query["block_id"].replace("-", "")].comments, request.query)
        item = self.items.get(path[1]) if len(path) > 1 else None
        if item is None or not item.shared:
            return NOT_FOUND
        match request.method, path:
            case "GET", ["pages", _, "markdown"]:
                return self._markdown(item, request.query)
            case "GET", ["pages", _, "properties", id]:
                value = next(value for name, value in item.properties.items() if property_id(name) == id)
                type = value["type"]
                members = [{"object": "property_item", "id": id, "type": type, type: one} for one in value[type]]
                return self._list(members, request.query)
            case "POST", ["data_sources", _, "query"] if item.kind == "data_source":
                return self._query(item, request.body)
            case "GET", [kinds, _] if kinds == f"{item.kind}s":
                return self.describe(item)
            case "GET", ["pages", _] if item.kind == "database":
                return error(400, "validation_error", "Provided ID is a database, not a page.")
        return NOT_FOUND

    def _markdown(self, item: Item, query: dict[str, str]) -> Reply | Json:
        if item.under_trash and self.trashed_markdown_is_404:
            return NOT_FOUND
        transcript = item.transcript if query.get("include_transcript") == "true" else "Transcript omitted."
        return {
            "object": "page_markdown",
            "id": dashed(item.id),
            "markdown": item.markdown.replace("{transcript}", transcript),
            "truncated": bool(item.unknown),
            "unknown_block_ids": [dashed(block.id) for block in item.unknown],
        }

    def _search(self, body: Json) -> Reply | Json:
        filter = body.get("filter", {})
        if filter.get("value", "page") not in ("page", "data_source"):
            return error(400, "validation_error", 'body.filter.value should be "page" or "data_source".')
        kinds = [filter["value"]] if "value" in filter else ["page", "data_source"]
        found = [
            item
            for item in self.items.values()
            if item.kind in kinds and item.shared and item.in_search
            if self.trashed(item) == filter.get("in_trash", False)
            and (self.search_lists_archived or not item.is_archived)
        ]
        found.sort(key=lambda item: item.edited, reverse=body.get("sort", {}).get("direction") != "ascending")
        stale = self.stale_results if filter.get("value") == "page" else []
        return self._list([*stale, *found], body, self.search_cap)

    def _query(self, source: Item, body: Json) -> Reply | Json:
        rows = [row for row in self.items.values() if row.parent is source and row.shared and not self.trashed(row)]
        if start := body.get("filter", {}).get("created_time", {}).get("on_or_after"):
            rows = [row for row in rows if row.created >= datetime.fromisoformat(start)]
        rows.sort(key=lambda row: row.created, reverse=not body.get("sorts"))
        return self._list([row for row in rows if not row.is_archived], body, self.query_cap)

    def _list(self, members: list, page: Json, cap: int = 10_000) -> Reply | Json:
        if int(page.get("page_size", 100)) > 100:
            return error(400, "validation_error", "body.page_size should be at most 100.")
        start = int(page.get("start_cursor", "cursor-0").removeprefix("cursor-"))
        end = min(start + min(self.batch, int(page.get("page_size", 100))), cap)
        results = [self._listed(member) for member in members[start - (self.duplicates and start > 0) : end]]
        more = end < min(cap, len(members))
        reply = {
            "object": "list",
            "results": results,
            "has_more": more,
            "next_cursor": f"cursor-{end}" if more else None,
        }
        if len(members) > cap and start == 0:
            reply["request_status"] = {"type": "incomplete", "incomplete_reason": "query_result_limit_reached"}
        return reply

    def _listed(self, member: Item | Json) -> Json:
        if isinstance(member, dict):
            return member
        return {"object": member.kind, "id": dashed(member.id)} if member.partial else self.describe(member)

    def _sign(self, found: re.Match[str]) -> str:
        key = quote(json.loads(f'"{found[1]}"'))
        signature = f"X-Amz-Date={self.now.timestamp():.0f}&X-Amz-Signature=sig{next(self._signatures)}"
        return f"{self.storage_url}/{key}?X-Amz-Expires={self.link_seconds}&{signature}"

    def _download(self, request: Request) -> Reply:
        self.downloads.append(request)
        key, query = request.path.lstrip("/"), request.query
        if reply := self.file_replies.get(key.rpartition("/")[2]):
            return reply
        if self.now.timestamp() >= int(query.get("X-Amz-Date", 0)) + int(query.get("X-Amz-Expires", 0)):
            return Reply(403, b"<Error>Request has expired</Error>")
        return Reply(200, self.files[key]) if key in self.files else Reply(404)
