"""Reads a page's Markdown whole, although Notion leaves parts of it out."""

import re
from collections.abc import Iterator

from brain_components.notion.ids import last_id
from brain_components.notion.live.api import Json, NotionApi, RequestError
from brain_components.notion.live.attachments import block_content
from brain_components.notion.live.dialect import Line, lines_of
from brain_components.notion.live.inline import TAG, attributes_of
from brain_components.notion.live.properties import plain_text

#: For one page, beyond the first.
MAX_REQUESTS = 2500
MAX_NESTING = 25

_TAG = re.compile(TAG)
# Blocks with no Markdown form whose address is worth a request.
_WEB_BLOCKS = ("bookmark", "embed", "link_preview")


class Splicer:
    """Serves one page. Notion marks a block that it left out with `<unknown>`, and returns it when asked by its id."""

    def __init__(self, api: NotionApi, *, transcripts: bool) -> None:
        self._api = api
        self._query = {"include_transcript": "true"} if transcripts else None
        self._asked: set[str] = set()
        #: How many blocks were not asked for, because a limit was reached.
        self.left_out = 0

    def read(self, page: str) -> list[Line]:
        """A block that is not shared leaves a gap. Any other failure raises, so that no partial copy is kept."""
        self._asked.add(page)
        return list(self._lines(self._api.get(f"pages/{page}/markdown", self._query), 0, 0))

    def _lines(self, reply: Json, offset: int, nesting: int) -> Iterator[Line]:
        if not isinstance(reply.get("markdown"), str):
            raise RequestError("Notion's reply held no Markdown")
        missing = dict.fromkeys(filter(None, map(last_id, map(str, reply.get("unknown_block_ids") or ()))))
        for line in lines_of(reply["markdown"], offset):
            text = line[1].strip()
            tag = _TAG.fullmatch(text) if text.startswith("<unknown") else None
            attributes = attributes_of(tag) if tag else {}
            id = last_id(attributes.get("url", ""))
            depth = offset + len(line[1]) - len(line[1].lstrip("\t"))
            if id and attributes.get("alt", "").replace(" ", "_") in _WEB_BLOCKS:
                missing.pop(id, None)
                yield from self._web_link(id, depth)
            elif id and id in missing:
                del missing[id]
                yield from self._subtree(id, depth, nesting)
            else:
                yield line
        for id in missing:
            yield from self._subtree(id, offset, nesting)

    def _subtree(self, id: str, depth: int, nesting: int) -> Iterator[Line]:
        if self._may_ask(id, nesting) and (reply := self._api.find(f"pages/{id}/markdown", self._query)):
            yield from self._lines(reply, depth, nesting + 1)

    def _web_link(self, id: str, depth: int) -> Iterator[Line]:
        # The same id may already have been asked for as Markdown, which gave this tag.
        content = block_content(self._api, id) if self._may_ask(f"link {id}", 0) else {}
        if url := content.get("url"):
            caption = re.sub(r"[\\`$\[\]<>{}]", r"\\\g<0>", " ".join(plain_text(content.get("caption")).split()))
            address = "".join(str(url).replace('"', "%22").split())
            yield depth, f'<bookmark url="{address}">{caption}</bookmark>'

    def _may_ask(self, key: str, nesting: int) -> bool:
        if key in self._asked:
            return False
        if len(self._asked) > MAX_REQUESTS or nesting >= MAX_NESTING:
            self.left_out += 1
            return False
        self._asked.add(key)
        return True
