"""The first pass over an export: which pages and databases it has, and what ties them together.

It keeps no page's text. Because it reads every page, a damaged archive is refused before anything is made of it.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from brain_components.errors import Problem, UnreadableError
from brain_components.notion.export import html_page, markdown_page
from brain_components.notion.export.archive import Archive, Member, RefusedExportError
from brain_components.notion.export.csv_table import read_table
from brain_components.notion.export.limits import Limits
from brain_components.notion.export.names import SITEMAP, Name, parse_name
from brain_components.notion.export.outline import EmbeddedTable, Node
from brain_components.notion.export.sitemap import Sitemap, read_sitemap
from brain_components.text.decoding import decode

#: Called with the number of files looked at, and their total.
OnSurvey = Callable[[int, int], None]

_REPORT_EVERY = 200


@dataclass
class Survey:
    nodes: dict[str, Node] = field(default_factory=dict)
    #: Every file of a page or a database, repeats included.
    named: list[tuple[Member, Name]] = field(default_factory=list)
    #: Every other file.
    files: list[Member] = field(default_factory=list)
    sitemap: Sitemap | None = None
    failed: list[Problem] = field(default_factory=list)


def survey(archive: Archive, limits: Limits, on_progress: OnSurvey | None = None) -> Survey:
    found = Survey()
    pages: dict[str, tuple[Member, Name]] = {}
    for member in archive.members:
        if name := parse_name(member.path[-1]):
            found.named.append((member, name))
            if name.format != "csv":
                pages[name.id] = max(pages.get(name.id, (member, name)), (member, name), key=_preference)
        elif not _take_sitemap(member, found, limits):
            found.files.append(member)
    for done, (member, name) in enumerate(found.named):
        if on_progress and done % _REPORT_EVERY == 0:
            on_progress(done, len(found.named))
        if name.format != "csv" and pages[name.id][0] is not member:
            continue
        node = found.nodes.setdefault(name.id, Node(name.id, name.stem, member.path[:-1]))
        try:
            with contained():
                if name.format == "csv":
                    _read_csv(node, member, name, limits)
                else:
                    _read_page(node, member, name, limits)
        except RefusedExportError:
            raise
        except UnreadableError as error:
            node.unreadable = True
            found.failed.append(Problem(member.label, str(error)))
    for host in list(found.nodes.values()):
        for number, embedded in enumerate(host.outline.tables):
            _add_table(embedded, host, number, found.nodes)
    return found


def read_text(member: Member, max_bytes: int, limit: str) -> str:
    if member.size > max_bytes:
        raise UnreadableError(
            f"larger than {max_bytes / 1e6:g} MB; raise {limit} with `brain pipelines edit ingest_export`"
        )
    return decode(member.read())


@contextmanager
def contained() -> Iterator[None]:
    """Turns whatever a parser raises into the failure of one file."""
    try:
        yield
    except UnreadableError:
        raise
    except RecursionError as error:
        raise UnreadableError("its blocks are nested too deeply; export it as Markdown") from error
    except Exception as error:
        raise UnreadableError(f"cannot be parsed ({type(error).__name__}: {error}); export it again") from error


def _preference(copy: tuple[Member, Name]) -> tuple[object, ...]:
    """Of several files with one id, the fullest of the latest day's."""
    member, name = copy
    return member.modified.date(), name.format == "md", member.size


def _take_sitemap(member: Member, found: Survey, limits: Limits) -> bool:
    if member.path[-1] != SITEMAP or len(member.path) > 2:
        return False
    try:
        sitemap = read_sitemap(read_text(member, limits.max_csv_bytes, "max_csv_bytes"))
    except RefusedExportError:
        raise
    except UnreadableError:
        return len(member.path) == 1
    # One level down, it may as well be a page's attachment.
    if len(member.path) > 1 and not (sitemap.workspace or sitemap.ids):
        return False
    found.sitemap = sitemap
    return True


def _read_page(node: Node, member: Member, name: Name, limits: Limits) -> None:
    node.page, node.folder = member, member.path[:-1]
    text = read_text(member, limits.max_page_bytes, "max_page_bytes")
    node.outline = markdown_page.outline(text) if name.format == "md" else html_page.outline(text)
    node.title = node.outline.title or node.title


def _read_csv(node: Node, member: Member, name: Name, limits: Limits) -> None:
    node.is_database = True
    if node.table and node.table.complete and not name.complete:
        return
    table = read_table(read_text(member, limits.max_csv_bytes, "max_csv_bytes"), complete=name.complete)
    if not node.table or (table.complete, len(table.rows)) > (node.table.complete, len(node.table.rows)):
        node.table, node.table_file = table, member


def _add_table(embedded: EmbeddedTable, host: Node, number: int, nodes: dict[str, Node]) -> None:
    id = embedded.id or (host.id if embedded.id is None else _table_id(embedded, host, number, nodes))
    node = nodes.setdefault(id, Node(id, embedded.title, host.folder, host=host.id))
    node.is_database = True
    node.title = node.outline.title or embedded.title or node.title
    if len(embedded.table.rows) > len(node.listed):
        node.listed = embedded.table.rows
    if not node.table:
        node.table, node.table_file = embedded.table, host.page


def _table_id(embedded: EmbeddedTable, host: Node, number: int, nodes: dict[str, Node]) -> str:
    """For a table that carries no id: its page's, that of a CSV of its title which the page links to, or a new one."""
    if host.is_database or (not host.outline.has_prose and embedded.title == host.title):
        return host.id
    for id in host.outline.links:
        if id in nodes and nodes[id].is_database and nodes[id].title == embedded.title:
            return id
    return "table-" + hashlib.sha256(f"{host.id} {number}".encode()).hexdigest()[:16]
