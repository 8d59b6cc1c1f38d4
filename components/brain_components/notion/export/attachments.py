"""Ties the files that are not pages to the pages that they belong to."""

import hashlib
import posixpath
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from urllib.parse import unquote

from brain_components.notion.export.archive import Location, Member
from brain_components.notion.export.databases import Database
from brain_components.notion.export.layout import Layout
from brain_components.notion.export.names import name_key
from brain_components.notion.export.outline import Node
from brain_components.notion.export.values import Kind, paths
from brain_components.text.decoding import well_formed


@dataclass(frozen=True)
class Attachment:
    #: The same in every export that holds this file under this page.
    id: str
    #: Its name as the user gave it.
    name: str
    member: Member
    #: The id of its page. None for a file that no page has, such as one that somebody added to the export.
    page: str | None


def find_attachments(
    files: Sequence[Member], pages: Mapping[str, Node], databases: Mapping[str, Database], layout: Layout
) -> list[Attachment]:
    """One for each file, in order. A page that links to a file has it; of several, the one whose folder it is in."""
    unique: dict[Location, Member] = {}
    for member in files:
        unique.setdefault(member.path, member)
    linkers = _linkers(list(unique.values()), pages, databases)
    attachments: dict[str, Attachment] = {}
    for path, member in unique.items():
        folder_owner = layout.owner(path[:-1])
        linking = linkers.get(path, [])
        if linking:
            page: str | None = folder_owner if folder_owner in linking else linking[0]
        else:
            page = folder_owner if folder_owner in pages and member.file is None else None
        if page is None and any(name.startswith(".") for name in path):
            continue
        id = _id(page, path[-1:] if page else path)
        id = _id(page, path) if id in attachments else id
        name = well_formed(unquote(path[-1])).replace("/", " ").replace("\\", " ")
        attachments[id] = Attachment(id, name if name.isprintable() else path[-1], member, page)
    return list(attachments.values())


def _id(page: str | None, path: Location) -> str:
    return "file-" + hashlib.sha256("/".join((page or "", *path)).encode()).hexdigest()[:16]


def _linkers(
    files: Sequence[Member], pages: Mapping[str, Node], databases: Mapping[str, Database]
) -> dict[Location, list[str]]:
    exact = {name_key("/".join(member.path)): member.path for member in files}
    by_end: defaultdict[str, list[Location]] = defaultdict(list)
    for member in files:
        for end in {member.path[-1:], member.path[-2:]}:
            by_end[name_key("/".join(end))].append(member.path)
    linkers: defaultdict[Location, list[str]] = defaultdict(list)
    for id, folder, target in _references(pages, databases):
        decoded = unquote(target)
        path = exact.get(name_key(posixpath.normpath(posixpath.join(*folder, decoded))))
        # A path in a CSV starts from somewhere else, so its end has to be enough.
        for length in (2, 1):
            same_end = by_end.get(name_key("/".join(decoded.split("/")[-length:])), [])
            path = path or (same_end[0] if len(same_end) == 1 else None)
        if path:
            linkers[path].append(id)
    return linkers


def _references(pages: Mapping[str, Node], databases: Mapping[str, Database]) -> Iterator[tuple[str, Location, str]]:
    for database in databases.values():
        names = [name for name, column in database.columns.items() if column.kind is Kind.FILES]
        for id, row in (*((row.id or "", row) for row in database.paged), *database.pageless.items()):
            folder = pages.get(id, database.node).folder
            yield from ((id, folder, target) for name in names for target in paths(row.cells.get(name, "")))
    for page in pages.values():
        yield from ((page.id, page.folder, target) for target in page.outline.files)
