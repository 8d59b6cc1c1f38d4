"""Reads the `index.html` that an export of a whole workspace carries."""

import re
from dataclasses import dataclass

from brain_components.notion.ids import last_id

_LIST = re.compile(r"<ul\b([^<>]*+)>|</ul>", re.IGNORECASE)
_WORKSPACE = re.compile(r"Workspace identifier: *([-0-9a-f]{32,36})", re.IGNORECASE)
_LINKED = re.compile(r"([0-9a-f]{32})\.(?:md|html|csv)\b")


@dataclass(frozen=True)
class Sitemap:
    workspace: str | None
    #: Every page and database that it names.
    ids: frozenset[str]
    #: The id of the one above, for those that it nests.
    parents: dict[str, str]


def read_sitemap(text: str) -> Sitemap:
    named = _WORKSPACE.search(text)
    workspace = last_id(named[1]) if named else None
    ids, parents = set(_LINKED.findall(text)), {}
    above: list[str | None] = [None]
    for tag in _LIST.finditer(text):
        if tag[1] is None:
            del above[max(1, len(above) - 1) :]
            continue
        id = last_id(tag[1])
        if id and id != workspace:
            ids.add(id)
            if above[-1] and above[-1] != id:
                parents[id] = above[-1]
        above.append(id if id and id != workspace else above[-1])
    return Sitemap(workspace, frozenset(ids), parents)
