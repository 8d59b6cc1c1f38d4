"""An export that has been opened: its pages as documents, one at a time, and its attachments."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from haystack import Document

from brain_components.errors import Problem, UnreadableError
from brain_components.meta import NoteMeta
from brain_components.notion.export import html_page, markdown_page
from brain_components.notion.export.archive import Archive, Member
from brain_components.notion.export.attachments import find_attachments
from brain_components.notion.export.databases import Database, merged, read_databases
from brain_components.notion.export.dates import iso_date
from brain_components.notion.export.layout import Layout
from brain_components.notion.export.limits import Limits
from brain_components.notion.export.names import name_key
from brain_components.notion.export.outline import Node, Row
from brain_components.notion.export.survey import OnSurvey, contained, read_text, survey
from brain_components.notion.export.values import mentioned_ids, without_paths
from brain_components.notion.ids import last_id, page_url
from brain_components.notion.page import page_document
from brain_components.text.dates import parse_moment, timestamp


@dataclass(frozen=True)
class Coverage:
    """Which part of which workspace an export shows."""

    #: Every page and database that it has a file or a table for.
    ids: frozenset[str]
    #: Those of them that have none of the others above them.
    roots: frozenset[str]
    #: Every page that its pages link to.
    linked: frozenset[str]
    has_subpages: bool
    has_pageless_rows: bool
    #: What its sitemap names. None without one: only the export of a whole workspace has it.
    sitemap: frozenset[str] | None
    workspace: str | None
    #: When it was made, if it is zipped. Unpacking and copying reset the times of files.
    made: datetime | None


class OpenedExport:
    """Raises `UnreadableError` for an export that is corrupt, past a limit, or without pages. Close it after use."""

    def __init__(self, path: Path, limits: Limits, on_progress: OnSurvey | None = None) -> None:
        self._limits = limits
        self._archive = Archive(path, limits)
        try:
            self._survey = survey(self._archive, limits, on_progress)
            self._nodes = self._survey.nodes
            self._layout = Layout(self._survey)
            file_names = {name_key(member.path[-1]) for member in self._survey.files}
            self._databases = read_databases(self._nodes, self._layout.parents, file_names)
            # The page of a database is only a frame around its rows, unless it has text of its own, as a wiki's has.
            self._pages = {
                id: node
                for id, node in self._nodes.items()
                if node.page and (node.outline.has_prose or not node.is_database)
            }
            self._pageless = {id: database for database in self._databases.values() for id in database.pageless}
            self._dated_titles = {
                id: title.strip() for one in self._databases.values() for id, title in one.dated_titles.items()
            }
            #: What is known so far to be skipped or failed.
            self.skipped = self._archive.skipped
            self.failed = [*self._archive.failed, *self._survey.failed]
            #: The pages and databases that are there but could not be read. It grows as `documents` runs.
            self.unread = {id for id, node in self._nodes.items() if node.unreadable}
            #: False if a folder could not be listed, so that a page's absence proves nothing.
            self.fully_listed = not self._archive.failed
            self.total = len(self._pages) + len(self._pageless)
            self._check_not_empty()
            self.attachments = find_attachments(self._survey.files, self._pages, self._databases, self._layout)
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._archive.close()

    def coverage(self) -> Coverage:
        ids = frozenset(id for id, node in self._nodes.items() if node.page or node.is_database)
        roots = frozenset(id for id in ids if not any(above.id in ids for above in self._layout.ancestors(id)))
        of_one_page = any("ExportBlock-" in member.label for member, _ in self._survey.named)
        sitemap = None if of_one_page else self._survey.sitemap
        return Coverage(
            ids=ids,
            roots=roots,
            linked=frozenset(id for node in self._nodes.values() for id in node.outline.links),
            has_subpages=not roots.issuperset(self._pages),
            has_pageless_rows=bool(self._pageless),
            sitemap=sitemap.ids if sitemap else None,
            workspace=sitemap.workspace if sitemap else None,
            made=max((member.modified for member, _ in self._survey.named if not member.file), default=None),
        )

    def place(self, id: str) -> NoteMeta:
        """The link of a page or a row, and what lies above it."""
        if database := self._pageless.get(id):
            above = [*self._layout.ancestors(database.node.id), database.node]
        else:
            above = self._layout.ancestors(id)
        return {
            "url": page_url(next(filter(last_id, (id, *(node.id for node in reversed(above)))), "")),
            "parents": [node.title or "Untitled" for node in above],
            "parent_ids": [node.id for node in above],
        }

    def title(self, id: str) -> str | None:
        """The title of a page, a row or a database, if the export has it."""
        if database := self._pageless.get(id):
            return without_paths(database.pageless[id].title)
        return self._dated_titles.get(id) or (self._nodes[id].title if id in self._nodes else None)

    def documents(self) -> Iterator[Document]:
        """Every page and row once. One that cannot be read is added to `failed` instead."""
        for member, name in self._survey.named:
            node = self._pages.get(name.id)
            if node and node.page is member and (not node.unreadable or node.outline.title):
                try:
                    with contained():
                        document = self._page(node, member, name.format)
                except UnreadableError as error:
                    self.unread.add(node.id)
                    self.failed.append(Problem(member.label, str(error)))
                else:
                    yield document
        for id, database in self._pageless.items():
            yield self._row(id, database.pageless[id], database)

    def _page(self, node: Node, member: Member, format: str) -> Document:
        text = read_text(member, self._limits.max_page_bytes, "max_page_bytes")
        database = self._database_of(node)
        line = database.lines.get(node.id) if database else None
        shown = node.outline.cells
        if format == "html":
            body = html_page.to_markdown(text)
        else:
            lines, used = markdown_page.split_title(text)[1], 0
            if database and (table := database.node.table):
                row = line.cells if line else None
                shown, used = markdown_page.read_properties(lines, table.columns, complete=table.complete, row=row)
            body = markdown_page.clean(lines[used:])
        if not database and shown:
            body = "".join(f"- {name}: {without_paths(cell)}\n" for name, cell in shown.items()) + f"\n{body}"
        meta = self._meta(node.id, member, database, merged(line, shown), node.outline.links)
        return page_document(node.id, body, meta)

    def _database_of(self, page: Node) -> Database | None:
        """The database that a page is a row of. A template is not one: it would be counted with the rows."""
        database = self._databases.get(self._layout.parents.get(page.id, page.id))
        if not database or page.id in database.templates:
            return None
        return database if database.node.is_database or page.outline.types else None

    def _row(self, id: str, row: Row, database: Database) -> Document:
        assert database.node.table_file
        return page_document(id, "", self._meta(id, database.node.table_file, database, row.cells, ()))

    def _meta(
        self, id: str, member: Member, database: Database | None, cells: Mapping[str, str], links: Iterable[str]
    ) -> NoteMeta:
        related = (other for cell in cells.values() for other in mentioned_ids(cell))
        properties = database.properties(cells, self.title) if database else {}
        meta: NoteMeta = {
            "title": self.title(id) or "",
            **self.place(id),
            "links": [other for other in dict.fromkeys((*links, *related)) if other != id],
            "properties": properties,
            "modified": timestamp(member.modified),
        }
        if database and (created := _moment(properties.get(database.created or ""))):
            meta["created"] = created
        if database and (edited := _moment(properties.get(database.edited or ""))):
            meta["modified"] = edited
        if id in self._dated_titles:
            # Released programs read the day from the first alias.
            meta["aliases"] = [meta["title"], self._nodes[id].title]
        if day := iso_date(meta["title"]):
            meta["date"] = day[:10]
        if member.file:
            meta["file_path"], meta["rewritten"] = str(member.file), True
        return meta

    def _check_not_empty(self) -> None:
        if self._pageless or self._pages.keys() - self.unread:
            return
        if self.failed:
            first = self.failed[0]
            raise UnreadableError(f"No page of {self._archive.path} can be read. {first.source}: {first.reason}.")
        raise UnreadableError(
            f"{self._archive.path} holds no Notion pages. Export from Notion as Markdown & CSV or as HTML; "
            "if these are other notes, unpack them and index the folder."
        )


def _moment(value: object) -> str | None:
    moment = parse_moment(value) if isinstance(value, str) else None
    return timestamp(moment) if moment else None
